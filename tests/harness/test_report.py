"""`report` and `compare`, on a run recorded in schema 1. That file stays as it is, for good."""

import copy
import csv
import io
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

RECORDED = Path(__file__).parent.parent / "data" / "schema1.json"
HOSTILE = '=a_b % & # | , " $x$ {y} \\z ~^ <b> *c* [d] `e` -- é≤α漢'


@pytest.fixture
def run():
    return json.loads(RECORDED.read_text())


@pytest.fixture
def save(tmp_path):
    def write(results, name="run.json"):
        (tmp_path / name).write_text(json.dumps(results))
        return name

    return write


def row_of(results, name):
    return next(row for row in results["benchmarks"] if row["name"] == name)


def slow_down(row, factor):
    for clock in ("wall_us", "device_us", "total_us"):
        timing = row[clock]
        timing.update({key: timing[key] * factor for key in ("median", "low", "high")})
        timing["rounds"] = [value * factor for value in timing["rounds"]]


def set_status(row, status):
    row.update(status=status, reason="a reason")
    for key in ("wall_us", "device_us", "total_us", "real_time", "cpu_time", "run_type"):
        row.pop(key, None)


def rename(row, variant):
    row.update(variant=variant, change=variant, name=f"peak/{variant}/{row['case']}")


def only(results, keep):
    return {**results, "benchmarks": [row for row in results["benchmarks"] if keep(row)]}


def table(ladder, *arguments):
    text = ladder("report", *arguments, "--format", "csv").stdout
    return {row["name"]: row for row in csv.DictReader(io.StringIO(text))}


def test_schema_1_opens_whole(ladder, run):
    rows = table(ladder, RECORDED)
    assert list(rows) == [row["name"] for row in run["benchmarks"]]
    for row in run["benchmarks"]:
        for clock in {"wall_us", "device_us", "total_us"} & set(row):
            assert float(rows[row["name"]][clock]) == row[clock]["median"]


def test_recorded_and_published_files_follow_the_schema(root):
    schema = json.loads((root / "docs/results.schema.json").read_text())
    published = root / "results/h100"
    for file in [RECORDED, *published.glob("*.json"), *published.glob("survey/*.json")]:
        jsonschema.validate(json.loads(file.read_text()), schema)


def test_the_docs_show_the_published_figures(ladder, root):
    command = [sys.executable, root / "scripts/publish.py", "--check", "--program", ladder.path]
    assert subprocess.run(command, check=False).returncode == 0, "run scripts/publish.py"


@pytest.mark.parametrize(
    ("clock", "baseline"), [("wall", "naive"), ("device", "cub"), ("total", "cpu_threads")]
)
def test_ratios_are_of_medians_on_one_clock(ladder, run, clock, baseline):
    rows = table(ladder, RECORDED, "--clock", clock, "--baseline", baseline)
    time = {
        name: row_of(run, f"peak/{name}/post")[f"{clock}_us"]["median"]
        for name in (baseline, "fused_fit", "warp_reduction")
    }
    row = rows["peak/fused_fit/post"]
    assert float(row["over_baseline"]) == pytest.approx(time[baseline] / time["fused_fit"])
    assert float(row["over_parent"]) == pytest.approx(time["warp_reduction"] / time["fused_fit"])
    assert (
        float(row["over_baseline_low"])
        < float(row["over_baseline"])
        < float(row["over_baseline_high"])
    )
    assert float(row["baseline_us"]) == time[baseline]
    assert ("peak/cpu_serial/post" in rows) == (clock != "device")


def test_the_first_measured_step_stands_in_for_a_skipped_baseline(ladder, run, save):
    set_status(row_of(run, "peak/naive/post"), "skipped")
    assert "The baseline is coalesced" in ladder("report", save(run), "--case", "post").stdout


@pytest.mark.parametrize("form", ["text", "md", "latex", "csv"])
@pytest.mark.parametrize("layout", ["ladder", "cases", "sweeps", "cards"])
def test_losses_failures_and_skips_stay_visible(ladder, run, save, form, layout):
    set_status(row_of(run, "peak/coalesced/post"), "wrong")
    set_status(row_of(run, "peak/cub/post"), "failed")
    text = ladder("report", save(run), "--format", form, "--layout", layout).stdout
    assert all(word in text for word in ("wrong", "failed", "skipped", "0.049"))


