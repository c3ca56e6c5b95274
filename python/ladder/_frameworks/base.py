from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from ladder._core import Array
from ladder._errors import InputError

Launch = Callable[[], Any]


class Framework:
    """What Ladder needs of an array library. The defaults suit one that works on the host."""

    title: str
    probes: Sequence[Callable[[Any], Any]] = ()
    """Between them they give an array's device, type, shape and layout. They must be quick."""

    # For variants.

    def view(self, array: Array) -> Any:
        """The same memory, as one of its arrays."""
        raise NotImplementedError

    def address_of_result(self, result: Any, like: Any) -> int:
        """Raises TypeError unless `result` is laid out as `like` is.

        Anything else would leave work to be done outside the timing.
        """
        if type(result) is not type(like):
            raise TypeError(f"a {type(result).__name__}, not an array of {self.title}")
        if result.dtype != like.dtype:
            raise TypeError(f"{result.dtype}, not {like.dtype}")
        if [n for n in result.shape if n != 1] != [n for n in like.shape if n != 1]:
            raise TypeError(f"the shape {tuple(result.shape)}, not {tuple(like.shape)}")
        if self.device(result) != self.device(like):
            raise TypeError(f"an array on the {'host' if self.device(result) < 0 else 'card'}")
        if not self.is_plain(result):
            raise TypeError("a view or another order, not a contiguous array in C order")
        return self.address(result)

    def settings(self) -> dict[str, Any]:
        """The global state that one variant could leave behind for another."""
        return {}

    def restore(self, settings: dict[str, Any]) -> None:
        """Puts them in force."""

    def use_stream(self, stream: int) -> None:
        """Makes it the current one."""

    def enqueuing(self, launch: Launch) -> Launch:
        """`launch`, such that a device sync after it waits for all its work."""
        return launch

    def captured(self, launch: Launch) -> Launch:
        """The replay of a CUDA graph of `launch`, which returns what that did."""
        raise InputError(f"a variant on arrays of {self.title} cannot be replayed as a graph")

    def poison_free_memory(self) -> None:
        """Or a fresh array might hold zeros, or another variant's answer."""

    # For ladder.kernels and references.

    def address(self, array: Any) -> int:
        raise NotImplementedError

    def is_plain(self, array: Any) -> bool:
        """Whether its memory holds its values, in C order."""
        return bool(array.flags.c_contiguous)

    def device(self, array: Any) -> int:
        """-1 for the host."""
        return -1

    def stream_of(self, device: int) -> Callable[[], int]:
        """Gives its current stream."""
        return int

    def on_device(self, device: int) -> AbstractContextManager[Any]:
        return nullcontext()

    def wait(self, device: int) -> None:
        """Until the device is idle."""

    def as_numpy(self, array: Any) -> Any:
        raise NotImplementedError

    def has_type(self, array: Any, dtype: str) -> bool:
        return bool(array.dtype == dtype)

    def converted(self, array: Any, dtype: str, like: Any) -> Any:
        """A plain array beside `like`. Raises TypeError rather than change its kind of number."""
        raise NotImplementedError

    def allocator(self, shape: Sequence[int], dtype: str, like: Any) -> Callable[[], Any]:
        raise NotImplementedError
