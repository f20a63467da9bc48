"""One streaming reader for users' tables: CSV, TSV, JSON, fastText lines, xlsx and plain lines."""

import gzip
import os
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BufferedIOBase, BufferedReader
from itertools import islice
from pathlib import Path

from ..errors import InputError
from . import delimited, header, records
from .header import Column, Row, label_column, text_column
from .lines import BLOCK, Lines

__all__ = ["Column", "Row", "Table", "label_column", "open_table", "text_column"]

SAMPLE = 200
BATCH = 2048


@contextmanager
def open_table(
    path: str | Path, wanted: Sequence[Column], *, plain: bool = False
) -> Iterator["Table"]:
    """Open a file, or standard input for "-". The `wanted` columns show where the header is.

    With `plain`, every line is a text, whatever it looks like.
    """
    name, source = ("standard input", 0) if path == "-" else (str(path), path)
    with _reading(name):
        file = open(source, "rb", closefd=path != "-")  # noqa: SIM115
    with file:
        with _reading(name):
            table = Table(name, file, wanted, plain)
        yield table


class Table:
    """Rows of text cells under `columns`. A `plain` table is one text a line, with no header."""

    def __init__(
        self, name: str, file: BufferedReader, wanted: Sequence[Column], plain: bool
    ) -> None:
        self.name = name
        self.columns: Row = ["text"]
        self.plain = False
        self._nested: set[str] = set()
        self._file = file
        self._size = os.fstat(file.fileno()).st_size if file.seekable() else 0
        self._names = {header.key(name) for column in wanted for name in column.names}
        if len(wanted) == 1:
            self._names |= {"id", *map(header.key, label_column().names)}
        magic = file.peek(2)[:2]
        stream: BufferedIOBase = gzip.GzipFile(fileobj=file) if magic == b"\x1f\x8b" else file
        start = stream.read1(BLOCK) if magic else b""  # a terminal signals its end only once
        self._lines = Lines(stream, start)
        if start.startswith(b"PK\x03\x04"):
            self._rows = self._read_sheet(start + stream.read())
            self._lines.ended = True
        elif start.startswith((b"\xd0\xcf\x11\xe0", b"PAR1\x15", b"%PDF-", b"\x89PNG", b"BZh91AY")):
            raise InputError(f"{name} is not a text file. Save it as CSV.")
        elif plain:
            self._rows = self._read_plain()
        else:
            self._rows = self._read_text(len(wanted) > 1 or wanted[0].chosen is not None)

    def __iter__(self) -> Iterator[Row]:
        for batch in self.batches():
            yield from batch

    def batches(self) -> Iterator[list[Row]]:
        """The rows, in lists that end wherever reading on would mean waiting on a pipe."""
        lines = self._lines
        with _reading(self.name):
            for row in self._rows:
                batch = [row]
                if lines.ready or lines.ended:
                    for more in islice(self._rows, BATCH - 1):
                        batch.append(more)
                        if not (lines.ready or lines.ended):
                            break
                yield batch

    @property
    def progress(self) -> float | None:
        """The share of the file that has been read, if its size is known."""
        return self._file.tell() / self._size if self._size else None

    def position(self, column: Column) -> int:
        """Where `column` is among the columns."""
        if column.chosen in self.columns:
            found = [i for i, name in enumerate(self.columns) if name == column.chosen]
        else:
            keys = [header.key(name) for name in self.columns]
            names = [header.key(name) for name in column.names]
            names = names[:1] if names[0] in keys else names
            found = [i for i, key in enumerate(keys) if key in names]
        if len(found) == 1:
            if self.columns[found[0]] not in self._nested:
                return found[0]
            raise InputError(
                f'{self.name} has lists or objects under "{self.columns[found[0]]}". '
                "Give one record a row, with one value there."
            )
        if found:
            rivals = ", ".join(self.columns[i] for i in found)
            problem = f'several columns that could be "{column.names[0]}" ({rivals})'
        else:
            columns = ", ".join(name[:40] for name in self.columns[:20] if name)
            has = "one text a line" if self.plain else columns
            problem = f'no column "{column.names[0]}" (it has: {has})'
        raise InputError(f"{self.name} has {problem}. {column.advice}")

    def _read_plain(self) -> Iterator[Row]:
        self.plain = True
        return ([line] for line in self._lines)

    def _read_text(self, needs_columns: bool) -> Iterator[Row]:
        lines = self._lines
        sample = lines.peek(SAMPLE if self._size else 1, SAMPLE)
        first = next((line.strip() for line in sample if line.strip()), "")
        if needs_columns and not first and lines.ended:
            raise InputError(f"{self.name} is empty.")
        suffix = Path(self.name.lower().removesuffix(".gz")).suffix
        if suffix in (".json", ".jsonl", ".ndjson") or records.is_json(first):
            source = records.JsonRows(self.name, lines, first)
            self.columns, self._nested = source.columns, source.nested
            return self._fit(iter(source))
        if any(word.startswith(records.FASTTEXT) for word in first.split()):
            self.columns = ["label", "text"]
            return records.fasttext_rows(self.name, lines)
        if not (
            needs_columns
            or suffix in (".csv", ".tsv", ".tab")
            or delimited.is_header(first, self._names)
        ):
            return self._read_plain()
        if first.lower().startswith(("<!doctype html", "<html")):
            raise InputError(f"{self.name} is a web page, not a table. Download it again.")
        if delimiter := delimited.choose_delimiter(sample, self._names):
            skip, self.columns = header.find_header(delimited.parse(sample, delimiter), self._names)
            rows = delimited.rows(lines, delimiter, len(self.columns))
            return self._fit(
                row for row in islice(rows, skip, None) if len(row) > 1 or row[0].strip()
            )
        skip, self.columns = header.find_header(
            delimited.parse(sample, delimited.NONE), self._names
        )
        self.plain = not skip
        return islice(delimited.one_column(lines, multiline=suffix == ".csv"), skip, None)

    def _read_sheet(self, workbook: bytes) -> Iterator[Row]:
        rows = records.sheet_rows(self.name, workbook, self._names)
        skip, self.columns = header.find_header(rows[:SAMPLE], self._names)
        return self._fit(iter(rows[skip:]))

    def _fit(self, rows: Iterator[Row]) -> Iterator[Row]:
        """Give every row one cell a column, and leave out the empty rows below the last one."""
        width = len(self.columns)
        empty = 0
        for row in rows:
            if not (row[0].strip() or header.filled(row)):
                empty += 1
                continue
            if empty:
                yield from ([""] * width for _ in range(empty))
                empty = 0
            if len(row) != width:
                if header.filled(row[width:]):
                    raise InputError(
                        f"{self.name} line {self._lines.number} has {len(row)} cells for {width} "
                        "columns. Put quotes round a text that holds the separator."
                    )
                row = (row + [""] * width)[:width]
            yield row


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        raise InputError(f"{name} is not text in a known encoding. Save it as UTF-8.") from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError(f"{name} is a gzip file that is cut short or damaged.") from None
    except OSError as error:
        raise InputError(f"Can't read {name}: {error.strerror or error}.") from error
