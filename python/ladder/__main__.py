"""The `ladder` command."""

import os
import sys

from ladder._install import PROGRAM


def run_program() -> None:
    os.execv(PROGRAM, [str(PROGRAM), *sys.argv[1:]])


if __name__ == "__main__":
    run_program()
