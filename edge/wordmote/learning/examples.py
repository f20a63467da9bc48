"""Labelled texts, checked, with each label spelled one way."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from .. import limits
from ..commands.markup import unmarked
from ..errors import InputError
from ..prediction import Entity
from ..text.batches import is_missing

FEW_LABELS = 20  # up to here, any labels are believed
MANY_LABELS, LEAST_ROWS = 1_000, 5  # past this many labels, they need this many rows each
NAME_WORDS = 6
NONE_OF_THESE = "none of these"  # in a file, the label of a row that no label fits

Scores = dict[str, float]


class Place(NamedTuple):
    """Where an example is: its row as the user sees it in a file, or its index in a list."""

    file: str | None
    row: int

    def __str__(self) -> str:
        return f"{self.file} row {self.row}" if self.file else f"position {self.row}"


class Example(NamedTuple):
    """A row as it was given. Its text may be blank, and it may have no label."""

    text: str
    labels: Sequence[str]
    place: Place
    scores: Scores | None = None
    entities: list[Entity] | None = None  # None while they may still be marked in the text


@dataclass(frozen=True)
class Examples:
    """Texts with their labels. `scores` holds each row's soft target, if it has one.

    With several labels a row, `tags` holds them, sorted, and `labels` holds them joined by "|".
    """

    texts: list[str]
    labels: list[str]
    scores: list[Scores | None]
    notes: list[str]  # sentences for the user on what was merged or skipped
    places: list[Place] = field(default_factory=list)
    tags: list[list[str]] | None = None
    unlabelled: list[str] = field(default_factory=list)  # texts skipped for want of a label
    out_of_scope: str | None = None  # the label that a file gave to rows that no label fits
    entities: list[list[Entity]] | None = None  # of each row, if any row has one
    lists: dict[str, dict[str, Any]] = field(default_factory=dict)  # by slot, then by wording

    @property
    def multi_label(self) -> bool:
        return self.tags is not None

    @property
    def label_lists(self) -> list[list[str]]:
        """Each row's labels, whether or not a row may have several."""
        return [[label] for label in self.labels] if self.tags is None else self.tags


def label_key(label: str) -> str:
    """Spellings with one key are one label: they differ in case, spaces, a full stop or ".0"."""
    key = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    return re.sub(r"^(-?\d+)\.0$|(\w)\.$", r"\1\2", key)


def as_text(label: str) -> str:
    """A label's name as words: `lights_on` and `LightsOn` are both "lights on"."""
    return re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label)).lower().strip()


def are_names(labels: Collection[str]) -> bool:
    """Whether nearly all are a few words, as names are: no ids, addresses or sentences."""
    others = sum(
        len(label.split()) > NAME_WORDS or bool(re.search(r"\d|\S@|://|[.?!]\s*$", label))
        for label in labels
    )
    return 10 * others <= len(labels)


def parsed(row: Example) -> Example:
    """With its slots' marks taken out of its text."""
    if row.entities is not None or "]" not in row.text:
        return row
    try:
        text, entities = unmarked(row.text)
    except InputError as error:
        raise InputError(f"{row.place}: {error}") from None
    return row._replace(text=text, entities=entities)


