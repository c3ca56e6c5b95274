#!/usr/bin/env python3
"""Holds Ladder's clocks and statistics to their targets on an H100. Exits with 1 on a miss."""

import argparse
import sys
import tempfile
import time
from pathlib import Path

sys.path[:0] = [
    str(Path(__file__).resolve().parent.parent / part) for part in ("scripts", "benchmarks")
]

from ladder_program import Row, add_program_option, call, report_rows  # noqa: E402
from targets import Figures, Targets, table  # noqa: E402

TRIALS = 100
# Of like kernels on an H100 SXM with CUDA 13.0.
NVBENCH = {
    "mean cost of a row, everything included": "about 6 s",
    "empty kernel": "3.03 µs",
    "reading 2MiB": "5.26 µs",
    "reading 32MiB": "19.1 µs",
    "reading 1GiB": "351 µs",
}


class Calibration(Targets):
    def __init__(self, program: Path, folder: Path) -> None:
        super().__init__()
        self.program = program
        self.run_file = folder / "run.json"

    def run(self, *selectors: str) -> list[Row]:
        call(self.program, "run", *selectors, "--out", self.run_file)
        return report_rows(self.program, [self.run_file], "--clock", "device")

    def known_kernels(self) -> None:
        start = time.perf_counter()
        rows = {row["name"]: row for row in self.run()}
        seconds = (time.perf_counter() - start) / len(rows)
        self.judge(
            "mean cost of a row, everything included",
            f"{seconds:.2f} s",
            "at most 0.4",
            seconds <= 0.4,
        )

        empty = float(rows["probe/empty/32KiB"]["device_us"])
        self.judge("empty kernel", f"{empty:.2f} µs", "under 1", empty < 1)
        for size, most in (("2MiB", 5.26), ("32MiB", 12.8), ("1GiB", 351.0)):
            row = rows[f"probe/read/{size}"]
            took, share = float(row["device_us"]), float(row["ceiling_share"])
            figure = f"{took:.2f} µs, {share:.0%} of read"
            self.judge(
                f"reading {size}", figure, f"at most {most}, 100%", took <= most and share <= 1
            )

        slower = rows["probe/spin_103/32KiB"]
        figure = f"{1 / float(slower['over_parent']):.4f}×"
        found = slower["over_parent_verdict"] == "slower"
        self.judge("a 100 µs kernel made 3% slower", figure, "reads slower", found)
        aside = rows["probe/spin_aside/32KiB"]
        device, wall = float(aside["device_us"]), float(aside["wall_us"])
        figure = f"{device:.1f} µs, wall {wall:.1f}"
        self.judge(
            "a 100 µs kernel on a side stream", figure, "at least 100", min(device, wall) >= 100
        )

    def copies(self) -> None:
        trials = "trial=" + ":".join(map(str, range(TRIALS)))
        self.run("--case", "2MiB", "--variant", "read*", "--sweep", trials)
        for clock in ("device", "wall"):
            rows = report_rows(self.program, [self.run_file], "--clock", clock)
            same = sum(row["over_parent_verdict"] == "no difference" for row in rows)
            what = f"a variant and its copy read the same, {clock} clock"
            self.judge(what, f"{same} of {TRIALS}", "at least 95%", same >= 0.95 * TRIALS)


def markdown(figures: Figures) -> str:
    return table(figures, NVBench=NVBENCH)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_program_option(parser, "ladder_calibration")
    parser.add_argument("--out", type=Path, help="a JSON file for the figures")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        calibration = Calibration(options.program, Path(folder))
        calibration.known_kernels()
        calibration.copies()
    return calibration.finish(options.out, markdown)


if __name__ == "__main__":
    sys.exit(main())
