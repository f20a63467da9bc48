"""Counts by week, and the groups whose share has lately risen by more than chance."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np

from ..arrays import Indices

MOST_WEEKS = 156
STRAY_DAYS = 366  # a date so far from nearly all the others is a typo
WINDOWS = (7, 14, 28)  # days
BASELINE = 84  # days before a window
LEAST_ROWS, LEAST_RATIO = 5, 1.5
LEAST_Z = 3.5  # high, as every group is tested in every window


class Rise(NamedTuple):
    z: float
    days: int
    rows: int
    share: float
    share_before: float


class Calendar:
    """The rows' days. A row with no date, or one outside the last three years, has none."""

    def __init__(self, dates: Sequence[date | None]) -> None:
        days = np.array([day.toordinal() if day else 0 for day in dates], np.intp)
        dated = np.sort(days[days > 0])
        low, high = dated[len(dated) // 100], dated[-1 - len(dated) // 100]
        days[(days < low - STRAY_DAYS) | (days > high + STRAY_DAYS)] = 0
        self.last = date.fromordinal(days.max())
        weeks = (days - 1) // 7  # day 1 was a Monday
        first = max(weeks[days > 0].min(), weeks.max() - MOST_WEEKS + 1)
        days[weeks < first] = 0
        self.first = date.fromordinal(days[days > 0].min())
        self.mondays = [date.fromordinal(7 * week + 1) for week in range(first, weeks.max() + 1)]
        self.undated = int((days == 0).sum())
        self._days, self._weeks = days, weeks - first
        self._every = np.sort(days[days > 0])

    def weekly(self, rows: Indices) -> list[int]:
        dated = rows[self._days[rows] > 0]
        return np.bincount(self._weeks[dated], minlength=len(self.mondays)).tolist()

    def rise(self, rows: Indices) -> Rise | None:
        """By a test of two proportions, so a busy week or a part of a week is no rise."""
        own, end, rises = np.sort(self._days[rows]), self.last.toordinal() + 1, []
        for days in WINDOWS:
            edges = [end - days - BASELINE, end - days, end]
            before, now = np.diff(np.searchsorted(own, edges)).tolist()
            all_before, all_now = np.diff(np.searchsorted(self._every, edges)).tolist()
            if now < LEAST_ROWS or not all_before or before + now == all_before + all_now:
                continue
            share, earlier = now / all_now, before / all_before
            pooled = (before + now) / (all_before + all_now)
            z = (share - earlier) / (pooled * (1 - pooled) * (1 / all_now + 1 / all_before)) ** 0.5
            if z >= LEAST_Z and share >= LEAST_RATIO * earlier:
                rises.append(Rise(z, days, now, share, earlier))
        return max(rises, default=None)
