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
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    panels = {
        "Size in bytes (smaller is better)": [float(point.size) for point in points],
        "Texts a second, first pass after loading, one thread": [
            1e6 / point.microseconds for point in points
        ],
    }
    for axes, (title, values) in zip(figure.subplots(1, 2), panels.items(), strict=True):
        for (name, accuracy, *_), value in zip(points, values, strict=True):
            is_ours = name.startswith("wordmote")
            colour = "#0b6e75" if is_ours else "#666666"
            axes.plot(value, accuracy, "o" if is_ours else "s", color=colour, markersize=8)
            offset = (0, 8 if is_ours else -16)
            axes.annotate(
                name,
                (value, accuracy),
                offset,
                textcoords="offset points",
                ha="center",
                color=colour,
            )
        axes.set(xscale="log", xlabel=title, ylabel="SST-2 test accuracy, %")
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.margins(0.22, 0.16)
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=130)
