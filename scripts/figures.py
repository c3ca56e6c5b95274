#!/usr/bin/env python3
"""Draws figures from results files."""

import argparse
import re
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from ladder_program import Row, add_program_option, report_rows

try:
    import case_plots
    import family_plots
    from matplotlib.figure import Figure
    from plot_style import case_of, group
except ModuleNotFoundError as missing:
    sys.exit(f"The figures need the Python package {missing.name}.")

REPORT_OPTIONS = ["problem", "case", "point", "variant", "without", "baseline", "clock"]
KINDS = ["ladder", "time", "scaling", "speedup", "roofline"]
# Without a date, the same results give the same bytes.
METADATA: dict[str, dict[str, None]] = {
    "pdf": {"CreationDate": None},
    "svg": {"Date": None},
    "png": {},
}


def _drawings(rows: list[Row]) -> Iterator[tuple[str, str, Callable[[], Figure | None]]]:
    for case, members in group(rows, case_of).items():
        timed = [row for row in members if row["time_us"]]
        untimed = [
            row
            for row in members
            if row["status"] != "ok" and not row["reason"].startswith("no GPU")
        ]
        if timed:
            yield case, "ladder", partial(case_plots.ladder, timed, untimed)
            yield case, "time", partial(case_plots.breakdown, timed)
    sized = [row for row in rows if row["time_us"] and float(row["work"]) > 0]
    for family, members in group(sized, family_plots.family_of).items():
        yield family, "roofline", partial(family_plots.roofline, members)
        # A sweep has its own axis, so it does not share a figure with the cases or another sweep.
        axes = group(members, family_plots.axis_of)
        for case, points in axes.items():
            name = family + case if len(axes) > 1 else family
            yield name, "scaling", partial(family_plots.scaling, points)
            yield name, "speedup", partial(family_plots.speedups, points)


def figures_of(rows: list[Row], kinds: list[str]) -> Iterator[tuple[str, Figure]]:
    """For the rows of one machine."""
    if unknown := set(kinds) - set(KINDS):
        sys.exit(f"There is no figure {unknown.pop()!r}. The kinds are {', '.join(KINDS)}.")
    for subject, kind, drawing in _drawings(rows):
        if kind in kinds and (figure := drawing()) is not None:
            yield f"{subject}.{kind}", figure


def save(figure: Figure, file: Path) -> Path:
    pending = file.with_name(f".{file.name}")
    figure.savefig(pending, dpi=300, metadata=METADATA[file.suffix[1:]])
    return pending.replace(file)


def draw(rows: list[Row], folder: Path, formats: list[str]) -> Iterator[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    machines = group(rows, lambda row: row["machine"])
    for machine, members in machines.items():
        for name, figure in figures_of(members, KINDS):
            full_name = name if len(machines) == 1 else f"{machine}.{name}"
            stem = re.sub(r"[^\w=,.-]+", "_", full_name.replace("/", "."))
            for extension in formats:
                yield save(figure, folder / f"{stem}.{extension}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("files", nargs="+", type=Path, help="results files, which are merged")
    parser.add_argument("--out", type=Path, required=True, help="the folder for the figures")
    parser.add_argument("--format", action="append", choices=METADATA, help="default: all")
    add_program_option(parser)
    for name in REPORT_OPTIONS:
        parser.add_argument(f"--{name}", action="append", default=[], help="as in `ladder report`")
    options = parser.parse_args()
    for_report = [f"--{name}={value}" for name in REPORT_OPTIONS for value in vars(options)[name]]
    rows = report_rows(options.program, options.files, *for_report)
    for file in draw(rows, options.out, options.format or list(METADATA)):
        print(file)


if __name__ == "__main__":
    main()
