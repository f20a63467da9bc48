"""Write cells as CSV, TSV or an Excel workbook, as they come, so that users' text stays text."""

import codecs
import re
import warnings
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, islice
from typing import BinaryIO

from ..errors import LimitError

Columns = Sequence[Sequence[str]]

ADDED_COLUMNS = ("prediction", "confidence", "reason")
EXCEL_ROWS = 1_048_576
EXCEL_CHARACTERS = 32_767  # in a cell, counted in UTF-16
EXCEL_BYTES = 2_000_000_000  # of a sheet's XML, in a zip file of the original format

_NUMBER = re.compile(r"[+-]?(\d[\d.,]*|\.\d+)([eE][+-]?\d+)?%?")
_FORMULA = re.compile(r"\n\s*[=+\-@]")
_NOT_XML = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_SCHEMAS = "http://schemas.openxmlformats.org"
_KINDS = "application/vnd.openxmlformats"
_LINK = f"""<Relationships xmlns="{_SCHEMAS}/package/2006/relationships"><Relationship Id="rId1"
 Type="{_SCHEMAS}/officeDocument/2006/relationships/%s" Target="%s"/></Relationships>"""
_PARTS = {
    "[Content_Types].xml": f"""<Types xmlns="{_SCHEMAS}/package/2006/content-types">
<Default Extension="rels" ContentType="{_KINDS}-package.relationships+xml"/>
<Override PartName="/xl/workbook.xml"
 ContentType="{_KINDS}-officedocument.spreadsheetml.sheet.main+xml"/>
<Override PartName="/xl/worksheets/sheet1.xml"
 ContentType="{_KINDS}-officedocument.spreadsheetml.worksheet+xml"/></Types>""",
    "_rels/.rels": _LINK % ("officeDocument", "xl/workbook.xml"),
    "xl/_rels/workbook.xml.rels": _LINK % ("worksheet", "worksheets/sheet1.xml"),
    "xl/workbook.xml": f"""<workbook xmlns="{_SCHEMAS}/spreadsheetml/2006/main"
 xmlns:r="{_SCHEMAS}/officeDocument/2006/relationships">
<sheets><sheet name="Results" sheetId="1" r:id="rId1"/></sheets></workbook>""",
}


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
    batches = iter(lambda: list(zip(*islice(rows, 1000), strict=True)), [])
    write_columns(file, next(rows), batches, form)


def write_columns(
    file: BinaryIO,
    names: Sequence[str],
    batches: Iterable[Columns],
    form: str,
    *,
    mark: bool = True,
    numbers: Collection[int] = (),
) -> None:
    """`form` is csv, tsv or xlsx. A workbook holds the columns at `numbers` as numbers.

    Excel reads a CSV as UTF-8 only after a byte-order `mark`.
    """
    batches = chain([[[name] for name in names]], batches)
    if form == "xlsx":
        _write_workbook(file, batches, numbers)
        return
    delimiter = "\t" if form == "tsv" else ","
    file.write(codecs.BOM_UTF8 * mark)
    for columns in batches:
        rows = zip(*(_delimited(cells, delimiter) for cells in columns), strict=True)
        file.write("\r\n".join([*map(delimiter.join, rows), ""]).encode(errors="replace"))
        file.flush()


def _delimited(cells: Sequence[str], delimiter: str) -> Sequence[str]:
    """Quote as `csv.writer` does, in a fraction of its time: most columns need nothing.

    A leading apostrophe keeps a spreadsheet from running a cell as a formula.
    """
    whole = "".join(cells)
    if any(sign in whole for sign in "=+-@") and _FORMULA.search("\n".join(["", *cells])):
        cells = [
            f"'{c}"
            if c.lstrip()[:1] in {"=", "+", "-", "@"} and not _NUMBER.fullmatch(c.strip())
            else c
            for c in cells
        ]
    if any(sign in whole for sign in f'{delimiter}"\r\n'):
        cells = [
            '"' + c.replace('"', '""') + '"'
            if delimiter in c or '"' in c or "\n" in c or "\r" in c
            else c
            for c in cells
        ]
    return cells


def _write_workbook(file: BinaryIO, batches: Iterable[Columns], numbers: Collection[int]) -> None:
    """openpyxl and XlsxWriter stream only through a temporary file, which would hold the texts."""
    import zipfile

    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, part in _PARTS.items():
            archive.writestr(zipfile.ZipInfo(name), part)
        with archive.open("xl/worksheets/sheet1.xml", "w") as sheet:
            sheet.write(
                f'<worksheet xmlns="{_SCHEMAS}/spreadsheetml/2006/main"><sheetData>'.encode()
            )
            done = size = 0
            for columns in batches:
                rows = list(map(str, range(done + 1, done + len(columns[0]) + 1)))
                cells = [
                    _cells(_letters(i), rows, column, i in numbers and done > 0)
                    for i, column in enumerate(columns)
                ]
                starts, ends = [f'<row r="{row}">' for row in rows], ["</row>"] * len(rows)
                xml = "".join(chain.from_iterable(zip(starts, *cells, ends, strict=True))).encode()
                done, size = done + len(rows), size + len(xml)
                if done > EXCEL_ROWS or size > EXCEL_BYTES:
                    raise LimitError(f"A workbook holds {EXCEL_ROWS:,} rows or 2 GB. Write a .csv.")
                sheet.write(xml)
            sheet.write(b"</sheetData></worksheet>")


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _cells(letters: str, rows: list[str], cells: Sequence[str], are_numbers: bool) -> list[str]:
    if are_numbers:
        start, end = "><v>", "</v></c>"
    else:
        start, end = ' t="inlineStr"><is><t xml:space="preserve">', "</t></is></c>"
        if max(map(len, cells)) > EXCEL_CHARACTERS // 2:
            cells = list(map(_shortened, cells))
        whole = "".join(cells)
        if any(sign in whole for sign in "&<>"):
            cells = [
                c.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;") for c in cells
            ]
        if _NOT_XML.search(whole):
            cells = [_NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", c) for c in cells]
    return [
        c and f'<c r="{letters}{row}"{start}{c}{end}' for row, c in zip(rows, cells, strict=True)
    ]


def _shortened(cell: str) -> str:
    units = cell.encode("utf-16-le", "replace")
    if len(units) > 2 * EXCEL_CHARACTERS:
        message = (
            f"A workbook's cell holds {EXCEL_CHARACTERS:,} characters, so longer texts are cut"
        )
        warnings.warn(f"{message} there. Their answers are for the whole text.", stacklevel=1)
    return units[: 2 * EXCEL_CHARACTERS].decode("utf-16-le", "ignore")