def test_cards_stand_side_by_side(ladder, run, save):
    other = copy.deepcopy(run)
    other["context"]["gpu"] = "Other Card"
    slow_down(row_of(other, "peak/naive/post"), 2)
    options = ["--layout", "cards", "--case", "post"]
    lines = ladder("report", RECORDED, save(other), *options).stdout.splitlines()
    assert "H100" in lines[2] and "Other Card" in lines[2]
    speedups = re.findall(r"([\d.]+) ±", [line for line in lines if line.startswith("best")][1])
    assert float(speedups[1]) == pytest.approx(2 * float(speedups[0]), rel=0.02)


def test_methods_give_the_machine_clock_cache_and_samples(ladder):
    text = " ".join(ladder("report", RECORDED, "--layout", "methods").stdout.split())
    for fact in ("H100", "CUDA 13.0", "GNU 12.2.0", "Wall time", "CUPTI", "cold", "16 rounds"):
        assert fact in text


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [("digest", "0", "inputs"), ("clock", "total", "clocks"), ("cache", "warm", "cache modes")],
)
def test_no_ratio_is_made_across_a_difference(ladder, run, save, field, value, message):
    save(only(run, lambda row: row["variant"] != "cub"), "ours.json")
    assert len(
        table(ladder, "ours.json", save(only(run, lambda row: row["variant"] == "cub")))
    ) == len(run["benchmarks"])
    for holder in [run["context"]] if field == "cache" else run["benchmarks"]:
        holder[field] = value
    peer = save(only(run, lambda row: row["variant"] == "cub"))
    assert f"different {message}" in ladder.refuses("report", "ours.json", peer)
    assert f"different {message}" in ladder.refuses("compare", RECORDED, peer)


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [("cpu", "Other", "CPUs"), ("threads", 99, "thread counts"), ("flags", "-O0", "flags")],
)
def test_no_ratio_is_made_across_conditions(ladder, run, save, field, value, message):
    save(only(run, lambda row: row["variant"] != "cub"), "ours.json")
    run["context"][field] = value
    other = save(only(run, lambda row: row["variant"] == "cub"))
    assert f"different {message}" in ladder.refuses("report", "ours.json", other)
    assert f"different {message}" in ladder.refuses("compare", RECORDED, other)
    text = ladder("compare", RECORDED, other, "--any-conditions").stdout
    assert f"across different {message}" in text


def test_compare_names_the_commits_and_the_knobs_that_changed(ladder, run, save):
    before = run["context"]["commit"][:12]
    run["context"]["commit"] = "abcdef"
    row_of(run, "peak/naive/post")["knobs"] = {"tile": 8}
    text = " ".join(ladder("compare", RECORDED, save(run)).stdout.split())
    assert f"commit {before}" in text and "commit abcdef" in text
    assert "no difference, with tile=none now 8" in text


@pytest.mark.parametrize("baseline", [[], ["--baseline", "cub"]])
def test_a_macro_has_no_stand_in_for_its_baseline(ladder, run, save, baseline):
    set_status(row_of(run, f"peak/{baseline[1] if baseline else 'naive'}/post"), "failed")
    text = ladder("report", save(run), "--format", "latex", *baseline).stdout
    assert "{peak/best/post}{time}" in text and "{peak/best/post}{speedup}" not in text


def test_a_verdict_does_not_hang_on_the_words_of_a_reason(ladder, run, save):
    row = row_of(run, "peak/best/post")
    set_status(row, "skipped")
    row.update(skipped_for="budget")
    ladder("compare", RECORDED, save(run), status=1)
    row.update(skipped_for="unsupported", reason="no GPU: only its own words")
    ladder("compare", RECORDED, save(run))


def test_names_stay_text_in_csv_and_markdown(ladder, run, save):
    rename(row_of(run, "peak/cub/post"), HOSTILE + "\nnext line")
    row = table(ladder, save(run))[f"peak/{HOSTILE}\nnext line/post"]
    assert row["variant"] == f"'{HOSTILE}\nnext line"
    text = ladder("report", "run.json", "--format", "md", "--case", "post").stdout
    cells = [re.split(r"(?<!\\)\|", line) for line in text.splitlines() if line.startswith("|")]
    assert len({len(line) for line in cells}) == 1
    name = next(line[1] for line in cells if "next line" in line[1]).strip()
    assert re.sub(r"\\(.)", r"\1", name) == HOSTILE + " next line"
    assert not re.search(r"[*<`$\[]", re.sub(r"\\.", "", name))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="no pdflatex")
