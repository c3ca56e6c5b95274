"""Many cards: `--device`, `run --shard`, and `report` on shards."""

import copy
import csv
import io
import json
import os
import shutil
import subprocess
from pathlib import Path

import jsonschema
import pytest

RECORDED = Path(__file__).parent.parent / "data" / "schema1.json"
WEIGH = ["weigh", "--case", "*", "--variant", "honest"]


@pytest.fixture
def shard(planted, tmp_path):
    """Runs a shard into NAME.json, and returns what that file holds."""

    def run(name, which, *options):
        planted("run", *options, "--shard", which, "--out", f"{name}.json")
        return json.loads((tmp_path / f"{name}.json").read_text())

    return run


@pytest.fixture
def recorded_shard(tmp_path):
    """Writes one of the recorded run's cases as a shard, with changes to its context."""
    whole = json.loads(RECORDED.read_text())
    cases = list(dict.fromkeys(row["case"] for row in whole["benchmarks"]))[:2]

    def write(name, index, shard=None, **context):
        part = copy.deepcopy(whole)
        part.pop("counters", None)
        part["benchmarks"] = [row for row in part["benchmarks"] if row["case"] == cases[index - 1]]
        split = [[f"peak/{case}"] for case in cases]
        fields = {"index": index, "count": 2, "selection": "0", "split": split, "unfinished": []}
        part["context"].update(context, shard={**fields, **(shard or {})})
        (tmp_path / name).write_text(json.dumps(part))
        return name

    write.cases = cases
    write.ceilings = whole["context"]["ceilings"]
    return write


def names_in(text):
    return [row["name"] for row in csv.DictReader(io.StringIO(text))]


@pytest.mark.parametrize("count", [1, 2, 3, 5, 8, 40])
def test_shards_share_out_every_case_once(planted, count):
    whole = planted("run", "--dry-run").stdout.split()
    parts = [
        planted("run", "--dry-run", "--shard", f"{i + 1}/{count}").stdout.split()
        for i in range(count)
    ]
    assert sum(parts, []) == whole
    assert sum(map(bool, parts)) == min(count, len(whole))


def test_a_shard_gets_fewer_large_cases_than_quick_ones(planted):
    assert planted("run", *WEIGH, "--dry-run", "--shard", "2/2").stdout == "weigh/large\n"


def test_shards_merge_into_the_whole_run(planted, shard, root):
    options = [*WEIGH, "--sweep", "taps=1:2"]
    parts = [shard(i, f"{i}/4", *options) for i in (1, 2, 3, 4)]
    assert [[row["case"] for row in part["benchmarks"]] for part in parts] == [
        ["small", "small"],
        ["from_host", "from_host"],
        ["large", "large"],
        [],
    ]
    for part in parts:
        jsonschema.validate(part, json.loads((root / "docs/results.schema.json").read_text()))

    files = ["4.json", "2.json", "3.json", "1.json"]
    merged = planted("report", *files, "--format", "csv")
    assert names_in(merged.stdout) == list(planted.rows(*options))
    assert merged.stderr == ""
    text = " ".join(planted("report", *files).stdout.split())
    assert text.count("Measured on") == 1 and "shared among 3 jobs" in text

    lacking = planted("report", "1.json").stderr
    assert lacking == "Shards 2 to 4 of 4 are missing, with weigh/from_host, weigh/large.\n"
    assert "Shard 4 of 4 is missing, with no cases" in planted("report", *files[1:]).stderr


def test_a_shard_keeps_the_budget_by_cases_of_other_shards(shard):
    # It is too quick on the smallest case to tell, so only the second case can predict the third.
    options = ["weigh", "--case", "*", "--variant", "crawling_when_large", "--budget", "0.4"]
    (row,) = shard("last", "3/3", *options)["benchmarks"]
    assert (row["case"], row["status"]) == ("large", "skipped") and "budget" in row["reason"]


