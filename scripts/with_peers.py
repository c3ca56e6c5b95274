#!/usr/bin/env python3
"""The `ladder` program with the PyTorch peers among the variants. It takes the same commands."""

import runpy
from pathlib import Path

import ladder

problems = []
for folder in sorted((Path(__file__).resolve().parent.parent / "variants").iterdir()):
    peers = [runpy.run_path(str(file))["problem"] for file in folder.glob("*.py")]
    problems += peers or [ladder.join(folder.name)]

if __name__ == "__main__":
    ladder.main(*problems)
