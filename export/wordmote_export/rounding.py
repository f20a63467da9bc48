"""What a table loses when its values are kept to a number of decimal places."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from wordmote import limits
from wordmote.bundle.writer import Floats, to_fixed

TOLERANCE = 0.01
VALUES_AT_ONCE = 1 << 15


def stored(values: Floats, precision: int, truncate: bool = False) -> NDArray[np.float64]:
    """The values that a bundle gives back."""
    return to_fixed(values, precision, truncate) / 10.0**precision


def runs(table: Floats) -> Iterator[slice]:
    """Runs of rows so short that their float64 copies take little memory."""
    step = max(VALUES_AT_ONCE // table.shape[1], 1)
    return (slice(start, start + step) for start in range(0, len(table), step))


def distortion(table: Floats, approximations: Iterable[Floats]) -> float:
    """The root-mean-square error as a share of the values' size, given each of the `runs`."""
    error = size = 0.0
    for run, approximation in zip(runs(table), approximations, strict=True):
        exact = table[run].astype(np.float64)
        error += np.square(approximation - exact).sum()
        size += np.square(exact).sum()
    return float(np.sqrt(error / size)) if size else 0.0


def rounding_distortion(table: Floats, precision: int, truncate: bool = False) -> float:
    return distortion(table, (stored(table[run], precision, truncate) for run in runs(table)))


def enough_precision(table: Floats, truncate: bool = False) -> int:
    """The lowest precision that distorts the table by no more than TOLERANCE."""
    fits = (p for p in limits.PRECISIONS if rounding_distortion(table, p, truncate) <= TOLERANCE)
    return next(fits, limits.PRECISIONS[-1])
