"""One self-contained HTML page that says what is in an inbox."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from .page import page
from .sample import Progress, listed
from .summary import answers, summarise
from .topics import topics

if TYPE_CHECKING:
    from ..classifier import Classifier


def report(
    texts: Iterable[Any],
    labels: Iterable[str | Sequence[str] | None] | None = None,
    dates: Iterable[date | None] | None = None,
    title: str = "",
    classifier: Classifier | None = None,
    *,
    noun: str = "label",
    progress: Progress | None = None,
) -> str:
    """The page. The texts are counted by `labels`, or the classifier's answers, or by topic.

    `noun` is what the page calls the `labels`: "label", or "topic".
    """
    every, tell = listed(texts), progress or (lambda _: None)
    if not every:
        raise InputError("There are no texts to report on.")
    if labels is None and classifier is not None:
        labels = answers(every, classifier, lambda done: tell(0.7 * done))
    elif labels is None:
        labels, noun = topics(every, progress=lambda done: tell(0.7 * done)).labels, "topic"
    given = [[names] if isinstance(names, str) and names else names or [] for names in labels]
    days = None if dates is None else list(dates)
    for what, column in ("labels", given), ("dates", every if days is None else days):
        if len(column) != len(every):
            raise InputError(f"There are {len(every):,} texts but {len(column):,} {what}.")
    summary = summarise(every, given, days, lambda done: tell(0.7 + 0.3 * done))
    return page(summary, title or "Messages", noun)
