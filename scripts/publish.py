#!/usr/bin/env python3
"""Remakes, from the runs in results/h100, its tables and figures and the tables in the docs.

In a Markdown file, `<!-- end -->` closes a block that starts in one of these ways:

    <!-- report OPTIONS -->       `ladder report` on the runs in results/h100
    <!-- report GLOB OPTIONS -->  likewise, on the files there that match
    <!-- benchmark NAME -->       what benchmarks/NAME.py makes of benchmarks/NAME.json there
"""

import argparse
import json
import os
import re
import runpy
import shlex
import sys
from pathlib import Path

from ladder_program import ROOT, add_program_option, call, report_rows

PUBLISHED = ROOT / "results" / "h100"
PAGES = [
    "README.md",
    "docs/*.md",
    "variants/*/README.md",
    "examples/*/README.md",
    "results/h100/tables.md",
]
BLOCK = re.compile(r"^(<!-- (report|benchmark) (.*) -->\n)(?s:.*?)^(<!-- end -->)$", re.MULTILINE)


def runs(pattern: str = "*.json") -> list[Path]:
    """Ladder's own runs first, so that peers' rows follow theirs."""
    return sorted(Path().glob(pattern), key=lambda file: (len(file.suffixes), file.name))


def report_table(arguments: str, program: Path) -> str:
    options = shlex.split(arguments)
    files = runs() if options[0].startswith("-") else runs(options.pop(0))
    if "methods" not in options:
        options.append("--no-methods")
    return call(program, "report", *files, "--format", "md", *options).stdout if files else ""


def benchmark_table(name: str) -> str:
    file = PUBLISHED / "benchmarks" / f"{name}.json"
    if not file.exists():
        return ""
    markdown = runpy.run_path(str(ROOT / "benchmarks" / f"{name}.py"))["markdown"]
    return str(markdown(json.loads(file.read_text(encoding="utf-8"))))


def filled(page: str, program: Path) -> str:
    def fill(block: re.Match[str]) -> str:
        start, kind, arguments, end = block.groups()
        table = report_table(arguments, program) if kind == "report" else benchmark_table(arguments)
        return start + table + end

    return BLOCK.sub(fill, page)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--check", action="store_true", help="only fail if a table is out of date")
    add_program_option(parser)
    options = parser.parse_args()
    options.program = options.program.absolute()
    os.chdir(PUBLISHED)  # A report may name its files.

    stale = False
    for file in (file for pattern in PAGES for file in sorted(ROOT.glob(pattern))):
        old = file.read_text(encoding="utf-8")
        if (new := filled(old, options.program)) == old:
            continue
        stale = True
        print(file.relative_to(ROOT), "is out of date" if options.check else "is updated")
        if not options.check:
            file.write_text(new, encoding="utf-8")
    if options.check:
        return int(stale)

    from figures import draw  # Checking needs no matplotlib.

    folder = PUBLISHED / "figures"
    drawn = draw(report_rows(options.program, runs()), folder, ["svg"])
    # The scaling figures show a sweep's points; each need not have a ladder of its own.
    wanted = {file for file in drawn if "=" not in file.name}
    for file in set(folder.iterdir()) - wanted:
        file.unlink()
    return 0


if __name__ == "__main__":
    sys.exit(main())
