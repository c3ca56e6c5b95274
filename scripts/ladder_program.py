"""Calls a Ladder program from a script."""

import argparse
import csv
import io
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

Row = dict[str, str]


def add_program_option(parser: argparse.ArgumentParser, name: str = "ladder") -> None:
    default = ROOT / "build" / name
    parser.add_argument("--program", type=Path, default=default, help=f"default: build/{name}")


def call(program: Path, *arguments: object, allow: int = 0) -> subprocess.CompletedProcess[str]:
    """Exits as the program did, unless its status is at most `allow`. It prints its own errors."""
    if not program.is_file():
        sys.exit(f"{program} is missing: build it with scripts/study, or name one with --program")
    command = [str(program.absolute()), *map(str, arguments)]
    done = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=False)
    if not 0 <= done.returncode <= allow:
        print(done.stdout, end="")
        sys.exit(done.returncode)
    return done


def report_rows(program: Path, files: Sequence[Path], *options: str) -> list[Row]:
    """The lines of the CSV report, so that no script works out a ratio for itself."""
    text = call(program, "report", *files, "--format", "csv", *options).stdout
    rows = list(csv.DictReader(io.StringIO(text)))
    # The report puts an apostrophe before text that a spreadsheet would take for a formula.
    return [{key: value.removeprefix("'") for key, value in row.items()} for row in rows]
