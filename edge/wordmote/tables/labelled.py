"""Labelled texts from users' tables."""

import json
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from .. import limits
from ..errors import InputError
from ..learning.examples import (
    FEW_LABELS,
    NONE_OF_THESE,
    Example,
    Examples,
    Place,
    Scores,
    are_names,
    gather,
    label_key,
    refuse_vectors,
)
from . import columns, open_table
from .columns import label_column, text_column
from .documents import Documents
from .faults import Fault
from .labels import LabelColumns, compound_names, listed, split_labels
from .reading import Question, Reading
from .source import Row, is_data, joined, preview
from .table import Table

ROWS = 5_000_000
CHARACTERS = 1_000_000_000
TAUGHT = "taught"  # the reason that the app writes beside an answer that a person gave


def read_examples(
    paths: Sequence[str | Path] | str | Path,
    reading: Reading | None = None,
    *,
    multi_label: bool = False,
    names: bool = True,
) -> Examples:
    """Read the rows of every file, in order. With `names`, a label needs no text but its name.

    Rows have several labels with `multi_label`, or if one has them in several columns.
    """
    reading, notes, rows = reading or Reading(), list[str](), list[Example]()
    documents = Documents(reading, notes)
    for path in [paths] if isinstance(paths, str | Path) else paths:
        if (found := documents.read(path)) is not None:
            rows += found
            continue
        try:
            rows += _read(path, reading, multi_label, notes)
        except InputError:
            if not (bare := _label_list(path, reading)):
                raise
            rows += bare
    rows, lists = documents.finish(rows)
    if not multi_label and (several := next((row for row in rows if row.labels[1:]), None)):
        notes.append(f"{several.place} has several labels, so an answer can have several too.")
        multi_label = True
    examples = gather(rows, multi_label, notes, names=names)
    outside = (label for label in set(examples.labels) if label_key(label) == NONE_OF_THESE)
    return replace(examples, out_of_scope=next(outside, None), lists=lists)


def _label_list(path: str | Path, reading: Reading) -> list[Example]:
    """The rows of a file that is only a list of labels."""
    if os.path.isfile(path):  # a pipe can be read only once
        with (
            suppress(InputError),
            open_table(path, [text_column()], reading) as table,
        ):
            top, *others = table.columns
            if not others and (table.plain or columns.is_named_as_label(top)):
                rows = [Example("", x, Place(table.name, n)) for n, x in table if x[0].strip()]
                if are_names([row.labels[0] for row in rows]):
                    return rows
    return []


def _read(path: str | Path, reading: Reading, multi_label: bool, notes: list[str]) -> list[Example]:
    wanted = [text_column(reading.column), label_column(reading.label_column)]
    with open_table(path, wanted, reading) as table:
        texts, found = map(table.find, wanted)
        labels = LabelColumns.of(table, found)
        _note_columns(table, texts, found, notes)
        rows = list(_rows(table, texts, labels, notes))
    cells = {cell: row.place for row in reversed(rows) for cell in row.labels}
    if not cells and not (rows and multi_label):
        raise InputError(f"{table.name} has no rows with both a text and a label.")
    name = table.columns[found[0]]
    is_told = reading.label_column or labels.marked or columns.is_named_as_label(name)
    is_told = is_told or found[0] in columns.added(table.columns)
    if not is_told and len(cells) > FEW_LABELS and not are_names(cells):
        problem = f'{table.name} has {len(cells):,} values in "{name}", which may be ids.'
        raise Question(problem, "label_column", table.choices())
    if labels.marked:
        return rows
    if multi_label and (blank := [row for row in rows if row.text.strip() and not row.labels]):
        notes.append(
            f"{len(blank):,} of {len(rows):,} rows have a blank label, and count as texts that no "
            f"label fits: the first is {blank[0].place}."
        )
    names = _names(dict(reversed(cells.items())), table.name, reading, multi_label, notes)
    given = {
        cells: list(dict.fromkeys(name for cell in cells for name in names[cell]))
        for cells in {row.labels for row in rows}
    }
    return [Example(row.text, given[row.labels], row.place, row.scores) for row in rows]


