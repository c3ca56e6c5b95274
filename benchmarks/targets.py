"""The figures of a benchmark, each beside its target."""

import json
from collections.abc import Callable
from pathlib import Path

Figures = list[dict[str, str]]


class Targets:
    def __init__(self) -> None:
        self.missed = False
        self.figures: Figures = []

    def judge(self, what: str, figure: str, target: str, met: bool) -> None:
        self.missed |= not met
        verdict = target if met else f"{target}: MISSED"
        self.figures.append({"test": what, "figure": figure, "target": verdict})

    def finish(self, out: Path | None, markdown: Callable[[Figures], str]) -> int:
        """Saves and prints the figures, and returns the exit status."""
        if out:
            out.write_text(json.dumps(self.figures, indent=1) + "\n")
        print(markdown(self.figures), end="")
        return int(self.missed)


def table(figures: Figures, **peers: dict[str, str]) -> str:
    """In Markdown. Each of `peers` is a further column, with its cells by test."""
    lines = [["Test", "Ladder", "Target", *peers], ["---"] * (3 + len(peers))]
    for row in figures:
        others = (cells.get(row["test"], "") for cells in peers.values())
        lines.append([row["test"], row["figure"], row["target"], *others])
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)
