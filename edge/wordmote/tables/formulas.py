"""A leading apostrophe keeps a spreadsheet from running a CSV's cell as a formula.

The writer adds one, and the reader takes it off again.
"""

import re
from collections.abc import Sequence
from itertools import chain

from .source import Row

_NUMBER = r"[+-][$€£¥]?(\d[\d.,]*|\.\d+)([eE][+-]?\d+)? ?[%$€£¥]?"
_FORMULA = re.compile(rf"'*\s*+(?!{_NUMBER}\s*\Z)[=+\-@]")
# Most batches have no such cell, which one search shows.
_ANY_FORMULA = re.compile(r"\0'*\s*+[=+\-@]")
_ANY_ESCAPED = re.compile(r"'\s*+[=+\-@]")


def escaped(cells: Sequence[str]) -> Sequence[str]:
    if not _ANY_FORMULA.search("\0".join(["", *cells])):
        return cells
    return [f"'{cell}" if _FORMULA.match(cell) else cell for cell in cells]


def unescaped(rows: list[Row]) -> list[Row]:
    if not _ANY_ESCAPED.search("".join(chain.from_iterable(rows))):
        return rows
    return [[cell[1:] if is_escaped(cell) else cell for cell in row] for row in rows]


def is_escaped(cell: str) -> bool:
    return cell.startswith("'") and bool(_FORMULA.match(cell))
