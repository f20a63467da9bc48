"""Which row of a table is its header, and which columns could be the one that is wanted."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from .rows import Row, filled

TITLES = 3  # the most rows as wide as the header that may stand above it
_VALUE = re.compile(r"\s*([^\w\s]?\.?\d(?!.*[^\W\d]{4}).*|n/?a|nan|null|-)\s*", re.I)
_PROSE = re.compile(r"[^\W\d]\S*\s+\S+\s+\S*[^\W\d]|[\u0e00-\u0eff\u3040-\u9fff]{6}")
_TEXT = "text sentence utterance query querie question review comment message body content tweet \
phrase feedback description input answer response reply"
_LABEL = "label intent category categorie class sentiment topic tag target"
_NO_TEXT = "id name author user email url link address date time timestamp product scores"


class Column(NamedTuple):
    """A column that a caller wants: its usual names, the first beyond doubt, or the one chosen."""

    names: tuple[str, ...]
    setting: str
    chosen: str | None


def text_column(chosen: str | None = None) -> Column:
    return Column(
        tuple(n + end for n in _TEXT.split() for end in ("", "s", "text")), "column", chosen
    )


def label_column(chosen: str | None = None) -> Column:
    names = tuple(n + end for n in _LABEL.split() for end in ("", "s", "name"))
    return Column(names, "label_column", chosen)


def key(name: str) -> str:
    """Names match whatever their case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name[:1000]).casefold() or name.strip()


def matches(chosen: str, names: Sequence[str]) -> list[int]:
    """The positions that the user may mean by a name, or by a number from 1."""
    numbers = [str(i + 1) for i in range(len(names))]
    for typed, among in (chosen, names), (chosen, numbers), (key(chosen), map(key, names)):
        if found := [i for i, name in enumerate(among) if name == typed]:
            return found
    return []


def named(rows: Sequence[Row], wanted: Sequence[Column]) -> int | None:
    """The position of the row with the most known names, if only titles can be above it."""
    ranks = {
        i: (weight, filled(row))
        for i, row in enumerate(rows[:30])
        if (weight := _weight(row, rows, wanted))
        and (_as_wide(rows, i) <= TITLES or (weight > 1 and not filled(rows[i - 1])))
    }
    return max(ranks, key=ranks.__getitem__, default=None)


def find(rows: Sequence[Row], wanted: Sequence[Column]) -> int | None:
    """The number of the header's row, 0 if there is no header, or None if that is in doubt."""
    start = named(rows, wanted)
    if start is None:
        least = max(2, max(map(filled, rows), default=0) / 2)
        start = next((i for i, r in enumerate(rows) if filled(r) >= least and not _remark(r)), None)
        if start is None:
            return 0
    first, is_single = rows[start], filled(rows[start]) == 1
    is_sure = _weight(first, rows, wanted) > 1
    if _as_wide(rows, start):
        return start + 1 if is_sure and not (is_single and filled(rows[start - 1])) else None
    if is_sure or is_single:
        return start + 1
    is_header = is_data = False
    for i, top in enumerate(first):
        if top.strip() and (below := cells(rows[start + 1 :], i)):
            if all(map(_VALUE.fullmatch, below)):
                is_data |= bool(_VALUE.fullmatch(top))
                is_header |= not _VALUE.fullmatch(top)
            is_data |= _recurs(first, rows, i)
            is_header |= key(top) in text_column().names and _is_prose(below)
    return None if is_header == is_data else (start + 1) * is_header


def plausible(column: Column, names: Row, rows: Sequence[Row], taken: list[int]) -> list[int]:
    """The positions that `column` could have. The file leaves no doubt if there is one."""
    if column.chosen is not None:
        return matches(column.chosen, names)
    free = {i: key(name) for i, name in enumerate(names) if i not in taken}
    if exact := [i for i in free if free[i] == column.names[0]]:
        return exact
    usual = [i for i in free if free[i] in column.names]
    used = {i: found for i in free if (found := cells(rows, i))}
    if column.names[0] == "text":
        ends = {i: key(re.split(r"[\s_.-]|(?=[A-Z][a-z])", names[i])[-1]) for i in used}
        others = (*_NO_TEXT.split(), *label_column().names)
        worded = [
            i for i in used if ends[i] not in others and not all(map(_VALUE.fullmatch, used[i]))
        ]
        likely = {i for i in worded if ends[i] in column.names or _is_prose(used[i])}
        return sorted({*usual, *likely}) or worded
    if column.names[0] == "label" and not usual and len(used) == 1:
        return [i for i in used if len(set(used[i])) < len(used[i])]
    return usual


def cells(rows: Sequence[Row], column: int) -> Row:
    return [row[column] for row in rows if column < len(row) and row[column].strip()]


def _weight(row: Row, rows: Sequence[Row], wanted: Sequence[Column]) -> int:
    """How much a row looks like names: 1 may be chance, as when a label is "question"."""
    known = {name for column in (*wanted, label_column()) for name in column.names} | {"id"}
    chosen = {key(c.chosen) for c in wanted if c.chosen and not c.chosen.isdecimal()}
    keys = {
        name
        for i, name in enumerate(map(key, row))
        if (name in known or name in chosen) and not _recurs(row, rows, i)
    }
    is_plain = bool(keys & {"text", "label", "id"}) and not any(map(_PROSE.search, row))
    return len(keys) + is_plain + len(keys & chosen)


def _as_wide(rows: Sequence[Row], start: int) -> int:
    return sum(filled(row) >= filled(rows[start]) and not _remark(row) for row in rows[:start])


def _remark(row: Row) -> bool:
    return row[0].startswith(("# ", "sep=", "```"))


def _recurs(row: Row, rows: Sequence[Row], column: int) -> bool:
    """Whether the row's cell comes again in its column, as a label does and a name does not."""
    return any(other[column : column + 1] == [row[column]] and other != row for other in rows)


def _is_prose(column: Row) -> bool:
    return 4 * sum(bool(_PROSE.search(cell[:200])) for cell in column) >= len(column)
