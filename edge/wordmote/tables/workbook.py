"""Rows from a sheet of an Excel workbook."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from ..errors import InputError, LimitError
from . import header
from .faults import Fault
from .source import SAMPLE, Layout, Row, Source, chunks, filled, preview

PIPED_BYTES = 100_000_000
UNPACKED_BYTES = 1_000_000_000
PACKING = 200  # a workbook unpacks to some ten times its size, and a zip bomb to a thousand


def lay_out(source: Source, file: Any, start: bytes) -> Layout:
    """A zip file is read from its end, so one that can't be rewound to `start` is held whole."""
    if start:
        file = io.BytesIO(start + file.read(PIPED_BYTES))
        if len(file.getvalue()) > PIPED_BYTES:
            raise LimitError(f"{source.name} is too large to hold. Name the .xlsx file itself.")
    with _reading(source):
        for part in zipfile.ZipFile(file).infolist():
            if part.file_size > min(10**7 + PACKING * part.compress_size, UNPACKED_BYTES):
                raise LimitError(f"{source.name} unpacks to too much. Save it as CSV.")
        book = _open(file, values=False)
    tops = {s.title: list(islice(filter(any, _rows(source, file, s)), 30)) for s in book.worksheets}
    shown = [title for title in tops if tops[title] and book[title].sheet_state == "visible"]
    if not shown and source.reading.sheet is None:
        raise InputError(f"{source.name} is empty.")
    likely = [title for title in shown if max(map(filled, tops[title])) >= len(source.wanted)]
    samples = {title: preview(chain(*rows)) for title, rows in tops.items()}
    sheet = book[header.choose_part(source, "sheet", samples, likely or shown)]
    sample, blocks = source.peek(chunks(_rows(source, file, sheet), SAMPLE))
    return header.lay_out(source, blocks, sample, "")


def _rows(source: Source, file: Any, sheet: Any) -> Iterator[Row]:
    """Every row from the first, without the empty cells at its end."""
    # openpyxl gives formulas or their saved values, so a second pass starts at a formula.
    saved, passed = None, 0
    with _reading(source):
        for number, cells in enumerate(sheet.rows, 1):
            if not cells:
                yield []
                continue
            values = [cell.value for cell in cells]
            if formulas := [i for i, cell in enumerate(cells) if cell.data_type == "f"]:
                saved = saved or _open(file, values=True)[sheet.title].rows
                results, passed = next(islice(saved, number - passed - 1, None)), number
                for i in formulas:
                    is_saved = results[i].value is not None or results[i].data_type == "str"
                    unsaved = f"{getattr(values[i], 'text', values[i])}{Fault.NO_VALUE.mark}"
                    values[i] = results[i].value if is_saved else unsaved
            while values and values[-1] is None:
                values.pop()
            yield ["" if value is None else unescape(str(value)) for value in values]


def _open(file: Any, values: bool) -> Any:
    warnings.filterwarnings("ignore", module="openpyxl")  # about styles, which are not read
    book = openpyxl.load_workbook(file, read_only=True, data_only=values, keep_links=False)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # one stray format makes them a million rows
    return book


@contextmanager
def _reading(source: Source) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # openpyxl has no error type of its own for a bad file
        raise InputError(
            f"{source.name} is a zip archive, but no Excel workbook that can be read. "
            "Unzip it, or save it as .xlsx or CSV."
        ) from error
