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
        subprocess.run(
            [sys.executable, STUDIES / "probe.py", "list"], check=True, stdout=sys.stderr
        )
        importing = time.perf_counter() - start
        rows = self.run("probe.py", "--variant=python_*", "--case=*[KM]iB")
        seconds = time.perf_counter() - start - 2 * importing
        empty = float(rows["python_empty"]["device_us"])
        self.judge(
            "an empty Triton kernel, device clock", f"{empty:.2f} µs", "under 1.2", empty < 1.2
        )
        timed = json.loads(self.file.read_text())["benchmarks"]
        each, preparing = (
            seconds / len(timed),
            sum(row["prepare_us"] for row in timed) / 1e6 / len(timed),
        )
        figure = f"{each - preparing:.2f} s; {preparing:.2f} s more to prepare"
        figure += f", and {importing:.1f} s once to import"
        self.judge(
            f"mean cost of {len(timed)} Python rows", figure, "under 0.5", each - preparing < 0.5
        )

    def kernels(self) -> None:
        from kernel_calls import microseconds_over_library

        for problem, (base, *extra) in microseconds_over_library().items():
            what = f"`{problem}` and a sync, over the C library's {base:.1f} µs"
            figure = "PyTorch {:+.1f} µs ({:+.1f} with `out`), CuPy {:+.1f} ({:+.1f})".format(
                *extra
            )
            self.judge(what, figure, f"within {MOST_EXTRA_US}", max(extra) <= MOST_EXTRA_US)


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
