"""The libraries whose arrays Ladder takes and gives. Each is imported when it is first used."""

import functools
import importlib
from typing import Any

from ladder._errors import Unsupported
from ladder._frameworks.base import Framework

NAMES = ("numpy", "torch", "cupy", "jax", "cuda")
_BY_TYPE: dict[type[Any], Framework] = {}


@functools.cache
def framework(name: str) -> Framework:
    try:
        found: Framework = importlib.import_module(f"ladder._frameworks.{name}_arrays").FRAMEWORK
    except ModuleNotFoundError as error:
        raise Unsupported(f"{error.name} is not installed") from None
    return found


def framework_of(array: Any) -> Framework:
    """NumPy, unless its type derives from another's."""
    kind = type(array)
    if kind not in _BY_TYPE:
        packages = {base.__module__.partition(".")[0] for base in kind.__mro__}
        _BY_TYPE[kind] = framework(
            next((name for name in ("torch", "cupy") if name in packages), "numpy")
        )
    return _BY_TYPE[kind]