def test_latex_compiles_and_fits_two_columns(ladder, root, run, save, tmp_path):
    rename(row_of(run, "peak/cub/post"), HOSTILE)
    set_status(row_of(run, "peak/coalesced/post"), "wrong")
    published = sorted((root / "results/h100").glob("*.json"))
    reports = [[save(run), "--layout", layout] for layout in ("ladder", "cases", "cards")]
    reports += [[*published, "--layout", layout] for layout in ("ladder", "cases", "sweeps")]
    reports += [[*published, "--layout", "ladder", "--width", "page"]]
    for options in reports:
        (tmp_path / "tables.tex").write_text(ladder("report", *options, "--format", "latex").stdout)
        quote = (
            r"\typeout{quoted}\LadderValue{peak/fused_fit/post}{speedup}"
            if "ladder" in options
            else "Text."
        )
        (tmp_path / "paper.tex").write_text(
            r"\documentclass[twocolumn]{article}\usepackage{booktabs,siunitx}"
            rf"\begin{{document}}\input{{tables}} {quote}\end{{document}}"
        )
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper"]
        done = subprocess.run(
            command, cwd=tmp_path, capture_output=True, errors="replace", check=False
        )
        assert done.returncode == 0, done.stdout[-2000:]
        assert not re.findall(r".*(?:Overfull|too large|multiply defined).*", done.stdout), options


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda run: run["context"].update(ladder_schema=2), "needs a newer Ladder"),
        (lambda run: run["context"].pop("ladder_schema"), "not a Ladder results file"),
        (lambda run: run.update(benchmarks=3), "must be a list"),
        (
            lambda run: run["benchmarks"][2].pop("variant"),
            "benchmarks[2] is damaged: 'variant' is missing",
        ),
        (lambda run: run["benchmarks"][2].pop("wall_us"), "'wall_us' is missing"),
        (lambda run: run["benchmarks"][2].update(error=5), "over its tolerance"),
        (lambda run: run["benchmarks"][2].update(work=-1), "negative"),
        (lambda run: run["benchmarks"][2].update(status="fine"), "'status' must be one of"),
        (lambda run: run["benchmarks"][2]["wall_us"].update(median="fast"), "wrong type"),
        (lambda run: run["benchmarks"][2]["wall_us"].update(median=-1), "low <= median"),
        (lambda run: run["benchmarks"][2]["wall_us"].update(rounds=[]), "positive rounds"),
        (lambda run: run["benchmarks"].append(run["benchmarks"][0]), "two rows are named"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(ladder, run, save, damage, message):
    damage(run)
    error = ladder.refuses("report", save(run))
    assert "run.json" in error and message in error


@pytest.mark.parametrize("content", ["", "[]", "null", RECORDED.read_text()[:5000]], ids=len)
def test_a_file_that_is_not_whole_is_refused(ladder, tmp_path, content):
    (tmp_path / "run.json").write_text(content)
    assert "run.json: it is" in ladder.refuses("report", "run.json")


def test_fields_from_a_later_release_are_passed_over(ladder, run, save):
    run["context"]["later"] = run["benchmarks"][0]["later"] = {"field": 1}
    assert table(ladder, save(run)) == table(ladder, RECORDED)


@pytest.mark.parametrize(
    ("factor", "verdict", "status"),
    [
        (1, "no difference", 0),
        (0.9, "faster", 0),
        (1.045, "slower", 0),
        (1.07, "slower: regression", 1),
    ],
)
def test_compare_judges_a_change(ladder, run, save, factor, verdict, status):
    slow_down(row_of(run, "peak/naive/post"), factor)
    lines = ladder("compare", RECORDED, save(run), status=status).stdout.splitlines()
    assert next(line for line in lines if line.startswith("peak/naive/post")).endswith(verdict)


def test_a_row_that_had_to_share_its_cores_is_no_regression(ladder, run, save):
    row = row_of(run, "peak/naive/post")
    slow_down(row, 2)
    row["throttling"] = ["a busy CPU"]
    assert "slower, but on a busy CPU" in ladder("compare", RECORDED, save(run)).stdout
    ladder("compare", RECORDED, "run.json", "--clock", "device", status=1)


def test_compare_lists_rows_that_appeared_vanished_or_broke(ladder, run, save):
    rename(row_of(run, "peak/cub/post"), "other")
    text = ladder("compare", RECORDED, save(run)).stdout
    assert re.search(r"peak/other/post .* appeared", text) and re.search(
        r"peak/cub/post .* vanished", text
    )
    set_status(row_of(run, "peak/best/post"), "wrong")
    assert "broke: a reason" in ladder("compare", RECORDED, save(run), status=1).stdout


@pytest.mark.parametrize(
    ("reason", "status"),
    [("a smaller case puts it over the 2 s budget", 1), ("no GPU: lost", 1), ("not this shape", 0)],
)
def test_compare_judges_a_row_that_is_now_skipped(ladder, run, save, reason, status):
    set_status(row_of(run, "peak/best/post"), "skipped")
    row_of(run, "peak/best/post")["reason"] = reason
    assert reason in ladder("compare", RECORDED, save(run), status=status).stdout


def test_one_stray_round_does_not_hide_a_slowdown(ladder, run, save):
    row_of(run, "peak/naive/post")["wall_us"]["rounds"][3] *= 10
    save(run, "old.json")
    slow_down(row_of(run, "peak/naive/post"), 1.2)
    ladder("compare", "old.json", save(run), status=1)


def test_compare_refuses_to_pass_on_nothing(ladder, run, save):
    save(only(run, lambda row: row["role"] == "cpu"))
    assert "nothing to compare" in ladder.refuses(
        "compare", "run.json", "run.json", "--clock", "device"
    )


def test_ratios_reach_rows_that_are_not_shown(ladder):
    assert (
        table(ladder, RECORDED, "--variant", "best")["peak/best/post"]
        == table(ladder, RECORDED)["peak/best/post"]
    )


@pytest.mark.parametrize("layout", ["ladder", "cases"])
def test_doubtful_times_are_flagged(ladder, run, save, layout):
    row_of(run, "peak/naive/post")["throttling"] = ["heat"]
    row = row_of(run, "peak/cub/post")
    row["device_us"] = row["total_us"]
    text = ladder("report", save(run), "--layout", layout).stdout
    assert re.search("naive.*throttled by heat", text) and re.search("cub.*slowed by tracing", text)


def test_google_benchmarks_compare_reads_our_files(planted, tmp_path):
    script = Path("/usr/share/benchmark/compare.py")
    if not script.exists():
        pytest.skip("no libbenchmark-tools")
    # `crawling` passes in the first run and is skipped in the second.
    selectors = ["weigh", "--case", "small", "--case", "from_host"]
    selectors += [f"--variant={name}" for name in ("honest", "crawling", "refusing", "bad_nan")]
    planted("run", *selectors, "--out", "old.json", status=1)
    rows = planted.rows(*selectors, "--budget", "0.005", status=1)
    assert rows["weigh/crawling/from_host"]["status"] == "skipped"
    command = [sys.executable, script, "--no-color", "benchmarks", "old.json", "run.json"]
    text = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    printed = {line.split()[0] for line in text.splitlines() if line.startswith("weigh/")}
    assert printed == {name for name, row in rows.items() if row["status"] == "ok"}


def test_figures_come_in_every_kind_and_format(ladder, root, run, save, tmp_path):
    rename(row_of(run, "peak/cub/post"), HOSTILE)
    options = [save(run), "--out", "figures", "--program", ladder.path]
    subprocess.run(
        [sys.executable, root / "scripts/figures.py", *options], cwd=tmp_path, check=True
    )
    for name in (
        f"peak.{kind}" for kind in ["post.ladder", "post.time", "scaling", "speedup", "roofline"]
    ):
        for extension, start in {"pdf": b"%PDF", "svg": b"<?xml", "png": b"\x89PNG"}.items():
            assert (tmp_path / "figures" / f"{name}.{extension}").read_bytes().startswith(start)
    assert "fused_fit" in (tmp_path / "figures/peak.post.ladder.svg").read_text()
