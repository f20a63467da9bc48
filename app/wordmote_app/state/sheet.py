"""Reads a person's table: whole, to work through, or as examples to learn from."""

import json
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from wordmote import InputError, LimitError, tables
from wordmote.commands.markup import marked
from wordmote.learning import examples
from wordmote.tables import Choice, Fault, Question, Reading, labelled
from wordmote.tables.columns import added
from wordmote.tables.dates import read_dates
from wordmote.tables.documents import YAML
from wordmote.tables.labels import LabelColumns
from wordmote.tables.source import Cell, joined
from wordmote_app.state import encodings
from wordmote_app.state.training_set import Example, TrainingSet, spelling

SUFFIXES = (".txt", ".csv", ".tsv", ".json", ".jsonl", ".gz", ".xlsx")
EXAMPLE_SUFFIXES = (*SUFFIXES, *YAML)
# The rows are held in memory. The command streams a file of any size.
ROWS, CHARACTERS = 1_000_000, 200_000_000


@dataclass(eq=False)
class Sheet:
    columns: list[str]
    choices: list[Choice]  # Each column, with a sample.
    text_columns: list[int]
    label_columns: LabelColumns | None  # Those that look as if they hold the right answers.
    delimiter: str
    # Tuples, which the garbage collector need not visit while the window waits.
    rows: list[tuple[str, ...]] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)  # As a spreadsheet shows them.
    faults: dict[int, Fault] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    encodings: list[Choice] = field(default_factory=list)  # If the file's is a guess.
    # By row, the column and the `Cell` fields of a workbook's numbers and dates.
    typed: dict[int, tuple[tuple[int, str, str, str], ...]] = field(default_factory=dict)

    def extend(self, rows: list[list[str]]) -> None:
        if Cell in set(map(type, chain.from_iterable(rows))):
            for at, row in enumerate(rows, len(self.rows)):
                cells = ((i, x) for i, x in enumerate(row) if isinstance(x, Cell))
                self.typed[at] = tuple((i, x.kind, x.stored, x.code) for i, x in cells)
            rows = [list(map(str, row)) for row in rows]
        self.rows += map(tuple, rows)

    def as_read(self, at: int) -> list[str]:
        """A row with its cells' types and formats, to write back."""
        row = list(self.rows[at])
        for i, *fields in self.typed.get(at, ()):
            row[i] = Cell.of(row[i], *fields)
        return row


def read_sheet(path: Path, reading: Reading) -> Iterator[tuple[Sheet, float]]:
    """Yields the sheet as it grows, and the share that has been read."""
    wanted, size = tables.text_column(reading.column), 0
    with _noting(path) as notes, tables.open_table(path, [wanted], reading) as table:
        sheet = Sheet(table.columns, table.choices(), table.find(wanted), None, table.delimiter)
        # Earlier predictions are not the right answers.
        groups = table.plausible(tables.label_column())
        groups = [group for group in groups if group[0] not in added(table.columns)]
        if len(groups) == 1:
            sheet.label_columns = LabelColumns.of(table, groups[0])
        yield sheet, 0.0
        for rows, numbers, faults in table.batches():
            size += sum(len(cell) + 1 for row in rows for cell in row)
            if size > CHARACTERS or len(sheet.rows) + len(rows) > ROWS:
                raise LimitError(
                    f"{path.name} is too large for the app, which holds {ROWS:,} rows and "
                    f"{CHARACTERS // 10**6} million characters. The command takes any size."
                )
            sheet.faults |= {len(sheet.rows) + i: fault for i, fault in faults.items()}
            sheet.extend(rows)
            sheet.texts += map(str.strip, joined(rows, sheet.text_columns))
            sheet.numbers += numbers
            yield sheet, table.progress or 0.0
    if (labels := sheet.label_columns) and _are_dates(sheet, labels.positions[0]):
        sheet.label_columns = None  # Dates repeat, as labels do.
    sheet.notes, sheet.encodings = notes, encodings.choices(path)
    for i, fault in list(sheet.faults.items())[:1]:
        others = f" {len(sheet.faults) - 1:,} more can't be read." * (len(sheet.faults) > 1)
        notes.append(f"Row {sheet.numbers[i]:,} {fault.message}{others}")


def read_examples(
    path: Path, reading: Reading, known: tuple[str, ...]
) -> tuple[TrainingSet, list[str]]:
    """The examples, with labels spelled as the `known` ones are, and notes on what was skipped."""
    with _noting(path) as notes:
        found = _with_one_label_or_several(path, reading)
        notes += found.notes
    try:
        labels, _ = examples.label_set(replace(found, out_of_scope=None), least=1)
    except InputError as error:
        with tables.open_table(path, [tables.text_column(reading.column)], reading) as table:
            raise Question(str(error), "label_column", table.choices()) from None
    names = {
        x: spelling(x, known) for x in labels if examples.label_key(x) != examples.NONE_OF_THESE
    }
    rows = zip(found.texts, found.label_lists, strict=True)
    read = TrainingSet(path.stem, lists=found.lists).adding(
        Example(text, tuple(names[x] for x in given if x in names)) for text, given in rows
    )
    marks = zip(found.texts, found.entities or (), strict=False)
    return read.marking({text: tuple(entities) for text, entities in marks if entities}), notes


def example_rows(training_set: TrainingSet) -> Iterator[list[str]]:
    """A table that `read_examples`, and `wordmote learn`, read back."""
    yield ["text", "label"]
    several = any(len(labels) > 1 for _, labels in training_set.examples)
    for text, labels in training_set.examples:
        # A list, because a label's name may hold any separator.
        listed = json.dumps(labels, ensure_ascii=False)
        text = marked(text, training_set.entities.get(text, ()))
        yield [text, listed if several else (*labels, examples.NONE_OF_THESE)[0]]


def _are_dates(sheet: Sheet, column: int) -> bool:
    cells = [row[column] for row in sheet.rows[:100]]
    return 2 * sum(map(bool, read_dates(cells, "day-first"))) > len(cells)


def _with_one_label_or_several(path: Path, reading: Reading) -> examples.Examples:
    try:
        return labelled.read_examples(path, reading)
    except Question:
        raise
    except InputError:
        found = labelled.read_examples(path, reading, multi_label=True)
        if all(len(labels) < 2 for labels in found.label_lists):
            raise
        found.notes.append("Some rows have several labels, so an answer can have several too.")
        return found


@contextmanager
def _noting(path: Path) -> Iterator[list[str]]:
    """Gathers the reader's warnings, and has it call the file by its name alone."""

    def short(message: object) -> str:
        return str(message).replace(str(path), path.name)

    notes: list[str] = []
    try:
        with warnings.catch_warnings(record=True) as raised:
            warnings.simplefilter("always")
            yield notes
    except Question as question:
        raise Question(short(question.problem), question.setting, question.choices) from None
    except InputError as error:
        raise InputError(short(error)) from None
    notes += (str(w.message) for w in raised if w.category in (UnicodeWarning, UserWarning))
    notes[:] = dict.fromkeys(map(short, notes))
