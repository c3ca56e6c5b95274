"""ladder.kernels on PyTorch's and CuPy's arrays, beside the C library of library.cpp."""

from collections.abc import Callable
from typing import Any

import ladder
from ladder import kernels

Launch = Callable[..., Any]


def peak(planes: Any) -> Launch:
    return lambda: kernels.peak(planes)


def fourier(
    points: Any, weights: Any, grid: Any, kmin: Any, kstep: Any, tolerance: float
) -> Launch:
    plan = kernels.Fourier(grid=grid, kmin=kmin, kstep=kstep, tolerance=tolerance)
    return lambda: plan(points, weights)


def bioheat(
    labels: Any, tissues: Any, source: Any, temperature: Any, sink: Any, parameters: dict[str, Any]
) -> Launch:
    plan = kernels.Bioheat(
        labels, tissues, **{key: parameters[key] for key in ("spacing", "steps", "dt", "blood")}
    )
    return lambda: plan(source, temperature, sink)[:2]


def overlap_add(y: Any, z: Any, hop: int, z_step: int) -> Launch:
    plan = kernels.OverlapAdd(y, hop=hop, z_step=z_step)
    return lambda: plan(z)


def teukolsky(orbit: Any, r: Any, th: Any, parameters: dict[str, Any]) -> Launch:
    constants = ("M", "a", "nmu", "mm", "E", "lz", "wr", "wt", "nr")
    plan = kernels.Teukolsky(r, **{key: parameters[key] for key in constants})
    return lambda: plan(orbit, th)


problems = []
for prepare in (peak, fourier, bioheat, overlap_add, teukolsky):
    problem = ladder.join(prepare.__name__, program="build/ladder_library")
    problem.variant("torch", name="torch", parent="library", prepare=True)(prepare)
    problem.variant("cupy", name="cupy", parent="library", prepare=True)(prepare)
    problems.append(problem)

if __name__ == "__main__":
    ladder.main(*problems)
