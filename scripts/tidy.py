#!/usr/bin/env python3
"""tidy.py BUILD FILE...: runs clang-tidy on the translation units that hold the files.

A unit that has passed is not looked at again until its preprocessed text or the rules change.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ladder_program import ROOT

PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "ladder" / "tidy"
Unit = dict[str, str]


def holds(unit: Unit, files: set[str]) -> bool:
    """A unity build's file includes the real ones."""
    text = Path(unit["file"]).read_text(encoding="utf-8") if "/Unity/" in unit["file"] else ""
    return unit["file"] in files or any(f'"{file}"' in text for file in files)


def fingerprint(unit: Unit, rules: bytes) -> str:
    command = shlex.split(unit["command"])
    command[command.index("-o") + 1] = "-"
    # With the comments, since some of them turn rules off.
    text = subprocess.check_output([*command, "-E", "-P", "-C"], cwd=unit["directory"])
    return hashlib.sha256(rules + text.replace(bytes(ROOT), b"")).hexdigest()


def gcc_folder(unit: Unit) -> Path:
    """Where the unit's compiler has its standard library; clang might take an older one."""
    command = [shlex.split(unit["command"])[0], "-print-libgcc-file-name"]
    return Path(subprocess.check_output(command, text=True).strip()).parent


def passes(unit: Unit, build: str, rules: bytes) -> bool:
    stamp = PASSED / fingerprint(unit, rules)
    if stamp.exists():
        return True
    command = ["clang-tidy-22", "-p", build, "--quiet", f"--config-file={ROOT}/.clang-tidy"]
    command += [f"--extra-arg=--gcc-install-dir={gcc_folder(unit)}"]
    command += ["--extra-arg=-Wno-unknown-warning-option", unit["file"]]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout + done.stderr, flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    build, *names = sys.argv[1:]
    files = {str(Path(name).resolve()) for name in names}
    commands = json.loads(Path(build, "compile_commands.json").read_text(encoding="utf-8"))
    units = {unit["file"]: unit for unit in commands if holds(unit, files)}
    version = subprocess.check_output(["clang-tidy-22", "--version"]).split(b"\n")[0]
    rules = version + (ROOT / ".clang-tidy").read_bytes()
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        verdicts = list(pool.map(lambda unit: passes(unit, build, rules), units.values()))
    return int(not all(verdicts))


if __name__ == "__main__":
    sys.exit(main())
