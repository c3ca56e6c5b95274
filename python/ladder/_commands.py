"""Runs the harness's commands on a Python study, in this process."""

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from ladder._core import Module
from ladder._errors import InputError
from ladder._frameworks import framework
from ladder._install import HEADERS
from ladder._problem import Problem
from ladder._variant import Variants

_OMP_PAUSE_HARD = 2


def main(*problems: Variants) -> NoReturn:
    """Runs the command on the command line, for these problems, and exits with its status."""
    if not hasattr(sys.modules["__main__"], "__file__"):
        raise InputError("ladder.main is for a file; in a notebook, call problem.run()")
    interpreter_words = len(sys.orig_argv) - len(sys.argv)
    run_here(problems, [sys.executable, *sys.orig_argv[1 : interpreter_words + 1]], sys.argv)


def run_here(
    problems: Sequence[Variants], command: list[str], words: list[str], identity: str = ""
) -> NoReturn:
    """`command` starts another process that declares the same problems."""
    try:
        programs = {problem._program.resolve() for problem in problems}
        if len(programs) != 1:
            raise InputError("ladder.main takes one problem or more, all of one program")
        program = programs.pop()
        module = _load(program)
        identity += _digest_of_sources()
        _declare(module, problems, identity)
    except InputError as error:
        print(f"{Path(words[0]).name}: {error}", file=sys.stderr)
        sys.exit(2)
    # A worker may end without warning.
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    is_own = any(isinstance(problem, Problem) for problem in problems)
    checkout = _checkout(Path(words[0]).parent) if is_own else None
    libraries = {one.arrays for problem in problems for one in problem._variants.values()}
    this = _Self(command, [str(program)], identity, checkout, libraries)
    sys.exit(module.run(words, this))


def _checkout(folder: Path) -> tuple[str, bool]:
    """Its commit, and whether it has changes."""

    def git(*words: str) -> str:
        if not shutil.which("git"):
            return ""
        return subprocess.run(["git", "-C", folder, *words], capture_output=True, text=True).stdout

    return git("rev-parse", "--verify", "--quiet", "HEAD").strip(), bool(
        git("status", "--porcelain")
    )


def _load(program: Path) -> Module:
    library = program.with_name(program.name + ".so")
    if not program.is_file():
        raise InputError(f"there is no program {program}; build the C++ study first")
    if not library.is_file():
        raise InputError(
            f"there is no {library}; add ladder_add_module({program.name}) to the study's "
            "CMakeLists.txt, and build it again"
        )
    return Module.load(str(library))


def _declare(module: Module, problems: Sequence[Variants], identity: str) -> None:
    module.add_include_folder(str(HEADERS))
    module.keep_problems({problem.name for problem in problems if not isinstance(problem, Problem)})
    for problem in problems:
        if isinstance(problem, Problem):
            for dtype in problem.types or [""]:
                module.add_problem(problem, dtype)
        for variant in problem._variants.values():
            module.add_variant(problem.name, variant)
            module.add_sources(identity, variant.texts)


def _digest_of_sources() -> str:
    """Of the modules that are not installed, which are the study's own."""
    installed = (sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"))
    files = {
        vars(module).get("__file__") or ""
        for module in list(sys.modules.values())
        if hasattr(module, "__dict__")
    }
    own = sorted(file for file in files if file.endswith(".py") and not file.startswith(installed))
    return hashlib.sha256(
        b"".join(Path(file).read_bytes() for file in own if Path(file).is_file())
    ).hexdigest()


@dataclass
class _Self:
    """As in harness/core/self.hpp."""

    command: list[str]
    bare_command: list[str]
    identity: str
    checkout: tuple[str, bool] | None

    libraries: set[str]
    """Those whose arrays the variants use."""

    def fork(self) -> int:
        """Spares each worker the seconds that importing PyTorch takes.

        CUDA and OpenMP do not survive a fork, and both have threads. OpenMP's can be ended. A BLAS
        ends its own for a fork, so a trial comes first.
        """
        while self.libraries:
            with suppress(Exception):  # The worker will meet it again, and blame the variant.
                framework(self.libraries.pop())
        with suppress(OSError, AttributeError):
            ctypes.CDLL("libgomp.so.1", os.RTLD_NOLOAD).omp_pause_resource_all(_OMP_PAUSE_HARD)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if (trial := os.fork()) == 0:
                os._exit(0)
            os.waitpid(trial, 0)
        return os.fork() if len(list(Path("/proc/self/task").iterdir())) == 1 else -1
