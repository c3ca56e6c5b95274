"""The five problems, on NumPy, PyTorch and CuPy arrays. The manual is docs/library.md.

A function solves once. Its class keeps the plan, for many calls with the same constants. Outputs
are of the first input's library and on its device, where the work goes into the current stream.
Arrays are in C order, and triples in x, y, z order.
"""

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np

from ladder import _kernels
from ladder._errors import InputError
from ladder._frameworks import framework_of
from ladder._frameworks.base import Framework
from ladder._kernels import Plan
from ladder._plans import Planner, Shape, by_columns, fixed_input, require_shape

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
_TISSUE_COLUMNS = ("label", "density", "specific_heat", "conductivity", "perfusion", "fixed")
_ORBIT_COLUMNS = (
    "rp",
    "tp",
    "phip",
    "drdt",
    "d2rdt2",
    "d3rdt3",
    "dthdt",
    "d2thdt2",
    "d3thdt3",
    "dphidt",
    "d2phidt2",
)
_Outputs = tuple[Callable[..., None], str, list[Shape]]


class Peak(Planner):
    def __init__(self, fit: Fit = "parabolic", *, host_on: HostOn = "auto") -> None:
        if fit not in _FITS:
            raise InputError(f"fit must be one of {', '.join(_FITS)}, not {fit!r}")
        super().__init__(_kernels.Peak, host_on, fit=_FITS.index(fit))

    def __call__(self, planes: Array, index: Any = None, out: Array | None = None) -> Array:
        peaks: Array | None = self._repeat(out, planes, index)
        return self._run(out, (planes, index)) if peaks is None else peaks

    def _dtypes(self, main: Any) -> dict[str, str]:
        return {"planes": "float32", "index": "int64"}

    def _sizes(self, *inputs: Any) -> dict[str, Any]:
        n, h, w = require_shape("planes", inputs[0], "n", "h", "w")
        require_shape("index", inputs[1], n)
        return {"n": n, "h": h, "w": w, "has_index": inputs[1] is not None}

    def _outputs(self, plan: Plan, description: Any) -> _Outputs:
        return plan.peak, "float32", [(description.n, 4)]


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

    def __call__(self, points: Array, weights: Any = None, out: Array | None = None) -> Array:
        sums: Array | None = self._repeat(out, points, weights)
        return self._run(out, (points, weights)) if sums is None else sums

    def _dtypes(self, main: Any) -> dict[str, str]:
        is_narrow = framework_of(main).has_type(main, "float32")
        return {"points": "float32" if is_narrow else "float64", "weights": "float64"}

    def _sizes(self, *inputs: Any) -> dict[str, Any]:
        points, weights = inputs
        n = require_shape("points", points, "n", 3)[0]
        require_shape("weights", weights, n)
        return {"n": n, "double_points": points.itemsize == 8, "has_weights": weights is not None}

    def _outputs(self, plan: Plan, description: Any) -> _Outputs:
        run = plan.fourier_double if description.double_points else plan.fourier
        return run, "complex64", [tuple(description.grid[::-1])]


class Heating(NamedTuple):
    temperature: Any
    hottest: Any
    """An array of one element: the highest temperature at the start or after any step."""
    dt: float
    """The seconds that each step took."""


_new_heating = functools.partial(tuple.__new__, Heating)


class Bioheat(Planner):
    _lead = 1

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
        # In double, as NIfTI readers give them.
        exact = fixed_input("labels", labels, "float64", "z", "y", "x")
        table = by_columns("tissues", tissues, _TISSUE_COLUMNS, optional=1)
        table = fixed_input("tissues", table, "float64", "media", "columns")
        if table.shape[1] not in (5, 6):
            raise InputError(f"'tissues' must have 5 or 6 columns, not {table.shape[1]}")
        structs = np.zeros(len(table), _TISSUE)
        for i, column in enumerate(table.T):
            is_whole = _TISSUE[i].kind == "i"
            structs[f"f{i}"] = (
                _whole(f"a tissue's {_TISSUE_COLUMNS[i]}", column) if is_whole else column
            )
        self._shape = exact.shape
        super().__init__(
            _kernels.Bioheat,
            host_on,
            _whole("each of 'labels'", exact),
            structs,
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
        both = self._repeat(out, start, source, sink)
        both = both or self._run(out, (start, source, sink))
        return _new_heating((*both, self._dt))

    def _dtypes(self, main: Any) -> dict[str, str]:
        return {"start": "float32", "source": "float32", "sink": "float32"}

    def _sizes(self, *inputs: Any) -> dict[str, Any]:
        for name, volume in zip(self._dtypes(None), inputs, strict=True):
            require_shape(name, volume, *self._shape)
        return {}

    def _outputs(self, plan: Plan, description: Any) -> _Outputs:
        self._dt = plan.dt
        return plan.bioheat, "float32", [self._shape, (1,)]


def _whole(what: str, values: Any) -> Any:
    with np.errstate(invalid="ignore"):
        whole = values.astype(np.int32)
    if (whole != values).any():
        raise InputError(f"{what} must be a whole number of 32 bits")
    return whole


class OverlapAdd(Planner):
    def __init__(self, y: Any, *, hop: int, z_step: int = 1, host_on: HostOn = "auto") -> None:
        filters = fixed_input("y", y, "complex64", *"ACEB")
        sizes = dict(zip("ACEB", filters.shape, strict=True))
        super().__init__(_kernels.OverlapAdd, host_on, filters, **sizes, hop=hop, z_step=z_step)

    def __call__(self, z: Array, out: Array | None = None) -> Array:
        x: Array | None = self._repeat(out, z)
        return self._run(out, (z,)) if x is None else x

    def _dtypes(self, main: Any) -> dict[str, str]:
        return {"z": "complex64"}

    def _sizes(self, *inputs: Any) -> dict[str, Any]:
        return {"R": require_shape("z", inputs[0], self._fields["A"], "R", self._fields["B"])[1]}

    def _outputs(self, plan: Plan, description: Any) -> _Outputs:
        return plan.overlap_add, "complex64", [(description.C, plan.length)]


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
        radii = fixed_input("r", r, "float64", "grid")
        constants = {"a": a, "E": E, "lz": lz, "mm": mm, "wr": wr, "wt": wt, "M": M, "nmu": nmu}
        super().__init__(
            _kernels.Teukolsky,
            host_on,
            radii,
            grid=len(radii),
            nr=len(radii) if nr is None else nr,
            **constants,
        )

    def __call__(self, orbit: Array, th: Any, first: int = 0, out: Array | None = None) -> Array:
        source: Array | None = self._repeat(out, orbit, th, first)
        return self._run(out, (orbit, th), first) if source is None else source

    def _converted(self, library: Framework, inputs: tuple[Any, ...]) -> tuple[Any, ...]:
        return super()._converted(
            library, (by_columns("orbit", inputs[0], _ORBIT_COLUMNS), inputs[1])
        )

    def _dtypes(self, main: Any) -> dict[str, str]:
        return {"orbit": "float64", "th": "float64"}

    def _sizes(self, *inputs: Any) -> dict[str, Any]:
        steps = require_shape("orbit", inputs[0], "steps", len(_ORBIT_COLUMNS))[0]
        return {"steps": steps, "nth": math.prod(require_shape("th", inputs[1], "nth"))}

    def _outputs(self, plan: Plan, description: Any) -> _Outputs:
        return plan.teukolsky, "complex128", [(description.steps, description.nth, description.nr)]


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
