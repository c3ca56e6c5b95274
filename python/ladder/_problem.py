"""The declaration of problems. src/problem.cpp reads it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, overload

from ladder._core import Array
from ladder._errors import InputError
from ladder._frameworks import framework, framework_of
from ladder._install import PROGRAM
from ladder._signature import Function, bound, by_name
from ladder._variant import (
    Decorated,
    Value,
    Variants,
    as_declared,
    as_parameters,
    of_parameters,
    position,
    require_kind,
    type_name,
)

Shape = Sequence[int | str]


@dataclass
class Input:
    shape: Shape
    dtype: Any = None
    """Default: each of the problem's `types`, or else float32."""
    range: tuple[float, float] | None = None
    fixed: bool = False


@dataclass
class Output:
    shape: Shape
    dtype: Any = None
    in_place: bool = False
    constant: bool = False
    length: str = ""
    any_order: bool = False


def join(problem: str, program: str | Path = PROGRAM) -> Variants:
    """For adding variants to a built-in problem, or to one of the C++ study `program`."""
    return Variants(problem, Path(program).absolute())


def _declared(arrays: Mapping[str, Any], kind: Callable[[Shape], Any]) -> dict[str, Any]:
    declared = {}
    for name, given in arrays.items():
        array = given if isinstance(given, Input | Output) else kind(given)
        if type(array) is not kind or not isinstance(array.shape, list | tuple):
            raise InputError(f"'{name}' must be a shape, such as ['n', 3], or an {kind.__name__}")
        declared[name] = replace(
            array, dtype=None if array.dtype is None else type_name(array.dtype)
        )
    return declared


def _views(arrays: Mapping[str, Array], library: str = "numpy") -> dict[str, Any]:
    return {name: framework(library).view(array) for name, array in arrays.items()}


def _for_harness(result: Any, names: Sequence[str]) -> dict[str, tuple[Array, Any]]:
    """Each array, with the object that owns its memory."""
    numpy, arrays = framework("numpy"), {}
    for name, given in by_name(result, names).items():
        array = framework_of(given).as_numpy(given)
        plain = numpy.converted(array, array.dtype.name, None)
        arrays[name] = (
            Array.at(numpy.address(plain), type_name(plain.dtype), plain.shape, False),
            plain,
        )
    return arrays


class Problem(Variants):
    """A problem that is declared in Python. Give it a reference, and then its variants."""

    def __init__(
        self,
        name: str,
        *,
        inputs: Mapping[str, Input | Shape],
        outputs: Mapping[str, Output | Shape],
        parameters: Mapping[str, Any] | None = None,
        cases: Mapping[str, Mapping[str, Value]] | None = None,
        summary: str = "",
        types: Sequence[Any] = (),
        clock: Literal["wall", "device", "total"] = "wall",
        work: Callable[..., float] | None = None,
        unit: str = "element",
        absolute_tolerance: float | None = None,
        relative_tolerance: float | None = None,
        trusted_variant: str = "",
    ) -> None:
        super().__init__(name, PROGRAM)
        require_kind(Sequence, "a list", types=types)
        require_kind(
            Mapping, "a dict", inputs=inputs, outputs=outputs, parameters=parameters, cases=cases
        )
        for case, values in (cases or {}).items():
            require_kind(Mapping, "a dict of parameters", **{f"the case '{case}'": values})
        for shared in {*inputs, *outputs} & {*(parameters or {})}:
            raise InputError(f"'{shared}' names both an array and a parameter")
        self.inputs, self.outputs = _declared(inputs, Input), _declared(outputs, Output)
        self.parameters = as_parameters(parameters or {})
        self.cases = {case: dict(values) for case, values in (cases or {"default": {}}).items()}
        self.summary, self.unit, self.trusted_variant = summary, unit, trusted_variant
        self.types = [type_name(dtype) for dtype in types]
        self.absolute_tolerance, self.relative_tolerance = absolute_tolerance, relative_tolerance
        self._clock = position("clock", clock, ("wall", "device", "total"))
        self._functions: dict[str, Function] = {"work": of_parameters(work)} if work else {}

    def _call(self, function: Function, parameters: dict[str, Any], more: dict[str, Any]) -> Any:
        values = as_declared(parameters, self.parameters)
        return bound(function, {"parameters": values, **values, **more})()

    @overload
    def reference(self, function: Decorated, /) -> Decorated: ...
    @overload
    def reference(
        self, arrays: Literal["numpy", "torch"], /
    ) -> Callable[[Decorated], Decorated]: ...
    def reference(self, given: Any = "numpy", /) -> Any:
        """Its function gives the answers, from inputs on the host whose floats are doubles."""
        library = "numpy" if callable(given) else given
        position("a reference's arrays", library, ("numpy", "torch"))

        def add(function: Decorated) -> Decorated:
            self._functions["reference"] = lambda parameters, inputs: _for_harness(
                self._call(function, parameters, _views(inputs, library)), list(self.outputs)
            )
            return function

        return add(given) if callable(given) else add

    def generator(self, function: Decorated) -> Decorated:
        """Its function gives inputs by name, from `random`, a seeded NumPy Generator."""

        def generate(parameters: dict[str, Any], seed: int) -> Any:
            from numpy.random import default_rng

            made = self._call(function, parameters, {"random": default_rng(seed)})
            return _for_harness(made, list(self.inputs))

        self._functions["generator"] = generate
        return function

    def compare(self, function: Decorated) -> Decorated:
        """Its function is the check: from `outputs` and `answers`, an error and a tolerance."""

        def compare(parameters: dict[str, Any], inputs: Any, outputs: Any, answers: Any) -> Any:
            arrays = {**_views(inputs), "outputs": _views(outputs), "answers": _views(answers)}
            error, tolerance = self._call(function, parameters, arrays)
            return float(error), float(tolerance)

        self._functions["compare"] = compare
        return function
