"""Labelled texts from users' tables."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from .. import limits
from ..errors import InputError
from ..learning.examples import (
    FEW_LABELS,
    Example,
    Examples,
    Place,
    Scores,
    are_names,
    gather,
    label_key,
)
from ..text.batches import is_missing
from . import Question, Reading, Table, label_column, open_table, text_column
from .header import key

ROWS = 5_000_000
CHARACTERS = 1_000_000_000


def read_examples(
    paths: Sequence[str | Path] | str | Path,
    reading: Reading | None = None,
    *,
    multi_label: bool = False,
    names: bool = True,
) -> Examples:
    """Read the rows of every file, in order. With `names`, a label needs no text but its name."""
    paths = [paths] if isinstance(paths, str | Path) else paths
    notes: list[str] = []
    rows = [row for path in paths for row in _read(path, reading or Reading(), multi_label, notes)]
    if not multi_label:
        _refuse_several([row for row in rows if row.labels])
    return gather(rows, multi_label, notes, names=names)


def _read(path: str | Path, reading: Reading, multi_label: bool, notes: list[str]) -> list[Example]:
    if names := _names(path, reading):
        return names
    wanted = [text_column(reading.column), label_column(reading.label_column)]
    with open_table(path, wanted, reading) as table:
        text, label = map(table.position, wanted)
        if text == label:
            raise InputError(
                f'{table.name}: "{table.columns[text]}" can\'t be both text and label.'
            )
        used = table.columns[text], table.columns[label]
        if [name.lower() for name in used] != ["text", "label"]:
            notes.append(
                f'{table.name}: texts are from column "{used[0]}", labels from "{used[1]}".'
            )
        rows = list(_rows(table, text, label, multi_label))
        if not any(row.labels or multi_label for row in rows):
            raise InputError(f"{table.name} has no rows with both a text and a label.")
        found = {label for row in rows for label in row.labels}
        is_guess = reading.label_column is None and key(used[1]) not in wanted[1].names
        if is_guess and len(found) > FEW_LABELS and not are_names(found):
            problem = f'{table.name} has {len(found):,} values in "{used[1]}", which may be ids.'
            raise Question(problem, "label_column", table.choices())
        return rows


def _names(path: str | Path, reading: Reading) -> list[Example]:
    """The rows of a file that is only a list of labels."""
    if path != "-":
        with suppress(InputError), open_table(path, [text_column()], reading) as table:
            top = key(table.columns[0])
            if len(table.columns) == 1 and (table.plain or top in label_column().names):
                rows = [
                    Example("", row, Place(table.name, n)) for n, row in table if row[0].strip()
                ]
                if are_names([row.labels[0] for row in rows]):
                    return rows
    return []


def split_labels(cell: str) -> list[str]:
    """The labels in a cell: a list as JSON or Python writes it, or names between | ; or ,."""
    labels = _listed(cell)
    labels = re.split(r"[|;,\n]", cell) if labels is None else labels
    return [label.strip() for label in labels if label_key(label) not in ("", "none")]


def _rows(table: Table, text: int, label: int, multi_label: bool) -> Iterator[Example]:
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
            yield Example(row[text], parsed[cell], place, soft)


def _listed(cell: str) -> list[str] | None:
    for text in (cell, cell.replace("'", '"')) if cell.lstrip().startswith("[") else ():
        try:
            return [str(label) for label in json.loads(text) if not is_missing(label)]
        except (ValueError, RecursionError):
            continue
    return None


def _refuse_several(rows: list[Example]) -> None:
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
