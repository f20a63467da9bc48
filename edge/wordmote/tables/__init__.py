"""One streaming reader for users' tables: CSV, TSV, JSON, fastText lines, xlsx and plain lines."""

import gzip
import os
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from io import BufferedReader
from itertools import chain
from pathlib import Path
from typing import cast

from ..errors import InputError
from . import delimited, header, lines, records
from .faults import Batch, Fault, take_faults
from .header import label_column, text_column
from .reading import Choice, Question, Reading
from .source import Column, Layout, Row, Source, chunks, filled, preview

__all__ = ["Choice", "Column", "Fault", "Question", "Reading", "Row", "Table", "open_table"]
__all__ += ["label_column", "read_texts", "text_column"]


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
    name = "standard input" if path == "-" else str(path)
    with ExitStack() as stack:
        with _reading(name):
            file = _standard_input() if path == "-" else stack.enter_context(open(path, "rb"))
            size = os.fstat(file.fileno()).st_size if file.seekable() else 0
            source = Source(name, size, wanted, reading or Reading())
            layout = _lay_out(source, file, plain)
        yield Table(source, file, layout)


def _standard_input() -> BufferedReader:
    if sys.stdin is None:
        raise InputError("Standard input is closed.")
    return cast(BufferedReader, sys.stdin.buffer)


def read_texts(
    paths: Sequence[str | Path] | str | Path, reading: Reading | None = None
) -> Iterator[str]:
    """The texts of every file as they are read, without those that are blank or can't be read."""
    reading = reading or Reading()
    for path in [paths] if isinstance(paths, str | Path) else paths:
        wanted = text_column(reading.column)
        with open_table(path, [wanted], reading) as table:
            column = table.position(wanted)
            for rows, _, faults in table.batches():
                texts = (row[column] for i, row in enumerate(rows) if i not in faults)
                yield from filter(str.strip, texts)


def _lay_out(source: Source, file: BufferedReader, plain: bool) -> Layout:
    magic = file.peek(2)[:2]
    stream = gzip.GzipFile(fileobj=file) if magic == b"\x1f\x8b" else file
    start = stream.read1(lines.BLOCK) if magic else b""  # a terminal signals its end only once
    if start.startswith(b"PK\x03\x04"):
        from . import workbook

        return workbook.lay_out(source, stream, b"" if source.size and stream is file else start)
    data = chain([start], iter(lambda: stream.read1(lines.BLOCK), b"")) if start else iter(())
    blocks = lines.read(source, data)
    if plain:
        return delimited.plain(blocks)
    sample, blocks = source.peek(blocks)
    texts = [line.strip() for line in sample if line.strip()] or [""]
    lines.refuse_markup(source, texts[0])
    if records.is_json(source, texts[0]):
        return records.lay_out_json(source, blocks, texts[0])
    if records.is_fasttext(texts):
        return records.lay_out_fasttext(source, blocks)
    return delimited.lay_out(source, blocks, sample)


class Table:
    """Rows of text cells under `columns`. A `plain` table is one text a line, with no header."""

    def __init__(self, source: Source, file: BufferedReader, layout: Layout) -> None:
        self.name, self.columns = source.name, layout.columns
        self._source, self._file, self._layout = source, file, layout
        self._is_lines = layout.delimiter == delimited.NONE
        self.plain = self._is_lines and not layout.header
        self._used: list[int] = []
        self._empty = 0  # rows that wait to see if anything comes below them

    @property
    def progress(self) -> float | None:
        """The share of the file that has been read, if its size is known."""
        return self._file.tell() / self._source.size if self._source.size else None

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
        if choices := [choice for i, choice in enumerate(self.choices()) if i not in self._used]:
            raise Question(problem, column.setting, choices)
        raise InputError(f"{problem} It has only one column.")

    def choices(self) -> list[Choice]:
        """Each column, with the value that chooses it and its first cells."""
        samples = (header.cells(self._layout.sample[:20], i) for i in range(len(self.columns)))
        return header.choices(self.columns, map(preview, samples))

    def __iter__(self) -> Iterator[tuple[int, Row]]:
        """Each row with its number, for callers that can't do without any of them."""
        for rows, numbers, faults in self.batches():
            for i, fault in faults.items():
                raise InputError(f"{self.name} row {numbers[i]:,} {fault.message}")
            yield from zip(numbers, rows, strict=True)

    def batches(self) -> Iterator[Batch]:
        """The rows as they arrive, each with one cell a column."""
        width, read = len(self.columns), 0
        with _reading(self.name):
            for block in self._layout.blocks:
                rows = block[max(self._layout.header - read, 0) :]
                read += len(block)
                numbers = range(read - len(rows) + 1, read + 1)
                if set(map(len, rows)) == {width} and not self._empty and filled(rows[-1]):
                    yield take_faults(rows, numbers, self._used)
                    continue
                for fitted in chunks(self._fit(numbers, rows), 1 + 50_000 // width):
                    yield take_faults([r for _, r in fitted], [n for n, _ in fitted], self._used)

    def _fit(self, numbers: Iterable[int], rows: list[Row]) -> Iterator[tuple[int, Row]]:
        """Mend ragged rows. A blank line in a wide CSV is no row, nor is one below a table."""
        width, delimiter = len(self.columns), self._layout.delimiter
        for number, row in zip(numbers, rows, strict=True):
            if not self._is_lines and not (row and filled(row)):
                self._empty += len(row) > 1 or not delimiter
                continue
            yield from ((n, [""] * width) for n in range(number - self._empty, number))
            self._empty = 0
            if len(row) > width and filled(row[width:]):
                if delimiter:
                    row[width - 1 :] = [
                        delimiter.join(row[width - 1 :]) + Fault.TOO_MANY_CELLS.mark
                    ]
                else:
                    self._source.note(f"cells to the right of column {width} are left out.")
            yield number, row[:width] + [""] * (width - len(row))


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
