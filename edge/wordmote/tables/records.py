"""Rows from JSON, from fastText's `__label__` lines, and from Excel workbooks."""

import io
import json
import warnings
from collections.abc import Collection, Iterator
from typing import Any

from ..errors import InputError, extra
from .header import Row, named_header
from .lines import Lines

FASTTEXT = "__label__"


def is_json(line: str) -> bool:
    try:
        return isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return False


class JsonRows:
    """JSON Lines, or one JSON list. The columns are the keys of the records that come first."""

    def __init__(self, name: str, lines: Lines, first: str) -> None:
        self._name = name
        if first.startswith("["):
            self._records = sample = _parse(name, "\n".join(lines), 1)
        else:
            sample = [_parse(name, line, number) for number, line in enumerate(lines.ready, 1)]
            self._records = (_parse(name, line, lines.number) for line in lines)
        fields = [field for record in sample for field in _fields(record).items()]
        self.columns = list(dict(fields)) or ["text"]
        self.nested = {key for key, value in fields if isinstance(value, list | dict)}

    def __iter__(self) -> Iterator[Row]:
        known = set(self.columns)
        for record in map(_fields, self._records):
            if late := record.keys() - known:
                problem = f'"{min(late)}" is in none of the first rows, and is left out.'
                warnings.warn(f"{self._name}: {problem}", stacklevel=1)
            yield [_cell(record.get(column)) for column in self.columns]


def _parse(name: str, text: str, line: int) -> Any:
    try:
        return json.loads(text, strict=False) if text.strip() else {}
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name} line {line + error.lineno - 1} is not valid JSON ({error.msg}). "
            "Give one object a line, or one list of objects."
        ) from None
    except (ValueError, RecursionError):
        raise InputError(f"{name} line {line} holds a value too large to read.") from None


def _fields(record: object) -> dict[str, object]:
    return record if isinstance(record, dict) else {"text": record}


def _cell(value: object) -> str:
    if isinstance(value, str):
        return value
    # pandas writes an empty cell as NaN, the one value that differs from itself.
    return "" if value is None or value != value else json.dumps(value, ensure_ascii=False)


def fasttext_rows(name: str, lines: Lines) -> Iterator[Row]:
    """`[label, text]` for each line, wherever in the line its label stands."""
    for line in lines:
        before, _, after = line.partition(FASTTEXT)
        if FASTTEXT in after:
            raise InputError(f"{name} line {lines.number} has several labels. Give each text one.")
        label, text = [*after.split(maxsplit=1), "", ""][:2]
        yield [label, (before + text).strip()]


def sheet_rows(name: str, workbook: bytes, names: Collection[str]) -> list[Row]:
    """The rows of the workbook's one sheet with data, or of the one with the wanted columns."""
    with extra("export"):
        import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            book = openpyxl.load_workbook(io.BytesIO(workbook), data_only=True)
    except Exception as error:  # openpyxl has no error type of its own for a bad file
        raise InputError(
            f"{name} is a zip file but no Excel workbook that can be read. "
            "Unzip it, or save it as CSV."
        ) from error
    sheets = {
        sheet.title: [["" if cell is None else str(cell) for cell in row] for row in sheet.values]
        for sheet in book.worksheets
        if sheet.sheet_state == "visible"
    }
    found = [title for title, rows in sheets.items() if named_header(rows[:200], names) is not None]
    found = found or [title for title, rows in sheets.items() if any(map(any, rows))]
    if len(found) > 1:
        raise InputError(
            f"{name} has several sheets of data ({', '.join(found)}). Save each as its own file."
        )
    return sheets[found[0]] if found else []
