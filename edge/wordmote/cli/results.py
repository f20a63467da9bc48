"""Classify a table of any size, a run of rows at a time, and write the answers in each form."""

import warnings
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO, NamedTuple

from ..classifier import Classifier
from ..prediction import Answers
from ..tables import Fault, Row, Table
from ..tables.spreadsheet import header, write_columns
from .view import View

# By the output's extension.
FORMS = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".xlsx": "xlsx",
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".txt": "lines",
}


class Run(NamedTuple):
    """Consecutive rows, with their texts and answers."""

    rows: list[Row]
    texts: list[str]
    answers: Answers


def classify_table(classifier: Classifier, table: Table, column: int) -> Iterator[Run]:
    """Answer every row in order. One that can't be read abstains, with its fault as the reason."""
    told: set[Fault] = set()
    for rows, numbers, faults in table.batches():
        texts = [row[column] for row in rows]
        readable = ["" if i in faults else t for i, t in enumerate(texts)] if faults else texts
        answers = classifier.answer(readable)
        reasons: list[Any] = answers.reasons
        for i, fault in faults.items():
            reasons[i] = fault
            if fault not in told:
                told.add(fault)
                warnings.warn(f"{table.name} row {numbers[i]:,} {fault.message}", stacklevel=1)
        yield Run(rows, texts, answers)


def write_results(
    file: BinaryIO, form: str, columns: Row, runs: Iterable[Run], view: View, *, mark: bool = True
) -> None:
    """Write each run as it comes. A spreadsheet keeps the table's own `columns`."""
    if form in ("csv", "tsv", "xlsx"):
        cells = (
            [*zip(*rows, strict=True), *view.columns(texts, answers)]
            for rows, texts, answers in runs
        )
        numbers = [len(columns) + view.names.index("confidence")]
        write_columns(file, header(columns, view.names), cells, form, mark=mark, numbers=numbers)
        return
    between = b"["
    for _, texts, answers in runs:
        lines = view.lines(texts, answers) if form == "lines" else view.records(texts, answers)
        if form == "json":
            file.write(between + b"\n" + ",\n".join(lines).encode())
            between = b","
        else:
            file.write("\n".join([*lines, ""]).encode(errors="backslashreplace"))
        file.flush()
    if form == "json":
        file.write(b"[]\n" if between == b"[" else b"\n]\n")