def gather(
    rows: Sequence[Example], multi_label: bool, notes: Iterable[str] = (), *, names: bool = True
) -> Examples:
    """The rows that can be learned from, with notes on the others.

    With `names`, a label that has no text at all gets one row, whose text is its name.
    """
    notes = list(notes)
    spelling = _spellings(Counter(label for row in rows for label in row.labels), notes)
    rows = _with_names(rows, spelling, notes) if names else rows
    kept, no_text, no_label = list[Example](), list[Example](), list[Example]()
    for row in rows:
        if not row.text.strip():
            no_text.append(row)
        else:
            (kept if row.labels or multi_label else no_label).append(parsed(row))
    if not kept:
        source = rows[0].place.file if rows else None
        raise InputError(f"{source or 'The list'} has no rows with both a text and a label.")
    notes += (
        f"Skipped {len(skipped):,} of {len(rows):,} rows with no {missing}: "
        f"the first is {skipped[0].place}."
        for missing, skipped in (("text", no_text), ("label", no_label))
        if skipped
    )
    scored = {label for row in kept for label in row.scores or ()} - spelling.keys()
    by_key = {label_key(label): label for label in spelling.values()}
    spelling |= {label: by_key.get(label_key(label), label) for label in scored}
    tags = [sorted({spelling[label] for label in row.labels}) for row in kept]
    return Examples(
        [row.text for row in kept],
        list(map("|".join, tags)),
        [row.scores and {spelling[label]: p for label, p in row.scores.items()} for row in kept],
        notes,
        [row.place for row in kept],
        tags if multi_label else None,
        [row.text for row in no_label],
        entities=[row.entities or [] for row in kept] if any(x.entities for x in kept) else None,
    )


def make_examples(texts: Iterable[Any], labels: Iterable[Any]) -> Examples:
    """Examples from memory. If any row's label is a list, tuple or set, rows have several.

    The labels may also be a data frame, or a dictionary a row, with a 0 or 1 for each label.
    """
    if any(isinstance(x, str | bytes) or not isinstance(x, Iterable) for x in (texts, labels)):
        raise InputError("Give a list of texts and a list of labels.")
    if getattr(texts, "shape", ())[1:] not in ((), (1,)):
        raise InputError("Give one column of texts, not a whole table.")
    texts, labels = _cells(texts), _label_cells(labels)
    if len(texts) != len(labels):
        raise InputError(f"There are {len(texts):,} texts, but {len(labels):,} labels.")
    rows = []
    for i, (text, label) in enumerate(zip(texts, labels, strict=True)):
        place = Place(None, i)
        if not isinstance(text, str | bytes) and not is_missing(text):
            raise InputError(f"The text at {place} is {text!r:.40}, not a string.")
        given = (_string(x, place) for x in (label if _is_several(label) else [label]))
        rows.append(Example(_string(text, place), list(filter(str.strip, given)), place))
    return gather(rows, any(map(_is_several, labels)))


def refuse_vectors(rows: Collection[Sequence[object]], what: str) -> None:
    """A 0 or 1 for each label says nothing without the labels' names."""
    lengths = set(map(len, rows))
    if len(lengths) == 1 and max(lengths) > 1 and all(x in (0, 1) for row in rows for x in row):
        raise InputError(
            f"{what} are vectors of 0 and 1, which do not name the labels. "
            "Give each row's labels by name, or a named column of 0 and 1 for each label."
        )


def label_set(
    examples: Examples,
    out_of_scope: object = None,
    *,
    least: int = 2,
    known: Sequence[str] = (),
) -> tuple[list[str], str | None]:
    """The labels to answer with, and the out-of-scope label as the rows spell it."""
    labels = sorted({label for row in examples.label_lists for label in row})
    known_keys = set(map(label_key, known))
    if _are_no_labels([label for label in labels if label_key(label) not in known_keys], examples):
        raise InputError(
            f"{len(examples.labels):,} rows have {len(labels):,} different labels, such as "
            f'"{labels[0][:40]}". Is that the right column? Name one with --label-column.'
        )
    limits.check("labels", len(labels), limits.LABELS)
    if out_of_scope is None and NONE_OF_THESE not in known_keys:
        out_of_scope = examples.out_of_scope
    outside = None if out_of_scope is None else str(out_of_scope)
    if outside is not None:
        if spelled := [label for label in labels if label_key(label) == label_key(outside)]:
            labels.remove(outside := spelled[0])
        elif not (examples.multi_label and label_key(outside) == "none"):
            raise InputError(
                f'No row has the out-of-scope label "{outside}" '
                f"(the labels are: {', '.join(labels[:12])}{', ...' * (len(labels) > 12)})."
            )
    if len(labels) < least:
        has = f'only one label, "{labels[0]}"' if labels else "no label"
        scope = " in scope" * (outside is not None)
        raise InputError(f"The rows{scope} have {has}. A classifier needs at least two.")
    return labels, outside


