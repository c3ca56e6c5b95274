"""`survey`, and the tables of how `best` stands."""

import json
from pathlib import Path

import pytest

RECORDED = Path(__file__).parent.parent / "data" / "schema1.json"


def survey(program, *arguments):
    done = program("survey", *arguments, "--out", "survey.json")
    return done.stdout, json.loads((program.folder / "survey.json").read_text())["benchmarks"]


def shapes_of(rows):
    return [row["sweep"] for row in rows if row["variant"] == "best"]


def test_shapes_are_seeded_and_span_the_range(planted):
    options = ["surveyed", "--variant", "best", "--set", "pause=0"]
    shapes = shapes_of(survey(planted, *options)[1])
    sizes = [shape["rows"] * shape["columns"] for shape in shapes]
    assert len(shapes) >= 11
    assert sizes[0] <= 3 and 4 * 1200 < sizes[-1] <= 11 * 1200
    assert shapes == shapes_of(survey(planted, *options)[1])
    assert shapes != shapes_of(survey(planted, *options, "--seed", 2)[1])


def test_a_set_parameter_is_held(planted):
    _, rows = survey(planted, "surveyed", "--shapes", 2, "--variant", "best", "--set", "rows=7")
    assert [row["parameters"]["rows"] for row in rows] == [7, 7]


def test_contenders_are_screened_and_a_peer_is_timed_at_its_best_passing_tuning(planted):
    text, rows = survey(planted, "surveyed", "--shapes", 1)
    rows = {row["variant"]: row for row in rows}
    assert list(rows) == ["outclassed", "quick", "library", "best"]
    assert "times as long as quick" in rows["outclassed"]["reason"]
    assert (rows["library"]["status"], rows["library"]["knobs"]) == ("ok", {"pause": 1})
    assert rows["best"]["status"] == "ok"
    assert "worst lag" in text


def test_a_wrong_tuning_of_ours_fails_the_survey(planted):
    done = planted("survey", "surveyed", "--shapes", 1, "--variant", "unsound", status=1)
    assert "unsound/pause=-1" in done.stdout


@pytest.mark.parametrize("layout", ["headline", "worst", "survey"])
def test_a_best_without_a_time_is_named(ladder, root, tmp_path, layout):
    run = json.loads((root / "results/h100/all.json").read_text())
    row = next(row for row in run["benchmarks"] if row["name"] == "overlap_add/best/post")
    row.update(status="wrong", reason="a reason")
    for clock in ("wall_us", "device_us", "total_us"):
        del row[clock]
    (tmp_path / "run.json").write_text(json.dumps(run))
    text = ladder("report", "run.json", "--layout", layout).stdout
    assert "overlap_add's best on post" in text and "wrong: a reason" in text


def test_a_problem_without_best_is_refused(planted):
    assert "no variant 'best'" in planted.refuses("survey", "weigh")


@pytest.mark.no_gpu
def test_a_best_on_the_gpu_needs_one(ladder):
    assert "best" in ladder.refuses("survey", "peak")


@pytest.mark.gpu
def test_a_gpu_problem_is_surveyed(ladder):
    _, rows = survey(ladder, "teukolsky", "--shapes", 2, "--set", "steps=3", "--set", "nth=5")
    assert [row["status"] for row in rows if row["variant"] == "best"] == ["ok", "ok"]


def test_lag_and_lead_are_against_the_fastest_rivals(ladder, tmp_path):
    run = json.loads(RECORDED.read_text())
    model = next(row for row in run["benchmarks"] if row["name"] == "peak/best/post")
    times = {
        "one": {"best": 11, "near": 10, "far": 30, "peer": 22, "other_peer": 50},
        "two": {"best": 10, "near": 12, "far": 30, "peer": 90, "other_peer": 80},
    }
    run["benchmarks"] = [
        model
        | {"name": f"peak/{variant}/{case}", "variant": variant, "case": case}
        | {"role": "peer" if "peer" in variant else "gpu"}
        | {"wall_us": {"median": us, "low": us, "high": us, "samples": 3, "rounds": [us] * 3}}
        for case, variants in times.items()
        for variant, us in variants.items()
    ]
    (tmp_path / "run.json").write_text(json.dumps(run))

    def first_row(layout):
        lines = ladder("report", "run.json", "--layout", layout).stdout.splitlines()
        return next(line for line in lines if line.startswith("peak ")).split()

    assert first_row("worst") == ["peak", "2", "5.0%", "10.0%", "2", "2.00×"]
    assert first_row("headline")[:7] == [
        "peak",
        "2",
        "peer,",
        "other_peer",
        "2.00×",
        "4.00×",
        "8.00×",
    ]
