"""A Python variant on one case. src/variant.cpp calls it."""

import functools
import sys
from collections.abc import Mapping
from typing import Any

from ladder._errors import InputError
from ladder._frameworks import framework
from ladder._frameworks.base import Framework
from ladder._signature import Function, bound, by_name

# By the name of its module.
_SOFTWARE = {"numpy": "NumPy", "torch": "PyTorch", "triton": "Triton", "cupy": "CuPy", "jax": "JAX"}


@functools.cache
def _default_settings(library: Framework) -> dict[str, Any]:
    return library.settings()


def _loaded() -> list[Framework]:
    """Those with settings. A variant may use any of them, whatever its arrays."""
    return [framework(name) for name in ("numpy", "torch") if name in sys.modules]


class Launcher:
    """Compiles and records as it is made, which is in the variant's prepare phase."""

    def __init__(
        self,
        function: Function,
        library: Framework,
        *,
        arrays: tuple[Mapping[str, Any], Mapping[str, Any]],
        values: Mapping[str, Any],
        knobs: Mapping[str, Any],
        stream: int,
        prepares: bool,
        graph: bool,
        must_answer: bool,
    ) -> None:
        self._library, self._stream = library, stream
        self._settings: dict[Framework, dict[str, Any]] = {}
        self._enter()
        inputs, self._outputs = (
            {name: None if array is None else library.view(array) for name, array in side.items()}
            for side in arrays
        )
        outputs = {name + "_out" * (name in inputs): view for name, view in self._outputs.items()}
        offered = {"stream": stream, **values, **knobs, **inputs, **outputs}
        if prepares:
            function = bound(function, offered, knobs)()
            if not callable(function):
                raise InputError("with prepare=True, it must return the function to time")
        launch = bound(function, offered, knobs)
        self._untaken = (
            []
            if prepares or not must_answer
            else [
                name
                for name, view in self._outputs.items()
                if id(view) not in map(id, launch.keywords.values())
            ]
        )
        self.launch = library.enqueuing(launch)
        self.launch()
        self.replayed = graph
        if graph:
            self.launch()  # Some libraries finish tuning only in a second call.
            self.launch = library.captured(self.launch)
        self._leave()
        self._launches = 0

    def _enter(self) -> None:
        for library in _loaded():
            library.restore(self._settings.get(library) or _default_settings(library))
        if self._stream:
            self._library.use_stream(self._stream)

    def _leave(self) -> None:
        self._settings = {library: library.settings() for library in _loaded()}

    @property
    def software(self) -> list[str]:
        loaded = (name for name in _SOFTWARE if name in sys.modules)
        versions = [f"{_SOFTWARE[name]} {sys.modules[name].__version__}" for name in loaded]
        return [f"Python {sys.version.split()[0]}", *versions]

    def before(self) -> None:
        self._enter()
        self._launches += 1
        if self._launches == 1:
            self._library.poison_free_memory()

    def after(self, result: Any) -> dict[str, int]:
        """The addresses of the outputs that it returned."""
        self._leave()
        if result is None and self._untaken:
            raise TypeError(f"it neither takes nor returns '{self._untaken[0]}'")
        addresses = {}
        for name, array in by_name(result, list(self._outputs)).items():
            try:
                addresses[name] = self._library.address_of_result(array, self._outputs[name])
            except TypeError as error:
                raise TypeError(f"for '{name}' it returned {error}") from None
        return addresses
