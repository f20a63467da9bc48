"""Rows of cells, and the marks that a reader leaves in a cell that it could not read."""

import re
from collections.abc import Iterable
from enum import StrEnum

Row = list[str]

ROW_CHARACTERS = 4_000_000
MARK = "\udfff"  # half a surrogate pair, which no decoder gives


class Fault(StrEnum):
    """Why a row can't be read."""

    TOO_LONG = "too long"
    TOO_MANY_CELLS = "too many cells"
    BAD_JSON = "not valid JSON"
    BAD_BYTES = "wrong encoding"
    NO_VALUE = "formula with no value"

    @property
    def mark(self) -> str:
        return f"{MARK}{self}{MARK}"

    @property
    def message(self) -> str:
        return {
            Fault.TOO_LONG: f"is over the limit of {ROW_CHARACTERS:,} characters.",
            Fault.TOO_MANY_CELLS: "has more cells than the table has columns. "
            "Put quotes round a text that holds the separator.",
            Fault.BAD_JSON: "is not valid JSON. Give one object a line, or one list of objects.",
            Fault.BAD_BYTES: "has bytes that are not in the file's encoding. "
            "Mend them, or name another encoding with --encoding.",
            Fault.NO_VALUE: "has a formula with no saved value. "
            "Open the workbook in a spreadsheet program, and save it.",
        }[self]


def take_fault(row: Row, used: Iterable[int]) -> Fault | None:
    """Clear the row's marks. Bad bytes and formulas count only in the columns that are `used`."""
    whole, needed = "".join(row), "".join(row[i] for i in used)
    row[:] = (
        re.sub(f"{MARK}.*?{MARK}", "", cell.replace(Fault.BAD_BYTES.mark, "\ufffd")) for cell in row
    )
    local = (Fault.BAD_BYTES, Fault.NO_VALUE)
    return next((f for f in Fault if f.mark in (needed if f in local else whole)), None)


def filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def preview(cells: Iterable[str]) -> str:
    """The first few cells, on one short line."""
    text = ""
    for cell in filter(str.strip, cells):
        text += " | " * bool(text) + " ".join(cell[:100].split(MARK)[0].split())
        if len(text) > 50:
            return text[:47] + "..."
    return text or "empty"
