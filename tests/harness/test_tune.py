"""`tune`, `--tuned` and `refit`, on the variants in planted/tuned*."""

import json
import re
import signal
import subprocess
import time
from collections import Counter

import jsonschema
import pytest

BOWL = ["tuned", "--variant", "bowl"]
VAST = ["tuned", "--variant", "vast", "--case", "small"]


def tune(program, *arguments, out="tuned.json", status=0):
    text = program("tune", *arguments, "--out", out, status=status).stdout
    return text, json.loads((program.folder / out).read_text())


def winner(results, search=0):
    name = results["searches"][search]["finalists"][0]
    return next(row for row in results["benchmarks"] if row["name"] == name)


def tried(results, search=0):
    return [tuple(a["knobs"].values()) for a in results["searches"][search]["attempts"]]


def endings(results, knob):
    return {a["knobs"][knob]: a["ending"] for a in results["searches"][0]["attempts"]}


def test_each_case_gets_its_winner_and_all_get_one_setting(planted, root):
    text, results = tune(planted, *BOWL)
    jsonschema.validate(results, json.loads((root / "docs/results.schema.json").read_text()))
    assert winner(results, 0)["knobs"] == {"block": 2, "order": "rows", "idle": 0}
    assert winner(results, 1)["knobs"]["block"] == 6
    assert len(tried(results)) == len(set(tried(results))) == 14
    assert (7, "rows") not in tried(results)
    assert results["context"]["tuning"]["configurations"] == 28
    assert "all 14 settings tried" in text and "The best single setting is block=" in text
    assert text.index("\nblock ") < text.index("\norder ")
    assert planted("report", "tuned.json", "--layout", "tuning").stdout.startswith(text[:200])
    assert not list(planted.folder.glob("*.journal"))

    rows = planted.rows(*BOWL, "--case", "*", "--tuned", "tuned.json")
    assert [row["knobs"]["block"] for row in rows.values()] == [2, 6]
    assert "block=6" in rows["tuned/bowl/large"]["note"]
    (row,) = planted.rows(*BOWL, "--tuned", "tuned.json", "--quick", "--set", "block=8").values()
    assert (row["knobs"]["block"], row["knobs"]["order"]) == (8, "rows")
    (row,) = planted.rows(*BOWL, "--tuned", "tuned.json", "--quick", "--set", "n=9").values()
    assert f"single setting is block={row['knobs']['block']} order=rows" in text
    assert " ok" in planted("check", *BOWL, "--case", "small", "--tuned", "tuned.json").stdout

    header = planted("report", "tuned.json", "--format", "header").stdout
    (planted.folder / "use.c").write_text(
        header + '_Static_assert(TUNED_TUNED_BOWL_LARGE_block == 6, "");\n'
        "const char* order = TUNED_TUNED_BOWL_order;\n"
    )
    subprocess.run(
        ["cc", "-fsyntax-only", planted.folder / "use.c"], check=True, capture_output=True
    )


def test_faults_cost_only_themselves_and_never_win(planted):
    text, results = tune(planted, "tuned", "--variant", "faulty", "--case", "small")
    assert winner(results)["knobs"] == {"fault": "none"}
    assert endings(results, "fault") == {
        "slow": "timed",
        "none": "timed",
        "refuses": "unsupported",
        "throws": "crashed",
        "drops": "wrong",
        "stale": "wrong",
        "overruns": "wrong",
        "crashes": "crashed",
        "hangs": "too_long",
    }
    assert "3 gave a wrong answer" in text and "1 did not end in time" in text


def test_no_right_setting_is_no_winner(planted):
    options = ["--variant", "faulty", "--quick", "--set", "fault=stale"]
    assert "nothing to tune" in planted.refuses("tune", "tuned", *options)
    text, results = tune(planted, "tuned", "--variant", "hopeless", "--quick", status=1)
    assert "no winner" in text and results["searches"][0]["finalists"] == []


def test_a_setting_that_needs_another_beside_it_never_wins(planted):
    _, results = tune(planted, "tuned", "--variant", "leaning", "--quick")
    assert endings(results, "leans") == {0: "timed", 1: "wrong"}


