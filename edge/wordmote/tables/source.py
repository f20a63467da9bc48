"""What the reader of each form is given, and what it gives back."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from .reading import Reading

T = TypeVar("T")
Row = list[str]

SAMPLE = 200  # rows that the header and the columns are told from
ROW_CHARACTERS = 4_000_000
MARK = "\udfff"  # half a surrogate pair, which no decoder gives


class Column(NamedTuple):
    """A column that a caller wants: its usual names, the first beyond doubt, or the one chosen."""

    names: tuple[str, ...]
    setting: str
    chosen: str | None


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


def filled(row: Row) -> int:
    return sum(map(bool, map(str.strip, row)))


def chunks(items: Iterator[T], size: int = 500) -> Iterator[list[T]]:
    return iter(lambda: list(islice(items, size)), [])


def preview(cells: Iterable[str]) -> str:
    """The first few cells, on one short line."""
    first = (" ".join(cell[:100].split(MARK)[0].split()) for cell in filter(str.strip, cells))
    text = " | ".join(islice(first, 6)) or "empty"
    return text if len(text) <= 50 else text[:47] + "..."
