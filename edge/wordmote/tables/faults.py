"""A row that can't be read keeps its place: a reader marks it, and the table says why."""

import re
from collections.abc import Sequence
from enum import StrEnum
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from .source import MARK, ROW_CHARACTERS, Row, joined

# A spreadsheet shows these in the place of a value, and writes them to a CSV as it shows them.
_ERRORS = "#N/A #VALUE! #REF! #DIV/0! #NAME? #NUM! #NULL! #SPILL! #CALC! #FIELD! #BLOCKED! #ERROR!"
ERRORS = frozenset(_ERRORS.split())


class Fault(StrEnum):
    """Why a row can't be read."""

    TOO_LONG = "too long"
    TOO_MANY_CELLS = "too many cells"
    BAD_JSON = "not valid JSON"
    BAD_BYTES = "wrong encoding"
    NO_VALUE = "formula with no value"
    ERROR = "error cell"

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
            Fault.ERROR: "has an error such as #N/A where a value should be.",
        }[self]


class Batch(NamedTuple):
    rows: list[Row]
    numbers: Sequence[int]  # as a spreadsheet shows them; in a file of lines, as an editor does
    faults: dict[int, Fault]  # by position in `rows`

    def texts(self, columns: Sequence[int]) -> list[str]:
        """Each row's text, which is empty if the row can't be read."""
        texts = joined(self.rows, columns)
        for i in self.faults:
            texts[i] = ""
        return texts


def take_faults(rows: list[Row], numbers: Sequence[int], used: list[int]) -> Batch:
    """Clear the marks. Bad bytes, formulas and errors count only in the columns that are `used`."""
    faults: dict[int, Fault] = {}
    for i, row in enumerate(rows if MARK in "".join(chain.from_iterable(rows)) else ()):
        if MARK in "".join(row):
            for fault in Fault:
                is_local = fault in (Fault.BAD_BYTES, Fault.NO_VALUE)
                if fault.mark in "".join(map(row.__getitem__, used) if is_local else row):
                    faults.setdefault(i, fault)
            rows[i] = [re.sub(f"{MARK}.*?{MARK}", "", x) if MARK in x else x for x in row]
    for column in used:
        if not ERRORS.isdisjoint(map(itemgetter(column), rows)):
            faults = {
                i: Fault.ERROR for i, row in enumerate(rows) if row[column] in ERRORS
            } | faults
    return Batch(rows, numbers, faults)
