"""The declaration of variants. src/variant.cpp reads it."""

import math
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar

from ladder import _notebook
from ladder._errors import InputError
from ladder._frameworks import NAMES, framework
from ladder._launcher import Launcher
from ladder._results import Results
from ladder._signature import Function, bound, name_of, source_of

Value = int | float | str | tuple[int, int, int] | tuple[float, float, float]
Decorated = TypeVar("Decorated", bound=Function)
_KINDS = ("step", "peer", "demonstration")


@dataclass
class Parameter:
    """A problem's parameter or a variant's knob, where its default alone does not say enough."""

    default: Value
    help: str = ""
    choices: Sequence[str] = ()
    minimum: float = -math.inf
    maximum: float = math.inf
    values: Sequence[Value] = ()
    """For a knob: what `tune` tries."""


@dataclass
class Kernel:
    """A kernel in a file of CUDA device code. Knobs may be its template arguments and macros."""

    file: str | Path
    """From the folder of the file that has the variant."""
    name: str
    macros: Sequence[str] = ()


def as_parameters(declared: Mapping[str, Any]) -> dict[str, Parameter]:
    """A list gives the values to try, of which the first is the default."""

    def one(name: str, given: Any) -> Parameter:
        if isinstance(given, Parameter):
            return given
        if not isinstance(given, list | range):
            return Parameter(given)
        if not given:
            raise InputError(f"'{name}' has no values")
        return Parameter(given[0], values=given)

    return {name: one(name, given) for name, given in declared.items()}


def as_declared(values: Mapping[str, Any], declared: Mapping[str, Parameter]) -> dict[str, Any]:
    """The harness holds a bool as a whole number."""
    bools = {name for name, one in declared.items() if isinstance(one.default, bool)}
    return {name: bool(value) if name in bools else value for name, value in values.items()}


def type_name(dtype: Any) -> str:
    """Ladder's name for a type, which may be given as NumPy's or PyTorch's."""
    name = str(getattr(dtype, "__name__", dtype)).removeprefix("torch.")
    return {"float8_e4m3fn": "fp8_e4m3", "float8_e5m2": "fp8_e5m2"}.get(name, name)


def position(kind: str, given: str, choices: Sequence[str]) -> int:
    if given not in choices:
        raise InputError(f"{kind} must be one of {', '.join(choices)}, not {given!r}")
    return choices.index(given)


def require_kind(kind: type, example: str, **arguments: Any) -> None:
    for name, given in arguments.items():
        if given is not None and (not isinstance(given, kind) or isinstance(given, str)):
            raise InputError(f"{name} must be {example}, not {given!r}")


def of_parameters(function: Function) -> Function:
    """It then takes one dict, and gets from it the parameters that it names."""
    return lambda values: bound(function, values, values)()


@dataclass
class Variant:
    function: Function
    arrays: str
    name: str
    file: str
    parent: str
    change: str
    techniques: Sequence[str]
    on_card: bool
    kind: int
    precision: int
    types: list[str]
    knobs: dict[str, Parameter]
    tunings: list[dict[str, Value]]
    constraint: Function | None
    needs: dict[str, int]
    flops: dict[str, Function]
    kernels: dict[str, Kernel]
    prepares: bool
    graph: bool
    texts: dict[str, str]
    """Of its function, under the name `file`, and of its `sources`."""
    sources: list[str]
    parameters: dict[str, Parameter]

    def prepare(
        self,
        parameters: dict[str, Any],
        knobs: dict[str, Any],
        inputs: dict[str, Any],
        outputs: dict[str, Any],
        kernels: dict[str, Any],
        stream: int,
    ) -> Launcher:
        parameters = as_declared(parameters, self.parameters)
        return Launcher(
            self.function,
            framework(self.arrays),
            arrays=(inputs, outputs),
            values={"parameters": parameters, **parameters, **kernels},
            knobs=as_declared(knobs, self.knobs),
            stream=stream,
            prepares=self.prepares,
            graph=self.graph,
            must_answer=_KINDS[self.kind] != "demonstration",
        )


def _as_tuning(given: Any) -> dict[str, Value]:
    settings = given.all_kwargs() if hasattr(given, "all_kwargs") else given  # A triton.Config.
    return {name: value for name, value in settings.items() if value is not None}


