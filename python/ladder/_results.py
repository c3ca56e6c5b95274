import io
import os
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ladder._errors import InputError
from ladder._install import PROGRAM


def as_words(options: Mapping[str, Any]) -> list[str]:
    """Keywords as options of the command line. A list repeats one, and a dict gives KEY=VALUE."""

    def text(value: Any) -> str:
        if isinstance(value, list | tuple):  # The values of a sweep, or a triple.
            return (":" if isinstance(value, list) else ",").join(map(text, value))
        if isinstance(value, os.PathLike):
            return str(os.fspath(value))
        return str(int(value) if isinstance(value, bool) else value)

    words = []
    for key, given in options.items():
        option = "--" + (key if key.startswith("benchmark_") else key.strip("_").replace("_", "-"))
        if isinstance(given, bool) or given is None:
            words += [option] * bool(given)
        elif isinstance(given, Mapping):
            words += [f"{option}={name}={text(value)}" for name, value in given.items()]
        else:
            words += [
                f"{option}={text(one)}" for one in (given if isinstance(given, list) else [given])
            ]
    return words


class Results:
    """A results file. A notebook shows it as its tables."""

    def __init__(self, file: str | os.PathLike[str]) -> None:
        self.file = Path(file).absolute()

    def __fspath__(self) -> str:
        return str(self.file)

    def report(self, **options: Any) -> str:
        """`report`, with its options as keywords: `report(format="latex", baseline="torch")`."""
        words: list[str | Path] = [PROGRAM, "report", self.file, *as_words(options)]
        done = subprocess.run(words, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise InputError(done.stderr.strip())
        return done.stdout

    def to_frame(self, **options: Any) -> Any:
        """The columns of `report --format csv`, as a pandas DataFrame."""
        import pandas

        return pandas.read_csv(
            io.StringIO(self.report(format="csv", **options)), dtype={"case": str}
        )

    def save(self, file: str | os.PathLike[str]) -> None:
        """Without `out=`, results last only as long as this process."""
        Path(file).write_bytes(self.file.read_bytes())

    def __repr__(self) -> str:
        return self.report(no_methods=True)

    def _repr_markdown_(self) -> str:
        return self.report(format="md", no_methods=True)