def test_a_shard_that_was_stopped_is_named(planted, tmp_path):
    options = ["weigh", "--case", "*", "--variant", "crawling", "--budget", "100"]
    command = [planted.path, "run", *options, "--shard", "1/1", "--out", tmp_path / "1.json"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as run:
        next(line for line in run.stderr if b"weigh/large" in line)
        run.terminate()
    assert planted("report", "1.json").stderr == (
        "Shard 1 of 1 (1.json) is unfinished: rows of weigh/large are missing.\n"
    )


@pytest.mark.parametrize("which", ["0/2", "3/2", "1/0", "1", "a/b", "1/2/3", "", "1/99999999999"])
def test_a_bad_shard_is_refused(planted, which):
    assert "i from 1 to n" in planted.refuses("run", "weigh", "--shard", which)


@pytest.mark.parametrize("options", ["text", "md", "latex", "latex --layout macros", "csv"])
def test_every_format_names_a_missing_shard(ladder, recorded_shard, options):
    done = ladder(
        "report", recorded_shard("a.json", 1), "--no-methods", "--format", *options.split()
    )
    assert done.stderr == f"Shard 2 of 2 is missing, with peak/{recorded_shard.cases[1]}.\n"
    if options == "csv":
        assert len({len(line) for line in csv.reader(io.StringIO(done.stdout))}) == 1
    else:
        assert "Shard 2 of 2 is missing" in done.stdout


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="no pdflatex")
def test_latex_that_names_a_shard_compiles(ladder, recorded_shard, tmp_path):
    file = recorded_shard("a_%#\n}.json", 1, shard={"unfinished": ["peak/a_b"]})
    macros, tables = (
        ladder("report", file, "--format", "latex", "--layout", layout).stdout
        for layout in ("macros", "cases")
    )
    (tmp_path / "paper.tex").write_text(
        f"\\documentclass{{article}}\\usepackage{{booktabs,siunitx}}\n{macros}"
        f"\\begin{{document}}\n{tables}\\end{{document}}\n"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert done.returncode == 0, done.stdout


def test_a_shard_given_twice_is_refused(ladder, recorded_shard):
    files = [recorded_shard("a.json", 1), recorded_shard("b.json", 2), recorded_shard("c.json", 1)]
    assert "shard 1 of 2 is given twice: a.json and c.json" in ladder.refuses("report", *files)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"shard": {"count": 3}}, "one is split in 2 and the other in 3"),
        ({"shard": {"selection": "1"}}, "selectors or budgets differ"),
        ({"seed": 99}, "and 99"),
        ({"cache": "warm"}, "cache modes"),
        ({"commit": "abc"}, "different commits"),
        ({"shard": {"index": 3}}, "its context is damaged"),
    ],
)
def test_shards_of_different_runs_are_refused(ladder, recorded_shard, change, message):
    files = [recorded_shard("a.json", 1), recorded_shard("b.json", 2, **change)]
    assert message in ladder.refuses("report", *files)


@pytest.mark.parametrize("other", ["--variant=chatty", "--set=taps=2", "--budget=3"])
def test_other_selectors_make_another_run(planted, shard, other):
    shard("a", "1/2", *WEIGH)
    shard("b", "2/2", *WEIGH, other)
    assert "shards of different runs" in planted.refuses("report", "a.json", "b.json")


def test_a_shard_that_lost_its_gpu_is_noticed(ladder, recorded_shard):
    lost = recorded_shard("b.json", 2, shard={"selection": "1"}, gpu=None, ceilings=None)
    message = ladder("report", recorded_shard("a.json", 1), lost).stderr
    assert "Shard 2 of 2 is missing from the run of a.json" in message
    assert "only one had a GPU" in message


def test_a_run_may_be_spread_over_kinds_of_card_or_repeated_on_each(ladder, recorded_shard):
    here = [recorded_shard(f"here{i}.json", i) for i in (1, 2)]
    there = [recorded_shard(f"there{i}.json", i, gpu="Another card") for i in (1, 2)]
    assert ladder("report", here[0], there[1]).stderr == ""
    assert ladder("report", *here, *there, "--layout", "cards").stderr == ""
    assert "2 of 2 is missing from the run of there1" in ladder("report", *here, there[0]).stderr


def test_the_methods_span_the_ceilings_of_all_cards(ladder, recorded_shard):
    files = [
        recorded_shard(
            f"{i}.json", i, ceilings={**recorded_shard.ceilings, "read_bytes_per_s": rate}
        )
        for i, rate in [(1, 3.2e12), (2, 3.1e12)]
    ]
    text = ladder("report", *files, "--layout", "methods", "--format", "md").stdout
    assert text.count("Measured on") == 1 and "were 3.10 to 3.20 TB/s reading" in text


@pytest.mark.parametrize(
    "command", ["run", "check", "solve axpy --out y.npy", "profile axpy --variant naive", "survey"]
)
def test_a_card_that_is_not_there_is_refused(axpy, command, monkeypatch):
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    assert "--device 999 cannot be used" in axpy.refuses(*command.split(), "--device", 999)


@pytest.mark.parametrize(
    ("visible", "device", "message"),
    [("", 0, "leaves none"), ("3,1", 2, "leaves only 2"), ("0,-1,1", 1, "leaves only 1")],
)
def test_a_device_is_one_of_the_visible_cards(axpy, visible, device, message):
    assert message in axpy.refuses("run", "--device", device, env={"CUDA_VISIBLE_DEVICES": visible})


@pytest.mark.gpu
def test_device_picks_among_the_visible_cards(axpy):
    card = os.environ.get("CUDA_VISIBLE_DEVICES", "0").split(",")[0]
    env = {"CUDA_VISIBLE_DEVICES": f"{card},999"}
    done = axpy("run", "--quick", "--variant", "naive", "--device", 0, env=env)
    assert "skipped" not in done.stdout and "driver" in done.stdout
    assert "--device 1 cannot be used" in axpy.refuses("run", "--device", 1, env=env)


def test_a_run_that_measures_nothing_keeps_an_earlier_file(planted, tmp_path):
    nothing = ["run", "weigh", "--quick", "--variant", "refusing", "--out", "run.json"]
    planted(*nothing)
    planted(*nothing)  # That file held nothing to lose.
    planted.rows("weigh", "--quick", "--variant", "honest")
    earlier = (tmp_path / "run.json").read_bytes()
    assert "the earlier run.json was kept" in planted.refuses(*nothing)
    assert "the earlier run.json was kept" in planted.refuses(*nothing, "--shard", "2/2")
    assert (tmp_path / "run.json").read_bytes() == earlier
    assert list(planted.rows("weigh", "--quick", "--variant", "bad_nan", status=1)) == [
        "weigh/bad_nan/small"
    ]
