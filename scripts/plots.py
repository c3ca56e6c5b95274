"""The four kinds of figure. Each takes rows of the CSV report, all of which have a time.

Shape and hatching carry every distinction, so the colours (Okabe and Ito's) only repeat it.
"""

import textwrap
from collections.abc import Callable, Iterable, Iterator

import matplotlib as mpl
import numpy as np
from ladder_program import Row
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, FuncFormatter, LogLocator, NullFormatter

COLUMN_INCHES = 3.4
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#000000", "#CC79A7", "#E69F00"]
MARKERS = "os^Dvx"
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


def _canvas(subject: str, row: Row, height: float) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(COLUMN_INCHES, height), layout="constrained")
    figure.suptitle(textwrap.fill(f"{subject} on {row['machine']}", 58), fontsize=7)
    return figure, figure.subplots()


def _legend_below(axes: Axes, columns: int = 3) -> None:
    axes.legend(
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        borderaxespad=3.6,
        ncols=columns,
        columnspacing=1,
        handletextpad=0.4,
    )


def _log_axis(axes: Axes, which: str, unit: str = "") -> None:
    """Labels in plain digits, with SI prefixes if there is a unit."""
    (axes.set_xscale if which == "x" else axes.set_yscale)("log")
    axis = axes.xaxis if which == "x" else axes.yaxis
    low, high = axis.get_view_interval()
    steps = [1.0] if high / low > 60 else [1.0, 2.0, 5.0] if high / low > 3 else list(range(1, 10))
    axis.set_major_locator(LogLocator(subs=steps, numticks=7))
    plain = FuncFormatter(lambda value, _: f"{value:g}")
    axis.set_major_formatter(EngFormatter(unit=unit.strip()) if unit else plain)
    axis.set_minor_formatter(NullFormatter())


def _seconds(rows: list[Row], column: str = "time_us") -> list[float]:
    return [float(row[column]) * 1e-6 for row in rows]


def _interval(rows: list[Row]) -> list[list[float]]:
    middle, low, high = (np.array(_seconds(rows, f"time_us{end}")) for end in ("", "_low", "_high"))
    return [list(middle - low), list(high - middle)]


def _speedup(row: Row) -> str:
    return (
        f"{row['time_text']} µs" if row["label"] == row["baseline"] else row["over_baseline_text"]
    )


def _name_rows(axes: Axes, rows: list[Row]) -> None:
    axes.set_yticks(range(len(rows)), [textwrap.fill(row["label"], 24) for row in rows])
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)


def ladder(rows: list[Row], untimed: list[Row]) -> Figure:
    """Each step's time with its interval, and its speedup over the baseline."""
    listed = rows + untimed
    figure, axes = _canvas(case_of(rows[0]), rows[0], 1.1 + 0.14 * len(listed))
    for role, members in group(rows, lambda row: row["role"]).items():
        places = [rows.index(row) for row in members]
        style = ROLES[role]
        axes.errorbar(
            _seconds(members),
            places,
            xerr=_interval(members),
            fmt=MARKERS[style],
            color=COLOURS[style],
            fillstyle="none",
            capsize=1.5,
            capthick=0.6,
            label=role.upper() if len(role) == 3 else role,
        )
    times = _seconds(rows)
    axes.set_xlim(min(times) / 1.7, max(times) * 1.7)
    _log_axis(axes, "x", "s")
    _name_rows(axes, listed)
    notes = [_speedup(row) for row in rows] + [row["status"] for row in untimed]
    for place, note in enumerate(notes):
        axes.text(1.02, place, note, transform=axes.get_yaxis_transform(), va="center")
    axes.grid()
    axes.set_xlabel(f"{rows[0]['clock']} time, 95% interval")
    axes.text(
        1.02,
        1,
        f"over {rows[0]['baseline']}",
        transform=axes.transAxes,
        va="bottom",
        style="italic",
    )
    _legend_below(axes, 4)
    return figure


def _leading_series(rows: list[Row]) -> Iterator[tuple[str, list[Row], str, str]]:
    """As many variants as a column-wide figure can tell apart, each with a colour and a marker."""
    series = group(
        (row for row in rows if row["role"] != "demonstration"), lambda row: row["label"]
    )

    def rank(name: str) -> tuple[bool, bool, float]:
        first = series[name][0]
        landmark = name in ("best", "cpu_threads", first["baseline"])
        fastest = max(float(row["rate_per_s"]) for row in series[name])
        return not landmark, first["role"] != "peer", -fastest

    for name, colour, marker in zip(sorted(series, key=rank), COLOURS, MARKERS, strict=False):
        yield name, series[name], colour, marker


