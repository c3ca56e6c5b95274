"""Google Benchmark's options and environment variables."""

import json
import statistics

import jsonschema
import pytest

HONEST = ["run", "weigh", "--quick", "--variant", "honest"]


def entries(folder):
    return json.loads((folder / "run.json").read_text())["benchmarks"]


def test_the_filter_selects_the_rows_that_are_listed(planted):
    options = ["weigh", "--sweep", "pause=0:1", "--benchmark_filter=honest/s|pausing/f.*=1"]
    options += ["--variant", "honest", "--variant", "pausing"]
    listed = planted("run", *options, "--benchmark_list_tests").stdout.split()
    assert listed == ["weigh/honest/small", "weigh/pausing/from_host/pause=1"]
    assert list(planted.rows(*options)) == listed


def test_a_filter_can_be_negated(planted):
    options = ["weigh", "--variant", "honest", "--benchmark_list_tests=true"]
    listed = planted("run", *options, "--benchmark_filter=-small|large").stdout
    assert listed == "weigh/honest/from_host\n"


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--benchmark_filter=nothing", "leaves no row"),
        ("--benchmark_filter=(", "no regular expression"),
        ("--benchmark_min_time=soon", "benchmark_min_time"),
        ("--benchmark_repetitions=0", "at least 1"),
        ("--benchmark_out_format=csv", "csv"),
    ],
)
def test_a_bad_option_is_refused(planted, option, message):
    assert message in planted.refuses(*HONEST, option)


def test_repetitions_are_laid_out_as_google_benchmark_does(planted, root, tmp_path):
    done = planted(*HONEST, "--benchmark_repetitions=20", "--benchmark_out=run.json")
    *repetitions, mean, median, deviation, _ = entries(tmp_path)
    times = [entry["real_time"] for entry in repetitions]
    assert [entry["repetition_index"] for entry in repetitions] == list(range(20))
    assert (median["name"], median["wall_us"]["rounds"]) == ("weigh/honest/small_median", times)
    assert mean["real_time"] == pytest.approx(statistics.mean(times))
    assert deviation["real_time"] == pytest.approx(statistics.stdev(times))
    assert planted("report", "run.json").stdout == done.stdout
    schema = json.loads((root / "docs/results.schema.json").read_text())
    jsonschema.validate(json.loads((tmp_path / "run.json").read_text()), schema)


@pytest.mark.parametrize("least", ["0.5", "0.5s", "450x"])
def test_min_time_is_measured_at_least(planted, least):
    options = ["weigh", "--quick", "--variant", "pausing", "--set", "pause=1000"]
    (row,) = planted.rows(*options, f"--benchmark_min_time={least}").values()
    assert row["iterations"] >= 450 if "x" in least else row["iterations"] * row["real_time"] > 45e4


def test_its_environment_changes_nothing(planted, tmp_path):
    (tmp_path / "paper.tex").write_text("mine")
    env = {"BENCHMARK_OUT": "paper.tex", "BENCHMARK_LIST_TESTS": "1", "BENCHMARK_FILTER": "none"}
    planted(*HONEST, "--out", "run.json", env=env | {"BENCHMARK_REPETITIONS": "2"})
    assert [entry["status"] for entry in entries(tmp_path)] == ["ok"]
    assert (tmp_path / "paper.tex").read_text() == "mine"
