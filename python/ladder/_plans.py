"""What the five kernels of ladder.kernels share: making arrays safe to pass, and keeping plans."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from ladder._errors import InputError
from ladder._frameworks import framework, framework_of
from ladder._frameworks.base import Framework
from ladder._kernels import Plan

_MOST_PLANS = 8
# As ladder_place numbers them.
_DEVICE = 1
_HOST_PLACES = {"auto": 0, "cpu": 2, "gpu": 3}


def main_input(name: str, array: Any, dtype: str, axes: int) -> tuple[Framework, Any, int]:
    """Its library, the array as it can be passed, and its device. The others follow it."""
    library = framework_of(array)
    if not (library.has_type(array, dtype) and library.is_plain(array)):
        array = _converted(library, name, array, dtype, array)
    if array.ndim != axes:
        raise InputError(f"'{name}' must have {axes} axes, but its shape is {tuple(array.shape)}")
    return library, array, library.device(array)


def other_input(
    library: Framework, name: str, array: Any, dtype: str, shape: Sequence[int], like: Any
) -> Any:
    if not _fits(library, array, dtype, like):
        array = _converted(library, name, array, dtype, like)
    if array.shape != tuple(shape):
        raise InputError(f"the shape of '{name}' is {tuple(array.shape)}, not {tuple(shape)}")
    return array


def fixed_input(name: str, array: Any, dtype: str, axes: int) -> Any:
    """A copy on the host, from which any number of plans can be made."""
    on_host = framework_of(array).as_numpy(array)
    return main_input(name, on_host, dtype, axes)[1].copy()


def output(library: Framework, out: Any, dtype: str, shape: tuple[int, ...], like: Any) -> Any:
    if out is None:
        return library.empty(shape, dtype, like)
    writable = getattr(getattr(out, "flags", None), "writeable", True)
    if not (_fits(library, out, dtype, like) and out.shape == shape and writable):
        raise InputError(
            f"'out' must be a contiguous, writable {dtype} array of shape {shape}, beside the input"
        )
    return out


def _fits(library: Framework, array: Any, dtype: str, like: Any) -> bool:
    return (
        library.has_type(array, dtype)
        and library.is_plain(array)
        and library.device(array) == library.device(like)
    )


def _converted(library: Framework, name: str, array: Any, dtype: str, like: Any) -> Any:
    try:
        return library.converted(array, dtype, like)
    except (TypeError, ValueError) as error:
        raise InputError(f"'{name}' cannot be taken as {dtype}: {error}") from None


class _Kept:
    def __init__(self, plan: Plan, library: Framework, device: int) -> None:
        self.plan, self._library, self._device = plan, library, device

    def __del__(self) -> None:
        with suppress(Exception):  # At exit, the library may be gone.
            if self._device >= 0:
                self._library.wait(self._device)  # A plan must outlive its runs.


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
        self._plans: dict[tuple[Any, ...], _Kept] = {}
        self._lock = threading.Lock()

    def _sizes(self, *key: Any) -> dict[str, Any]:
        """The description's other fields."""
        return {}

    def _make(self, description: Any, place: int) -> Plan:
        plan: Plan = description.plan(place, *map(framework("numpy").address, self._fixed))
        return plan

    def _plan(self, library: Framework, device: int, stream: int, *key: Any) -> Plan:
        whole_key = (device, stream, threading.get_ident(), key)
        if kept := self._plans.get(whole_key):
            return kept.plan
        description = self._description()
        for name, value in {**self._fields, **self._sizes(*key)}.items():
            is_triple = isinstance(getattr(description, name), list)
            try:
                setattr(
                    description,
                    name,
                    [value] * 3 if is_triple and not hasattr(value, "__len__") else value,
                )
            except TypeError:
                raise InputError(f"'{name}' cannot be {value!r}") from None
        with library.on_device(device):
            plan = self._make(description, self._host_place if device < 0 else _DEVICE)
        with self._lock:
            if len(self._plans) == _MOST_PLANS:
                del self._plans[next(iter(self._plans))]
            self._plans[whole_key] = _Kept(plan, library, device)
        self.summary = plan.summary
        return plan
