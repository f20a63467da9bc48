"""The encodings that a file may be in, each with how it would read, for a person to choose."""

from pathlib import Path

from wordmote.tables import Choice

NAMES = {
    "utf-8": "Unicode (UTF-8)",
    "cp1252": "Western (Windows)",
    "mac-roman": "Western (Mac)",
    "cp850": "Western (DOS)",
    "cp1250": "Central European (Windows)",
    "iso8859-2": "Central European (ISO)",
    "cp1251": "Cyrillic (Windows)",
    "koi8-r": "Cyrillic (KOI8)",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp874": "Thai",
    "gb18030": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
}
SAMPLED_BYTES = 1 << 22


def choices(path: Path) -> list[Choice]:
    """None for a file that leaves no doubt: Unicode, a workbook, an archive or a folder."""
    if not path.is_file():
        return []
    with path.open("rb") as file:
        data = file.read(SAMPLED_BYTES) + file.readline(SAMPLED_BYTES)
    try:
        data.decode()
    except UnicodeDecodeError as error:
        start = max(data.rfind(b" ", 0, max(error.start - 12, 0)), error.start - 30)
        start = max(start, data.rfind(b"\n", 0, error.start)) + 1
        sample = data[start : error.start + 40].splitlines()[0]
    else:
        return []
    if 0 in data:
        return []
    return [Choice(code, name, sample.decode(code, "replace")) for code, name in NAMES.items()]
