"""Classify a file of any size, and write the answers beside its own columns as CSV."""

import codecs
import csv
import io
import re
import warnings
from collections.abc import Callable, Generator, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from .classifier import Classifier
from .prediction import Prediction
from .tables import Reading, Row, open_table, text_column

ADDED_COLUMNS = ("prediction", "confidence", "reason")
NUMBER = re.compile(r"[+-]?(\d[\d.,]*|\.\d+)([eE][+-]?\d+)?%?")


@dataclass(frozen=True)
class Answers:
    """A run of consecutive rows, each with its text and its prediction."""

    columns: Row
    rows: list[Row]
    texts: list[str]
    predictions: list[Prediction]
    progress: float | None  # the share of the file done, if its size is known
    plain: bool  # the file is one text a line, with no header


def classify_file(
    classifier: Classifier, path: str | Path, reading: Reading | None = None, *, plain: bool = False
) -> Generator[Answers, None, None]:
    """Answer every row in order, a run at a time. A file with no rows gives one empty run."""
    wanted = text_column(reading.column if reading else None)
    with open_table(path, [wanted], reading, plain=plain) as table:
        position = table.position(wanted)
        rows: list[Row] = []
        told = set()
        for rows, numbers, faults in table.batches():
            texts = [row[position] for row in rows]
            predictions = classifier.classify_many(
                "" if i in faults else t for i, t in enumerate(texts)
            )
            for i, fault in faults.items():
                predictions[i].reason = fault  # type: ignore[assignment]
                if fault not in told:
                    told.add(fault)
                    warnings.warn(f"{table.name} row {numbers[i]:,} {fault.message}", stacklevel=1)
            yield Answers(table.columns, rows, texts, predictions, table.progress, table.plain)
        if not rows:
            yield Answers(table.columns, [], [], [], 1.0, table.plain)


def write_csv(
    answers: Iterable[Answers],
    file: BinaryIO,
    *,
    details: Mapping[str, Callable[[str, Prediction], str]] | None = None,
    mark: bool = True,
) -> None:
    """Write each run as it comes, with a further column for each of `details`.

    Excel reads UTF-8 only after a byte-order `mark`.
    """
    details = details or {}
    for number, run in enumerate(answers):
        buffer = io.StringIO()
        writer = csv.writer(buffer)
        if number == 0:
            file.write(codecs.BOM_UTF8 if mark else b"")
            writer.writerow(_as_text(_header(run.columns, [*ADDED_COLUMNS, *details])))
        columns = [
            *map(_as_text, zip(*run.rows, strict=True)),
            _as_text(p.label or "" for p in run.predictions),
            [f"{p.confidence:.4f}" if p.confidence else "" for p in run.predictions],
            [p.reason or "" for p in run.predictions],
            *(_as_text(map(detail, run.texts, run.predictions)) for detail in details.values()),
        ]
        writer.writerows(zip(*columns, strict=True))
        file.write(buffer.getvalue().encode(errors="replace"))
        file.flush()


def write_rows(file: BinaryIO, rows: Iterable[Row]) -> None:
    """Write rows, the header first, as CSV that a spreadsheet opens as UTF-8 and never runs."""
    csv.writer(codecs.getwriter("utf-8-sig")(file, "replace")).writerows(map(_as_text, rows))


def _header(columns: Row, added: Row) -> Row:
    """The added columns are numbered if the input has their names, as an earlier result does."""
    names, number = added, 1
    while any(column.casefold() in names for column in columns):
        number += 1
        names = [f"{name}_{number}" for name in added]
    return columns + names


def _as_text(cells: Iterable[str]) -> Row:
    """A leading apostrophe keeps a spreadsheet from running a cell as a formula."""
    return [
        f"'{cell}"
        if cell.lstrip().startswith(("=", "+", "-", "@")) and not NUMBER.fullmatch(cell.strip())
        else cell
        for cell in cells
    ]
