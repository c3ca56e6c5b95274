"""Rates, styled tables and whole papers, from the published `gemm` run."""

import csv
import itertools
import json
import math
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
GEMM = ROOT / "results/h100/examples/gemm.json"
RELEASED = ROOT / "tests/data/schema1.json"
needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="no pdflatex")


def markdown_rows(ladder, *options):
    text = ladder("report", GEMM, "--point=type=float32", "--format=md", *options).stdout
    lines = [line.replace("\\", "") for line in text.splitlines() if line.startswith("|")]
    cells = [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]
    return {row[0]: row[1:] for row in cells}


def make_paper(ladder, file):
    command = [sys.executable, ROOT / "scripts/paper.py", file, "--program", ladder.path]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_rates_and_shares_follow_from_the_times(ladder):
    times = {row["name"]: row["real_time"] for row in json.loads(GEMM.read_text())["benchmarks"]}
    *cells, mean = markdown_rows(ladder, "--layout=rates")["warp_tiles"]
    shares = []
    for side, cell in zip((256, 1024, 4096), cells, strict=True):
        own, peer = (times[f"gemm/{name}/{side}/type=float32"] for name in ("warp_tiles", "cublas"))
        rate, percent = map(float, re.findall(r"[\d.]+", cell))
        assert rate == pytest.approx(2 * side**3 / own / 1e6, rel=5e-3)
        assert percent == round(100 * peer / own)
        shares.append(peer / own)
    assert mean == f"{100 * math.prod(shares) ** (1 / 3):.0f}%"


def test_columns_are_chosen_ordered_and_renamed(ladder):
    options = ["--case=4096", "--without=cpu", "--columns=over_parent,wall", "--width=column"]
    rows = markdown_rows(ladder, *options, "--name=naive=Naïve")
    assert rows["variant"] == ["over parent", "wall"]
    assert re.fullmatch(r"\d{3} ms", rows["Naïve"][1])
    assert not {"cpu", "naive"} & rows.keys()


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--columns=speed", "speed"),
        ("--name=nobody=X", "nobody"),
        ("--peer=nobody", "nobody"),
        ("--without=nobody", "nobody"),
        ("--caption=Two tables", "one table"),
        ("--name=cublas=naive", "two variants"),
        ("--format=html", "layout of its own"),
    ],
)
def test_a_choice_that_cannot_apply_is_refused(ladder, option, message):
    assert message in ladder.refuses("report", GEMM, "--layout=rates", option)


def test_a_swept_parent_or_baseline_stands_at_its_fastest(ladder, tmp_path):
    run = json.loads(GEMM.read_text())
    rows = {r["variant"]: r for r in run["benchmarks"] if r["name"].endswith("4096/type=float32")}

    def setting(block, timed_as):
        knobs = {"block": block}
        names = dict.fromkeys(("name", "run_name"), f"gemm/naive/4096/block={block}/type=float32")
        sweep = knobs | rows["naive"]["sweep"]
        return (
            rows[timed_as]
            | names
            | {"variant": "naive", "parent": "", "knobs": knobs, "sweep": sweep}
        )

    run["benchmarks"] = [setting(1, "naive"), setting(2, "shared_tiles"), rows["coalesced"]]
    (tmp_path / "run.json").write_text(json.dumps(run))
    *_, step = csv.DictReader(ladder("report", "run.json", "--format=csv").stdout.splitlines())
    fastest = rows["shared_tiles"]["real_time"]
    assert float(step["parent_us"]) == float(step["baseline_us"]) == pytest.approx(fastest)
    assert "fastest setting, naive/block=2" in ladder("report", "run.json").stdout


def test_means_mark_the_best_variant_of_each_case(ladder):
    rows = markdown_rows(ladder, "--layout=means", "--width=page", "--without=cublas_tf32")
    bold = {
        case: [name for name, cell in zip(rows["case"], rows[case], strict=True) if "**" in cell]
        for case in ("256", "4096")
    }
    assert bold == {"256": ["shared_tiles"], "4096": ["cublas"]}
    assert rows["case"][0] == "naive"


def test_a_renamed_heading_leaves_the_caption_alone(ladder):
    assert "geometric mean" in ladder("report", GEMM, "--layout=rates", "--name=mean=GM").stdout


@pytest.mark.parametrize(
    ("form", "layout"),
    [*itertools.product(["text", "md", "latex", "csv"], ["ladder", "rates"]), ("html", "ladder")],
)
def test_released_files_give_every_format(ladder, form, layout):
    assert "coalesced" in ladder("report", RELEASED, "--format", form, "--layout", layout).stdout


@needs_latex
def test_the_example_becomes_a_paper_in_one_command(ladder, tmp_path):
    folder = tmp_path / "examples/gemm"
    shutil.copytree(ROOT / "examples/gemm", folder, ignore=shutil.ignore_patterns("generated"))
    (tmp_path / "results").symlink_to(ROOT / "results")
    done = make_paper(ladder, folder / "paper.toml")
    assert done.returncode == 0, done.stderr
    log = (folder / "generated/paper.log").read_text(errors="replace")
    assert "generated/scaling.pdf" in log
    assert not re.findall("Overfull|undefined", log)
    table = (folder / "generated/rates.tex").read_text()
    assert "cuBLAS" in table
    assert table.count(r"\toprule") == 1


@needs_latex
@pytest.mark.parametrize("layout", ["ladder", "rates", "cases"])
def test_tables_fit_an_acm_column_and_leave_no_space(ladder, tmp_path, layout):
    options = ["--layout", layout, "--format=latex", "--width=column", "--no-methods"]
    tables = ladder("report", ROOT / "results/h100/all.json", *options).stdout
    (tmp_path / "tables.tex").write_text(tables)
    (tmp_path / "macros.tex").write_text(
        ladder("report", GEMM, "--format=latex", "--layout=macros").stdout
    )
    (tmp_path / "paper.tex").write_text(
        r"\documentclass[twocolumn]{article}\usepackage{booktabs,siunitx}"
        r"\textwidth=506pt\columnsep=24pt\begin{document}"
        r"\setbox0=\hbox{\input{macros}\unskip}\typeout{left \the\wd0}"
        r"Some \input{tables}text.\end{document}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace", check=True)
    assert "left 0.0pt" in log.stdout
    assert not re.findall(r".*(?:Overfull|too large).*", log.stdout)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[table.rates]", "'table'"),
        ("[figures.speed]", "gemm/type=bfloat16.scaling"),
        ("[figures.speed]\nkind = 'pie'", "'pie'"),
        ("[tables.rates]\nlayot = 'rates'", "layot"),
        ("[tables", "paper.toml"),
        ("names = ['a']", "[names]"),
        ("[names]\nnobody = 'X'", "'nobody'"),
        ("[tables.rates]\nno_methods = false", "no_methods"),
    ],
)
def test_a_mistake_in_the_papers_file_is_named(ladder, tmp_path, text, message):
    (tmp_path / "paper.toml").write_text(f"results = ['{GEMM}']\n{text}\n")
    done = make_paper(ladder, tmp_path / "paper.toml")
    assert done.returncode != 0
    assert message in done.stderr
    assert "Traceback" not in done.stderr
