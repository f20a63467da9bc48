"""CSV and TSV, as programs write them and as people type them."""

import csv
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from .header import Column, named
from .rows import ROW_CHARACTERS, Row, filled

DELIMITERS = "\t,;|"
NONE = "\x1f"  # csv needs a delimiter even for one column

csv.field_size_limit(2**31 - 1)  # rows have a limit of their own


def rows(blocks: Iterable[list[str]], delimiter: str, sample: list[str]) -> Iterator[list[Row]]:
    """Cells by row. A quote that does not open a well-formed cell is part of the text."""
    blocks = iter(blocks)
    dialect = csv.reader((), delimiter=delimiter, skipinitialspace=True, strict=True).dialect
    counts = Counter(line.count("\t") for line in sample if "\t" in line and delimiter == "\t")
    tabs = max(counts, key=counts.__getitem__, default=0)
    ready: deque[str] = deque()
    while ready or (block := next(blocks, None)):
        ready.extend(block or ())
        block, found = None, []
        for _ in range(len(ready)):
            if ready:
                line = ready.popleft()
                cells = '"' in line and _unquote(line, ready, blocks, dialect, tabs)
                found.append(cells or line.split(delimiter))
        yield found


def _unquote(
    line: str, ready: deque[str], blocks: Iterator[list[str]], dialect: Any, tabs: int
) -> Row | None:
    # Many TSV files have no quoting at all, so a quote never joins two whole rows.
    is_whole = 0 < tabs <= line.count("\t")
    borrowed: list[str] = []

    def following() -> Iterator[str]:
        size = 0
        while size < ROW_CHARACTERS:
            ready.extend(() if ready else next(blocks, ()))
            if not ready or (is_whole and ready[0].count("\t") >= tabs):
                return
            borrowed.append(ready.popleft())
            size += len(borrowed[-1]) + 50  # a short line takes more memory than its characters
            yield borrowed[-1] + "\n"

    try:
        cells = next(csv.reader(chain([line + "\n"], following()), dialect))
        if not (is_whole and len(cells) <= tabs):
            return cells
    except csv.Error:
        pass
    ready.extendleft(reversed(borrowed))
    return None


def parse(sample: list[str], delimiter: str) -> list[Row]:
    return list(chain.from_iterable(rows([sample], delimiter, sample)))


def choose_delimiter(sample: list[str], wanted: Sequence[Column]) -> str:
    """The delimiter that shows a header, or else the one that gives rows of one width."""
    ranks = {NONE: (named(parse(sample, NONE), wanted) is not None, False, 0.7, 1)}
    for delimiter in DELIMITERS:
        table = parse(sample, delimiter)
        start = named(table, wanted)
        widths = Counter(len(row) for row in table[start:] if filled(row))
        width = max(widths, key=lambda width: (widths[width], width), default=1)
        is_named = start is not None and len(table[start]) > 1
        if is_named or width > 1:
            ranks[delimiter] = (is_named, is_named, widths[width] / widths.total(), width)
    return max(ranks, key=ranks.__getitem__)
