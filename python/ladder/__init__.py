"""Ladder from Python: variants, whole studies and results. The manual is docs/python.md."""

import importlib

from ladder._commands import main
from ladder._core import Array
from ladder._errors import CudaError, InputError, Unsupported
from ladder._problem import Input, Output, Problem, join
from ladder._results import Results
from ladder._variant import Kernel, Parameter, Variants

__all__ = [
    "Array",
    "CudaError",
    "Input",
    "InputError",
    "Kernel",
    "Output",
    "Parameter",
    "Problem",
    "Results",
    "Unsupported",
    "Variants",
    "join",
    "main",
]


def __getattr__(name: str) -> object:
    # It needs cuFFT, which a study may do without.
    if name == "kernels":
        return importlib.import_module("ladder.kernels")
    raise AttributeError(f"module 'ladder' has no attribute {name!r}")
