"""Write an Excel workbook of one sheet, as the rows come.

openpyxl and XlsxWriter stream only through a temporary file, which would hold the users' texts.
"""

import re
import warnings
import zipfile
from collections.abc import Collection, Iterable, Sequence
from html import escape
from itertools import chain
from typing import BinaryIO

from openpyxl.styles.numbers import BUILTIN_FORMATS_MAX_SIZE, BUILTIN_FORMATS_REVERSE
from openpyxl.utils import get_column_letter

from ..errors import LimitError
from .source import Cell, Columns

EXCEL_COLUMNS = 16_384
EXCEL_ROWS = 1_048_576
EXCEL_CHARACTERS = 32_767  # in a cell, counted in UTF-16
EXCEL_BYTES = 2_000_000_000  # of a sheet's XML, in a zip file of the original format

_NOT_XML = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_SCHEMAS = "http://schemas.openxmlformats.org"
_KINDS = "application/vnd.openxmlformats"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_LINKS = f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">%s</Relationships>'
_LINK = (
    f'<Relationship Id="%s" Type="{_SCHEMAS}/officeDocument/2006/relationships/%s" Target="%s"/>'
)
_PARTS = {
    "[Content_Types].xml": f"""<Types xmlns="{_SCHEMAS}/package/2006/content-types">
<Default Extension="rels" ContentType="{_KINDS}-package.relationships+xml"/>
<Override PartName="/xl/workbook.xml"
 ContentType="{_KINDS}-officedocument.spreadsheetml.sheet.main+xml"/>
<Override PartName="/xl/styles.xml" ContentType="{_KINDS}-officedocument.spreadsheetml.styles+xml"/>
<Override PartName="/xl/worksheets/sheet1.xml"
 ContentType="{_KINDS}-officedocument.spreadsheetml.worksheet+xml"/></Types>""",
    "_rels/.rels": _LINKS % (_LINK % ("rId1", "officeDocument", "xl/workbook.xml")),
    "xl/_rels/workbook.xml.rels": _LINKS
    % (
        _LINK % ("rId1", "worksheet", "worksheets/sheet1.xml")
        + _LINK % ("rId2", "styles", "styles.xml")
    ),
    "xl/workbook.xml": f"""<workbook {_MAIN} xmlns:r="{_SCHEMAS}/officeDocument/2006/relationships">
<sheets><sheet name="Results" sheetId="1" r:id="rId1"/></sheets></workbook>""",
}
# A date shows as ##### in a column of the usual width.
_SHEET = (
    f'<worksheet {_MAIN}><sheetFormatPr defaultColWidth="20" defaultRowHeight="15"/><sheetData>'
)
_STYLES = f"""<styleSheet {_MAIN}>%s
<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill></fills><borders count="1"><border/></borders>
<cellStyleXfs count="1"><xf/></cellStyleXfs><cellXfs count="%d">%s</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>"""


def write(file: BinaryIO, batches: Iterable[Columns], numbers: Collection[int]) -> None:
    """The first batch is the header. Below it, the columns at `numbers` hold numbers."""
    styles = {"General": 0}  # by format code
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, part in _PARTS.items():
            archive.writestr(zipfile.ZipInfo(name), part)
        with archive.open("xl/worksheets/sheet1.xml", "w") as sheet:
            sheet.write(_SHEET.encode())
            done = size = 0
            for columns in batches:
                if len(columns) > EXCEL_COLUMNS:
                    raise LimitError(
                        f"A workbook holds {EXCEL_COLUMNS:,} columns, and the results have "
                        f"{len(columns):,}. Write a .csv."
                    )
                rows = list(map(str, range(done + 1, done + len(columns[0]) + 1)))
                cells = [
                    _placed(i, rows, _numbers(x) if done and i in numbers else _cells(x, styles))
                    for i, x in enumerate(columns)
                ]
                starts, ends = [f'<row r="{row}">' for row in rows], ["</row>"] * len(rows)
                xml = "".join(chain.from_iterable(zip(starts, *cells, ends, strict=True))).encode()
                done, size = done + len(rows), size + len(xml)
                if done > EXCEL_ROWS or size > EXCEL_BYTES:
                    raise LimitError(f"A workbook holds {EXCEL_ROWS:,} rows or 2 GB. Write a .csv.")
                sheet.write(xml)
            sheet.write(b"</sheetData></worksheet>")
        archive.writestr(zipfile.ZipInfo("xl/styles.xml"), _styles(list(styles)))


def _placed(column: int, rows: list[str], cells: list[str]) -> list[str]:
    letters = get_column_letter(column + 1)
    return [x and f'<c r="{letters}{row}"{x}</c>' for row, x in zip(rows, cells, strict=True)]


def _numbers(cells: Sequence[str]) -> list[str]:
    return [cell and f"><v>{cell}</v>" for cell in cells]


def _cells(cells: Sequence[str], styles: dict[str, int]) -> list[str]:
    """A cell that came from a workbook keeps its type and format, and any other is text."""
    found = _texts(cells)
    for i, cell in enumerate(cells if Cell in set(map(type, cells)) else ()):
        if isinstance(cell, Cell) and cell.kind == "s":
            found[i] = _texts([cell.stored])[0]
        elif isinstance(cell, Cell):
            style = styles.setdefault(cell.code, len(styles))
            found[i] = f' t="{cell.kind}" s="{style}"><v>{escape(cell.stored)}</v>'
    return found


def _texts(cells: Sequence[str]) -> list[str]:
    if max(map(len, cells)) > EXCEL_CHARACTERS // 2:
        cells = list(map(_shortened, cells))
    whole = "".join(cells)
    if any(sign in whole for sign in "&<>"):
        cells = [escape(cell, quote=False) for cell in cells]
    if _NOT_XML.search(whole):
        cells = [_NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", cell) for cell in cells]
    return [x and f' t="inlineStr"><is><t xml:space="preserve">{x}</t></is>' for x in cells]


def _styles(codes: list[str]) -> str:
    """A built-in format keeps its number, by which Excel shows it in the user's own way."""
    custom = [code for code in codes if code not in BUILTIN_FORMATS_REVERSE]
    ids = {code: i for i, code in enumerate(custom, BUILTIN_FORMATS_MAX_SIZE)}
    listed = "".join(f'<numFmt numFmtId="{i}" formatCode="{escape(x)}"/>' for x, i in ids.items())
    ids |= BUILTIN_FORMATS_REVERSE
    style = '<xf numFmtId="%d" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>'
    return _STYLES % (
        listed and f'<numFmts count="{len(custom)}">{listed}</numFmts>',
        len(codes),
        "".join(style % ids[code] for code in codes),
    )


def _shortened(cell: str) -> str:
    units = cell.encode("utf-16-le", "replace")
    if len(units) > 2 * EXCEL_CHARACTERS:
        message = (
            f"A workbook's cell holds {EXCEL_CHARACTERS:,} characters, so longer texts are cut"
        )
        warnings.warn(f"{message} there. Their answers are for the whole text.", stacklevel=1)
    return units[: 2 * EXCEL_CHARACTERS].decode("utf-16-le", "ignore")
