"""The figures of one case."""

import textwrap

import numpy as np
from ladder_program import Row
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter
from plot_style import COLOURS, MARKERS, ROLES, canvas, case_of, group, legend_below, log_axis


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


def _stairs(axes: Axes, rows: list[Row]) -> None:
    """Down from each parent to its step's line, and across by what the step gained or lost."""
    places = {(row["variant"], row["time_us"]): place for place, row in enumerate(rows)}
    times = _seconds(rows)
    for place, row in enumerate(rows):
        if (parent := places.get((row["parent"], row["parent_us"]))) is not None:
            corners = [times[parent], times[parent], times[place]], [parent, place, place]
            axes.plot(*corners, color="0.45", linewidth=0.6, zorder=1)


def ladder(rows: list[Row], untimed: list[Row]) -> Figure:
    """A staircase of the steps' times with their intervals, and the speedups over the baseline."""
    listed = rows + untimed
    figure, axes = canvas(case_of(rows[0]), rows[0], 1.1 + 0.14 * len(listed))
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
    _stairs(axes, rows)
    times = _seconds(rows)
    axes.set_xlim(min(times) / 1.7, max(times) * 1.7)
    log_axis(axes, "x", "s")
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
    legend_below(axes, 4)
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
    figure, axes = canvas(case_of(rows[0]), rows[0], 1.1 + 0.14 * len(rows))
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
    legend_below(axes)
    return figure
