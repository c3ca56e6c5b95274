"""What the five kernels of ladder.kernels share: making arrays safe to pass, and keeping plans."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from ladder._errors import InputError
from ladder._frameworks import framework, framework_of
from ladder._frameworks.base import Framework
from ladder._kernels import Plan, Repeat

Shape = tuple[int, ...]

_MOST_PLANS = 8
# As ladder_place numbers them.
_DEVICE = 1
_HOST_PLACES = {"auto": 0, "cpu": 2, "gpu": 3}


def _fits(library: Framework, array: Any, dtype: str, like: Any) -> bool:
    return (
        library.has_type(array, dtype)
        and library.is_plain(array)
        and library.device(array) == library.device(like)
    )


def _passable(library: Framework, name: str, array: Any, dtype: str, like: Any) -> Any:
    try:
        return (
            array if _fits(library, array, dtype, like) else library.converted(array, dtype, like)
        )
    except (TypeError, ValueError, FloatingPointError) as error:
        raise InputError(f"'{name}' cannot be taken as {dtype}: {error}") from None


def require_shape(name: str, array: Any, *extents: int | str) -> Shape:
    """An extent that is a name may be of any size. None passes."""
    shape = () if array is None else tuple(array.shape)
    agree = (
        isinstance(want, str) or want == got for want, got in zip(extents, shape, strict=False)
    )
    if array is not None and not (len(shape) == len(extents) and all(agree)):
        raise InputError(
            f"the shape of '{name}' is {list(shape)}, not [{', '.join(map(str, extents))}]"
        )
    return shape


def fixed_input(name: str, array: Any, dtype: str, *extents: int | str) -> Any:
    """A copy on the host, from which any number of plans can be made."""
    copy = _passable(
        framework("numpy"), name, framework_of(array).as_numpy(array), dtype, None
    ).copy()
    require_shape(name, copy, *extents)
    return copy


def by_columns(name: str, table: Any, columns: Sequence[str], optional: int = 0) -> Any:
    """A data frame or a structured array has names, which then say which column is which."""
    names = getattr(table, "columns", getattr(getattr(table, "dtype", None), "names", None))
    if names is None or not any(isinstance(one, str) for one in names):
        return table
    found = {str(one).strip().lower(): one for one in names}
    if missing := [one for one in columns[: len(columns) - optional] if one not in found]:
        raise InputError(f"'{name}' has no column {', '.join(missing)}")
    return np.stack([np.asarray(table[found[one]]) for one in columns if one in found], 1)


@dataclass
class _Kept:
    repeat: Repeat
    plan: Plan
    output: str
    """In words."""
    wait: Callable[[], None]

    def __del__(self) -> None:
        with suppress(Exception):  # At exit, the library may be gone.
            self.wait()  # A plan must outlive its runs.


class Planner:
    """Has a plan for each shape, stream and thread, since a plan serves one run at a time."""

    _lead = 0
    """The input whose library and device the others follow."""
    summary = ""
    """What the newest plan chose, such as "CPU: cpu_threads"."""

    def __init__(
        self, description: Callable[[], Any], host_on: str, *fixed: Any, **fields: Any
    ) -> None:
        """`fixed` are the NumPy arrays that each plan is given."""
        if host_on not in _HOST_PLACES:
            raise InputError(f"host_on must be one of {', '.join(_HOST_PLACES)}, not {host_on!r}")
        self._description, self._host_place = description, _HOST_PLACES[host_on]
        self._fields = {name: value for name, value in fields.items() if value is not None}
        self._fixed = fixed
        self._kept: list[_Kept] = []
        self._repeat: Callable[..., Any] = lambda *_: None

    def _dtypes(self, main: Any) -> dict[str, str]:
        """Of the inputs of a call, by name."""
        raise NotImplementedError

    def _sizes(self, *inputs: Any) -> dict[str, Any]:
        """The description's other fields. Raises InputError for a wrong shape."""
        raise NotImplementedError

    def _outputs(
        self, plan: Plan, description: Any
    ) -> tuple[Callable[..., None], str, list[Shape]]:
        """What runs the plan, and the type and shapes of its outputs."""
        raise NotImplementedError

    def _run(self, out: Any, inputs: tuple[Any, ...], *numbers: int) -> Any:
        """For when `_repeat`, which has the plan of the last call, will not do."""
        library = framework_of(inputs[self._lead])
        inputs = self._converted(library, inputs)
        kept = next((kept for kept in self._kept if kept.repeat.fits(*inputs)), None) or self._plan(
            library, inputs
        )
        self._repeat = kept.repeat
        if (result := kept.repeat(out, *inputs, *numbers)) is None:
            raise InputError(f"'out' must be a contiguous {kept.output}, beside the inputs")
        return result

    def _converted(self, library: Framework, inputs: tuple[Any, ...]) -> tuple[Any, ...]:
        lead = inputs[self._lead]
        dtypes = self._dtypes(lead).items()
        if lead is None:
            raise InputError(f"'{list(dtypes)[self._lead][0]}' must be an array")
        return tuple(
            None if array is None else _passable(library, name, array, dtype, lead)
            for (name, dtype), array in zip(dtypes, inputs, strict=True)
        )

    def _described(self, inputs: tuple[Any, ...]) -> Any:
        description = self._description()
        for name, value in {**self._fields, **self._sizes(*inputs)}.items():
            default = getattr(description, name)
            is_whole = np.asarray(default).dtype.kind == "i"
            try:
                numbers = np.broadcast_to(np.asarray(value, float), np.shape(default))
                if is_whole and (numbers % 1 != 0).any():
                    raise ValueError
                setattr(description, name, (numbers.astype(int) if is_whole else numbers).tolist())
            except (TypeError, ValueError):
                wanted = f"a{' whole' * is_whole} number{' or three' * np.ndim(default)}"
                raise InputError(f"'{name}' must be {wanted}, not {value!r}") from None
        return description

    def _plan(self, library: Framework, inputs: tuple[Any, ...]) -> _Kept:
        lead = inputs[self._lead]
        description, device = self._described(inputs), library.device(lead)
        with library.on_device(device):
            place = self._host_place if device < 0 else _DEVICE
            plan = description.plan(place, *map(framework("numpy").address, self._fixed))
        run, dtype, shapes = self._outputs(plan, description)
        allocators = [library.allocator(shape, dtype, lead) for shape in shapes]
        repeat = Repeat(
            run, inputs, library.probes, library.address, library.stream_of(device), allocators
        )
        kept = _Kept(
            repeat, plan, f"{dtype} array of shape {list(shapes[0])}", lambda: library.wait(device)
        )
        self._kept = [kept, *self._kept[: _MOST_PLANS - 1]]
        self.summary = plan.summary
        return kept