def _note_columns(table: Table, texts: list[int], labels: list[int], notes: list[str]) -> None:
    for i in {*texts} & {*labels}:
        raise InputError(f'{table.name}: "{table.columns[i]}" can\'t be both text and label.')
    used = (dict.fromkeys(table.columns[i] for i in group) for group in (texts, labels))
    text, label = (preview([" + ".join(names)]) for names in used)
    if (text.lower(), label.lower()) != ("text", "label"):
        notes.append(f'{table.name}: texts are from column "{text}", labels from "{label}".')
    if (added := columns.added(table.columns)) and labels[0] not in added:
        notes.append(
            f"{table.name}: its predictions are not read. "
            "For those, give --label-column prediction."
        )


def _rows(
    table: Table, texts: list[int], labels: LabelColumns, notes: list[str]
) -> Iterator[Example]:
    """The rows, with their label cells as they were typed."""
    names, errors = table.columns, list[Place]()
    scores = names.index("scores") if "scores" in names else None
    why = names[labels.positions[0]].replace("prediction", "reason")
    reason = names.index(why) if why.startswith("reason") and why in names else None
    is_folder, size = os.path.isdir(table.name), 0
    for rows, numbers, faults in table.batches():
        limits.check(f"rows in {table.name}", numbers[-1], ROWS)
        for i, (row, text) in enumerate(zip(rows, joined(rows, texts), strict=True)):
            place = Place(row[2], int(row[3])) if is_folder else Place(table.name, numbers[i])
            if faults.get(i) == Fault.ERROR:
                errors.append(place)
            elif i in faults:
                raise InputError(f"{table.name} row {numbers[i]:,} {faults[i].message}")
            elif is_data(row, names):
                _check_marks(row, labels, place)
                cells = labels.cells(row)
                if not cells and reason is not None and row[reason] == TAUGHT:
                    cells = (NONE_OF_THESE,)
                size += len(text) + sum(map(len, cells))
                soft = None if scores is None else _soft_target(row[scores], place)
                yield Example(text, cells, place, soft)
        limits.check(f"characters in {table.name}", size, CHARACTERS)
    if errors:
        notes.append(
            f"Skipped {len(errors):,} row(s) with an error such as #N/A for the text or the label: "
            f"the first is {errors[0]}."
        )


def _check_marks(row: Row, labels: LabelColumns, place: Place) -> None:
    for name, i in zip(labels.marked or (), labels.positions, strict=False):
        if columns.mark(row[i]) is None:
            raise InputError(f'{place} has "{preview([row[i]])}" under "{name}". Give 0 or 1.')


def _names(
    cells: dict[str, Place], file: str, reading: Reading, multi_label: bool, notes: list[str]
) -> dict[str, list[str]]:
    """The labels in each of a file's different cells."""
    lists = {cell: found for cell in cells if (found := listed(cell)) is not None}
    if vectors := [found for cell, found in lists.items() if cell.lstrip()[0] == "["]:
        refuse_vectors(vectors, f"The labels in {file}")
    for cell, place in cells.items():
        is_nested = any(isinstance(x, list | tuple | dict) for x in lists.get(cell, ()))
        if is_nested or (cell not in lists and cell.startswith('{"')):
            raise InputError(
                f"{place} has {preview([cell])} for its label. "
                "Give a name, a list of names, or an object with a 0 or 1 for each."
            )
    if multi_label:
        compounds = compound_names(cells, reading.commas, file)
        notes += (f'"{name}" is taken as one label.' for name in list(compounds.values())[:5])
        return {cell: split_labels(cell, compounds) for cell in cells}
    _refuse_several(cells, lists, file)
    return {cell: list(map(str, lists.get(cell, [cell]))) for cell in cells}


def _refuse_several(cells: dict[str, Place], lists: dict[str, list[Any]], file: str) -> None:
    """A separator may be part of a name, so a cell's parts must also be seen in other cells."""
    compounds = compound_names([cell for cell in cells if not {*cell} & {*"|;"}], "keep", file)
    parts = {cell: tuple(map(label_key, split_labels(cell, compounds))) for cell in cells}
    distinct = set(parts.values())
    seen = Counter(part for found in distinct for part in set(found))
    for cell, found in parts.items():
        if len(found) < 2 or cell.lstrip().startswith("{"):  # an object names every label
            continue
        is_mix = all(seen[part] > 1 for part in found)
        is_tagged = "," not in cell and any((part,) in distinct for part in found)
        if cell in lists or is_mix or is_tagged:
            raise InputError(
                f'{cells[cell]} has several labels, "{", ".join(split_labels(cell))[:80]}". '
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
