import os
from typing import Any

import jax

from ladder._core import Array
from ladder._errors import Unsupported
from ladder._frameworks.base import Framework, Launch

# Or it would take three quarters of the card from the other variants.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


class Jax(Framework):
    title = "JAX"

    def view(self, array: Array) -> Any:
        if array.on_card and jax.default_backend() == "cpu":
            raise Unsupported("this JAX cannot use the GPU")
        if array.dtype in ("float64", "complex128", "int64", "uint64"):
            jax.config.update("jax_enable_x64", True)  # Or it makes a narrower copy.
        return jax.dlpack.from_dlpack(array, copy=False)

    def enqueuing(self, launch: Launch) -> Launch:
        # JAX has a stream of its own, which it may fill from another thread.
        return lambda: jax.block_until_ready(launch())

    def address(self, array: Any) -> int:
        return int(array.unsafe_buffer_pointer())

    def is_plain(self, array: Any) -> bool:
        return tuple(array.format.layout.major_to_minor) == tuple(range(array.ndim))

    def device(self, array: Any) -> int:
        return -1 if array.device.platform == "cpu" else 0


FRAMEWORK = Jax()
