#!/usr/bin/env python3
"""Remakes all the tables and figures that a TOML file lists, and then the paper's PDF."""

import argparse
import subprocess
import sys
from pathlib import Path
from typing import Any

import tomllib
from figures import REPORT_OPTIONS, figures_of, save
from ladder_program import Row, add_program_option, call, report_rows

Choices = dict[str, Any]


def as_options(choices: Choices) -> list[str]:
    """A list repeats its option, a table gives KEY=VALUE for each entry, and true sets a flag."""
    options = []
    for key, value in choices.items():
        if isinstance(value, dict):
            options += [f"--{key}={name}={text}" for name, text in value.items()]
        elif isinstance(value, bool):
            options.append(f"--{key}={str(value).lower()}")
        else:
            options += [f"--{key}={one}" for one in (value if isinstance(value, list) else [value])]
    return options


def require_known(choices: Choices, known: list[str], where: str) -> None:
    if unknown := sorted(choices.keys() - known):
        sys.exit(f"{where} has the key {unknown[0]!r}, which is none of {', '.join(known)}")


class Paper:
    def __init__(self, file: Path, program: Path) -> None:
        try:
            self.choices = tomllib.loads(file.read_text(encoding="utf-8-sig"))
        except (OSError, ValueError) as error:
            sys.exit(f"{file}: {error}")
        require_known(
            self.choices, ["results", "document", "names", "tables", "figures"], str(file)
        )
        self.folder, self.program = file.absolute().parent, program
        for key in ("names", "tables", "figures"):
            if not isinstance(self.choices.get(key, {}), dict):
                sys.exit(f"{file}: {key} must be a heading, as in [{key}]")
        self.names: dict[str, str] = self.choices.get("names", {})
        self.variants: set[str] = set()

    def parts(self, kind: str) -> list[tuple[str, list[Path], Choices]]:
        """Each table or figure, with its results files and its other choices."""
        parts = []
        for name, choices in self.choices.get(kind, {}).items():
            if not isinstance(choices, dict):
                sys.exit(f"{name!r} must stand under a heading such as [{kind}.speed]")
            if not (files := choices.pop("results", self.choices.get("results"))):
                sys.exit(f"{kind}.{name} has no results: name the files in `results`")
            files = files if isinstance(files, list) else [files]
            parts.append((name, [self.folder / file for file in files], choices))
        return parts

    def rows(self, files: list[Path], choices: Choices) -> list[Row]:
        selection = {key: choices[key] for key in REPORT_OPTIONS if key in choices}
        rows = report_rows(self.program, files, *as_options(selection))
        self.variants |= {row["variant"] for row in rows}
        return rows

    def table(self, files: list[Path], choices: Choices) -> str:
        shown = {row["variant"] for row in self.rows(files, choices)}
        names = {name: text for name, text in self.names.items() if name in shown}
        usual = {
            "format": "latex",
            "width": "column",
            "no-methods": choices.get("layout") != "methods",
        }
        if choices.get("layout") in ("methods", "macros"):
            names = {}
        options = as_options(usual | choices | {"name": names | choices.get("name", {})})
        return call(self.program, "report", *files, *options).stdout

    def figure(self, name: str, files: list[Path], choices: Choices, file: Path) -> None:
        require_known(choices, ["kind", *REPORT_OPTIONS], f"figures.{name}")
        rows = self.rows(files, choices)
        for row in rows:
            row.update({key: self.names.get(row[key], row[key]) for key in ("label", "baseline")})
        kind = choices.get("kind", "scaling")
        drawn = dict(figures_of(rows, [kind]))
        if len(drawn) != 1 or len({row["machine"] for row in rows}) > 1:
            sys.exit(
                f"figures.{name} must select one {kind} figure of one machine, "
                f"but gives {', '.join(drawn) or 'none'}"
            )
        (figure,) = drawn.values()
        figure.suptitle("")  # The paper has a caption for it.
        save(figure, file)

    def make(self, out: Path) -> None:
        out.mkdir(parents=True, exist_ok=True)
        for name, files, choices in self.parts("tables"):
            table = self.table(files, choices)
            suffix = {"latex": "tex", "text": "txt"}.get(
                form := choices.get("format", "latex"), form
            )
            (out / f"{name}.{suffix}").write_text(table, encoding="utf-8")
        for name, files, choices in self.parts("figures"):
            self.figure(name, files, choices, out / f"{name}.pdf")
        if unused := sorted(self.names.keys() - self.variants):
            sys.exit(f"[names] has {unused[0]!r}, which is in no table or figure")

    def typeset(self, out: Path) -> None:
        """Twice, for the references."""
        document = self.folder / self.choices["document"]
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error"]
        command += [f"-output-directory={out}", str(document)]
        for _ in range(2):
            try:
                done = subprocess.run(command, cwd=self.folder, capture_output=True, check=False)
            except FileNotFoundError:
                sys.exit(f"The tables and figures are in {out}, but the PDF needs pdflatex.")
            if done.returncode != 0:
                sys.exit(done.stdout[-2000:].decode(errors="replace"))
        print(out / document.with_suffix(".pdf").name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("file", type=Path, help="the TOML file; all goes into generated/ beside it")
    add_program_option(parser)
    options = parser.parse_args()
    paper = Paper(options.file, options.program)
    out = paper.folder / "generated"
    paper.make(out)
    if "document" in paper.choices:
        paper.typeset(out)


if __name__ == "__main__":
    main()
