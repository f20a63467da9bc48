"""Classify a table of any size, a run of rows at a time, and write the answers in each form."""

import warnings
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO, NamedTuple

from ..classifier import Classifier
from ..prediction import Answers
from ..tables import Fault, Row, Table, spreadsheet
from ..tables.source import joined
from .view import View

# By the output's extension.
FORMS = {
    **spreadsheet.FORMS,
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


def classify_table(classifier: Classifier, table: Table, columns: list[int]) -> Iterator[Run]:
    """Answer every row in order. One that can't be read abstains, with its fault as the reason."""
    told: set[Fault] = set()
    for batch in table.batches():
        rows, numbers, faults = batch
        answers = classifier.answer(texts := batch.texts(columns))
        reasons: list[Any] = answers.reasons
        for i, fault in faults.items():
            reasons[i] = fault
            if fault not in told:
                told.add(fault)
                warnings.warn(f"{table.name} row {numbers[i]:,} {fault.message}", stacklevel=1)
        yield Run(rows, joined(rows, columns) if faults else texts, answers)


def by_command(classifier: Classifier, run: Run) -> Run:
    """With a row for each command in a text, instead of one for the whole."""
    parts = [
        (i, part)
        for i, text in enumerate(run.texts)
        for part in classifier.split("" if isinstance(run.answers.reasons[i], Fault) else text)
    ]
    answers = classifier.answer(text for _, text in parts)
    for at, (i, _) in enumerate(parts):
        if isinstance(run.answers.reasons[i], Fault):
            answers.reasons[at] = run.answers.reasons[i]
    return Run([run.rows[i] for i, _ in parts], [text for _, text in parts], answers)


def write_results(
    file: BinaryIO, form: str, table: Table, runs: Iterable[Run], view: View, *, mark: bool = True
) -> None:
    """Write each run as it comes. A spreadsheet keeps the table's own columns."""
    if form in spreadsheet.FORMS.values():
        batches = ((rows, view.columns(texts, answers)) for rows, texts, answers in runs)
        spreadsheet.write_table(
            file, form, table.columns, view.names, batches, delimiter=table.delimiter, mark=mark
        )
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
