"""What the five kernels of ladder.kernels share: making arrays safe to pass, and keeping plans."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from ladder._errors import InputError
from ladder._frameworks import framework, framework_of
from ladder._frameworks.base import Framework
from ladder._kernels import Plan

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
class Call:
    """All that follows from the layouts of a call's inputs, so that it is worked out only once."""

    plan: Plan
    run: Callable[..., None]
    """Takes the addresses of the inputs, any numbers, those of the outputs, and the stream."""
    dtype: str
    shape: Shape
    allocate: Callable[[], Any]
    allocate_second: Callable[[], Any] | None
    wait: Callable[[], None]

    def __del__(self) -> None:
        with suppress(Exception):  # At exit, the library may be gone.
            self.wait()  # A plan must outlive its runs.


class Planner:
    """Has a plan for each shape, stream and thread, since a plan serves one run at a time."""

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
        self._calls: dict[Any, Call] = {}
        self._lock = threading.Lock()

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

    def _run(self, inputs: tuple[Any, ...], out: Any, *numbers: int) -> tuple[Any, Any, Plan]:
        """The main output, the second if there is one, and the plan. The first input leads."""
        library = framework_of(inputs[0])
        try:
            layouts, addresses, stream = library.inspect(inputs)
            call = self._calls[layouts, stream, threading.get_ident()]
        except (AttributeError, KeyError):
            inputs = self._converted(library, inputs)
            layouts, addresses, stream = library.inspect(inputs)
            key = layouts, stream, threading.get_ident()
            call = self._calls.get(key) or self._plan(library, inputs, key)
        if out is None:
            out = call.allocate()
        elif not (
            _fits(library, out, call.dtype, inputs[0])
            and out.shape == call.shape
            and library.is_writable(out)
        ):
            raise InputError(
                f"'out' must be a contiguous {call.dtype} array of shape {list(call.shape)}, "
                "beside the inputs"
            )
        if call.allocate_second is None:
            call.run(*addresses, *numbers, library.address(out), stream)
            return out, None, call.plan
        second = call.allocate_second()
        call.run(*addresses, *numbers, library.address(out), library.address(second), stream)
        return out, second, call.plan

    def _converted(self, library: Framework, inputs: tuple[Any, ...]) -> tuple[Any, ...]:
        dtypes = self._dtypes(inputs[0]).items()
        if inputs[0] is None:
            raise InputError(f"'{next(iter(dtypes))[0]}' must be an array")
        return tuple(
            None if array is None else _passable(library, name, array, dtype, inputs[0])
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

    def _plan(self, library: Framework, inputs: tuple[Any, ...], key: Any) -> Call:
        description, device = self._described(inputs), library.device(inputs[0])
        with library.on_device(device):
            place = self._host_place if device < 0 else _DEVICE
            plan = description.plan(place, *map(framework("numpy").address, self._fixed))
        run, dtype, shapes = self._outputs(plan, description)
        allocators = [library.allocator(shape, dtype, inputs[0]) for shape in shapes]
        second = allocators[1] if len(shapes) > 1 else None
        call = Call(
            plan, run, dtype, shapes[0], allocators[0], second, lambda: library.wait(device)
        )
        with self._lock:
            if len(self._calls) == _MOST_PLANS:
                del self._calls[next(iter(self._calls))]
            self._calls[key] = call
        self.summary = plan.summary
        return call
