"""Rows from a sheet of an Excel workbook."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries
from openpyxl.utils.datetime import to_excel
from openpyxl.utils.escape import unescape

from ..errors import InputError, LimitError
from . import formats, formulas, header
from .faults import Fault
from .source import SAMPLE, Cell, Layout, Row, Source, chunks, filled, preview

PIPED_BYTES = 100_000_000
UNPACKED_BYTES = 1_000_000_000
PACKING = 200  # a workbook unpacks to some ten times its size, and a zip bomb to a thousand
_STRICT = b"http://purl.oclc.org/ooxml/"
_MERGED = re.compile(rb"<(?:\w+:)?mergeCell\s+ref=.([A-Z]{1,3}\d+:[A-Z]{1,3}\d+)\W")


def lay_out(source: Source, file: Any, start: bytes) -> Layout:
    """A zip file is read from its end, so one that can't be rewound to `start` is held whole."""
    if start:
        file = io.BytesIO(start + file.read(PIPED_BYTES))
        if len(file.getvalue()) > PIPED_BYTES:
            raise LimitError(f"{source.name} is too large to hold. Name the .xlsx file itself.")
    with _reading(source):
        archive = zipfile.ZipFile(file)
        for part in archive.infolist():
            if part.file_size > min(10**7 + PACKING * part.compress_size, UNPACKED_BYTES):
                raise LimitError(f"{source.name} unpacks to too much. Save it as CSV.")
        main = [archive.read(x) for x in archive.namelist() if x.endswith("/workbook.xml")]
        if any(_STRICT in part for part in main):
            raise InputError(
                f"{source.name} is a Strict Open XML workbook. "
                'In Excel, save it as "Excel Workbook (*.xlsx)".'
            )
        book = _open(file, values=False)
    tops = {s.title: list(islice(filter(any, _rows(source, file, s)), 30)) for s in book.worksheets}
    shown = [title for title in tops if tops[title] and book[title].sheet_state == "visible"]
    if not shown and source.reading.sheet is None:
        raise InputError(f"{source.name} is empty.")
    likely = [title for title in shown if max(map(filled, tops[title])) >= len(source.wanted)]
    samples = {title: preview(chain(*rows)) for title, rows in tops.items()}
    sheet = book[header.choose_part(source, "sheet", samples, likely or shown)]
    sample, blocks = source.peek(
        chunks(_unmerged(source, sheet, _rows(source, file, sheet)), SAMPLE)
    )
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
            row = list(map(_cell, cells))
            if unknown := [i for i, cell in enumerate(cells) if cell.data_type == "f"]:
                saved = saved or _open(file, values=True)[sheet.title].rows
                results, passed = next(islice(saved, number - passed - 1, None)), number
                for i in unknown:
                    is_saved = results[i].value is not None or results[i].data_type == "str"
                    row[i] = _cell(results[i]) if is_saved else row[i] + Fault.NO_VALUE.mark
            while row and not row[-1] and not isinstance(row[-1], Cell):
                row.pop()
            yield row


def _cell(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if cell.data_type == "e":
        return Cell.of(value, "e", value)
    if isinstance(value, bool):
        return Cell.of(str(value).upper(), "b", int(value))
    if isinstance(value, int | float):
        return Cell.of(formats.number(value, code := cell.number_format), "n", value, code)
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return Cell.of(
            formats.moment(value, code := cell.number_format), "n", to_excel(value), code
        )
    text = str(getattr(value, "text", value))
    if "_x" in text:  # an emoji may be escaped as the two halves of a surrogate pair
        text = unescape(text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    # A CSV that was opened and saved as a workbook still has its apostrophes.
    return Cell.of(text[1:], "s", text) if formulas.is_escaped(text) else text


def _unmerged(source: Source, sheet: Any, rows: Iterator[Row]) -> Iterator[Row]:
    """A merged cell's value goes to each of its rows, in its first column."""
    with _reading(source):
        starting = _merged(sheet)
    open_cells: dict[int, tuple[str, int]] = {}  # by column: the value, and its last row
    for number, row in enumerate(rows, 1):
        open_cells = {i: cell for i, cell in open_cells.items() if number <= cell[1]}
        for i, (value, _) in open_cells.items() if any(row) else ():
            row += [""] * (i + 1 - len(row))
            row[i] = value
        for i, last in starting.pop(number, ()):
            if i < len(row):
                open_cells[i] = row[i], last
        yield row


def _merged(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """By first row, each merged cell's column and last row.

    They are listed after all the rows, and openpyxl reads them only if it holds the whole sheet.
    """
    found: dict[int, list[tuple[int, int]]] = {}
    with sheet._get_source() as xml:
        tail = b""
        while block := xml.read(1 << 20):
            for span in _MERGED.findall(tail + block) if b"mergeCell" in tail + block else ():
                column, first, _, last = range_boundaries(span.decode())
                if last > first:
                    found.setdefault(first, []).append((column - 1, last))
            tail = block[-100:]
    return found


def _open(file: Any, values: bool) -> Any:
    warnings.filterwarnings("ignore", module="openpyxl")  # about features that are not read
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
