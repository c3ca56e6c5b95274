"""`list`, `run` and `check`: selectors, sweeps, budgets, exit statuses and a user's own study."""

import json
import os
import pty
import signal
import subprocess

import jsonschema
import pytest


def test_list_describes_the_ladder(ladder):
    (peak,) = json.loads(ladder("list", "peak", "--json").stdout)["problems"]
    variants = {variant["name"]: variant for variant in peak["variants"]}
    assert variants["cpu_threads"]["parent"] == "cpu_serial"
    assert {case["name"] for case in peak["cases"]} == {
        "post",
        "given",
        "small",
        "piv",
        "odd",
        "few",
    }
    assert "cpu_threads" in ladder("list").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Usage"),
        ("walk", "walk"),
        ("run peek", "no problem 'peek'"),
        ("run peak --case huge", "no case 'huge'; the choices are post"),
        ("run peak --variant cpu_* --variant x*", "no variant 'x*'"),
        ("run peak --case piv --quick", "no --quick case 'piv'"),
        ("run peak --set m=3", "no parameter or knob 'm'"),
        ("run peak --set n", "takes name=value"),
        ("run peak --set n=-1", "at least 0"),
        ("run peak --set n=1 --set n=2", "twice"),
        ("run peak --set fit=cubic", "one of parabolic, gaussian"),
        ("run peak --set n=1e15", "no array can have"),
        ("run peak --set n=1e10", "out of host memory: this needs 40960.0 GB"),
        ("run peak --sweep n=1:x", "not 'x'"),
        ("run peak --sweep n=1:2 --set n=3", "both set and swept"),
        ("run peak --budget 0", "budget"),
        ("run peak --seed -1", "seed"),
        ("run peak --cache tepid", "tepid"),
        ("run peak --in planes=absent.npy", "absent.npy: No such file"),
        ("run peak --in plains=a.npy", "no input 'plains'"),
        ("run peak --out nowhere/run.json", "cannot write"),
        ("solve peak --out a.npy", "--in planes=FILE"),
        ("inputs peak --case p* --out folder", "one case"),
    ],
)
def test_bad_usage_has_status_2_and_names_the_cause(ladder, arguments, message):
    assert message in ladder.refuses(*arguments.split())


def test_a_run_writes_the_documented_file(planted, root, tmp_path):
    variants = [f"--variant={name}" for name in ("honest", "refusing", "bad_nan", "chatty")]
    done = planted("run", "weigh", "--quick", "--seed", 7, *variants, "--out", "run.json", status=1)
    results = json.loads((tmp_path / "run.json").read_text())
    jsonschema.validate(results, json.loads((root / "docs/results.schema.json").read_text()))
    assert (results["context"]["ladder_schema"], results["context"]["seed"]) == (1, 7)

    rows = {row["variant"]: row for row in results["benchmarks"]}
    wall = rows["honest"]["wall_us"]
    assert len(wall["rounds"]) >= 10 and wall["low"] <= wall["median"] <= wall["high"]
    assert rows["honest"]["real_time"] == wall["median"]
    assert (rows["refusing"]["status"], rows["refusing"]["reason"]) == ("skipped", "not this shape")
    assert "own output" in done.stderr and "own output" not in done.stdout
    assert done.stdout == planted("report", "run.json").stdout


def test_inputs_follow_the_seed_and_not_the_thread_count(ladder, tmp_path):
    def digest(seed, threads):
        ladder("inputs", "peak", "--seed", seed, "--out", ".", env={"OMP_NUM_THREADS": threads})
        return json.loads((tmp_path / "case.json").read_text())["digest"]

    assert digest(1, "1") == digest(1, "3") != digest(2, "1")


def test_prepare_sees_only_fixed_inputs_and_knows_the_clock(planted):
    rows = planted.rows(
        "weigh", "--case", "small", "--case", "from_host", "--variant", "inspecting"
    )
    assert [(row["clock"], row["note"]) for row in rows.values()] == [
        ("wall", "resident"),
        ("total", "host to host"),
    ]


def test_sweeps_over_parameters_and_knobs(planted):
    sweeps = ["--sweep", "n=10:20", "--sweep", "pause=0:2000"]
    rows = planted.rows("weigh", "--quick", "--variant", "honest", "--variant", "pausing", *sweeps)
    assert list(rows) == [
        f"weigh/{variant}/small/n={n}{knob}"
        for n in (10, 20)
        for variant, knob in [("honest", ""), ("pausing", "/pause=0"), ("pausing", "/pause=2000")]
    ]
    paused = rows["weigh/pausing/small/n=20/pause=2000"]
    assert paused["parameters"]["n"] == 20 and paused["knobs"] == {"pause": 2000}
    assert paused["wall_us"]["median"] >= 2000
    text = planted("report", "run.json", "--point", "n=20*", "--layout", "sweeps").stdout
    assert "n=20/pause=2000" in text and "n=10" not in text


