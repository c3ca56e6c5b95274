import traceback
from pathlib import Path


class InputError(ValueError):
    """Bad usage, a bad array or a mistake in a declaration."""


class Unsupported(RuntimeError):
    """Valid, but not possible here. A variant that raises it is skipped."""


class CudaError(RuntimeError):
    """A CUDA call failed."""


def describe(error: BaseException) -> str:
    """The reason of a row. A traceback starts where the study's own code does."""
    if isinstance(error, InputError | Unsupported):
        return str(error)
    frames, ours = error.__traceback__, Path(__file__).parent
    while frames and Path(frames.tb_frame.f_code.co_filename).is_relative_to(ours):
        frames = frames.tb_next
    summary = f"it raised {type(error).__name__}: {error}"
    if frames is None:
        return summary
    lines = traceback.format_exception(type(error), error, frames)
    return "".join([summary.splitlines()[0], "\n", *lines]).rstrip()
