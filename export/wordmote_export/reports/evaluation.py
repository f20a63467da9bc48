"""The HTML report of an evaluation."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from wordmote.cli.shell import ABSTAINS, printable
from wordmote_export.evaluation import Evaluation
from wordmote_export.reports import page

WEAKEST = 12


def write_report(path: str | Path, result: Evaluation, bundle: str, data: Sequence[str]) -> None:
    weakest = sorted(result.per_label, key=lambda label: result.per_label[label].f1)
    some = f" (the {WEAKEST} weakest)" if len(weakest) > WEAKEST else ""
    plots = [
        page.plot(f"F1 by label{some}", partial(_draw_f1, result, weakest[:WEAKEST])),
        page.plot(
            "Calibration: on the dashed line, confidence equals accuracy. "
            "Larger points hold more rows.",
            partial(_draw_calibration, result),
        ),
    ]
    page.write(
        path,
        "evaluation.html",
        f"Evaluation of {Path(bundle).name}",
        data=[Path(name).name for name in data],
        result=result,
        weakest=weakest,
        plots=plots,
        abstains=ABSTAINS,
    )


def _draw_f1(result: Evaluation, labels: list[str], axes: Axes) -> None:
    bars = axes.barh(range(len(labels)), [result.per_label[label].f1 for label in labels], 0.6)
    names = [printable(label if len(label) < 28 else f"{label[:26]}…") for label in labels]
    axes.set_yticks(range(len(labels)), names, parse_math=False)
    axes.bar_label(bars, fmt="{:.0%}", padding=3, fontsize="small")
    axes.set(xlim=(0, 1.1), xlabel="F1")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.grid(False)
    axes.invert_yaxis()


def _draw_calibration(result: Evaluation, axes: Axes) -> None:
    x = [group.confidence for group in result.calibration]
    y = [group.accuracy for group in result.calibration]
    axes.plot([0, 1], [0, 1], "--", color="grey", linewidth=1)
    axes.plot(x, y)
    axes.scatter(x, y, [15 + 300 * group.rows / result.rows for group in result.calibration])
    axes.set(xlabel="confidence", ylabel="accuracy")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
