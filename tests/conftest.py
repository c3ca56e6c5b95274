"""Fixtures for the tests that use Ladder's programs as a user would."""

import functools
import json
import os
import subprocess
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("LADDER_BUILD", ROOT / "build")).resolve()


class Program:
    def __init__(self, name, folder):
        self.path = BUILD / name
        self.folder = folder

    def __call__(self, *arguments, status=0, env=None):
        """Runs in the test's folder, and asserts the exit status unless that is None."""
        done = subprocess.run(
            [self.path, *map(str, arguments)],
            cwd=self.folder,
            env={**os.environ, **(env or {})},
            capture_output=True,
            text=True,
            timeout=900,
            check=False,
        )
        assert status in (None, done.returncode), done.stdout + done.stderr
        return done

    def refuses(self, *arguments, env=None):
        """Asserts exit status 2, and returns the message."""
        return self(*arguments, status=2, env=env).stderr

    def rows(self, *arguments, status=0):
        """The rows of `run`, by name."""
        self("run", *arguments, "--out", "run.json", status=status)
        results = json.loads((self.folder / "run.json").read_text())
        return {row["name"]: row for row in results["benchmarks"]}


@functools.cache
def has_gpu():
    with tempfile.TemporaryDirectory() as folder:
        Program("axpy", folder)("run", "--quick", "--variant", "reference", "--out", "run.json")
        return json.loads(Path(folder, "run.json").read_text())["context"]["gpu"] is not None


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and not has_gpu():
        pytest.skip("no GPU")
    if item.get_closest_marker("no_gpu") and has_gpu():
        pytest.skip("there is a GPU")


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", f"{tmp_path}.cache")
    monkeypatch.setenv("XDG_CONFIG_HOME", f"{tmp_path}.config")


@pytest.fixture
def example(tmp_path):
    def program(name):
        if not (BUILD / name).exists():
            pytest.skip(f"{name} was not built")
        return Program(name, tmp_path)

    return program


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def ladder(tmp_path):
    return Program("ladder", tmp_path)


@pytest.fixture
def planted(tmp_path):
    return Program("ladder_planted", tmp_path)


@pytest.fixture
def mistaken(tmp_path):
    return Program("ladder_mistaken", tmp_path)


@pytest.fixture
def axpy(tmp_path):
    return Program("axpy", tmp_path)


@pytest.fixture
def traps(tmp_path):
    return Program("ladder_traps", tmp_path)
