"""The kernel of tuning.cu, launched from Python."""

from typing import Any

import ladder

problem = ladder.join("sgemm", program="build/ladder_tuning")
TILES = {"BM": 64, "BN": 64, "BK": 8, "TM": 4, "TN": 4}
KERNEL = ladder.Kernel("../tuning_kernel.cuh", "sgemm", macros=list(TILES))


@problem.variant("cuda", parent="tiles", knobs=TILES, kernels={"sgemm": KERNEL}, needs={"n": 256})
def from_python(
    sgemm: Any, a: ladder.Array, b: ladder.Array, c: ladder.Array, n: int, **tiles: int
) -> None:
    grid = n // tiles["BN"], n // tiles["BM"]
    sgemm(grid, (tiles["BN"] // tiles["TN"], tiles["BM"] // tiles["TM"]), c, a, b, n)


if __name__ == "__main__":
    ladder.main(problem)
