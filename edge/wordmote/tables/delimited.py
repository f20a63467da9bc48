"""CSV and TSV, as programs write them and as people type them."""

import csv
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain

from .header import Row, filled, key, named_header
from .lines import Lines

DELIMITERS = "\t,;|"
NONE = "\x1f"  # csv needs a delimiter even for one column

# An over-long text is the classifier's to refuse, one row at a time.
csv.field_size_limit(2**31 - 1)


def rows(lines: Lines, delimiter: str, width: int) -> Iterator[Row]:
    """Cells by row. A quote that does not open a well-formed cell is part of the text."""
    for line in lines:
        if '"' in line and (cells := _unquote(line, lines, delimiter, width)):
            yield cells
        else:
            yield line.split(delimiter)


def one_column(lines: Lines, multiline: bool) -> Iterator[Row]:
    """One cell a row, which a quote may carry over line ends if `multiline`."""
    delimiter = NONE if multiline else "\t"
    return ([delimiter.join(cells)] for cells in rows(lines, delimiter, 1))


def _unquote(line: str, lines: Lines, delimiter: str, width: int) -> Row | None:
    def is_whole(text: str) -> bool:
        # Many TSV files have no quoting at all, so a quote never joins two whole rows.
        return delimiter == "\t" and text.count("\t") + 1 >= width

    borrowed: list[str] = []

    def following() -> Iterator[str]:
        for more in lines:
            borrowed.append(more)
            if is_whole(line) and is_whole(more):
                return
            yield more + "\n"

    source = chain([line + "\n"], following())
    try:
        cells = next(csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True))
        if not (is_whole(line) and len(cells) < width):
            return cells
    except csv.Error:
        pass
    lines.put_back(borrowed)
    return None


def parse(sample: Sequence[str], delimiter: str) -> list[Row]:
    """A lenient reading of the first lines, good enough to find the header in."""
    return list(csv.reader(sample, delimiter=delimiter, skipinitialspace=True))


def is_header(line: str, names: Collection[str]) -> bool:
    """Whether a line in a file of unknown kind is surely a header, and not a text."""
    return any(
        sum(key(cell) in names for cell in line.split(delimiter)) > (delimiter != "\t")
        for delimiter in DELIMITERS
        if delimiter in line
    )


def choose_delimiter(sample: Sequence[str], names: Collection[str]) -> str | None:
    """The delimiter that shows a header, or else gives rows of one width; None for one column."""
    ranks: dict[str, tuple[bool, float, int]] = {}
    alone = False
    for delimiter in DELIMITERS:
        table = parse(sample, delimiter)
        header = named_header(table, names)
        widths = Counter(len(row) for row in table[header:] if filled(row))
        width, count = max(widths.items(), key=lambda item: item[::-1], default=(1, 1))
        share = count / max(widths.total(), 1)
        if header is not None and len(table[header]) > 1:
            ranks[delimiter] = (True, share, len(table[header]))
        elif header is not None:
            alone = True
        elif width > 1 and share > 0.7:
            ranks[delimiter] = (False, share, width)
    best = max(ranks, key=ranks.__getitem__, default=None)
    return None if best is None or (alone and not ranks[best][0]) else best