@pytest.mark.parametrize("cases", [["small", "large"], ["large"]])
def test_a_variant_over_the_budget_is_skipped_unlaunched(planted, cases):
    selectors = [f"--case={case}" for case in cases] + ["--variant", "crawling"]
    row = planted.rows("weigh", *selectors, "--budget", "0.4")["weigh/crawling/large"]
    assert row["status"] == "skipped" and "budget" in row["reason"]
    assert row["error"] is None and "wall_us" not in row


def test_a_slow_start_on_the_small_case_is_not_scaled_up(planted):
    rows = planted.rows("weigh", "--case", "large", "--variant", "slow_starting", "--budget", "1")
    assert rows["weigh/slow_starting/large"]["status"] == "ok"


@pytest.mark.parametrize("pause", [50_000, 260_000])
def test_a_slow_row_gets_three_single_launches(planted, pause):
    rows = planted.rows("weigh", "--quick", "--variant", "pausing", "--set", f"pause={pause}")
    wall = rows["weigh/pausing/small"]["wall_us"]
    assert wall["samples"] == len(wall["rounds"]) == 3
    assert min(wall["rounds"]) >= pause


@pytest.mark.no_gpu
def test_without_a_gpu_only_the_smallest_cases_run(ladder):
    rows = ladder.rows("peak").values()
    assert {row["case"] for row in rows} == {"post", "given"}
    assert all((row["status"] == "ok") == (row["role"] == "cpu") for row in rows)
    assert all(row["reason"].startswith("no GPU") for row in rows if row["role"] != "cpu")


def test_ctrl_c_leaves_no_worker(planted):
    command = [planted.path, "run", "weigh", "--quick", "--variant", "bad_hang", "--budget", "100"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as parent:
        assert "weigh/small" in parent.stderr.readline()
        parent.send_signal(signal.SIGINT)
        # The worker shares this pipe, so it ends only when both have gone.
        assert "interrupted" in parent.communicate(timeout=20)[1]
    assert parent.returncode == -signal.SIGINT


def test_a_terminal_gets_a_progress_bar(planted):
    ours, theirs = pty.openpty()
    command = [planted.path, "run", "weigh", "--quick", "--variant", "honest"]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=theirs, check=True)
    assert b"]   0% weigh/small" in os.read(ours, 1 << 16)
    assert b"\x1b" not in done.stdout
    os.close(ours)
    os.close(theirs)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ("parent", "variant 'second' has the unknown parent 'frist'"),
        ("duplicate", "two variants are named 'first'"),
        ("circle", "go round in a circle"),
        ("bad name", "'a/b' must be letters"),
        ("problem name", "unknown problem 'copy'"),
        ("array type", "input 'x' is float64, but is used as float32"),
        ("array name", "no input 'z'; the choices are x"),
        ("extent", "no parameter 'm'"),
        ("case parameter", "no parameter 'size'"),
        ("no reference", "needs a reference or a trusted_variant"),
    ],
)
def test_a_mistake_in_a_study_gets_one_plain_line(mistaken, mistake, message):
    last_line = mistaken.refuses("run", env={"MISTAKE": mistake}).splitlines()[-1]
    assert message in last_line and len(last_line) < 130


def test_a_trusted_variant_that_hangs_fails_the_case(mistaken):
    done = mistaken("run", "--budget", "0.002", env={"MISTAKE": "hang"}, status=1)
    assert "its trusted variant did not return" in done.stdout


def test_settings_that_change_the_experiment_are_recorded(planted, ladder):
    rows = ladder.rows(
        "peak", "--case", "post", "--variant", "cpu_serial", "--set", "values=extreme"
    )
    assert rows["peak/cpu_serial/post"]["parameters"]["values"] == "extreme"
    done = planted("run", "weigh", "--quick", "--variant", "pausing", "--set", "pause=7")
    assert "pause=7" in done.stdout


def test_the_example_has_every_command(axpy, root):
    assert axpy.rows("--quick")["axpy/reference/small"]["status"] == "ok"
    assert "reference" in axpy("check").stdout
    assert "\\toprule" in axpy("report", "run.json", "--format", "latex").stdout
    sources = (root / "examples/axpy").glob("*.*[pu]")
    assert sum(len(file.read_text().splitlines()) for file in sources) < 80


@pytest.mark.gpu
def test_the_example_sweeps_its_block_size(axpy):
    rows = axpy.rows("--quick", "--variant", "wide", "--sweep", "block=64:256")
    assert [row["status"] for row in rows.values()] == ["ok", "ok"]
    assert list(rows) == ["axpy/wide/small/block=64", "axpy/wide/small/block=256"]


def test_every_source_that_a_variant_declares_is_there(ladder, root):
    for problem in json.loads(ladder("list", "--json").stdout)["problems"]:
        folder = root / "variants" / problem["name"]
        for variant in problem["variants"]:
            assert all((folder / name).is_file() for name in [variant["file"], *variant["sources"]])
