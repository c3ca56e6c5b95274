"""How a study's functions get their arguments, and return their arrays."""

import functools
import inspect
import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from ladder._errors import InputError

Function = Callable[..., Any]

_signature = functools.cache(inspect.signature)


def bound(
    function: Function, offered: Mapping[str, Any], rest: Mapping[str, Any] | None = None
) -> functools.partial[Any]:
    """`function` with those of `offered` that it names. Its `**` takes what is left of `rest`."""
    arguments: dict[str, Any] = {}
    for name, parameter in _signature(function).parameters.items():
        if parameter.kind == parameter.VAR_KEYWORD:
            arguments.update(rest or {})
        elif name in offered:
            arguments[name] = offered[name]
        elif parameter.default is parameter.empty:
            raise InputError(
                f"{name_of(function)} takes '{name}', which is none of {', '.join(offered)}"
            )
    return functools.partial(function, **arguments)


def by_name(result: Any, names: Sequence[str]) -> dict[str, Any]:
    """From one array, a tuple in the order of `names`, or a dict."""
    if result is None:
        return {}
    if isinstance(result, dict):
        if unknown := result.keys() - names:
            raise TypeError(f"it returned {sorted(unknown)}, but the arrays are {list(names)}")
        return dict(result)
    values = result if isinstance(result, tuple | list) else [result]
    if len(values) > len(names):
        raise TypeError(f"it returned {len(values)} arrays for {list(names)}")
    return dict(zip(names, values, strict=False))


def name_of(function: Function) -> str:
    return str(getattr(function, "__name__", type(function).__name__))


def source_of(function: Function) -> str:
    """Its text, after that of the functions, classes and kernels of its file that it uses."""
    texts: dict[Any, str] = {}

    def add(thing: Any) -> None:
        while type(thing).__module__.startswith("triton.") and hasattr(thing, "fn"):
            thing = thing.fn
        is_own = getattr(thing, "__module__", None) == getattr(function, "__module__", "")
        if (
            not (inspect.isfunction(thing) or inspect.isclass(thing))
            or not is_own
            or thing in texts
        ):
            return
        texts[thing] = ""
        with suppress(OSError, TypeError):  # Code that was typed in has no text.
            text = textwrap.dedent(inspect.getsource(thing))
            known = getattr(thing, "__globals__", {})
            for word in dict.fromkeys(re.findall(r"\w+", text[text.find("def ") :])):
                add(known.get(word))
            del texts[thing]
            texts[thing] = text

    add(function)
    return "\n\n".join(filter(None, texts.values()))
