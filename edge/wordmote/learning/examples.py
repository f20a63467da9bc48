"""Labelled texts, from users' tables or from memory, with each label spelled one way."""

import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from .. import limits, tables
from ..errors import InputError
from ..tables.reading import Reading

ROWS = 5_000_000
CHARACTERS = 1_000_000_000

Scores = dict[str, float]


class Place(NamedTuple):
    """Where an example is: its row as the user sees it in a file, or its index in a list."""

    file: str | None
    row: int

    def __str__(self) -> str:
        return f"{self.file} row {self.row}" if self.file else f"position {self.row}"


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

    @property
    def multi_label(self) -> bool:
        return self.tags is not None

    @property
    def label_lists(self) -> list[list[str]]:
        """Each row's labels, whether or not a row may have several."""
        return [[label] for label in self.labels] if self.tags is None else self.tags


class _Row(NamedTuple):
    text: str
    labels: Sequence[str]
    scores: Scores | None
    place: Place


def label_key(label: str) -> str:
    """Spellings with one key are one label: they differ in case, spaces, a full stop or ".0"."""
    key = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    return re.sub(r"^(-?\d+)\.0$|(\w)\.$", r"\1\2", key)


def split_labels(cell: str) -> list[str]:
    """The labels in a cell: a list as JSON or Python writes it, or names between | ; or ,."""
    labels = _listed(cell)
    labels = re.split(r"[|;,\n]", cell) if labels is None else labels
    return [label.strip() for label in labels if label_key(label) not in ("", "none")]


def read_examples(
    paths: Sequence[str | Path] | str | Path,
    reading: Reading | None = None,
    *,
    multi_label: bool = False,
) -> Examples:
    """Read the rows of every file, in order."""
    paths = [paths] if isinstance(paths, str | Path) else paths
    notes: list[str] = []
    rows = [row for path in paths for row in _read(path, reading or Reading(), multi_label, notes)]
    if not multi_label:
        _refuse_several(rows)
    return _merged(rows, notes, multi_label)


def make_examples(texts: Iterable[object], labels: Iterable[object]) -> Examples:
    """Examples from memory. If any row's label is a list, tuple or set, rows have several."""
    if isinstance(texts, str | bytes) or isinstance(labels, str | bytes):
        raise InputError("Give a list of texts and a list of labels.")
    texts, labels = list(texts), list(labels)
    if len(texts) != len(labels):
        raise InputError(f"There are {len(texts):,} texts, but {len(labels):,} labels.")
    lists = [
        list(x) if isinstance(x, Iterable) and not isinstance(x, str) else None for x in labels
    ]
    multi_label = any(several is not None for several in lists)
    rows, notes = [], list[str]()
    for i, (text, label, several) in enumerate(zip(texts, labels, lists, strict=True)):
        if not isinstance(text, str) and not _is_missing(text):
            raise InputError(f"The text at position {i} is {text!r:.40}, not a string.")
        names = [str(x) for x in ([label] if several is None else several) if not _is_missing(x)]
        rows.append(_Row("" if _is_missing(text) else str(text), names, None, Place(None, i)))
    return _merged(_complete(rows, "The list", multi_label, notes), notes, multi_label)


def label_set(
    examples: Examples,
    out_of_scope: str | None = None,
    *,
    least: int = 2,
    known: Sequence[str] = (),
) -> tuple[list[str], str | None]:
    """The labels to answer with, and the out-of-scope label as the rows spell it."""
    labels = sorted({label for row in examples.label_lists for label in row})
    new = len(set(map(label_key, labels)) - set(map(label_key, known)))
    if new > 20 and new > 0.8 * len(examples.labels):
        raise InputError(
            f"{len(examples.labels):,} rows have {len(labels):,} different labels, such as "
            f'"{labels[0][:40]}". Is that the right column? Name one with --label-column.'
        )
    limits.check("labels", len(labels), limits.LABELS)
    if out_of_scope is not None:
        spelled = [label for label in labels if label_key(label) == label_key(out_of_scope)]
        if spelled:
            out_of_scope = spelled[0]
            labels.remove(out_of_scope)
        elif not (examples.multi_label and label_key(out_of_scope) == "none"):
            raise InputError(
                f'No row has the out-of-scope label "{out_of_scope}" '
                f"(the labels are: {', '.join(labels[:12])}{', ...' * (len(labels) > 12)})."
            )
    if len(labels) < least:
        has = f'only one label, "{labels[0]}"' if labels else "no label"
        scope = " in scope" * (out_of_scope is not None)
        raise InputError(f"The rows{scope} have {has}. A classifier needs at least two.")
    return labels, out_of_scope


