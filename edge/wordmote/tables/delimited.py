"""CSV and TSV, as programs write them and as people type them, and plain lines."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from ..errors import InputError
from . import formulas, header
from .source import ROW_CHARACTERS, Layout, Row, Source, filled

DELIMITERS = "\t,;|"
NONE = "\udffe"  # csv needs a delimiter even for one column

csv.field_size_limit(2**31 - 1)  # rows have a limit of their own


def plain(blocks: Iterator[list[str]]) -> Layout:
    return Layout(([[line] for line in block] for block in blocks), [], ["text"], 0, NONE)


def lay_out(source: Source, blocks: Iterator[list[str]], sample: list[str]) -> Layout:
    """A file that is not said to be a table is one only if it plainly has a header."""
    wanted, number = source.wanted, source.reading.header
    is_told = len(wanted) > 1 or wanted[0].chosen or number
    if is_told and not filled(sample):
        raise InputError(f"{source.name} is empty.")
    is_table = is_told or source.suffix in (".csv", ".tsv", ".tab")
    cuts = ([re.split(f"[{DELIMITERS}]", line[:10_000])] for line in sample[:30])
    if not is_table and (number == 0 or all(header.named(cut, wanted) is None for cut in cuts)):
        return plain(blocks)
    sample, blocks = source.peek(blocks, (number or 1) + 1)
    tables = {d: list(chain(*_rows(iter([sample]), d, sample))) for d in (NONE, *DELIMITERS)}
    delimiter = max(tables, key=lambda d: _rank(source, d, tables[d], bool(is_table)))
    if not is_table and not header.find(tables[delimiter], wanted):
        return plain(blocks)
    rows = map(formulas.unescaped, _rows(blocks, delimiter, sample))
    return header.lay_out(source, rows, formulas.unescaped(tables[delimiter]), delimiter)


def _rank(source: Source, delimiter: str, rows: list[Row], is_table: bool) -> tuple[float, ...]:
    """The best delimiter shows a header, or else gives rows of one width."""
    wanted, number = source.wanted, source.reading.header
    start = number - 1 if number and number <= len(rows) else header.named(rows, wanted)
    if delimiter == NONE:
        return start is not None, False, 0.7
    widths = Counter(len(row) for row in rows[start:] if filled(row))
    width = max(widths, key=lambda width: (widths[width], width), default=1)
    is_named = start is not None and len(rows[start]) > 1
    # People put a space after each comma of a sentence, and programs put none between cells.
    is_prose = all(cell.startswith(" ") for row in rows[start:][:20] for cell in row[1:])
    is_prose &= len(wanted) == 1 and wanted[0].chosen in ((), ("1",)) and not number
    if (
        is_prose and not (is_table and header.find(rows, wanted) is not None)
    ) or width + is_named < 2:
        return ()
    return is_named, is_named, widths[width] / widths.total(), width


def _rows(blocks: Iterator[list[str]], delimiter: str, sample: list[str]) -> Iterator[list[Row]]:
    """Cells by row. A quote that does not open a well-formed cell is part of the text."""
    dialect = csv.reader((), delimiter=delimiter, skipinitialspace=True, strict=True).dialect
    counts = Counter(line.count("\t") for line in sample if "\t" in line and delimiter == "\t")
    tabs = max(counts, key=counts.__getitem__, default=0)
    ready: deque[str] = deque()
    while block := list(ready) or next(blocks, []):
        ready, rows, parsed = deque(), list[Row](), []
        quoted = [line for line in block if '"' in line]
        with suppress(csv.Error):
            parsed = list(csv.reader(quoted, dialect))
        if len(parsed) == len(quoted) and all(len(cells) > tabs for cells in parsed):
            each = iter(parsed)  # no cell runs over a line's end, as in most blocks
            yield [next(each) if '"' in line else line.split(delimiter) for line in block]
            continue
        ready.extend(block)
        while ready and len(rows) < len(block):
            line = ready.popleft()
            cells = '"' in line and _unquote(line, ready, blocks, dialect, tabs)
            rows.append(cells or line.split(delimiter))
        yield rows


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