class Variants:
    """A problem's Python variants. `join` and `Problem` make one."""

    def __init__(self, name: str, program: Path) -> None:
        self.name = name
        self.parameters: dict[str, Parameter] = {}
        self._program = program
        self._variants: dict[tuple[str, ...], Variant] = {}

    def variant(
        self,
        arrays: Literal["numpy", "torch", "cupy", "jax", "cuda"],
        *,
        name: str = "",
        parent: str = "",
        change: str = "",
        techniques: Sequence[str] = (),
        kind: Literal["step", "peer", "demonstration"] = "step",
        cpu: bool = False,
        types: Sequence[Any] = (),
        precision: Literal["full", "fp32", "tf32", "fp16", "bf16", "fp8"] = "full",
        knobs: Mapping[str, Any] | None = None,
        tunings: Sequence[Any] = (),
        constraint: Callable[..., bool] | None = None,
        needs: Mapping[str, int] | None = None,
        flops: Mapping[str, Callable[..., float]] | None = None,
        kernels: Mapping[str, Kernel] | None = None,
        prepare: bool = False,
        graph: bool = False,
    ) -> Callable[[Decorated], Decorated]:
        """Makes a function a variant that works on arrays of the library named."""
        position("a variant's arrays, as in @problem.variant('torch'),", arrays, NAMES)
        require_kind(Sequence, "a list", techniques=techniques, types=types, tunings=tunings)
        require_kind(Mapping, "a dict", knobs=knobs, needs=needs, flops=flops, kernels=kernels)
        on_card = arrays != "numpy" and not cpu
        if not on_card and (graph or kernels or arrays == "cupy"):
            raise InputError("graphs, kernels and CuPy are for variants on the GPU")
        settings = [_as_tuning(tuning) for tuning in tunings]
        defaults = {key: value for tuning in reversed(settings) for key, value in tuning.items()}
        # The function itself may be a library's wrapper, so its own file would not do.
        file = Path(sys._getframe(1).f_code.co_filename).absolute()
        folder = file.parent if file.exists() else Path.cwd()
        found = {
            key: Kernel(str(folder / kernel.file), kernel.name, kernel.macros)
            for key, kernel in (kernels or {}).items()
        }
        for kernel in found.values():
            if not Path(kernel.file).is_file():
                raise InputError(f"the file of the kernel {kernel.name} is not at {kernel.file}")

        def add(function: Decorated) -> Decorated:
            place = [file.name if file.exists() else "cell", name or name_of(function)]
            own = f"{self.name}/{':'.join([*place, *map(type_name, types)])}"
            texts = {
                Path(one.file).name: Path(one.file).read_text(errors="replace")
                for one in found.values()
            }
            variant = Variant(
                function=function,
                arrays=arrays,
                name=name or name_of(function),
                file=own,
                parent=parent,
                change=change,
                techniques=techniques,
                on_card=on_card,
                kind=position("kind", kind, _KINDS),
                precision=position(
                    "precision", precision, ("full", "fp32", "tf32", "fp16", "bf16", "fp8")
                ),
                types=[type_name(dtype) for dtype in types],
                knobs=as_parameters({**defaults, **(knobs or {})}),
                tunings=settings,
                constraint=constraint and of_parameters(constraint),
                needs=dict(needs or {}),
                flops={unit: of_parameters(count) for unit, count in (flops or {}).items()},
                kernels=found,
                prepares=prepare,
                graph=graph,
                texts={
                    own: source_of(function),
                    **{f"{self.name}/{one}": text for one, text in texts.items()},
                },
                sources=list(texts),
                parameters=self.parameters,
            )
            key = (variant.name, *variant.types)
            # In a notebook, running a cell again replaces its variants.
            if key in self._variants and hasattr(sys.modules["__main__"], "__file__"):
                raise InputError(f"two variants are named '{variant.name}'")
            self._variants[key] = variant
            return function

        return add

    def run(self, **options: Any) -> Results:
        """`run`, with its options as keywords: `run(case="large", set={"n": 7}, quick=True)`."""
        return _notebook.results_of("run", self, options)

    def tune(self, **options: Any) -> Results:
        return _notebook.results_of("tune", self, options)

    def command(self, name: str, **options: Any) -> int:
        """Any other command, such as "check". Prints what it does, and returns its exit status."""
        return _notebook.call(name, self, options)
