"""A table that is open: its columns, and its rows as they arrive."""

import gzip
import os
import warnings
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BufferedReader
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..reading import Choice, Question, Reading
from . import delimited, header
from .forms import Source
from .header import Column
from .rows import MARK, Fault, Row, filled, preview, take_fault

COLUMNS = 16_384


class Batch(NamedTuple):
    rows: list[Row]
    numbers: Sequence[int]  # as a spreadsheet shows them; in a file of lines, as an editor does
    faults: dict[int, Fault]  # by position in `rows`


@contextmanager
def open_table(
    path: str | Path,
    wanted: Sequence[Column],
    reading: Reading | None = None,
    *,
    plain: bool = False,
) -> Iterator["Table"]:
    """Open a file, or standard input for "-". The `wanted` columns show where the header is.

    With `plain`, every line is a text, whatever it looks like.
    """
    name, source = ("standard input", 0) if path == "-" else (str(path), path)
    with _reading(name):
        file = open(source, "rb", closefd=path != "-")  # noqa: SIM115
    with file:
        with _reading(name):
            table = Table(name, file, wanted, reading or Reading(), plain)
        yield table


class Table:
    """Rows of text cells under `columns`. A `plain` table is one text a line, with no header."""

    def __init__(
        self,
        name: str,
        file: BufferedReader,
        wanted: Sequence[Column],
        reading: Reading,
        plain: bool,
    ) -> None:
        self.name, self._file = name, file
        self._size = os.fstat(file.fileno()).st_size if file.seekable() else 0
        layout = self._layout = Source(name, wanted, reading, not self._size).layout(file, plain)
        self._used: list[int] = []
        self.plain = layout.names is None and layout.delimiter == delimited.NONE
        widths = Counter(len(row) for row in layout.sample if filled(row))
        width = max(widths, key=widths.__getitem__ if layout.delimiter else int, default=1)
        if layout.names is None:
            self.columns = ["text"] if width == 1 else [str(i + 1) for i in range(width)]
        else:  # a sheet's header may lack its last names
            self.columns = layout.names + [""] * (
                0 if layout.delimiter else width - len(layout.names)
            )
        if len(self.columns) > COLUMNS:
            raise InputError(f"{name} has over {COLUMNS:,} columns.")
        if layout.names is None and width > 1:
            for column in header.text_column(), header.label_column():
                taken = header.matches("text", self.columns)
                if len(found := header.plausible(column, self.columns, layout.sample, taken)) == 1:
                    self.columns[found[0]] = column.names[0]

    @property
    def progress(self) -> float | None:
        """The share of the file that has been read, if its size is known."""
        return self._file.tell() / self._size if self._size else None

    def position(self, column: Column) -> int:
        """Where `column` is, or a `Question` if the file leaves doubt."""
        found = header.plausible(column, self.columns, self._layout.sample, self._used)
        if len(found) == 1:
            if not self._used and self.columns[found[0]] in self._layout.nested:
                raise InputError(
                    f'{self.name} has lists or objects under "{self.columns[found[0]]}". '
                    "Give one record a row, with one value there."
                )
            self._used += found
            return found[0]
        problem = "several columns that could be" if found else "no column"
        problem = f'{self.name} has {problem} "{column.chosen or column.names[0]}".'
        if choices := [c for i, c in enumerate(self.choices()) if i not in self._used]:
            raise Question(problem, column.setting, choices)
        raise InputError(f"{problem} It has only one column.")

    def choices(self) -> list[Choice]:
        """Each column, with the value that chooses it and its first cells."""
        # A header may have numbers for names, and a name is matched first.
        clashes = {name for i, name in enumerate(self.columns, 1) if name != str(i)}
        return [
            Choice(
                name if str(i + 1) in clashes else str(i + 1),
                preview([name]) if name else str(i + 1),
                preview(header.cells(self._layout.sample[:20], i)),
            )
            for i, name in enumerate(self.columns)
        ]

    def __iter__(self) -> Iterator[tuple[int, Row]]:
        """Each row with its number, for callers that can't do without any of them."""
        for rows, numbers, faults in self.batches():
            for i, fault in faults.items():
                raise InputError(f"{self.name} row {numbers[i]:,} {fault.message}")
            yield from zip(numbers, rows, strict=True)

    def batches(self) -> Iterator[Batch]:
        """The rows, each with one cell a column. Empty rows below a table are left out."""
        width, delimiter = len(self.columns), self._layout.delimiter
        read = empty = 0
        with _reading(self.name):
            for block in self._layout.blocks:
                rows = block[max(self._layout.header - read, 0) :]
                read += len(block)
                batch = Batch(rows, range(read - len(rows) + 1, read + 1), {})
                if not rows:
                    continue
                is_tidy = delimiter == delimited.NONE or (not empty and filled(rows[-1]))
                if not is_tidy or set(map(len, rows)) != {width}:
                    kept = [
                        (number, row)
                        for number, row in zip(batch.numbers, rows, strict=True)
                        if not (delimiter and width > 1 and len(row) == 1) or row[0].strip()
                    ]
                    end = len(kept)
                    while end and delimiter != delimited.NONE and not filled(kept[end - 1][1]):
                        end -= 1
                    while end and empty:
                        empty -= (count := min(empty, 1 + 10_000 // width))
                        yield Batch([[""] * width] * count, [0] * count, {})
                    empty += len(kept) - end
                    if not end:
                        continue
                    numbers, rows = map(list, zip(*kept[:end], strict=True))
                    batch = Batch(list(map(self._fit, rows)), numbers, {})
                if MARK in "".join(chain.from_iterable(batch.rows)):
                    for i, row in enumerate(batch.rows):
                        if MARK in "".join(row) and (fault := take_fault(row, self._used)):
                            batch.faults[i] = fault
                yield batch

    def _fit(self, row: Row) -> Row:
        width, delimiter = len(self.columns), self._layout.delimiter
        if len(row) > width and filled(row[width:]):
            if delimiter:
                mark = Fault.TOO_MANY_CELLS.mark * (delimiter != delimited.NONE)
                return [*row[: width - 1], delimiter.join(row[width - 1 :]) + mark]
            message = f"{self.name}: cells to the right of column {width} are left out."
            warnings.warn(message, stacklevel=1)
        return row[:width] + [""] * (width - len(row))


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        raise InputError(f"Can't read {name}: {error}. Name another --encoding.") from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError(f"{name} is a gzip file that is cut short or damaged.") from None
    except OSError as error:
        raise InputError(f"Can't read {name}: {error.strerror or error}.") from error