def test_the_single_setting_is_right_on_every_case(planted):
    text, results = tune(planted, "tuned", "--variant", "reaching", status=1)
    assert winner(results)["knobs"] == {"reach": 200}
    assert "No finalist passed on all" in text and "it was wrong on tuned/large" in text
    header = planted("report", "tuned.json", "--format", "header").stdout
    assert "TUNED_TUNED_REACHING_reach" not in header and 'wrong on the case "large"' in header
    for form in ("md", "latex"):
        assert (
            "no winner"
            in planted("report", "tuned.json", "--layout=tuning", "--format", form).stdout
        )

    text, _ = tune(planted, "tuned", "--variant", "reaching", "--sweep", "reach=200:600:1200")
    assert "The best single setting is reach=600." in text


def test_a_failure_in_any_earlier_file_stands(planted):
    _, results = tune(planted, *BOWL, "--quick", out="passed.json")
    fastest = min(results["searches"][0]["attempts"], key=lambda attempt: attempt["us"])
    fastest["ending"] = "wrong"
    (planted.folder / "failed.json").write_text(json.dumps(results))
    for first, second in (("passed.json", "failed.json"), ("failed.json", "passed.json")):
        _, merged = tune(planted, *BOWL, "--quick", "--from", first, "--from", second)
        assert not fastest["knobs"].items() <= winner(merged)["knobs"].items()


def test_going_on_in_place_loses_no_search(planted):
    tune(planted, *BOWL)
    again = ["--from", "tuned.json", "--out", "tuned.json"]
    assert "would lose" in planted.refuses("tune", *BOWL, "--quick", *again)
    planted("tune", *BOWL, *again)


def test_sweep_gives_values_and_set_holds_a_knob(planted):
    _, results = tune(planted, *BOWL, "--quick", "--sweep", "block=3:4", "--set", "order=rows")
    assert sorted(tried(results)) == [(1,), (3,), (4,)]
    assert winner(results)["knobs"]["order"] == "rows"


def test_a_vast_space_is_searched_within_its_seconds(planted):
    _, results = tune(planted, *VAST, "--seconds", 4)
    assert results["searches"][0]["size"] == 10**12
    assert 20 < results["context"]["tuning"]["configurations"] < 10**5
    assert sum(winner(results)["knobs"].values()) < 40  # Of 108 at first, and 54 at random.


