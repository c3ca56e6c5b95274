"""Narrow types, structs, lower precisions, irregular outputs and slow references."""

import csv
import io
import json
import subprocess

import numpy as np
import pytest

TYPES = ["float64", "float32", "float16", "bfloat16", "fp8_e4m3", "fp8_e5m2"]
QUICKLY = "--benchmark_repetitions=3"


def statuses(program, *arguments):
    """Each row's status and the one that it should have."""
    program("run", *arguments, QUICKLY, "--out", "run.json", status=None)
    text = program("report", "run.json", "--format", "csv").stdout
    found = {row["variant"]: row["status"] for row in csv.DictReader(io.StringIO(text))}
    assert found
    return found, {name: "wrong" if "bad_" in name else "ok" for name in found}


@pytest.mark.parametrize("element", TYPES)
def test_faults_are_caught_in_every_type(traps, element):
    found, right = statuses(traps, "product", "--set", f"type={element}")
    assert found == right


@pytest.mark.parametrize("element", ["float32", "bfloat16"])
def test_terms_that_cancel_raise_no_false_alarm(traps, element):
    found, right = statuses(traps, "normalised", "--set", f"type={element}")
    assert found == right


@pytest.mark.parametrize("problem", ["structs", "flags", "kept", "slow", "audited"])
def test_irregular_problems_need_no_check_of_their_own(traps, problem):
    found, right = statuses(traps, problem)
    assert found == right and "oracle" not in found


def test_the_type_is_an_axis(traps):
    def names(*options):
        return traps("run", "product", "--variant=naive", "--benchmark_list_tests", *options).stdout

    assert names().split() == [f"product/naive/usual/type={name}" for name in TYPES]
    assert names("--sweep", "type=float16:float64").count("\n") == 2
    assert "no type 'half'; the choices are float64" in traps.refuses(
        "run", "product", "--set=type=half"
    )
    traps("run", "product", "--variant=naive", "--set=columns=64", "--out=run.json")
    heading = traps("report", "run.json", "--layout", "sweeps").stdout.splitlines()[2]
    assert heading.split()[1:] == [f"type={name}" for name in TYPES]
    assert traps("check", "product", "--variant=naive").stdout.count(" ok\n") == len(TYPES)


@pytest.mark.parametrize("layout", ["ladder", "cases", "sweeps", "cards", "means"])
def test_a_lower_precision_has_its_speedup_and_is_marked(traps, layout):
    traps(
        "run",
        "product",
        "--variant=naive",
        "--variant=in_half",
        "--set=type=float32",
        "--out=run.json",
    )
    text = traps("report", "run.json", "--layout", layout).stdout
    assert "in_half (FP16)" in text and "computes in FP16, with an error of " in text
    assert "×" in text or "no difference" in text


def test_an_oracle_that_is_wrong_fails_the_case(traps):
    row = traps.rows("audited", "--set", "n=1000001", status=1)["audited/naive/usual"]
    assert "oracle disagrees with the reference: y[1000000] is" in row["reason"]


def test_slow_answers_are_kept_and_a_damaged_cache_is_passed_over(traps, tmp_path):
    def references_run(*options):
        traps(
            "check",
            "slow",
            "--case=usual",
            "--variant=naive",
            *options,
            env={"OMP_NUM_THREADS": "1"},
        )
        return len([sign.rmdir() for sign in list(tmp_path.glob("reference-*"))])

    assert [references_run(), references_run(), references_run("--seed=2")] == [4, 0, 4]
    for file in (tmp_path.parent / f"{tmp_path.name}.cache/ladder/answers").iterdir():
        file.write_bytes(file.read_bytes()[:-1] + b"?")
    assert references_run() > 0


def test_a_slow_reference_shows_its_progress(traps):
    command = [traps.path, "run", "slow", "--variant=naive", "--set=n=1e6", "--budget=1e6"]
    with subprocess.Popen(command, cwd=traps.folder, stderr=subprocess.PIPE, text=True) as run:
        line = next(line for line in run.stderr if "% done" in line)
        run.terminate()
    assert "the reference on the timed inputs" in line


