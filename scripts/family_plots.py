"""The figures of a family: the cases and sizes of one problem and type."""

import math
import re
import statistics
from collections.abc import Iterator

from ladder_program import Row
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.ticker import EngFormatter
from matplotlib.transforms import Affine2D
from plot_style import COLOURS, MARKERS, ROLES, canvas, group, legend_below, log_axis

TYPE = re.compile(r"/type=[^/]*")
HATCHES = ["", "//////", "......", "xxxxxx", "\\\\\\\\\\\\", "||||||", "------", "++++++"]
# Rates that reach further than this above their median get a logarithmic axis.
LINEAR_REACH = 20


def family_of(row: Row) -> str:
    return row["problem"] + "".join(TYPE.findall(row["point"]))


def axis_of(row: Row) -> str:
    """What a sweep holds fixed along its last key: the case and its other keys. Else empty."""
    held, _, last = TYPE.sub("", row["point"]).rpartition("/")
    return f"/{row['case']}{held}" if last else ""


def _heading(row: Row) -> str:
    return TYPE.sub("", row["point"]).rpartition("/")[2] or row["case"]


def _leading_series(rows: list[Row]) -> Iterator[tuple[int, list[Row]]]:
    """As many variants as a column can tell apart, in their order, each with a style."""
    series = list(
        group(
            (row for row in rows if row["role"] != "demonstration"), lambda r: r["label"]
        ).values()
    )

    def is_landmark(row: Row) -> bool:
        named = row["variant"] in ("best", "cpu_threads") or row["label"] == row["baseline"]
        return named or row["role"] == "peer"

    shown = [members for members in series if is_landmark(members[0])][: len(COLOURS)]
    others = sorted(
        (members for members in series if members not in shown),
        key=lambda members: -max(float(row["rate_per_s"]) for row in members),
    )
    # Spread over the ladder, since its top steps would hide one another.
    room = min(len(COLOURS) - len(shown), len(others))
    shown += [others[place * len(others) // room] for place in range(room)]
    return enumerate(members for members in series if members in shown)


def _name(row: Row) -> str:
    return f"{row['label']} ({row['precision']})" if row["precision"] else row["label"]


def _rate(row: Row, time: str = "time_us") -> float:
    return float(row["work"]) / float(row[time]) * 1e6


def _clocks(rows: list[Row]) -> str:
    return " or ".join(sorted({row["clock"] for row in rows})) + " clock"


def _sizes(rows: list[Row]) -> tuple[dict[str, float], str]:
    """Where each heading lies: at the one number in it if all have one, and else at its work."""
    numbers = {
        heading: re.fullmatch(r"(?:(\w+)=)?([1-9][\d.]*(?:e\+?\d+)?)", heading)
        for heading in map(_heading, rows)
    }
    if len(found := {name: match for name, match in numbers.items() if match}) == len(numbers):
        sizes = {name: float(match[2]) for name, match in found.items()}
        return sizes, next(iter(found.values()))[1] or "size"
    return {_heading(row): float(row["work"]) for row in rows}, f"work ({rows[0]['work_unit']})"


def _ceilings(rows: list[Row]) -> dict[str, float]:
    """For each heading, the rate that would bind its fastest row at full precision."""
    bound = [row for row in rows if row["ceiling_share"] and not row["precision"]]
    return {
        _heading(row): _rate(row, "device_us") / float(row["ceiling_share"])
        for row in sorted(bound, key=lambda row: float(row["rate_per_s"]))
    }


def scaling(rows: list[Row]) -> Figure | None:
    """Rate against size, with the peers dashed and the ceiling dotted."""
    sizes, size_name = _sizes(rows)
    if len(set(sizes.values())) < 2:
        return None
    figure, axes = canvas(family_of(rows[0]) + axis_of(rows[0]), rows[0], 2.8)
    rates: list[float] = []
    for style, members in _leading_series(rows):
        timed = {_heading(row): row for row in members}
        headings = sorted(sizes, key=sizes.__getitem__)
        # NaN breaks the line where the variant has no time.
        middle, most, least = (
            [_rate(timed[at], f"time_us{end}") if at in timed else math.nan for at in headings]
            for end in ("", "_low", "_high")
        )
        x = [sizes[heading] for heading in headings]
        line = "--" if members[0]["role"] == "peer" else "-"
        colour = COLOURS[style]
        axes.plot(
            x,
            middle,
            line + MARKERS[style],
            color=colour,
            fillstyle="none",
            label=_name(members[0]),
        )
        axes.vlines(x, least, most, color=colour, linewidth=0.5)
        rates += map(_rate, members)
    if ceilings := sorted((sizes[heading], rate) for heading, rate in _ceilings(rows).items()):
        axes.plot(*zip(*ceilings, strict=True), ":", color="0.3", label="ceiling")
    log_axis(axes, "x", " ")
    if not size_name.startswith("work") and len(sizes) <= 8:
        axes.set_xticks(list(sizes.values()), [f"{size:g}" for size in sizes.values()])
    if axes.get_ylim()[1] > LINEAR_REACH * statistics.median(rates):
        log_axis(axes, "y", " ")
    else:
        axes.set_ylim(bottom=0)
        axes.yaxis.set_major_formatter(EngFormatter())
    axes.grid()
    axes.set_xlabel(size_name)
    unit = rows[0]["work_unit"]
    axes.set_ylabel(f"{'FLOP' if unit.lower() == 'flop' else unit}/s, {_clocks(rows)}")
    legend_below(axes)
    return figure


def speedups(all_rows: list[Row]) -> Figure | None:
    """Bars from 1, grouped by case. A case that lacks the usual baseline is left out."""
    baseline = statistics.mode(row["baseline"] for row in all_rows)
    rows = [row for row in all_rows if row["baseline"] == baseline and row["over_baseline"]]
    series = list(_leading_series([row for row in rows if row["label"] != baseline]))
    if not series:
        return None
    figure, axes = canvas(family_of(rows[0]) + axis_of(rows[0]), rows[0], 2.8)
    headings = list(group(rows, _heading))
    width = 0.84 / len(series)
    for style, members in series:
        x = [headings.index(_heading(row)) - 0.42 + (style + 0.5) * width for row in members]
        middle, low, high = (
            [float(row[f"over_baseline{end}"]) for row in members] for end in ("", "_low", "_high")
        )
        axes.bar(
            x,
            [speedup - 1 for speedup in middle],
            width,
            bottom=1,
            color=(COLOURS[style], 0.55),
            hatch=HATCHES[style],
            edgecolor="black",
            linewidth=0.4,
            label=_name(members[0]),
        )
        axes.vlines(x, low, high, color="black", linewidth=0.5)
    axes.axhline(1, color="black", linewidth=0.6)
    log_axis(axes, "y")
    crowded = sum(map(len, headings)) > 40
    axes.set_xticks(range(len(headings)), headings, rotation=25 if crowded else 0)
    axes.grid(axis="y")
    axes.set_ylabel(f"speedup over {baseline}, {_clocks(rows)}")
    legend_below(axes)
    return figure


def _roofline_points(rows: list[Row]) -> tuple[list[tuple[Row, float, float]], str, str]:
    """Operations a byte and a second: from counters if there are any, and else as declared."""
    if measured := [row for row in rows if float(row["measured_flops_per_byte"] or 0) > 0]:
        points = [
            (row, float(row["measured_flops_per_byte"]), float(row["measured_flops_per_s"]))
            for row in measured
        ]
        return points, "FLOP per DRAM byte, as counted", "FLOP/s, as counted"
    rows = [row for row in rows if row["ceiling_share"] and float(row["bytes"]) > 0]
    counted = [row for row in rows if float(row["flops"]) > 0]
    amount = "flops" if counted else "work"
    points = [
        (
            row,
            float(row[amount]) / float(row["bytes"]),
            float(row[amount]) / float(row["device_us"]) * 1e6,
        )
        for row in counted or rows
    ]
    unit = "FLOP" if counted or not rows else rows[0]["work_unit"]
    return points, f"{unit} per compulsory byte", f"{unit}/s, device clock"


def _numeral(number: int) -> Path:
    outline = TextPath((0, 0), str(number))
    return outline.transformed(Affine2D().translate(*-outline.get_extents().get_points().mean(0)))


def roofline(rows: list[Row]) -> Figure | None:
    """Every variant under the measured ceilings, marked by its number."""
    points, x_name, y_name = _roofline_points([row for row in rows if row["card_bytes_per_s"]])
    if not points:
        return None
    first = points[0][0]
    series = group((row for row, _, _ in points), _name)
    figure, axes = canvas(family_of(first), first, 2.6 + 0.045 * len(series))
    bandwidth = float(first["card_bytes_per_s"])
    roofs = {
        name: rate
        for name in ("FP64", "FP32", "tensor")
        if (rate := float(first[f"card_{name.lower()}_per_s"] or 0)) > 0
    }
    across = [x for _, x, _ in points] + [rate / bandwidth for rate in roofs.values()]
    left, right, top = min(across) / 4, max(across) * 8, max(roofs.values())
    axes.plot([left, top / bandwidth], [left * bandwidth, top], "k-")
    for name, rate in roofs.items():
        axes.plot([rate / bandwidth, right], [rate, rate], "k-" if rate == top else "k--")
        offset = (0, -8 if name == "FP64" else 2)
        text = f"{name} {rate / 1e12:.3g} T"
        axes.annotate(text, (right, rate), offset, textcoords="offset points", ha="right")
    axes.text(0.02, 0.98, f"memory {bandwidth / 1e12:.3g} TB/s", transform=axes.transAxes, va="top")
    for number, (name, members) in enumerate(series.items(), 1):
        axes.plot(
            [x for row, x, _ in points if _name(row) == name],
            [y for row, _, y in points if _name(row) == name],
            linestyle="",
            marker=_numeral(number),
            markersize=5 if number < 10 else 8,
            markeredgewidth=0.1,
            color=COLOURS[ROLES[members[0]["role"]]],
            label=name,
        )
    log_axis(axes, "x")
    log_axis(axes, "y", " ")
    axes.set_xlim(left, right)
    axes.set_ylim(top=4 * top)
    axes.grid()
    axes.set_xlabel(x_name)
    axes.set_ylabel(y_name)
    legend_below(axes)
    return figure
