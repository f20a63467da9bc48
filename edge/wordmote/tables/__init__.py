"""One streaming reader for users' tables: CSV, TSV, JSON, xlsx, lines of text, and folders."""

import gzip
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from io import BufferedReader
from itertools import chain
from pathlib import Path
from typing import cast

from ..errors import InputError
from . import delimited, folders, lines, records
from .columns import label_column, text_column
from .faults import Fault
from .reading import Choice, Question, Reading
from .source import Column, Layout, Row, Source
from .table import Table, reading_errors

__all__ = ["Choice", "Column", "Fault", "Question", "Reading", "Row", "Table", "open_table"]
__all__ += ["label_column", "read_texts", "text_column"]


@contextmanager
def open_table(
    path: str | Path,
    wanted: Sequence[Column],
    reading: Reading | None = None,
    *,
    plain: bool = False,
) -> Iterator[Table]:
    """Open a file, a folder, or standard input for "-". The `wanted` columns show the header.

    With `plain`, every line is a text, whatever it looks like.
    """
    name = "standard input" if path == "-" else str(path)
    with ExitStack() as stack:
        with reading_errors(name):
            source, file = Source(name, 0, wanted, reading or Reading()), None
            if path != "-" and os.path.isdir(path):
                layout = folders.lay_out(source, open_table)
            else:
                file = _standard_input() if path == "-" else stack.enter_context(open(path, "rb"))
                if file.seekable():
                    source = source._replace(size=os.fstat(file.fileno()).st_size)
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
            columns = table.find(wanted)
            for batch in table.batches():
                yield from filter(str.strip, batch.texts(columns))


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
