"""The report's charts, as SVG whose text the browser sets, so that class names show in any script."""

import base64
import io
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from espalier.evaluation.leaderboard import Leaderboard

GREEN, GREY, AMBER = "#2e7d4f", "#8b968f", "#d08a1c"
MOST_CLASSES = 12

_LONGEST_NAME = 24
# A narrower axis would make noise look like a gap.
_LEAST_MAP_SPAN = 0.05
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "espalier",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "axes.prop_cycle": cycler(color=[*matplotlib.color_sequences["Dark2"], "#1f78b4", "#a50f15", "#000", "#fa9"]),
}


def _chart(width: float, height: float, **kind: Any) -> Callable[[Callable[..., None]], Callable[..., str]]:
    """Turns a function that draws on axes into one that gives a data URI."""

    def decorate(draw: Callable[..., None]) -> Callable[..., str]:
        @wraps(draw)
        def drawn(*facts: Any) -> str:
            with matplotlib.rc_context(_STYLE), warnings.catch_warnings(action="ignore"):
                figure, text = Figure((width, height), layout="constrained"), io.BytesIO()
                draw(figure.add_subplot(**kind), *facts)
                figure.savefig(text, format="svg", metadata={"Date": None})
            return "data:image/svg+xml;base64," + base64.b64encode(text.getvalue()).decode()

        return drawn

    return decorate


def _short(name: str) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in name)
    return printable if len(name) <= _LONGEST_NAME else printable[: _LONGEST_NAME - 1] + "…"


def _legend(axes: Axes, names: Sequence[str]) -> None:
    axes.figure.legend(axes.lines, names, loc="outside right upper")


@_chart(8.5, 3.4)
def front(axes: Axes, rows: Leaderboard, on_front: list[str], winner: str) -> None:
    points = {name: (row["latency"]["median_ms"], row["val"]["map50_95"]) for name, row in rows.items()}
    axes.step(*zip(*(points[name] for name in on_front), strict=True), where="post", color=GREEN, linewidth=1, zorder=0)
    handles = []
    for number, (name, point) in enumerate(points.items()):
        look = {"marker": "*", "s": 220} if name == winner else {"marker": "os^Dv"[number % 5], "s": 36}
        handles.append(axes.scatter(*point, **look))  # type: ignore[arg-type]
    axes.figure.legend(handles, [name + " (winner)" * (name == winner) for name in points], loc="outside right upper")
    axes.set(xscale="log", xlabel="Milliseconds a photo", ylabel="mAP50-95 on val")
    axes.margins(0.12, 0.2)
    low, high = axes.get_ylim()
    widening = max(_LEAST_MAP_SPAN - (high - low), 0) / 2
    axes.set_ylim(low - widening, high + widening)
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 3, 5)))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())


@_chart(6.5, 3.2, projection="polar")
def radar(axes: Axes, figures: Mapping[str, Mapping[str, float]]) -> None:
    spokes = {"mAP50-95": "map50_95", "Precision": "precision", "Recall": "recall", "Speed": "fps"}
    table = np.array([[*(row[key] for key in spokes.values()), 1 / row["megabytes"]] for row in figures.values()])
    angles = np.linspace(0, 2 * np.pi, table.shape[1] + 1)
    for shares in table / table.max(axis=0).clip(min=1e-9):
        axes.plot(angles, [*shares, shares[0]])
    axes.set_xticks(angles[:-1], [*spokes, "Small file"])
    axes.tick_params(pad=12)
    axes.set(ylim=(0, 1.05), yticklabels=[], theta_offset=np.pi / 2)
    _legend(axes, list(figures))


@_chart(8.5, 3.2)
def training(axes: Axes, curves: Sequence[Mapping[str, Any]]) -> None:
    for curve in curves:
        axes.plot(*zip(*curve["points"], strict=True), ".--" if curve["purpose"].startswith("teacher") else ".-")
    axes.set(xlabel="Steps into the phase", ylabel="mAP50-95 on val", xlim=0, ylim=0)
    _legend(axes, [f"{curve['slot']}: {curve['purpose']}" for curve in curves])


@_chart(5, 3.6)
def precision_recall(axes: Axes, curves: Mapping[str, Sequence[float]]) -> None:
    for precision in curves.values():
        axes.plot(np.linspace(0, 1, len(precision)), precision)
    axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1.02))
    _legend(axes, [_short(name) for name in curves])


@_chart(4.4, 3.6)
def confusion(axes: Axes, counts: np.ndarray, classes: list[str]) -> None:
    shares, names = counts / counts.sum(axis=1, keepdims=True).clip(min=1), [*map(_short, classes), "nothing"]
    axes.imshow(shares, cmap="Greens", vmin=0, vmax=1, aspect="auto")
    for row, column in np.argwhere(counts):
        colour = "white" if shares[row, column] > 0.6 else "black"
        axes.text(column, row, str(counts[row, column]), ha="center", va="center", color=colour, size=8)
    axes.set_xticks(range(len(names)), names, rotation=40, ha="right")
    axes.set_yticks(range(len(names)), names)
    axes.set(xlabel="The model says", ylabel="The label says")


@_chart(8.5, 2.2)
def channels(axes: Axes, before: list[int], after: list[int]) -> None:
    axes.bar(range(len(before)), before, color=GREY, alpha=0.5, label="before")
    axes.bar(range(len(after)), after, color=GREEN, label="after")
    axes.set(xlabel="Convolution", ylabel="Channels")
    axes.figure.legend(loc="outside right upper")


@_chart(3.4, 2.8)
def class_counts(axes: Axes, counts: Mapping[str, int]) -> None:
    axes.bar_label(axes.barh(range(len(counts)), list(counts.values()), color=GREEN), fmt="{:,.0f}", padding=2)
    axes.set_yticks(range(len(counts)), [_short(name) for name in counts])
    axes.set(xlabel="Boxes", ylim=(max(len(counts), 4) - 0.5, -0.5))
    axes.margins(x=0.2)


@_chart(3, 2.8)
def sizes(axes: Axes, boxes: pd.DataFrame) -> None:
    axes.hist(np.sqrt((boxes["x2"] - boxes["x1"]) * (boxes["y2"] - boxes["y1"])), 30, color=GREEN)
    axes.set(xlabel="A box's side, in the photo's pixels", ylabel="Boxes")


@_chart(2.8, 2.8)
def positions(axes: Axes, boxes: pd.DataFrame) -> None:
    down, across = (
        (boxes[f"{axis}1"] + boxes[f"{axis}2"]) / 2 / boxes[side] for axis, side in (("y", "height"), ("x", "width"))
    )
    axes.imshow(np.histogram2d(down, across, 16, [(0, 1), (0, 1)])[0], cmap="Greens", vmin=0)
    axes.set(xticks=[], yticks=[], xlabel="Where boxes lie in the photo")
