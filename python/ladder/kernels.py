"""The five problems, on NumPy, PyTorch and CuPy arrays. The manual is docs/library.md.

A function solves once. Its class keeps the plan, for many calls with the same constants. Outputs
are of the first input's library and on its device, where the work goes into the current stream.
Arrays are in C order, and triples in x, y, z order.
"""

import functools
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np

from ladder import _kernels
from ladder._errors import InputError
from ladder._frameworks import framework_of
from ladder._plans import Planner, fixed_input, main_input, other_input, output

__all__ = [
    "Bioheat",
    "Fourier",
    "Heating",
    "OverlapAdd",
    "Peak",
    "Teukolsky",
    "bioheat",
    "fourier",
    "overlap_add",
    "peak",
    "teukolsky",
]

Array = TypeVar("Array")
Triple = float | Sequence[float]
HostOn = Literal["auto", "cpu", "gpu"]
Fit = Literal["parabolic", "gaussian"]

_FITS = ("parabolic", "gaussian")
_TISSUE = np.dtype("i4,f8,f8,f8,f8,i4", align=True)


class Peak(Planner):
    def __init__(self, fit: Fit = "parabolic", *, host_on: HostOn = "auto") -> None:
        if fit not in _FITS:
            raise InputError(f"fit must be one of {', '.join(_FITS)}, not {fit!r}")
        super().__init__(_kernels.Peak, host_on, fit=_FITS.index(fit))

    def _sizes(self, *key: Any) -> dict[str, Any]:
        (n, h, w), has_index = key
        return {"n": n, "h": h, "w": w, "has_index": int(has_index)}

    def __call__(self, planes: Array, index: Any = None, out: Array | None = None) -> Array:
        library, given, device = main_input("planes", planes, "float32", 3)
        shape, stream, at = given.shape, library.stream(device), 0
        if index is not None:
            at = library.address(
                index := other_input(library, "index", index, "int64", shape[:1], given)
            )
        plan = self._plan(library, device, stream, shape, index is not None)
        peaks: Array = output(library, out, "float32", (shape[0], 4), given)
        plan.peak(library.address(given), at, library.address(peaks), stream)
        return peaks


class Fourier(Planner):
    def __init__(
        self,
        *,
        grid: int | Sequence[int],
        kmin: Triple,
        kstep: Triple,
        tolerance: float | None = None,
        host_on: HostOn = "auto",
    ) -> None:
        super().__init__(
            _kernels.Fourier, host_on, grid=grid, kmin=kmin, kstep=kstep, tolerance=tolerance
        )
        self._shape = tuple(np.ravel(grid).tolist()[::-1]) * (3 if np.ndim(grid) == 0 else 1)

    def _sizes(self, *key: Any) -> dict[str, Any]:
        n, wide, has_weights = key
        return {"n": n, "double_points": int(wide), "has_weights": int(has_weights)}

    def __call__(self, points: Array, weights: Any = None, out: Array | None = None) -> Array:
        wide = not framework_of(points).has_type(points, "float32")
        library, given, device = main_input("points", points, "float64" if wide else "float32", 2)
        (n, axes), stream, at = given.shape, library.stream(device), 0
        if axes != 3:
            raise InputError(f"the shape of 'points' is {(n, axes)}, not (n, 3)")
        if weights is not None:
            at = library.address(
                weights := other_input(library, "weights", weights, "float64", (n,), given)
            )
        plan = self._plan(library, device, stream, n, wide, weights is not None)
        sums: Array = output(library, out, "complex64", self._shape, given)
        (plan.fourier_double if wide else plan.fourier)(
            library.address(given), at, library.address(sums), stream
        )
        return sums


class Heating(NamedTuple):
    temperature: Any
    hottest: Any
    """One element: the highest temperature at the start or after any step."""
    dt: float
    """The seconds that each step took."""


class Bioheat(Planner):
    def __init__(
        self,
        labels: Any,
        tissues: Any,
        *,
        spacing: Triple,
        steps: int,
        dt: float | None = None,
        blood: float | None = None,
        host_on: HostOn = "auto",
    ) -> None:
        exact = fixed_input("labels", labels, "float64", 3)  # As NIfTI readers give them.
        with np.errstate(invalid="ignore"):
            self._labels = exact.astype(np.int32)
        table = fixed_input("tissues", tissues, "float64", 2)
        if table.shape[1] not in (5, 6):
            raise InputError(f"'tissues' must have 5 or 6 columns, not {table.shape[1]}")
        self._tissues = np.zeros(len(table), _TISSUE)
        for field, column in zip(_TISSUE.names or (), table.T, strict=False):
            with np.errstate(invalid="ignore"):
                self._tissues[field] = column
            if _TISSUE[field].kind == "i" and (self._tissues[field] != column).any():
                raise InputError("a tissue's label and 'fixed' must be whole numbers of 32 bits")
        if (self._labels != exact).any():
            raise InputError("'labels' must be whole numbers of 32 bits")
        super().__init__(
            _kernels.Bioheat,
            host_on,
            self._labels,
            self._tissues,
            grid=exact.shape[::-1],
            media=len(table),
            spacing=spacing,
            steps=steps,
            dt=dt,
            blood=blood,
        )

    def __call__(
        self, source: Any, start: Any = None, sink: Any = None, out: Any = None
    ) -> Heating:
        library, given, device = main_input("source", source, "float32", 3)
        shape, stream = self._labels.shape, library.stream(device)
        volumes = [
            None if volume is None else other_input(library, name, volume, "float32", shape, given)
            for name, volume in (("start", start), ("source", given), ("sink", sink))
        ]
        plan = self._plan(library, device, stream)
        volumes += (
            output(library, out, "float32", shape, given),
            library.empty((1,), "float32", given),
        )
        plan.bioheat(
            *[0 if volume is None else library.address(volume) for volume in volumes], stream
        )
        return Heating(volumes[3], volumes[4], plan.dt)


