"""The report of `wordmote-export precision`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from markupsafe import Markup
from matplotlib.axes import Axes

from wordmote_export import rounding
from wordmote_export.precision import CORRELATION_TOLERANCE, OPERATIONS, Level, Study
from wordmote_export.reports import page


def write(path: str | Path, study: Study, name: str, **facts: int) -> None:
    """`facts` are the numbers of `words`, `dimensions`, `pairs` and `skipped` pairs."""
    errors = [
        _plot(study, f"Average {kind} error of {operation}", partial(_error, kind, operation))
        for operation in OPERATIONS
        for kind in ("absolute", "relative")
    ]
    correlations = [
        _plot(study, f"Correlation ({measure})", partial(_correlation, measure), original)
        for measure, original in study.correlations.items()
    ]
    page.write(
        path,
        "precision.html",
        f"Precision for {name}",
        study=study,
        operations=list(OPERATIONS),
        tolerance=rounding.TOLERANCE,
        correlation_tolerance=CORRELATION_TOLERANCE,
        error_plots=errors,
        correlation_plots=correlations,
        size_plots=[
            _plot(study, "File size in MB", lambda level: level.size / 1e6),
            _plot(study, "Root-mean-square error", lambda level: level.distortion),
        ],
        **facts,
    )


def _plot(
    study: Study, title: str, value: Callable[[Level], float], original: float | None = None
) -> Markup:
    def draw(axes: Axes) -> None:
        precisions = [level.precision for level in study.rounded]
        axes.plot(precisions, list(map(value, study.rounded)), "o-", label="rounded")
        axes.plot(precisions, list(map(value, study.truncated)), "s--", label="truncated")
        if original is not None:
            axes.axhline(original, color="#6b7280", linestyle=":", label="as read")
        axes.axvline(study.recommended.precision, color="#2f8f6b", alpha=0.2, linewidth=10)
        if "error" in title and any(map(value, study.rounded)):
            axes.set_yscale("log", nonpositive="mask")
        axes.set(xlabel="φ (decimal places)", ylabel=title, xticks=precisions)
        axes.legend()

    return page.plot(title, draw)


def _error(kind: str, operation: str, level: Level) -> float:
    return getattr(level, kind)[operation]


def _correlation(measure: str, level: Level) -> float:
    return level.correlations[measure]
