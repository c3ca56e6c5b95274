"""Where the compiled parts of Ladder lie."""

from pathlib import Path

_PREFIX = Path(__file__).parent
PROGRAM = _PREFIX / "bin" / "ladder"
HEADERS = _PREFIX / "include"
