"""No command loses results, or any other file."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

HONEST = ["weigh", "--quick", "--variant", "honest"]


def stop_at_the_large_case(program):
    options = ["weigh", "--case", "*", "--variant", "crawling", "--budget", "100", "--out=run.json"]
    with subprocess.Popen(
        [program.path, "run", *options],
        cwd=program.folder,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    ) as run:
        next(line for line in run.stderr if b"weigh/large" in line)
        run.terminate()


def test_a_stopped_run_is_marked_and_is_not_compared(planted):
    stop_at_the_large_case(planted)
    done = planted("report", "run.json")
    assert "weigh/from_host" in done.stdout and "run.json is unfinished" in done.stderr
    assert "unfinished" in planted.refuses("compare", "run.json", "run.json")


def test_a_stopped_rerun_leaves_the_earlier_file_and_its_own_part(planted, tmp_path):
    planted.rows(*HONEST)
    earlier = (tmp_path / "run.json").read_bytes()
    stop_at_the_large_case(planted)
    stop_at_the_large_case(planted)
    assert (tmp_path / "run.json").read_bytes() == earlier
    for part in ("run.json.unfinished", "run.json.unfinished-2"):
        assert "weigh/from_host" in planted("report", part).stdout
    planted.rows(*HONEST)
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize("command", [["run", *HONEST], ["survey", "surveyed"]])
@pytest.mark.parametrize("content", ["\\documentclass{article}", '{"benchmarks": []}'])
def test_only_a_results_file_is_replaced(planted, tmp_path, command, content):
    (tmp_path / "paper.tex").write_text(content)
    assert "replaces only a results file" in planted.refuses(*command, "--out", "paper.tex")
    assert (tmp_path / "paper.tex").read_text() == content


def test_peers_that_record_at_once_all_keep_their_rows(traps, tmp_path):
    traps("inputs", "copy", "--out", ".")
    np.save(tmp_path / "y.npy", np.load(tmp_path / "x.npy"))

    def record(name):
        times = {"variant": name, "software": "s", "method": "m", "cache": "cold"}
        (tmp_path / name).write_text(json.dumps(times | {"wall_us": {"rounds": [1, 2, 3]}}))
        traps("check", "copy", "--output", "y=y.npy", "--times", name, "--out", "peers.json")

    names = [f"peer{i}" for i in range(8)]
    with ThreadPoolExecutor(len(names)) as pool:
        list(pool.map(record, names))
    rows = json.loads((tmp_path / "peers.json").read_text())["benchmarks"]
    assert sorted(row["variant"] for row in rows) == names


def test_a_sweep_writes_in_proportion_to_its_points(planted, tmp_path):
    sweep = "n=" + ":".join(map(str, range(10, 70)))
    command = [planted.path, "run", *HONEST, "--sweep", sweep, "--out", tmp_path / "run.json"]
    with subprocess.Popen(
        [*command, "--benchmark_repetitions=3"], stdout=subprocess.DEVNULL
    ) as run:
        os.waitid(os.P_PID, run.pid, os.WEXITED | os.WNOWAIT)
        counts = Path(f"/proc/{run.pid}/task/{run.pid}/io").read_text().split()
    assert int(counts[counts.index("wchar:") + 1]) < 5 * (tmp_path / "run.json").stat().st_size


def test_a_sweep_over_parameters_and_knobs_together_is_limited(planted):
    values = ":".join(map(str, range(1, 102)))
    options = ["--sweep", f"n={values}", "--sweep", f"pause={values}"]
    assert "10000 points at most" in planted.refuses("run", "weigh", *options)
