#!/usr/bin/env python3
"""Times the C library beside `best` and `cpu_threads`, and holds it to its targets on an H100.

Exits with 1 on a miss. Without a GPU, only the rows on the CPU are timed.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))

from ladder_program import add_program_option, call, report_rows  # noqa: E402

# A problem, and the settings of a shape. None is a named case.
SHAPES = [
    ("peak", "n=3 h=17 w=19"),
    ("peak", "n=30011 h=33 w=31"),
    ("fourier", "n=301 grid=9,14,11"),
    ("fourier", "n=500009 grid=61,70,45"),
    ("bioheat", "grid=19,15,11 steps=9"),
    ("bioheat", "grid=150,131,97 steps=13"),
    ("overlap_add", "B=3 C=1 E=37 R=211 hop=3 z_step=1"),
    ("overlap_add", "B=3 C=2 E=301 R=200003 hop=5 z_step=1"),
    ("teukolsky", "steps=1 nth=97 nr=240 grid=240"),
    ("teukolsky", "steps=301 nth=19 nr=333 grid=333"),
]
MOST_SHARE, MOST_EXTRA_US, MOST_CSOURCE_US = 0.05, 2.0, 4.0
CSOURCE_RADII = 240

# By heading, the variant and its clock.
COLUMNS = {
    "`best`": ("best", "wall_us"),
    "`DEVICE`": ("library", "wall_us"),
    "`best` and copies": ("best", "total_us"),
    "`HOST_ON_GPU`": ("library_copies", "wall_us"),
    "`cpu_threads`": ("cpu_threads", "wall_us"),
    "`HOST_ON_CPU`": ("library_cpu", "wall_us"),
    "`HOST`": ("library_host", "wall_us"),
}

Figures = dict[str, Any]


def time_shape(program: Path, file: Path, problem: str, settings: str) -> Figures:
    options = [word for setting in settings.split() for word in ("--set", setting)]
    wanted = {"csource", *(variant for variant, _ in COLUMNS.values())}
    listing = json.loads(call(program, "list", problem, "--json").stdout)
    for variant in listing["problems"][0]["variants"]:  # Without nvcc, some are not built.
        if variant["name"] in wanted:
            options += ["--variant", variant["name"]]
    call(program, "run", problem, "--case", "custom", *options, "--out", file)
    rows = {row["variant"]: row for row in report_rows(program, [file]) if row["status"] == "ok"}
    shape: Figures = {"shape": f"{problem} {settings}"}
    for heading, (name, clock) in COLUMNS.items():
        if name in rows:
            shape[heading] = float(rows[name][clock])
    if "csource" in rows:
        calls = float(rows["csource"]["work"]) / CSOURCE_RADII
        shape["csource_us"] = float(rows["csource"]["wall_us"]) / calls
    return shape


def misses_of(shape: Figures) -> list[str]:
    misses = []
    if "`DEVICE`" in shape:
        behind = shape["`DEVICE`"] - shape["`best`"]
        if behind > max(MOST_SHARE * shape["`best`"], MOST_EXTRA_US):
            misses.append(f"{shape['shape']}: on device arrays, {behind:.2f} µs behind best")
    if shape.get("csource_us", 0) > MOST_CSOURCE_US:
        misses.append(f"csource_ takes over {MOST_CSOURCE_US} µs")
    return misses


def markdown(figures: Figures) -> str:
    def cell(microseconds: float | None) -> str:
        return "" if microseconds is None else f"{microseconds:.{int(microseconds < 1000)}f}"

    lines = [f"Median µs on {figures['machine']}.", ""]
    lines += ["| Shape | " + " | ".join(COLUMNS) + " |", "|---|" + "--:|" * len(COLUMNS)]
    for shape in figures["shapes"]:
        cells = [shape["shape"], *(cell(shape.get(heading)) for heading in COLUMNS)]
        lines.append("| " + " | ".join(cells) + " |")
    for each in (shape["csource_us"] for shape in figures["shapes"] if "csource_us" in shape):
        lines += ["", f"`csource` takes {each:.2f} µs a call, with a new angle each time."]
    return "\n".join(lines) + "\n"


def machine_of(file: Path) -> str:
    context = json.loads(file.read_text())["context"]
    return f"{context['gpu'] or 'no GPU'}, with {context['threads']} threads of {context['cpu']}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", nargs="*", help="default: all")
    parser.add_argument("--out", type=Path, help="a JSON file for the figures")
    add_program_option(parser, "ladder_library")
    options = parser.parse_args()
    if unknown := set(options.problems) - {problem for problem, _ in SHAPES}:
        parser.error(f"there is no problem {', '.join(sorted(unknown))}")

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "run.json")
        shapes = [
            time_shape(options.program, file, problem, settings)
            for problem, settings in SHAPES
            if not options.problems or problem in options.problems
        ]
        figures = {"machine": machine_of(file), "shapes": shapes}
    if options.out:
        options.out.write_text(json.dumps(figures, indent=1) + "\n")
    misses = [f"MISSED: {miss}" for shape in shapes for miss in misses_of(shape)]
    print(markdown(figures), *misses, sep="\n")
    return int(bool(misses))


if __name__ == "__main__":
    sys.exit(main())