def scaling(rows: list[Row]) -> Figure | None:
    """Time against size. Lines join a sweep's points; separate cases differ in more than size."""
    if len({row["work"] for row in rows}) < 2:
        return None
    figure, axes = _canvas(rows[0]["problem"], rows[0], 2.8)
    for name, members, colour, marker in _leading_series(rows):
        for index, points in enumerate(group(members, lambda row: row["case"]).values()):
            points.sort(key=lambda row: float(row["work"]))
            sizes = [float(row["work"]) for row in points]
            axes.errorbar(
                sizes,
                _seconds(points),
                yerr=_interval(points),
                marker=marker,
                color=colour,
                fillstyle="none",
                label=None if index else name,
                linestyle="-" if len(points) > 1 else "",
            )
    _log_axis(axes, "x", " ")
    _log_axis(axes, "y", "s")
    axes.grid()
    axes.set_xlabel(f"work ({rows[0]['work_unit']})")
    axes.set_ylabel(" or ".join(sorted({row["clock"] for row in rows})) + " time")
    _legend_below(axes)
    return figure


def roofline(all_rows: list[Row]) -> Figure | None:
    """Device rates under the measured ceilings. Without flop counts, a unit of work is one."""
    rows = [row for row in all_rows if row["ceiling_share"] and float(row["bytes"]) > 0]
    counted = [row for row in rows if float(row["flops"]) > 0]
    amount = "flops" if counted else "work"
    rows = counted or rows
    if not rows:
        return None
    figure, axes = _canvas(rows[0]["problem"], rows[0], 2.9)
    bandwidth, fp32, fp64 = (
        float(rows[0][f"card_{name}_per_s"]) for name in ("bytes", "fp32", "fp64")
    )
    intensities = [float(row[amount]) / float(row["bytes"]) for row in rows]
    left, right = min(*intensities, fp64 / bandwidth) / 8, max(*intensities, fp32 / bandwidth) * 8
    axes.plot([left, fp32 / bandwidth, right], [left * bandwidth, fp32, fp32], "k-")
    axes.plot([fp64 / bandwidth, right], [fp64, fp64], "k--")
    axes.annotate(
        f"FP32 {fp32 / 1e12:.3g} T", (right, fp32), (0, 2), textcoords="offset points", ha="right"
    )
    axes.annotate(
        f"FP64 {fp64 / 1e12:.3g} T", (right, fp64), (0, -8), textcoords="offset points", ha="right"
    )
    axes.text(0.02, 0.98, f"memory {bandwidth / 1e12:.3g} TB/s", transform=axes.transAxes, va="top")
    # Chosen among all rows where possible, so that a variant has its marker from `scaling`.
    for name, series, colour, marker in _leading_series(counted or all_rows):
        if not (members := [row for row in series if row in rows]):
            continue
        x = [float(row[amount]) / float(row["bytes"]) for row in members]
        y = [float(row[amount]) / float(row["device_us"]) * 1e6 for row in members]
        axes.plot(x, y, marker, color=colour, fillstyle="none", label=name)
    _log_axis(axes, "x")
    _log_axis(axes, "y", " ")
    axes.set_xlim(left, right)
    axes.set_ylim(top=4 * fp32)
    axes.grid()
    unit = "FLOP" if counted else rows[0]["work_unit"]
    axes.set_xlabel(f"{unit} per compulsory byte")
    axes.set_ylabel(f"{unit}/s, device clock")
    _legend_below(axes)
    return figure


def breakdown(rows: list[Row]) -> Figure | None:
    """Where the time from host memory to host memory goes."""
    rows = [row for row in rows if row["device_us"] and row["total_us"]]
    if not rows:
        return None
    total, wall, device, own_copies = (
        np.array([float(row[column] or 0) for row in rows])
        for column in ("total_us", "wall_us", "device_us", "device_copies_us")
    )
    # The clocks are sampled apart, so a difference within their noise can come out negative.
    parts = {
        "kernels": np.maximum(device - own_copies, 0),
        "launch gaps": np.maximum(wall - device, 0),
        "copies": np.maximum(total - wall, 0) + own_copies,
    }
    figure, axes = _canvas(case_of(rows[0]), rows[0], 1.1 + 0.14 * len(rows))
    whole, start = sum(parts.values()), np.zeros(len(rows))
    styles = [(COLOURS[0], ""), (COLOURS[5], "//////"), ("white", "")]
    for (name, part), (colour, hatch) in zip(parts.items(), styles, strict=True):
        share = 100 * part / whole
        axes.barh(
            range(len(rows)),
            share,
            left=start,
            color=colour,
            hatch=hatch,
            edgecolor="black",
            linewidth=0.4,
            label=name,
        )
        start = start + share
    for place, microseconds in enumerate(total):
        text = EngFormatter(unit="s")(float(f"{microseconds * 1e-6:.3g}"))
        axes.text(1.02, place, text, transform=axes.get_yaxis_transform(), va="center")
    _name_rows(axes, rows)
    axes.set_xlim(0, 100)
    axes.set_xlabel("% of the time from host to host")
    _legend_below(axes)
    return figure
