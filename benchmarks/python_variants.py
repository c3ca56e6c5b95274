#!/usr/bin/env python3
"""Holds Python variants and ladder.kernels to their targets on an H100. Exits with 1 on a miss.

Run it in a checkout that is built, with a Python that has Ladder, PyTorch, Triton and CuPy.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path[:0] = [
    str(Path(__file__).resolve().parent.parent / part) for part in ("scripts", "benchmarks")
]

from ladder_program import Row, add_program_option, report_rows  # noqa: E402
from library import SHAPES  # noqa: E402
from targets import Figures, Targets, table  # noqa: E402

STUDIES = Path(__file__).with_name("python_studies")
MOST_EXTRA_US = 5


class Benchmark(Targets):
    def __init__(self, program: Path, file: Path) -> None:
        super().__init__()
        self.program, self.file = program, file

    def run(self, study: str, *options: str) -> dict[str, Row]:
        """The rows of the first case, by variant."""
        command = [sys.executable, str(STUDIES / study), "run", *options, f"--out={self.file}"]
        subprocess.run(command, check=True, stdout=sys.stderr)
        rows = report_rows(self.program, [self.file], "--clock", "device")
        return {row["variant"]: row for row in reversed(rows)}

    def same_kernel(self) -> None:
        for n in (256, 2048):
            rows = self.run("same_kernel.py", f"--set=n={n}")
            ours, theirs = (float(rows[name]["device_us"]) for name in ("tiles", "from_python"))
            verdict = rows["from_python"]["over_parent_verdict"]
            what = f"one SGEMM of {n}³, launched from C++ and from Python, device clock"
            self.judge(
                what,
                f"{ours:.1f} and {theirs:.1f} µs: {verdict}",
                "no difference",
                verdict == "no difference",
            )

    def rows_of_python(self) -> None:
        start = time.perf_counter()
        empty = float(
            self.run("probe.py", "--variant=python_*", "--case=*[KM]iB")["python_empty"][
                "device_us"
            ]
        )
        seconds = time.perf_counter() - start
        self.judge(
            "an empty Triton kernel, device clock", f"{empty:.2f} µs", "under 1.2", empty < 1.2
        )
        rows = json.loads(self.file.read_text())["benchmarks"]
        each = (seconds - sum(row["prepare_us"] for row in rows) / 1e6) / len(rows)
        self.judge(
            f"mean cost of {len(rows)} Python rows, with start-up but without compiling",
            f"{each:.2f} s",
            "under 0.5",
            each < 0.5,
        )

    def kernels(self) -> None:
        for problem, settings in SHAPES[::2]:
            options = [f"--set={setting}" for setting in settings.split()]
            options += [f"--variant={name}" for name in ("library", "torch", "cupy")]
            rows = self.run("through_kernels.py", problem, "--case=custom", *options)
            base, torch, cupy = (
                float(rows[name]["wall_us"]) for name in ("library", "torch", "cupy")
            )
            figure = f"{torch - base:+.1f} and {cupy - base:+.1f} µs, on {base:.1f}"
            what = f"`{problem}` on PyTorch's and CuPy's arrays, over the C library"
            self.judge(
                what, figure, f"within {MOST_EXTRA_US}", max(torch, cupy) - base <= MOST_EXTRA_US
            )


def markdown(figures: Figures) -> str:
    return table(figures)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_program_option(parser)
    parser.add_argument("--out", type=Path, help="a JSON file for the figures")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(options.program, Path(folder, "run.json"))
        benchmark.same_kernel()
        benchmark.rows_of_python()
        benchmark.kernels()
    return benchmark.finish(options.out, markdown)


if __name__ == "__main__":
    sys.exit(main())
