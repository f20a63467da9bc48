"""Accuracy against size and against speed."""

from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter


class Point(NamedTuple):
    name: str
    accuracy: float
    size: int
    microseconds: float


def draw(points: list[Point], path: Path) -> None:
    figure = Figure(figsize=(10, 3.4), layout="constrained")
    panels = {
        "Size in bytes (smaller is better)": [float(point.size) for point in points],
        "Texts a second, first pass after loading": [1e6 / point.microseconds for point in points],
    }
    for axes, (title, values) in zip(figure.subplots(1, 2), panels.items(), strict=True):
        for point, value, marker in zip(points, values, "osD^vPX", strict=True):
            colour = "#0b6e75" if point.name.startswith("wordmote") else "#777777"
            axes.plot(value, point.accuracy, marker, color=colour, markersize=8, label=point.name)
        axes.set(xscale="log", xlabel=title, ylabel="SST-2 test accuracy, %")
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.margins(0.1, 0.08)
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(handles=axes.get_lines(), loc="outside right center", frameon=False)
    figure.savefig(path, dpi=130)
