#!/usr/bin/env python3
"""Holds `run --sustained` to its targets on an H100. Needs nvidia-ml-py. Exits with 1 on a miss."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

sys.path[:0] = [
    str(Path(__file__).resolve().parent.parent / part) for part in ("scripts", "benchmarks")
]

from ladder_program import add_program_option, call  # noqa: E402
from targets import Figures, Targets, table  # noqa: E402

CASE = ["run", "--case=4096", "--set=type=bfloat16"]
# One that reaches the power limit, and one that does not.
VARIANTS = ["cublas", "tensor_cores"]
LONG_SECONDS = 10


class Benchmark(Targets):
    def __init__(self, program: Path, file: Path) -> None:
        super().__init__()
        self.program, self.file = program, file

    def rows(self) -> dict[str, Any]:
        return {row["variant"]: row for row in json.loads(self.file.read_text())["benchmarks"]}

    def seconds(self, *options: str) -> float:
        start = time.perf_counter()
        variants = [f"--variant={name}" for name in VARIANTS]
        call(self.program, *CASE, *variants, *options, "--out", self.file)
        return time.perf_counter() - start

    def joules_over_long_run(self, variant: str) -> float:
        """From two readings of the counter by this process, while Ladder keeps up the load."""
        import pynvml

        pynvml.nvmlInit()
        card = pynvml.nvmlDeviceGetHandleByIndex(0)

        def next_tick() -> tuple[float, float]:
            last = pynvml.nvmlDeviceGetTotalEnergyConsumption(card)
            while (now := pynvml.nvmlDeviceGetTotalEnergyConsumption(card)) == last:
                pass
            return time.perf_counter(), now / 1e3

        options = [
            f"--variant={variant}",
            f"--sustained={LONG_SECONDS + 3.5}",
            f"--out={self.file}",
        ]
        with subprocess.Popen(
            [self.program, *CASE, *options],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        ) as run:
            assert run.stderr is not None
            next(line for line in run.stderr if "under sustained load" in line)
            time.sleep(0.5)
            start, before = next_tick()
            time.sleep(LONG_SECONDS)
            end, after = next_tick()
            run.communicate()
        seconds_each: float = self.rows()[variant]["sustained_us"]["median"] / 1e6
        return (after - before) / (end - start) * seconds_each

    def run(self) -> None:
        runs, spent = [], []
        for _ in range(3):
            spent.append(self.seconds("--sustained"))
            runs.append(self.rows())
        each = (min(spent) - self.seconds()) / len(VARIANTS)
        self.judge("cost of a row", f"{each:.1f} s", "at most 2.5", each <= 2.5)
        for name in VARIANTS:
            joules = sorted(rows[name]["energy_j"]["median"] for rows in runs)
            spread, apart = (
                joules[-1] / joules[0] - 1,
                joules[1] / self.joules_over_long_run(name) - 1,
            )
            self.judge(
                f"energy of `{name}`: the range of three runs",
                f"{spread:.1%}",
                "within 2%",
                spread <= 0.02,
            )
            self.judge(
                f"their median against the counter over {LONG_SECONDS} s",
                f"{apart:+.1%}",
                "within 3%",
                abs(apart) <= 0.03,
            )


def markdown(figures: Figures) -> str:
    return table(figures)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_program_option(parser, "gemm")
    parser.add_argument("--out", type=Path, help="a JSON file for the figures")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(options.program, Path(folder, "run.json"))
        benchmark.run()
    return benchmark.finish(options.out, markdown)


if __name__ == "__main__":
    sys.exit(main())
