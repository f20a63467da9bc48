"""Rows from the sheets of an Excel workbook."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any

from ..errors import InputError, LimitError
from .rows import Fault, Row

UNPACKED_BYTES = 1_000_000_000
PACKING = 200  # a workbook unpacks to some ten times its size, and a zip bomb to a thousand


class Workbook:
    """`sheets` tells, for each sheet's name, whether it is visible."""

    def __init__(self, name: str, file: IO[bytes]) -> None:
        self._name, self._file = name, file
        with self._reading():
            for part in zipfile.ZipFile(file).infolist():
                if part.file_size > min(10**7 + PACKING * part.compress_size, UNPACKED_BYTES):
                    raise LimitError(f"{name} unpacks to {part.file_size:,} bytes. Save it as CSV.")
            self._book = self._open(values=False)
        self.sheets = {s.title: s.sheet_state == "visible" for s in self._book.worksheets}

    def rows(self, title: str) -> Iterator[Row]:
        """Every row from the first, without the empty cells at its end."""
        from openpyxl.utils.escape import unescape

        # openpyxl gives formulas or their saved values, so a second pass starts at a formula.
        saved, passed = None, 0
        with self._reading():
            for number, cells in enumerate(self._book[title].rows, 1):
                values = cells and [cell.value for cell in cells]
                if values and (formulas := [i for i, c in enumerate(cells) if c.data_type == "f"]):
                    saved = saved or self._open(values=True)[title].rows
                    results, passed = next(islice(saved, number - passed - 1, None)), number
                    for i in formulas:
                        is_saved = results[i].value is not None or results[i].data_type == "str"
                        values[i] = results[i].value if is_saved else _unsaved(values[i])
                while values and values[-1] is None:
                    values.pop()
                yield ["" if value is None else unescape(str(value)) for value in values]

    def _open(self, values: bool) -> Any:
        import openpyxl

        warnings.filterwarnings("ignore", module="openpyxl")  # about styles, which are not read
        book = openpyxl.load_workbook(
            self._file, read_only=True, data_only=values, keep_links=False
        )
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # one stray format makes them a million rows
        return book

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (InputError, ImportError, MemoryError):
            raise
        except Exception as error:  # openpyxl has no error type of its own for a bad file
            raise InputError(
                f"{self._name} is a zip archive, but no Excel workbook that can be read. "
                "Unzip it, or save it as .xlsx or CSV."
            ) from error


def _unsaved(formula: Any) -> str:
    return f"{getattr(formula, 'text', formula)}{Fault.NO_VALUE.mark}"