def test_an_interrupted_search_goes_on(planted):
    journal = planted.folder / "tuned.json.journal"
    command = [planted.path, "tune", *VAST, "--out", "tuned.json"]
    with subprocess.Popen(command, cwd=planted.folder, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not (journal.exists() and journal.stat().st_size > 5000):
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
    before = [json.loads(line) for line in journal.read_text().split("\n")[1:]]
    journal.write_text(journal.read_text() + '\n{"cut sh')
    _, results = tune(planted, *VAST, "--seconds", 0)
    assert sorted(tried(results)) == sorted(tuple(line["knobs"].values()) for line in before)
    assert results["context"]["tuning"]["configurations"] == 0
    assert not journal.exists()


def test_shards_split_the_settings_and_merge(planted):
    parts = [
        tune(planted, *BOWL, "--quick", "--shard", f"{i}/3", out=f"{i}.json")[1] for i in (1, 2, 3)
    ]
    counts = Counter(setting for part in parts for setting in tried(part))
    assert counts.pop((1, "columns")) == 3 and list(counts.values()) == [1] * 13
    assert "merges" in planted.refuses("run", *BOWL, "--tuned", "1.json", "--tuned", "2.json")

    earlier = [word for i in (1, 2, 3) for word in ("--from", f"{i}.json")]
    _, results = tune(planted, *BOWL, "--quick", *earlier)
    assert results["context"]["tuning"]["configurations"] == 0
    assert len(tried(results)) == 14 and winner(results)["knobs"]["block"] == 2
    assert "has no search" in planted.refuses("tune", *BOWL, "--quick", "--seed", 2, *earlier)


def test_tuned_takes_only_a_tuning_of_these_variants(planted):
    planted.rows(*BOWL, "--quick")
    assert "not written by `tune`" in planted.refuses("run", *BOWL, "--tuned", "run.json")
    tune(planted, *BOWL, "--quick")
    assert "none of the selected" in planted.refuses("run", *VAST, "--tuned", "tuned.json")


def test_a_peer_is_tuned_over_its_tunings(planted):
    _, results = tune(planted, "surveyed", "--peers")
    assert [search["variant"] for search in results["searches"]] == ["library"]
    assert endings(results, "pause") == {0: "timed", 1: "timed", 30_000: "timed", -1: "wrong"}


def test_refit_finds_the_true_costs(planted, tmp_path):
    env = {"XDG_CONFIG_HOME": str(tmp_path)}
    text = planted("refit", "tuned", "--shapes", 16, "--out", "times.json", env=env).stdout
    (file,) = tmp_path.glob("ladder/costs/**/tuned.txt")
    costs = dict(line.split() for line in file.read_text().splitlines()[1:])
    assert float(costs["tuned.steady"]) == pytest.approx(400, rel=0.2)
    assert float(costs["tuned.element"]) == pytest.approx(0.5, rel=0.2)
    assert costs["tuned.unused"] == "7"
    assert planted("refit", "tuned", "--from", "times.json", env=env).stdout == text
    best = ["run", "tuned", "--variant", "best", "--quick"]
    assert "steady" in planted(*best).stdout and "by_element" in planted(*best, env=env).stdout


def test_refit_takes_no_times_of_another_kind(planted):
    planted.rows(*BOWL, "--quick", "--cache", "warm")
    tune(planted, *BOWL, "--quick")
    for file in ("run.json", "tuned.json"):
        assert "no refit, run or survey" in planted.refuses("refit", "tuned", "--from", file)


def test_refit_refuses_a_wrong_method(planted, tmp_path):
    env = {"XDG_CONFIG_HOME": str(tmp_path), "TUNED_WRONG_METHOD": "1"}
    done = planted("refit", "tuned", status=1, env=env)
    assert "'by_element' of tuned is wrong" in done.stderr
    assert not list(tmp_path.glob("ladder/**/*.txt"))


@pytest.mark.gpu
def test_compiled_faults_cost_only_themselves_and_never_win(planted):
    options = ["tuned", "--variant", "compiled", "--quick"]
    _, results = tune(planted, *options)
    assert endings(results, "kernel_fault") == {
        0: "timed",
        1: "timed",
        2: "wrong",
        3: "crashed",
        4: "too_long",
        5: "not_compiled",
        6: "not_launched",
    }
    (row,) = planted.rows(*options, "--tuned", "tuned.json").values()
    assert (row["status"], row["knobs"]["kernel_fault"]) == ("ok", 1)


@pytest.mark.gpu
def test_macros_and_types_are_knobs(planted):
    sweeps = ["--sweep", "FACTOR=2:3", "--sweep", "Value=float:double:int"]
    _, results = tune(
        planted, "tuned", "--variant", "compiled", "--quick", "--set", "kernel_fault=1", *sweeps
    )
    timed = {tuple(a["knobs"].values()) for a in results["searches"][0]["attempts"] if "us" in a}
    assert timed == {(2, "float"), (2, "double")}


@pytest.mark.parametrize("problem", ["bioheat", "fourier", "overlap_add", "peak", "teukolsky"])
def test_built_in_costs_are_the_fit_to_their_published_times(ladder, root, problem):
    files = [
        f"costs/{problem}.json",
        *(["all.json", "survey/peak.json"] if problem == "peak" else []),
    ]
    earlier = [f"--from={root / 'results/h100' / file}" for file in files]
    done = ladder("refit", problem, *earlier, status=None)
    if "nothing to refit" in done.stderr:
        pytest.skip("built without CUDA")
    _, (built_in, refitted), _ = re.findall(r"([\d.]+)% to ([\d.]+)%", done.stdout)
    assert float(built_in) <= min(3, float(refitted) + 0.3)
