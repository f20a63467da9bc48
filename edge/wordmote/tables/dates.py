"""A table's dates, read as people write them."""

import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta

from dateutil import parser

from ..errors import InputError
from . import columns
from .reading import Choice, Question, Reading, as_tuple
from .source import SAMPLE, Cell, Row, preview

ORDERS = ("day-first", "month-first")
LONGEST = 80
_NAMED = re.compile(r"(?i)date|time|day|week|when|created|received|sent|opened|submitted")
_ARRIVED = re.compile(r"(?i)created|received|opened|submitted|^\W*(date|sent|timestamp)\W*$")
_NUMERIC = re.compile(r"(?<![\d:./-])(\d\d?)([ ./-])(\d\d?)\2(\d{4}|\d\d)(?![\d:])")
_NUMBER = re.compile(r"\d+(\.\d+)?")
_UNPARSED = re.compile(r"\bthe\b| \d\d?[.h]\d\d$")  # as in "the 3rd of May 2025 09.12"
_NO_YEAR = datetime(4, 1, 1)  # what a date takes for the parts that it lacks


def find_dates(
    name: str, names: Row, rows: Sequence[Row], reading: Reading
) -> list[date | None] | None:
    """Each row's date, or None if the table has no column of dates."""
    samples = [columns.cells(rows[:SAMPLE], i) for i in range(len(names))]
    choices = columns.choices(names, map(preview, samples))
    if chosen := as_tuple(reading.date_column):
        found = [i for typed in chosen for i in columns.matches(typed, names)]
        if not found:
            raise Question(f'{name} has no column "{chosen[0]}".', "date_column", choices)
    else:
        found = [i for i, cells in enumerate(samples) if _are_dates(cells, names[i])]
        found = [i for i in found if _ARRIVED.search(names[i])] or found
    if not found:
        return None
    if found[1:]:
        offered = [choices[i] for i in found]
        raise Question(f"{name} has several columns of dates.", "date_column", offered)
    where = f'{name}, column "{names[found[0]]}",'
    dates = read_dates([row[found[0]] for row in rows], reading.date_order, where)
    if not any(dates):
        raise InputError(f"{where} has no dates with a year: {preview(samples[found[0]])}.")
    return dates


def read_dates(
    cells: Sequence[str], order: str | None = None, where: str = "The table"
) -> list[date | None]:
    """Each cell's date, or None. A `Question` if nothing in them tells the day from the month."""
    typed = [cell for cell in dict.fromkeys(cells) if not _is_stored(cell)]
    is_day_first = (order or _order(typed, where)) == "day-first"
    read = {cell: _parse(cell, is_day_first) for cell in typed}
    return [_stored(cell) if _is_stored(cell) else read.get(cell) for cell in cells]


def _are_dates(cells: Row, name: str) -> bool:
    """A number, or a version such as 1.2.10, is a date only under a name that says so."""
    if not _NAMED.search(name):
        cells = [cell if _is_shown_as_date(cell) else "" for cell in cells]
    return 2 * sum(map(bool, read_dates(cells, "day-first"))) > len(cells)


def _is_shown_as_date(cell: str) -> bool:
    return not re.fullmatch(r"[\d,]*\.?\d*|\d+\.\d+\.\d{1,3}", cell.strip())


def _order(cells: list[str], where: str) -> str:
    """A number over 12 is a day. Dates with full stops have the day first everywhere."""
    signs, doubtful = dict[str, str](), ""
    for cell in cells:
        if found := _NUMERIC.search(cell[:LONGEST]):
            first, second = int(found[1]), int(found[3])
            if min(first, second) <= 12 < max(first, second):
                signs.setdefault(ORDERS[second > 12], found[0])
            elif first != second and found[2] != "." and max(first, second) <= 12:
                doubtful = doubtful or found[0]
    if len(signs) == 1 or not (doubtful or signs):
        return next(iter(signs), ORDERS[0])
    problem = f"{where} has dates such as {doubtful}, where the day or the month could be first."
    if signs:
        problem = f"{where} has dates in both orders: {' and '.join(signs.values())}."
    meant = "03/04 is 3 April", "03/04 is March 4"
    raise Question(problem, "date_order", list(map(Choice, ORDERS, ORDERS, meant)))


def _is_stored(cell: str) -> bool:
    return isinstance(cell, Cell) and cell.kind == "n"


def _stored(cell: str) -> date | None:
    assert isinstance(cell, Cell)
    return _parse(cell.stored, True)


def _parse(cell: str, is_day_first: bool) -> date | None:
    cell = cell.strip()
    if not 0 < len(cell) <= LONGEST:
        return None
    with suppress(ValueError):
        return _plausible(datetime.fromisoformat(cell).date())
    if _NUMBER.fullmatch(cell):
        return _counted(float(cell))
    with suppress(ValueError, OverflowError), warnings.catch_warnings(action="ignore"):
        is_day_first &= bool(_NUMERIC.search(cell))  # 2025/03/04 is in March everywhere
        cell = _UNPARSED.sub(" ", cell)
        return _plausible(parser.parse(cell, default=_NO_YEAR, dayfirst=is_day_first).date())
    return None


def _counted(number: float) -> date | None:
    """Days as a spreadsheet counts them, or Unix time in seconds or milliseconds."""
    if 20_000 < number < 80_000:
        return date(1899, 12, 30) + timedelta(int(number))
    for unit in 1, 1000:
        if 5e8 < number / unit < 5e9:
            return date(1970, 1, 1) + timedelta(seconds=number / unit)
    return None


def _plausible(day: date) -> date | None:
    return day if 1950 < day.year < 2200 else None
