import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

BUILD = Path(os.environ.get("LADDER_BUILD", Path(__file__).parents[2] / "build")).resolve()
sys.path.insert(0, str(BUILD / "python"))

DOUBLING = """
import numpy as np
import ladder
problem = ladder.Problem("doubling", parameters={"n": 4099},
                         inputs={"x": ["n"]}, outputs={"y": ["n"]})
problem.reference(lambda x: 2 * x)
"""


class Study:
    """A Python study, run in a folder whose build/ is this build."""

    def __init__(self, file, folder):
        self.file, self.folder = file, folder

    def __call__(self, *arguments, status=0):
        command = [sys.executable, self.file, *map(str, arguments)]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=600)
        assert status in (None, done.returncode), done.stdout + done.stderr
        return done

    def rows(self, *arguments, status=None, key="variant"):
        done = self("run", *arguments, "--out", "run.json", status=status)
        assert (self.folder / "run.json").exists(), done.stderr
        rows = json.loads((self.folder / "run.json").read_text())["benchmarks"]
        return {row[key]: row for row in rows}


@pytest.fixture(autouse=True)
def package(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(BUILD / "python"), prepend=os.pathsep)
    (tmp_path / "build").symlink_to(BUILD)


@pytest.fixture
def study_in(tmp_path):
    return lambda file: Study(file, tmp_path)


@pytest.fixture
def study(tmp_path):
    """From its text, which goes on from the declaration of a problem unless it has its own."""

    def write(text, start=DOUBLING):
        (tmp_path / "study.py").write_text(
            f"{start}{textwrap.dedent(text)}\nladder.main(problem)\n"
        )
        return Study("study.py", tmp_path)

    return write
