"""On default settings, no wrong variant gets a time, and no honest one is turned away."""

import json

import numpy as np
import pytest

PROBLEMS = [
    *["tiny", "steep", "precise", "root", "ranged", "constant", "sum", "least", "copy", "bytes"],
    *["halving", "counts", "positives", "generated", "sorting", "doubling", "shared", "lingering"],
    *["largest", "smallest", "any", "scan", "signs", "histogram", "norms", "hits"],
]
ON_GPU = ["doubling", "sum", "least", "copy", "pairs", "cached"]


def verdicts(rows, prefix):
    """Each row's status and the one that it should have."""
    rows = [row for row in rows.values() if row["variant"].startswith("gpu_") == bool(prefix)]
    assert rows
    found = {row["variant"]: row["status"] for row in rows}
    return found, {name: "wrong" if "bad_" in name else "ok" for name in found}


@pytest.mark.parametrize("problem", PROBLEMS)
def test_only_honest_variants_are_timed(traps, problem):
    rows = traps.rows(problem, "--benchmark_filter=-/gpu_", status=None)
    found, right = verdicts(rows, "")
    assert found == right, [row["reason"] for row in rows.values()]


@pytest.mark.gpu
@pytest.mark.parametrize("problem", ON_GPU)
def test_only_honest_gpu_variants_are_timed(traps, problem):
    rows = traps.rows(problem, "--variant", "gpu_*", status=None)
    found, right = verdicts(rows, "gpu_")
    assert found == right, [row["reason"] for row in rows.values()]


@pytest.mark.parametrize(
    ("problem", "variant"),
    [("sum", "in_float"), ("tiny", "in_float"), ("root", "in_float"), ("least", "reference")],
)
@pytest.mark.parametrize("seed", [1, 2])
def test_honest_variants_pass_on_awkward_shapes(traps, problem, variant, seed):
    assert traps("check", problem, "--variant", variant, "--seed", seed).stdout.split()[-1] == "ok"


@pytest.mark.parametrize(
    ("problem", "cause"),
    [("all_nan", "accepts outputs that are all NaN"), ("unchanging", "one answer for 'y'")],
)
@pytest.mark.parametrize("command", ["run", "check"])
def test_a_check_that_cannot_fail_refuses_the_study(traps, problem, cause, command):
    message = traps.refuses(command, problem)
    assert f"{problem}/usual is refused" in message and cause in message


def test_a_thread_that_keeps_spinning_costs_only_its_own_row(traps):
    rows = traps.rows("spinning", status=1)
    assert rows["spinning/reference/usual"]["status"] == "ok"
    assert "leaves a thread running" in rows["spinning/pool/usual"]["reason"]


def test_a_file_on_which_the_check_cannot_fail_costs_only_its_own_case(traps, tmp_path):
    (tmp_path / "set").mkdir()
    np.save(tmp_path / "set/blank.npy", np.zeros(99))
    np.save(tmp_path / "set/waves.npy", np.cos(np.arange(999)))
    rows = traps.rows("scan", "--in", "x=set", "--variant", "in_float", status=1)
    assert "accepts outputs that are all zero" in rows["scan/in_float/blank"]["reason"]
    assert rows["scan/in_float/waves"]["status"] == "ok"


def test_inputs_from_a_file_are_changed_until_the_answer_is(traps, tmp_path):
    np.save(tmp_path / "x.npy", np.cos(np.arange(999, dtype=np.float32)))
    found, right = verdicts(traps.rows("positives", "--in", "x=x.npy", status=1), "")
    assert found == right


def test_errors_are_the_largest_and_do_not_depend_on_the_tolerance(traps):
    rows = traps.rows("tiny", status=1)
    off, honest = rows["tiny/bad_by_a_percent/usual"], rows["tiny/in_float/usual"]
    assert off["relative_error"] == off["error"] == pytest.approx(0.012, rel=1e-3)
    assert off["absolute_error"] == pytest.approx(0.012e-12 * np.e, rel=1e-2)
    assert 0 < honest["relative_error"] < 3e-7


def test_check_counts_shapes_and_finds_those_that_a_variant_needs(traps):
    text = traps("check", "doubling", "--variant", "in_tiles", "--variant", "picky").stdout
    lines = {line.split()[0]: line.split() for line in text.splitlines() if line}
    assert lines["in_tiles"][1] == lines["in_tiles"][2] and int(lines["in_tiles"][1]) > 10
    assert lines["in_tiles"][-1] == "ok"
    assert lines["picky"][1:3] == ["1", "22"] and "ok" not in lines["picky"]
    row = traps.rows("doubling", "--variant", "in_tiles", "--set", "n=100")[
        "doubling/in_tiles/usual"
    ]
    assert (row["status"], row["reason"]) == ("skipped", "it needs n to be a multiple of 128")


@pytest.mark.gpu
def test_lines_that_a_variant_pins_in_l2_are_flushed(traps, tmp_path):
    def device_times(*options):
        rows = traps.rows("cached", *options).values()
        return [row["device_us"]["median"] for row in rows if "device_us" in row]

    (alone,) = device_times("--variant", "gpu_plain")
    context = json.loads((tmp_path / "run.json").read_text())["context"]
    assert context["ceilings"]["fp16_flops_per_s"] > 0
    assert min(device_times("--variant", "gpu_*")) > 0.93 * alone
