"""The libraries whose arrays Ladder takes and gives. Each is imported when it is first used."""

import functools
import importlib
from typing import Any

from ladder._errors import Unsupported
from ladder._frameworks.base import Framework

NAMES = ("numpy", "torch", "cupy", "jax", "cuda")


@functools.cache
def framework(name: str) -> Framework:
    try:
        found: Framework = importlib.import_module(f"ladder._frameworks.{name}_arrays").FRAMEWORK
    except ModuleNotFoundError as error:
        raise Unsupported(f"{error.name} is not installed") from None
    return found


@functools.cache
def framework_of(array_type: type[Any]) -> Framework:
    """NumPy, unless the type derives from another's."""
    packages = {base.__module__.partition(".")[0] for base in array_type.__mro__}
    return framework(next((name for name in ("torch", "cupy") if name in packages), "numpy"))
