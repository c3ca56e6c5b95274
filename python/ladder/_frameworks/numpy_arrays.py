from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any

import numpy as np

from ladder._core import Array
from ladder._frameworks.base import Framework

NARROW = {"bfloat16": "bfloat16", "fp8_e4m3": "float8_e4m3fn", "fp8_e5m2": "float8_e5m2"}


def _dtype(array: Array) -> Any:
    if array.fields:
        formats, offsets = zip(*array.fields, strict=True)
        names = [f"f{i}" for i in range(len(formats))]
        return {"names": names, "formats": formats, "offsets": offsets, "itemsize": array.itemsize}
    if array.dtype not in NARROW:
        return array.dtype
    import ml_dtypes

    return getattr(ml_dtypes, NARROW[array.dtype])


class NumPy(Framework):
    title = "NumPy"
    probes = (attrgetter("dtype", "shape", "flags.c_contiguous", "flags.behaved", "flags.aligned"),)

    def view(self, array: Array) -> Any:
        return array.as_bytes().reshape(-1).view(_dtype(array)).reshape(array.shape)

    def address_of_result(self, result: Any, like: Any) -> int:
        if isinstance(result, np.generic):  # What a reduction gives.
            self._scalar = result = np.array(result)
        return super().address_of_result(result, like)

    def address(self, array: Any) -> int:
        return int(array.ctypes.data)

    def is_plain(self, array: Any) -> bool:
        return bool(array.flags.c_contiguous and array.flags.aligned)

    def as_numpy(self, array: Any) -> Any:
        return np.asarray(array)

    def has_type(self, array: Any, dtype: str) -> bool:
        return type(array) is np.ndarray and array.dtype == dtype

    def converted(self, array: Any, dtype: str, like: Any) -> Any:
        if np.ma.is_masked(array):
            raise TypeError("it has masked values")
        with np.errstate(over="raise"):
            return np.asarray(array).astype(dtype, order="C", casting="same_kind")

    def allocator(self, shape: Sequence[int], dtype: str, like: Any) -> Callable[[], Any]:
        return lambda: np.empty(shape, dtype)

    def settings(self) -> dict[str, Any]:
        return {"errors": np.geterr(), "buffer": np.getbufsize()}

    def restore(self, settings: dict[str, Any]) -> None:
        np.seterr(**settings["errors"])
        np.setbufsize(settings["buffer"])


FRAMEWORK = NumPy()