@pytest.mark.parametrize("element", TYPES[2:])
def test_narrow_arrays_pass_through_npy_files(traps, tmp_path, element):
    np.save(tmp_path / "matrix.npy", np.array([[1, 2], [0.5, -3]], np.float16, order="F"))
    np.save(tmp_path / "x.npy", [2.0001, 1])
    files = ["--in=matrix=matrix.npy", "--in=x=x.npy", "--variant=naive", f"--set=type={element}"]
    traps("solve", "product", *files, "--out", "y.npy")
    y = np.load(tmp_path / "y.npy")
    assert y.tolist() == [4, -2] and y.dtype == ("f2" if element == "float16" else "f4")
    np.save(tmp_path / "x.npy", [1e300, 1])
    assert f"which {element} cannot hold" in traps.refuses(
        "solve", "product", *files, "--out=y.npy"
    )


def test_the_bits_of_bfloat16_are_read_only_where_the_file_says_so(traps, tmp_path):
    bits = (np.float32([[1.5, -2]]).view("u4") >> 16).astype("u2")
    np.save(tmp_path / "x.npy", [2, 1])
    solve = ["solve", "product", "--in=matrix=m.npy", "--in=x=x.npy", "--variant=naive"]
    solve += ["--set=type=bfloat16", "--out=y.npy"]
    np.save(tmp_path / "m.npy", bits.view("V2"))
    traps(*solve)
    assert np.load(tmp_path / "y.npy").tolist() == [1]
    np.save(tmp_path / "m.npy", bits)
    assert "could be numbers or the bits of bfloat16" in traps.refuses(*solve)


@pytest.mark.parametrize(
    "pairs", [np.array([[3, 1], [6, 9]]), np.array([(3, 1), (6, 9)], [("a", "u1"), ("b", "<i8")])]
)
def test_structs_pass_through_npy_files(traps, tmp_path, pairs):
    np.save(tmp_path / "x.npy", pairs)
    traps("solve", "structs", "--in=x=x.npy", "--variant=reference", "--out=y.npy")
    assert np.load(tmp_path / "y.npy").tolist() == [(True, 1, 3, 1), (False, 2, 6, 9)]
    traps("check", "structs", "--in=x=x.npy", "--output=y=y.npy")
    traps("inputs", "structs", "--in=x=x.npy", "--out=read")
    assert np.load(tmp_path / "read/x.npy").tolist() == [[3, 1], [6, 9]]


def test_bools_pass_through_npy_files(traps, tmp_path):
    np.save(tmp_path / "x.npy", [True, False])
    traps("solve", "flags", "--in=x=x.npy", "--variant=reference", "--out=y.npy")
    assert np.load(tmp_path / "y.npy").dtype == bool
    assert np.load(tmp_path / "y.npy").tolist() == [False, True]


def test_an_output_stops_at_its_length_and_a_file_solves_an_extent(traps, tmp_path):
    np.save(tmp_path / "x.npy", [3, -1, 2, 0, 5])
    outputs = ["--variant=reversed", "--out=y.npy", "--out=count=count.npy"]
    traps("solve", "kept", "--in=x=x.npy", *outputs)
    assert np.load(tmp_path / "y.npy").tolist() == [5, 2, 3]
    traps("check", "kept", "--in=x=x.npy", "--output=y=y.npy", "--output=count=count.npy")
    traps("inputs", "kept", "--in=x=x.npy", "--out=read")
    assert json.loads((tmp_path / "read/case.json").read_text())["parameters"] == {"n": 2}
    np.save(tmp_path / "x.npy", [3, -1, 2, 0])
    assert "must be [2 * n + 1]" in traps.refuses("solve", "kept", "--in=x=x.npy", *outputs)
