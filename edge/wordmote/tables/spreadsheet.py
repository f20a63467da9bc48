"""Write a table as CSV, TSV or an Excel workbook, as it comes, so that users' text stays text."""

import codecs
import csv
import io
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, islice
from typing import BinaryIO

from . import formulas
from .source import Columns

FORMS = {".csv": "csv", ".tsv": "tsv", ".xlsx": "xlsx"}  # by extension


def header(columns: Sequence[str], added: Sequence[str]) -> list[str]:
    """The added columns are numbered if the input has their names, as an earlier result does."""
    names, number = added, 1
    while any(column.casefold() in names for column in columns):
        number += 1
        names = [f"{name}_{number}" for name in added]
    return [*columns, *names]


def write_rows(file: BinaryIO, rows: Iterable[Sequence[str]], form: str = "csv") -> None:
    """Write rows of one length, the header first."""
    rows = iter(rows)
    names = next(rows)
    batches = iter(lambda: list(islice(rows, 1000)), [])
    write_table(file, form, names, [], ((batch, []) for batch in batches))


def write_table(
    file: BinaryIO,
    form: str,
    columns: Sequence[str],
    added: Sequence[str],
    batches: Iterable[tuple[Sequence[Sequence[str]], Columns]],
    *,
    delimiter: str = ",",
    mark: bool = True,
    numbers: Collection[str] = ("confidence",),
) -> None:
    """Write a table's own `columns` as they came, and then the `added` ones.

    A batch is some of the table's rows, and a list of cells for each added column. In a workbook,
    the added columns that are named in `numbers` hold numbers. Excel reads a CSV as UTF-8 only
    after a byte-order `mark`.
    """
    top: Columns = [[name] for name in header(columns, added)]
    cells = chain([top], ([*zip(*rows, strict=True), *more] for rows, more in batches if rows))
    if form == "xlsx":
        from . import xlsx

        xlsx.write(file, cells, [i for i, x in enumerate(added, len(columns)) if x in numbers])
        return
    file.write(codecs.BOM_UTF8 * mark)
    for batch in cells:
        writer = csv.writer(text := io.StringIO(), delimiter="\t" if form == "tsv" else delimiter)
        writer.writerows(zip(*map(formulas.escaped, batch), strict=True))
        file.write(text.getvalue().encode(errors="replace"))
        file.flush()
