"""The figures of a report: each label's rows, sentiment, trend and typical messages."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np

from ..arrays import Indices
from ..classifier import Classifier, load
from ..encoder import english
from ..text.masking import redacted
from ..text.messages import excerpt, shortened
from .sample import AT_ONCE, CHARACTERS, Progress, distinct
from .trends import Calendar, Rise

TYPICAL = 3
TYPICAL_FROM = 100  # of a label's rows, evenly spread
EXCERPT = 300


class Group(NamedTuple):
    name: str | None  # None for the rows with no label
    size: int
    sentiment: Counter[str | None]
    weekly: list[int]
    rise: Rise | None
    typical: list[str]


class Summary(NamedTuple):
    whole: Group
    groups: list[Group]  # the largest first, and then any rows with no label
    calendar: Calendar | None


def answers(texts: list[str], classifier: Classifier, progress: Progress) -> list[list[str]]:
    """The labels of each text."""
    found: list[list[str]] = []
    for at in range(0, len(texts), AT_ONCE):
        batch = classifier.answer(texts[at : at + AT_ONCE])
        found += map(batch.applying, range(len(batch)))
        progress(len(found) / len(texts))
    return found


def summarise(
    texts: list[str],
    labels: Sequence[Sequence[str]],
    dates: Sequence[date | None] | None,
    progress: Progress,
) -> Summary:
    calendar = Calendar(dates) if dates is not None and any(dates) else None
    opinions = [found[0] if found else None for found in answers(texts, load(), progress)]
    members: dict[str | None, list[int]] = defaultdict(list)
    for row, names in enumerate(labels):
        for name in dict.fromkeys(names) or (None,):
            members[name].append(row)

    def group(name: str | None, rows: Indices) -> Group:
        return Group(
            name,
            len(rows),
            Counter(opinions[i] for i in rows.tolist()),
            calendar.weekly(rows) if calendar else [],
            calendar.rise(rows) if calendar else None,
            _typical(texts, rows),
        )

    order = sorted(members, key=lambda name: (name is None, -len(members[name]), name))
    groups = [group(name, np.array(members[name], np.intp)) for name in order]
    return Summary(group("All", np.arange(len(texts))), groups, calendar)


def _typical(texts: list[str], rows: Indices) -> list[str]:
    """The texts that are nearest to the mean of the rows' meanings."""
    copies = distinct(texts, rows[:: -(-len(rows) // TYPICAL_FROM)].tolist())
    copies.pop("", None)
    meanings = english().encode(list(copies))[:, english().meaning]
    places = list(copies.values())
    mean = np.array(list(map(len, places)), np.float32).dot(meanings)
    nearest = np.argsort(-meanings.dot(mean), kind="stable")[:TYPICAL]
    quotes = (excerpt(texts[places[i][0]], CHARACTERS) for i in nearest)
    return [shortened(redacted(quote), EXCERPT) for quote in quotes]  # the page is to be passed on
