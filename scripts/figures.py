#!/usr/bin/env python3
"""Draws figures from results files."""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from ladder_program import Row, add_program_option, report_rows

try:
    import plots
    from matplotlib.figure import Figure
except ModuleNotFoundError as missing:
    sys.exit(f"The figures need the Python package {missing.name}.")

REPORT_OPTIONS = ["problem", "case", "variant", "baseline", "clock"]
# Without a date, the same results give the same bytes.
METADATA: dict[str, dict[str, None]] = {
    "pdf": {"CreationDate": None},
    "svg": {"Date": None},
    "png": {},
}


def figures_of(rows: list[Row]) -> Iterator[tuple[str, Figure | None]]:
    """For the rows of one machine."""
    for case, members in plots.group(rows, plots.case_of).items():
        timed = [row for row in members if row["time_us"]]
        untimed = [
            row
            for row in members
            if row["status"] != "ok" and not row["reason"].startswith("no GPU")
        ]
        if timed:
            yield f"{case}.ladder", plots.ladder(timed, untimed)
            yield f"{case}.time", plots.breakdown(timed)
    sized = [row for row in rows if row["time_us"] and float(row["work"]) > 0]
    for problem, members in plots.group(sized, lambda row: row["problem"]).items():
        yield f"{problem}.scaling", plots.scaling(members)
        yield f"{problem}.roofline", plots.roofline(members)


def draw(rows: list[Row], folder: Path, formats: list[str]) -> Iterator[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    machines = plots.group(rows, lambda row: row["machine"])
    for machine, members in machines.items():
        for name, figure in figures_of(members):
            if figure is None:
                continue
            full_name = name if len(machines) == 1 else f"{machine}.{name}"
            stem = re.sub(r"[^\w=,.-]+", "_", full_name.replace("/", "."))
            for extension in formats:
                file = folder / f"{stem}.{extension}"
                pending = file.with_name(f".{file.name}")
                figure.savefig(pending, dpi=300, metadata=METADATA[extension])
                yield pending.replace(file)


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