class OverlapAdd(Planner):
    def __init__(self, y: Any, *, hop: int, z_step: int = 1, host_on: HostOn = "auto") -> None:
        self._y = fixed_input("y", y, "complex64", 4)
        super().__init__(
            _kernels.OverlapAdd,
            host_on,
            self._y,
            **dict(zip("ACEB", self._y.shape, strict=True)),
            hop=hop,
            z_step=z_step,
        )

    def _sizes(self, *key: Any) -> dict[str, Any]:
        (sets, rows, signals), (A, _, _, B) = key[0], self._y.shape
        if (sets, signals) != (A, B):
            raise InputError(f"the shape of 'z' is {tuple(key[0])}, but 'y' needs ({A}, R, {B})")
        return {"R": rows}

    def __call__(self, z: Array, out: Array | None = None) -> Array:
        library, given, device = main_input("z", z, "complex64", 3)
        stream = library.stream(device)
        plan = self._plan(library, device, stream, given.shape)
        x: Array = output(library, out, "complex64", (self._y.shape[1], plan.length), given)
        plan.overlap_add(library.address(given), library.address(x), stream)
        return x


class Teukolsky(Planner):
    def __init__(
        self,
        r: Any,
        *,
        a: float,
        E: float,
        lz: float,
        mm: int,
        wr: float,
        wt: float,
        M: float = 1,
        nmu: float = 1,
        nr: int | None = None,
        host_on: HostOn = "auto",
    ) -> None:
        self._r = fixed_input("r", r, "float64", 1)
        self._nr = len(self._r) if nr is None else nr
        super().__init__(
            _kernels.Teukolsky,
            host_on,
            self._r,
            grid=len(self._r),
            nr=self._nr,
            a=a,
            E=E,
            lz=lz,
            mm=mm,
            wr=wr,
            wt=wt,
            M=M,
            nmu=nmu,
        )

    def _sizes(self, *key: Any) -> dict[str, Any]:
        return {"steps": key[0], "nth": key[1]}

    def __call__(self, orbit: Array, th: Any, first: int = 0, out: Array | None = None) -> Array:
        library, given, device = main_input("orbit", orbit, "float64", 2)
        (steps, columns), stream = given.shape, library.stream(device)
        if columns != 11:
            raise InputError(f"the shape of 'orbit' is {(steps, columns)}, not (steps, 11)")
        th = other_input(library, "th", th, "float64", (len(th),), given)
        plan = self._plan(library, device, stream, steps, len(th))
        source: Array = output(library, out, "complex128", (steps, len(th), self._nr), given)
        plan.teukolsky(
            library.address(given), library.address(th), first, library.address(source), stream
        )
        return source


# The other three have arrays in their plans, which may have changed by the next call.
_peak = functools.cache(Peak)
_fourier = functools.lru_cache(2)(Fourier)


def _hashable(triple: Any) -> Any:
    return (
        triple
        if isinstance(triple, int | float | tuple)
        else tuple(np.ravel(triple))
        if np.ndim(triple)
        else triple.item()
    )


def peak(
    planes: Array, index: Any = None, *, fit: Fit = "parabolic", out: Array | None = None
) -> Array:
    """From planes [n, h, w], the peaks [n, 4]: x, y, the maximum and flags."""
    return _peak(fit)(planes, index, out)


def fourier(
    points: Array,
    weights: Any = None,
    *,
    grid: int | Sequence[int],
    kmin: Triple,
    kstep: Triple,
    tolerance: float | None = None,
    out: Array | None = None,
) -> Array:
    """From points [n, 3], the sums of weight exp(2 pi i k.r), as [grid z, y, x]."""
    grid, kmin, kstep = _hashable(grid), _hashable(kmin), _hashable(kstep)
    return _fourier(grid=grid, kmin=kmin, kstep=kstep, tolerance=tolerance)(points, weights, out)


def bioheat(
    labels: Any,
    tissues: Any,
    source: Any,
    start: Any = None,
    sink: Any = None,
    *,
    spacing: Triple,
    steps: int,
    dt: float | None = None,
    blood: float | None = None,
    out: Any = None,
) -> Heating:
    """Volumes are [z, y, x]. `tissues` has the columns of `ladder_tissue`; `fixed` is optional."""
    return Bioheat(labels, tissues, spacing=spacing, steps=steps, dt=dt, blood=blood)(
        source, start, sink, out
    )


def overlap_add(y: Any, z: Array, *, hop: int, z_step: int = 1, out: Array | None = None) -> Array:
    """From filters y [A, C, E, B] and signals z [A, R, B], the channels x [C, length]."""
    return OverlapAdd(y, hop=hop, z_step=z_step)(z, out)


def teukolsky(
    orbit: Array,
    th: Any,
    r: Any,
    *,
    a: float,
    E: float,
    lz: float,
    mm: int,
    wr: float,
    wt: float,
    M: float = 1,
    nmu: float = 1,
    out: Array | None = None,
) -> Array:
    """From an orbit [steps, 11], angles and radii, the source [steps, len(th), len(r)]."""
    return Teukolsky(r, a=a, E=E, lz=lz, mm=mm, wr=wr, wt=wt, M=M, nmu=nmu)(orbit, th, 0, out)
