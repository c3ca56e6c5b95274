"""What the figures share. Each takes rows of the CSV report, all of which have a time.

Shape and hatching carry every distinction, so the colours (Okabe and Ito's) only repeat it.
"""

import textwrap
from collections.abc import Callable, Iterable

import matplotlib as mpl
from ladder_program import Row
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, FuncFormatter, LogLocator, NullFormatter

COLUMN_INCHES = 3.3
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#000000", "#CC79A7", "#E69F00", "#56B4E9", "#777777"]
MARKERS = "os^Dvx<P"
ROLES = {"gpu": 0, "peer": 1, "cpu": 2, "demonstration": 5}

mpl.rcParams.update(
    {
        "font.size": 7,
        "axes.titlesize": 7,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "grid.color": "0.88",
        "grid.linewidth": 0.5,
        "axes.axisbelow": True,
        "hatch.linewidth": 0.5,
        "legend.frameon": False,
        "lines.linewidth": 0.9,
        "lines.markersize": 3.5,
        "text.parse_math": False,  # A name with dollar signs stays a name.
        "pdf.fonttype": 42,  # Journals refuse Type 3 fonts.
        "svg.hashsalt": "ladder",
    }
)


def group(rows: Iterable[Row], key: Callable[[Row], str]) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return groups


def case_of(row: Row) -> str:
    return f"{row['problem']}/{row['case']}{row['point']}"


def canvas(subject: str, row: Row, height: float) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(COLUMN_INCHES, height), layout="constrained")
    figure.suptitle(textwrap.fill(f"{subject} on {row['machine']}", 58), fontsize=7)
    return figure, figure.subplots()


def legend_below(axes: Axes, columns: int = 3) -> None:
    axes.legend(
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        borderaxespad=3.6,
        ncols=columns,
        columnspacing=1,
        handletextpad=0.4,
    )


def log_axis(axes: Axes, which: str, unit: str = "") -> None:
    """Labels in plain digits, with SI prefixes if there is a unit."""
    (axes.set_xscale if which == "x" else axes.set_yscale)("log")
    axis = axes.xaxis if which == "x" else axes.yaxis
    low, high = axis.get_view_interval()
    steps = [1.0] if high / low > 60 else [1.0, 2.0, 5.0] if high / low > 3 else list(range(1, 10))
    axis.set_major_locator(
        LogLocator(subs=steps, numticks=4 if unit == "s" and len(steps) == 1 else 7)
    )
    plain = FuncFormatter(lambda value, _: f"{value:g}")
    axis.set_major_formatter(EngFormatter(unit=unit.strip()) if unit else plain)
    axis.set_minor_formatter(NullFormatter())
