"""Runs a command for a study that has no file to start again, by sending it to a new process."""

import functools
import hashlib
import linecache
import marshal
import pickle
import subprocess
import sys
import tempfile
import types
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ladder._errors import InputError
from ladder._results import Results, as_words


@functools.cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="ladder-")


def _new_folder() -> Path:
    return Path(tempfile.mkdtemp(dir=_scratch().name))


def _write_study(problem: Any, file: Path) -> None:
    import cloudpickle

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: Any) -> Any:
            if isinstance(value, types.CodeType):  # cloudpickle would drop the name of its cell.
                return marshal.loads, (marshal.dumps(value),)
            # A Triton kernel holds locks and loaded code, so it is made again from its function.
            if type(value).__name__ == "JITFunction":
                return type(value), (value.fn, None, value.do_not_specialize)
            return super().reducer_override(value)

    # Triton and tracebacks want the text of the cells.
    cells = {
        name: entry
        for name, entry in linecache.cache.items()
        if len(entry) == 4 and entry[1] is None
    }
    with file.open("wb") as out:
        pickle.dump((sys.path, cells), out)
        try:
            Pickler(out).dump(problem)
        except (TypeError, pickle.PicklingError) as error:
            raise InputError(
                f"a function of the study uses a global that cannot be sent to a worker ({error}); "
                "make it in a prepare phase instead"
            ) from None


def _run_study(name: str, *words: str) -> None:
    from ladder._commands import run_here

    file = Path(name)
    with file.open("rb") as saved:
        sys.path[:], cells = pickle.load(saved)
        linecache.cache.update(cells)
        study = saved.read()
    problem = pickle.loads(study)
    run_here([problem], _command(file), [problem.name, *words], hashlib.sha256(study).hexdigest())


def _command(file: Path) -> list[str]:
    start = "import sys, ladder._notebook as n; n._run_study(*sys.argv[1:])"
    return [sys.executable, "-c", start, str(file)]


def call(name: str, problem: Any, options: Mapping[str, Any], *, quiet: bool = False) -> int:
    """The exit status, 0 or 1. Raises InputError in place of 2."""
    file = _new_folder() / "study.pickle"
    _write_study(problem, file)
    words = [*_command(file), name, problem.name, *as_words(options)]
    done = subprocess.run(words, capture_output=True, text=True, errors="replace", check=False)
    file.unlink()
    if done.returncode not in (0, 1):
        raise InputError(done.stderr.strip())
    print(done.stderr, end="", file=sys.stderr)
    print("" if quiet else done.stdout, end="")
    return done.returncode


def results_of(name: str, problem: Any, options: Mapping[str, Any]) -> Results:
    out = Path(options.get("out") or _new_folder() / "results.json")
    before = out.stat().st_mtime_ns if out.exists() else None
    call(name, problem, {**options, "out": out}, quiet=True)
    if not out.exists() or out.stat().st_mtime_ns == before:
        raise RuntimeError(f"`{name}` wrote no results")
    return Results(out)