def _read(path: str | Path, reading: Reading, multi_label: bool, notes: list[str]) -> list[_Row]:
    wanted = [tables.text_column(reading.column), tables.label_column(reading.label_column)]
    with tables.open_table(path, wanted, reading) as table:
        text, label = map(table.position, wanted)
        if text == label:
            raise InputError(
                f'{table.name}: "{table.columns[text]}" can\'t be both text and label.'
            )
        names = table.columns[text], table.columns[label]
        if [name.lower() for name in names] != ["text", "label"]:
            notes.append(
                f'{table.name}: texts are from column "{names[0]}", labels from "{names[1]}".'
            )
        return _complete(_rows(table, text, label, multi_label), table.name, multi_label, notes)


def _rows(table: tables.Table, text: int, label: int, multi_label: bool) -> Iterator[_Row]:
    scores = table.columns.index("scores") if "scores" in table.columns else None
    parsed: dict[str, list[str]] = {}
    size = 0
    for number, row in table:
        size += len(row[text]) + len(row[label])
        limits.check(f"rows in {table.name}", number, ROWS)
        limits.check(f"characters in {table.name}", size, CHARACTERS)
        # Files joined end to end repeat their header.
        if "".join(row).strip() and row != table.columns:
            if (cell := row[label]) not in parsed:
                listed = split_labels(cell) if multi_label else _listed(cell)
                parsed[cell] = [cell] * bool(cell.strip()) if listed is None else listed
            place = Place(table.name, number)
            soft = None if scores is None else _soft_target(row[scores], place)
            yield _Row(row[text], parsed[cell], soft, place)


def _complete(rows: Iterable[_Row], name: str, multi_label: bool, notes: list[str]) -> list[_Row]:
    """The rows that can be learned from, with a note on the others."""
    kept, skipped = [], defaultdict[str, list[Place]](list)
    for row in rows:
        if row.text.strip() and (row.labels or multi_label):
            kept.append(row)
        else:
            skipped["label" if row.text.strip() else "text"].append(row.place)
    if not kept:
        raise InputError(f"{name} has no rows with both a text and a label.")
    total = len(kept) + sum(map(len, skipped.values()))
    notes += (
        f"Skipped {len(places):,} of {total:,} rows with no {missing}: the first is {places[0]}."
        for missing, places in skipped.items()
    )
    return kept


def _listed(cell: str) -> list[str] | None:
    for text in (cell, cell.replace("'", '"')) if cell.lstrip().startswith("[") else ():
        try:
            return [str(label) for label in json.loads(text) if not _is_missing(label)]
        except (ValueError, RecursionError):
            continue
    return None


def _is_missing(value: object) -> bool:
    """None, a blank, or what numpy and pandas put in an empty cell."""
    if isinstance(value, str):
        return not value.strip()
    return value is None or str(value) in ("nan", "<NA>", "NaT")


def _refuse_several(rows: list[_Row]) -> None:
    """A comma may be part of a name, so a cell's parts must also be seen in other cells."""
    firsts = {tuple(row.labels): row for row in reversed(rows)}
    parts = {cell: tuple(map(label_key, split_labels(cell[0]))) for cell in firsts}
    distinct = set(parts.values())
    seen = Counter(part for found in distinct for part in set(found))
    for cell, row in reversed(firsts.items()):
        found = parts[cell]
        is_mix = len(found) > 1 and all(seen[part] > 1 for part in found)
        is_tagged = len(found) > 1 and "," not in cell[0] and any((p,) in distinct for p in found)
        if len(cell) > 1 or is_mix or is_tagged:
            raise InputError(
                f'{row.place} has several labels, "{", ".join(cell)[:80]}". '
                "Give --multi-label, or one label a row."
            )


def _merged(rows: list[_Row], notes: list[str], multi_label: bool) -> Examples:
    spelling = _choose_spellings(Counter(label for row in rows for label in row.labels), notes)
    typed = {label for row in rows for label in (*row.labels, *(row.scores or ()))}
    merged = {label: spelling.get(label_key(label), label) for label in typed}
    tags = [sorted({merged[label] for label in row.labels}) for row in rows]
    return Examples(
        [row.text for row in rows],
        list(map("|".join, tags)),
        [row.scores and {merged[label]: p for label, p in row.scores.items()} for row in rows],
        notes,
        [row.place for row in rows],
        tags if multi_label else None,
    )


def _soft_target(cell: str, place: Place) -> Scores | None:
    if not cell.startswith("{"):
        return None
    try:
        scores = {label: float(p) for label, p in json.loads(cell).items()}
        if all(0 <= p <= 1 for p in scores.values()):
            return scores if any(scores.values()) else None
    except (ValueError, TypeError):
        pass
    raise InputError(f'{place}: "scores" must give each label a probability.')


def _choose_spellings(counts: Counter[str], notes: list[str]) -> dict[str, str]:
    """For each label's key, the spelling typed most often."""
    groups: dict[str, list[str]] = defaultdict(list)
    for label, _ in counts.most_common():
        groups[label_key(label)].append(label)
    chosen = {key: " ".join(group[0].split()) for key, group in groups.items()}
    for key, group in groups.items():
        if len(group) > 1:
            spellings = ", ".join(f'"{label}"' for label in group)
            notes.append(f'Merged the labels {spellings} into "{chosen[key]}".')
    return chosen
