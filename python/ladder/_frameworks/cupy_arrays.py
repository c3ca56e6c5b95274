import functools
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from operator import attrgetter
from typing import Any

import cupy

from ladder._core import Array
from ladder._frameworks.base import Framework, Launch

_external_stream = functools.cache(cupy.cuda.ExternalStream)
_dtype = functools.cache(cupy.dtype)


def _poisoned(size: int) -> Any:
    memory = cupy.get_default_memory_pool().malloc(size)
    memory.memset_async(255, size)
    return memory


class CuPy(Framework):
    title = "CuPy"
    probes = tuple(map(attrgetter, ("dtype", "shape", "_c_contiguous", "data.device_id")))
    address: Any = attrgetter("data.ptr")

    def view(self, array: Array) -> Any:
        return cupy.from_dlpack(array)

    def use_stream(self, stream: int) -> None:
        cupy.cuda.set_allocator(cupy.get_default_memory_pool().malloc)
        _external_stream(stream).use()

    def captured(self, launch: Launch) -> Launch:
        # The graph holds the addresses of its temporaries, so no one else may be given them.
        pool, stream = cupy.cuda.MemoryPool(), cupy.cuda.get_current_stream()
        with cupy.cuda.using_allocator(pool.malloc):
            stream.begin_capture()
            try:
                result = launch()
            finally:
                graph = stream.end_capture()

        def replay(_: object = pool) -> Any:
            graph.launch(stream)
            return result

        return replay

    def poison_free_memory(self) -> None:
        # Its pool does not tell where that is, so this lasts until the next use_stream().
        cupy.cuda.set_allocator(_poisoned)

    def device(self, array: Any) -> int:
        device: int = array.data.device_id
        return device

    def stream_of(self, device: int) -> Callable[[], int]:
        current = cupy.cuda.get_current_stream
        return lambda: current(device).ptr

    def on_device(self, device: int) -> AbstractContextManager[Any]:
        context: AbstractContextManager[Any] = cupy.cuda.Device(device)
        return context

    def wait(self, device: int) -> None:
        cupy.cuda.Device(device).synchronize()

    def as_numpy(self, array: Any) -> Any:
        return array.get()

    def has_type(self, array: Any, dtype: str) -> bool:
        return isinstance(array, cupy.ndarray) and array.dtype == _dtype(dtype)

    def converted(self, array: Any, dtype: str, like: Any) -> Any:
        with like.device:
            array = cupy.asarray(array)
            if not cupy.can_cast(array.dtype, dtype, "same_kind"):
                raise TypeError(f"{array.dtype} does not convert to {dtype}")
            return array.astype(dtype, order="C")

    def allocator(self, shape: Sequence[int], dtype: str, like: Any) -> Callable[[], Any]:
        allocate, device = functools.partial(cupy.ndarray, shape, _dtype(dtype)), like.device

        def on_its_device() -> Any:
            with device:
                return allocate()

        return allocate if cupy.cuda.runtime.getDeviceCount() == 1 else on_its_device


FRAMEWORK = CuPy()