def _are_no_labels(labels: list[str], examples: Examples) -> bool:
    """Whether they are a column of ids or of free text, taken for labels by mistake."""
    count, rows = len(labels), len(examples.texts)
    if count > MANY_LABELS and rows < LEAST_ROWS * count:
        return True
    if count <= FEW_LABELS or count <= 0.8 * rows:
        return False
    is_swapped = 2 * len(set(examples.texts)) < count  # the texts repeat, as labels would
    return is_swapped or not are_names(labels)


def _spellings(counts: Counter[str], notes: list[str]) -> dict[str, str]:
    """For each spelling, the one of its label that was typed most often."""
    groups: dict[str, list[str]] = defaultdict(list)
    for label, _ in counts.most_common():
        groups[label_key(label)].append(label)
    chosen = {label: " ".join(group[0].split()) for group in groups.values() for label in group}
    for group in groups.values():
        if len(group) > 1:
            spellings = ", ".join(f'"{label}"' for label in group)
            notes.append(f'Merged the labels {spellings} into "{chosen[group[0]]}".')
    return chosen


def _with_names(
    rows: Sequence[Example], spelling: dict[str, str], notes: list[str]
) -> list[Example]:
    """The first row of each label that has no text, with the label's name as its text."""
    has_text = {spelling[label] for row in rows if row.text.strip() for label in row.labels}
    filled, named = list[Example](), list[str]()
    for row in rows:
        bare = [spelling[label] for label in row.labels if spelling[label] not in has_text]
        if bare := [label for label in dict.fromkeys(bare) if any(map(str.isalpha, label))]:
            filled += (Example(as_text(label), [label], row.place) for label in bare)
            has_text.update(bare)
            named += bare
        else:
            filled.append(row)
    if named:
        notes.append(
            f'{len(named):,} of the labels, such as "{named[0]}", have no text, '
            "and are learned from their names."
        )
    return filled


def _cells(column: Any) -> list[Any]:
    """A list, an array or a data frame's rows. Iterating over a frame would give its columns."""
    if len(getattr(column, "shape", ())) < 2:
        return list(column)
    table = np.asarray(column.toarray() if hasattr(column, "toarray") else column)
    return (table[:, 0] if table.shape[1] == 1 else table).tolist()


def _label_cells(labels: Any) -> list[Any]:
    """Each row's label, or its list of labels."""
    cells = _cells(labels)
    if cells and all(isinstance(cell, Mapping) for cell in cells):
        return _marked(cells)
    if all(isinstance(cell, Sequence | np.ndarray) and _is_several(cell) for cell in cells):
        if hasattr(labels, "columns") and all(isinstance(x, Real) for row in cells for x in row):
            return _marked([dict(zip(labels.columns, row, strict=True)) for row in cells])
        refuse_vectors([[None if is_missing(x) else x for x in row] for row in cells], "The labels")
    return cells


def _marked(rows: list[Mapping[Any, Any]]) -> list[Any]:
    for i, row in enumerate(rows):
        for name, mark in row.items():
            if not is_missing(mark) and mark not in (0, 1):
                raise InputError(f'"{name}" at position {i} is {mark!r:.40}. Give 0 or 1.')
    found = [[name for name, x in row.items() if not is_missing(x) and x] for row in rows]
    return [names[0] for names in found] if set(map(len, found)) == {1} else found


def _is_several(label: object) -> bool:
    return isinstance(label, Iterable) and not isinstance(label, str | bytes)


def _string(cell: object, place: Place) -> str:
    try:
        return cell.decode() if isinstance(cell, bytes) else "" if is_missing(cell) else str(cell)
    except UnicodeDecodeError:
        raise InputError(f"The bytes at {place} are not UTF-8. Decode them first.") from None
