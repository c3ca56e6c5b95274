"""What a call of ladder.kernels costs over the C function that it ends in, on tiny arrays."""

import functools
import statistics
import time
from collections.abc import Callable
from typing import Any

import cupy
import numpy as np
import torch

from ladder import kernels

Call = Callable[[], object]


def examples() -> dict[str, tuple[Any, list[Any]]]:
    """For each problem, a plan's class with its constants, and the arrays of a call."""
    random = np.random.default_rng(1)
    volume, z = np.ones((11, 15, 19), np.float32), np.ones((1, 211, 3), np.complex64)
    orbit = np.array([[7, 1.2, 0.3, 0.01, 0, 0, 0.01, 0, 0, 0.05, 0]])
    hole: dict[str, Any] = {"a": 0.9, "E": 0.94, "lz": 2.65, "mm": 2, "wr": 0.2, "wt": 0.1}
    return {
        "peak": (kernels.Peak(), [random.random((3, 17, 19), np.float32)]),
        "fourier": (
            kernels.Fourier(grid=(9, 14, 11), kmin=-0.5, kstep=0.02),
            [random.random((301, 3), np.float32)],
        ),
        "bioheat": (
            kernels.Bioheat(volume, [[1, 1000, 3600, 0.5, 10]], spacing=1, steps=9),
            [volume],
        ),
        "overlap_add": (kernels.OverlapAdd(np.ones((1, 1, 37, 3)), hop=3), [z]),
        "teukolsky": (
            kernels.Teukolsky(np.linspace(5, 9, 240), **hole),
            [orbit, np.linspace(1, 2, 97)],
        ),
    }


def bare(problem: str, planner: Any, arrays: list[Any]) -> Call:
    """The C function, on the addresses of a call's arrays."""
    result = planner(*arrays)
    at = [
        array.data_ptr() for array in (*arrays, *(result[:2] if problem == "bioheat" else [result]))
    ]
    # The optional inputs are absent, and `first` is 0.
    for place in {"peak": [1], "fourier": [1], "bioheat": [0, 2], "teukolsky": [2]}.get(
        problem, []
    ):
        at.insert(place, 0)
    call = functools.partial(getattr(planner._kept[0].plan, problem), *at, 0)
    vars(call)["outputs"] = result
    return call


def microseconds(call: Call) -> float:
    wait, start = cupy.cuda.runtime.deviceSynchronize, time.perf_counter()
    for _ in range(200):
        call()
        wait()
    return (time.perf_counter() - start) / 200 * 1e6


def microseconds_over_library() -> dict[str, list[float]]:
    """The C function's time, and what is added on PyTorch and CuPy, without `out` and with it."""
    figures = {}
    for problem, (planner, arrays) in examples().items():
        tensors, others = (
            [torch.from_numpy(a).cuda() for a in arrays],
            [cupy.asarray(a) for a in arrays],
        )
        calls: list[Call] = [bare(problem, planner, tensors)]
        for on in (tensors, others):
            out = planner(*on)[0] if problem == "bioheat" else planner(*on)
            calls += [functools.partial(planner, *on), functools.partial(planner, *on, out=out)]
        rounds = [[microseconds(call) for call in calls] for _ in range(15)]
        base, *times = map(statistics.median, zip(*rounds, strict=True))
        figures[problem] = [base, *(each - base for each in times)]
    return figures
