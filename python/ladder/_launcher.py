"""A Python variant on one case. src/variant.cpp calls it."""

import functools
import sys
from collections.abc import Mapping
from typing import Any

from ladder._errors import InputError
from ladder._frameworks.base import Framework
from ladder._signature import Function, bound, by_name

# By the name of its module.
_SOFTWARE = {"numpy": "NumPy", "torch": "PyTorch", "triton": "Triton", "cupy": "CuPy", "jax": "JAX"}


@functools.cache
def _default_settings(framework: Framework) -> dict[str, Any]:
    return framework.settings()


class Launcher:
    """Compiles and records as it is made, which is in the variant's prepare phase."""

    def __init__(
        self,
        function: Function,
        framework: Framework,
        *,
        arrays: tuple[Mapping[str, Any], Mapping[str, Any]],
        values: Mapping[str, Any],
        knobs: Mapping[str, Any],
        stream: int,
        prepares: bool,
        graph: bool,
    ) -> None:
        self._framework, self._stream = framework, stream
        framework.enter(_default_settings(framework), stream)
        inputs, self._outputs = (
            {name: None if array is None else framework.view(array) for name, array in side.items()}
            for side in arrays
        )
        outputs = {name + "_out" * (name in inputs): view for name, view in self._outputs.items()}
        offered = {"stream": stream, **values, **knobs, **inputs, **outputs}
        if prepares:
            function = bound(function, offered, knobs)()
            if not callable(function):
                raise InputError("with prepare=True, it must return the function to time")
        self.launch = framework.enqueuing(bound(function, offered, knobs))
        self.launch()
        self.replayed = graph
        if graph:
            self.launch()  # Some libraries finish tuning only in a second call.
            self.launch = framework.captured(self.launch)
        self._settings = framework.settings()
        self._launches = 0

    @property
    def software(self) -> list[str]:
        loaded = (name for name in _SOFTWARE if name in sys.modules)
        versions = [f"{_SOFTWARE[name]} {sys.modules[name].__version__}" for name in loaded]
        return [f"Python {sys.version.split()[0]}", *versions]

    def before(self) -> None:
        self._framework.enter(self._settings, self._stream)
        self._launches += 1
        if self._launches == 1:
            self._framework.poison_free_memory()

    def after(self, result: Any) -> dict[str, int]:
        """The addresses of the outputs that it returned."""
        self._settings = self._framework.settings()
        addresses = {}
        for name, array in by_name(result, list(self._outputs)).items():
            try:
                addresses[name] = self._framework.address_of_result(array, self._outputs[name])
            except TypeError as error:
                raise TypeError(f"for '{name}' it returned {error}") from None
        return addresses
