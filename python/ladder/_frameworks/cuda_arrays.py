from typing import Any

from ladder._core import Array
from ladder._frameworks.base import Framework


class Cuda(Framework):
    """The harness's arrays as they are, for kernels and for any other library."""

    title = "Ladder"

    def view(self, array: Array) -> Any:
        return array

    def address_of_result(self, result: Any, like: Any) -> int:
        if result is not like:
            raise TypeError(f"a {type(result).__name__}, but this variant must fill its outputs")
        return int(like.address)


FRAMEWORK = Cuda()
