"""What the reader of each form is given, and what it gives back."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from .reading import Reading

T = TypeVar("T")
Row = list[str]
Columns = Sequence[Sequence[str]]  # a batch of rows, as a list of cells for each column

SAMPLE = 200  # rows that the header and the columns are told from
ROW_CHARACTERS = 4_000_000
MARK = "\udfff"  # half a surrogate pair, which no decoder gives


class Cell(str):
    """A workbook's cell as Excel shows it, with what it takes to write the cell back."""

    __slots__ = ("kind", "stored", "code")
    kind: str  # "n" for a number or a date, "b" for true or false, "e" for an error, or "s"
    stored: str
    code: str  # the number format

    @classmethod
    def of(cls, shown: str, kind: str, stored: object, code: str = "General") -> "Cell":
        cell = cls(shown)
        cell.kind, cell.stored, cell.code = kind, str(stored), code
        return cell


class Column(NamedTuple):
    """A column that a caller wants: its usual names, the first beyond doubt, or those chosen."""

    names: tuple[str, ...]
    setting: str
    chosen: tuple[str, ...]


class Source(NamedTuple):
    name: str
    size: int  # 0 for a pipe
    wanted: Sequence[Column]
    reading: Reading

    @property
    def suffix(self) -> str:
        return Path(self.name.lower().removesuffix(".gz")).suffix

    def note(self, message: str) -> None:
        warnings.warn(f"{self.name}: {message}", stacklevel=1)

    def peek(
        self, blocks: Iterator[list[Any]], least: int = 1
    ) -> tuple[list[Any], Iterator[list[Any]]]:
        """The first items, and the blocks again. A pipe is waited on for only `least` of them."""
        least = max(least, SAMPLE if self.size else 0)
        seen: list[list[Any]] = []
        while sum(map(len, seen)) < least and (block := next(blocks, None)):
            seen.append(block)
            if sum(map(len, chain(*seen))) > ROW_CHARACTERS:
                break
        return list(islice(chain(*seen), max(least, SAMPLE))), chain(seen, blocks)


class Layout(NamedTuple):
    blocks: Iterator[list[Row]]  # every row from the first, as they arrive
    sample: list[Row]  # the first rows of data
    columns: Row
    header: int = 0  # how many rows come before the data
    delimiter: str = ""
    nested: frozenset[str] = frozenset()  # JSON keys that hold lists or objects
    captions: Sequence[str] = ()  # the columns' other names, from a header's second row


def filled(row: Row) -> int:
    return sum(map(bool, map(str.strip, row)))


def is_data(row: Row, names: Row) -> bool:
    """Whether a row is not blank, a Markdown fence, or the header again, as in joined files."""
    return "".join(row).strip() not in ("", "```") and row != names


def joined(rows: Sequence[Sequence[str]], columns: Sequence[int]) -> list[str]:
    """Each row's text. Several cells, such as a subject and a body, are a line each."""
    if len(columns) == 1:
        return list(map(str, map(itemgetter(*columns), rows)))
    return ["\n".join(filter(str.strip, cells)) for cells in map(itemgetter(*columns), rows)]


def chunks(items: Iterator[T], size: int = 500) -> Iterator[list[T]]:
    return iter(lambda: list(islice(items, size)), [])


def preview(cells: Iterable[str]) -> str:
    """The first few cells, on one short line."""
    first = (" ".join(cell[:100].split(MARK)[0].split()) for cell in filter(str.strip, cells))
    text = " | ".join(islice(first, 6)) or "empty"
    return text if len(text) <= 50 else text[:47] + "..."
