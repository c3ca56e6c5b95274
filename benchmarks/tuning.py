#!/usr/bin/env python3
"""Holds `ladder tune` to its targets, beside Kernel Tuner on one card. Exits with 1 on a miss."""

import argparse
import json
import os
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))

from ladder_program import add_program_option, call  # noqa: E402

N = 2048
RUNS = 5
# The space of tuning.cu.
TILES = {
    "BM": [32, 64, 128, 256],
    "BN": [32, 64, 128, 256],
    "BK": [8, 16, 32],
    "TM": [2, 4, 8, 16],
    "TN": [2, 4, 8, 16],
}
THREADS = [2, 4, 8, 16, 32, 64, 128]
RESTRICTIONS = [
    "block_size_x == BN // TN",
    "block_size_y == BM // TM",
    "64 <= block_size_x * block_size_y <= 1024",
    "TM * TN <= 128",
    "BM * BN <= 32768",
    "4 * BK * (BM + 4 + BN) <= 48 * 1024",
]

Json = dict[str, Any]
Setting = tuple[int, ...]


def kernel_tuner_pace(sample: int) -> tuple[int, float]:
    """Its configurations and seconds, without Python's start, the imports or the answer."""
    import kernel_tuner
    import numpy as np

    a, b = np.random.default_rng(1).uniform(-1, 1, (2, N, N)).astype(np.float32)
    answer = (a.astype(np.float64) @ b).astype(np.float32)
    start = time.perf_counter()
    rows, _ = kernel_tuner.tune_kernel(
        "sgemm",
        Path(__file__).with_name("tuning_kernel.cuh").read_text().replace("#pragma once", ""),
        (N, N),
        [np.zeros_like(a), a, b, np.int32(N)],
        {**TILES, "block_size_x": THREADS, "block_size_y": THREADS},
        grid_div_x=["BN"],
        grid_div_y=["BM"],
        restrictions=RESTRICTIONS,
        answer=[answer, None, None, None],
        atol=2e-3,
        lang="NVCUDA",
        compiler_options=["--std=c++17"],
        strategy="random_sample" if sample else "brute_force",
        strategy_options={"max_fevals": sample, "fraction": 1} if sample else None,
        quiet=True,
    )
    return len(rows), time.perf_counter() - start


def setting_of(item: Json) -> Setting:
    return tuple(item["knobs"][name] for name in TILES)


def tune(program: Path, folder: Path, seed: int) -> tuple[Json, float]:
    os.environ["XDG_CACHE_HOME"] = str(folder / f"cache{seed}")
    start = time.perf_counter()
    call(program, "tune", "--seed", seed, "--out", folder / f"{seed}.json")
    seconds = time.perf_counter() - start
    return json.loads((folder / f"{seed}.json").read_text()), seconds


def winner_of(run: Json) -> Setting:
    name = run["searches"][0]["finalists"][0]
    return setting_of(next(row for row in run["benchmarks"] if row["name"] == name))


def true_times(program: Path, folder: Path, runs: list[Json]) -> dict[Setting, float]:
    """Times at length, side by side, each setting that came within 3% of the fastest in any run."""
    near = {winner_of(run) for run in runs}
    for run in runs:
        timed = [attempt for attempt in run["searches"][0]["attempts"] if "us" in attempt]
        fastest = min(attempt["us"] for attempt in timed)
        near |= {setting_of(attempt) for attempt in timed if attempt["us"] < 1.03 * fastest}
    sweeps = [
        f"--sweep={name}={':'.join(map(str, set(values)))}"
        for name, values in zip(TILES, zip(*near, strict=True), strict=True)
    ]
    names = ["".join(f"/{k}={v}" for k, v in sorted(zip(TILES, s, strict=True))) for s in near]
    options = [f"--benchmark_filter=({'|'.join(names)})$", "--benchmark_repetitions=50"]
    call(program, "run", *sweeps, *options, "--out", folder / "truth.json")
    rows = json.loads((folder / "truth.json").read_text())["benchmarks"]
    return {setting_of(row): row["wall_us"]["median"] for row in rows if "wall_us" in row}


def markdown(figures: list[dict[str, str]]) -> str:
    """The table for the manual, from what main() saves."""
    lines = ["| Test | Figure | Target |", "|---|---|---|"]
    return "\n".join(lines + [f"| {' | '.join(row.values())} |" for row in figures]) + "\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_program_option(parser, "ladder_tuning")
    parser.add_argument("--sample", type=int, default=0, help="give Kernel Tuner only so many")
    parser.add_argument("--out", type=Path, help="a JSON file for the figures")
    options = parser.parse_args()
    os.environ["CUDA_CACHE_DISABLE"] = "1"
    with tempfile.TemporaryDirectory() as name:
        timed = [tune(options.program, Path(name), seed) for seed in range(1, RUNS + 1)]
        runs = [run for run, _ in timed]
        truth = true_times(options.program, Path(name), runs)
    theirs, their_seconds = kernel_tuner_pace(options.sample)

    ours = min(run["context"]["tuning"]["configurations"] for run in runs)
    least, most = min(seconds for _, seconds in timed), max(seconds for _, seconds in timed)
    lead = (ours / most) / (theirs / their_seconds)
    lags = [truth[winner_of(run)] / min(truth.values()) - 1 for run in runs]
    figures = [
        ("Kernel Tuner", f"{theirs} settings in {their_seconds:.1f} s", ""),
        (f"Ladder, start to exit, {RUNS} runs", f"{ours} in {least:.1f} to {most:.1f} s", ""),
        ("settings a second, in its slowest run", f"{lead:.1f}× Kernel Tuner's", "at least 10×"),
        ("the true best", f"{min(truth.values()):.1f} µs", ""),
        ("each winner behind it", ", ".join(f"{lag:.1%}" for lag in lags), "at most 1%"),
    ]
    rows = [dict(zip(("test", "figure", "target"), row, strict=True)) for row in figures]
    if options.out:
        options.out.write_text(json.dumps(rows, indent=1) + "\n")
    print(markdown(rows), end="")
    return int(lead < 10 or max(lags) > 0.01)


if __name__ == "__main__":
    sys.exit(main())
