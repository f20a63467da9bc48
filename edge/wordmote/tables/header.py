"""Which row of a table is its header, and which columns could be the one that is wanted."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from ..errors import InputError, LimitError
from .reading import Choice, Question
from .source import Column, Layout, Row, Source, filled, preview

COLUMNS = 16_384
TITLES = 3  # the most rows as wide as the header that may stand above it
_VALUE = re.compile(r"\s*([^\w\s]?\.?\d(?!.*[^\W\d]{4}).*|n/?a|nan|null|-)\s*", re.I)
_PROSE = re.compile(r"[^\W\d]\S*\s+\S+\s+\S*[^\W\d]|[\u0e00-\u0eff\u3040-\u9fff]{6}")
_TEXT = "text sentence utterance query querie question review comment message body content tweet \
phrase feedback description input answer response reply"
_LABEL = "label intent category categorie class sentiment topic tag target"
_NO_TEXT = "id name author user email url link address date time timestamp product scores"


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


def choices(names: Row, samples: Iterable[str]) -> list[Choice]:
    """Each is chosen by its number, unless that number is another's name."""
    clashes = {name for i, name in enumerate(names, 1) if name != str(i)}
    return [
        Choice(name if str(i) in clashes else str(i), preview([name or str(i)]), sample)
        for i, (name, sample) in enumerate(zip(names, samples, strict=True), 1)
    ]


def lay_out(source: Source, blocks: Iterator[list[Row]], rows: list[Row], delimiter: str) -> Layout:
    """Name the columns from the header among the first `rows`, or by number if there is none."""
    if max(map(len, rows), default=0) > COLUMNS:
        raise LimitError(f"{source.name} has a row of over {COLUMNS:,} cells.")
    number = _header_row(source, rows)
    widths = Counter(len(row) for row in rows[number:] if filled(row))
    width = max(widths, key=widths.__getitem__ if delimiter else int, default=1)
    if number:
        if not filled(names := [name.strip() for row in rows[number - 1 : number] for name in row]):
            raise InputError(f"{source.name} has no names in row {number}.")
        names += [""] * (0 if delimiter else width - len(names))  # a sheet's rows end early
    else:
        names = [str(i + 1) for i in range(width)] if width > 1 else ["text"]
        for column in text_column(), label_column():
            if len(found := plausible(column, names, rows, matches("text", names))) == 1:
                names[found[0]] = column.names[0]
    return Layout(blocks, rows[number:], names, number, delimiter)


def _header_row(source: Source, rows: list[Row]) -> int:
    if source.reading.header is not None:
        return source.reading.header
    number = find(rows, source.wanted)
    if number and filled(titles := list(chain(*rows[: number - 1]))):
        source.note(f"the header is row {number}. Left out above it: {preview(titles)}")
    if number is not None:
        return number
    if len(source.wanted) == 1 and (source.wanted[0].chosen or "").isdecimal():
        source.note("every row is answered. If one is a header, give --header-row.")
        return 0
    tops = [Choice(i, f"Row {i}", preview(row)) for i, row in enumerate(rows, 1) if filled(row)]
    options = [Choice(0, "No header", "every row is data"), *tops[: TITLES + 1]]
    raise Question(f"{source.name} may or may not have a header.", "header", options)


def choose_part(source: Source, kind: str, samples: dict[str, str], likely: Row) -> str:
    """The one sheet of a workbook, or list of a JSON object, that is to be read."""
    titles, problem = list(samples), f"has several {kind}s of data"
    if (chosen := source.reading.sheet) is not None:
        likely, problem = [titles[i] for i in matches(chosen, titles)], f'has no {kind} "{chosen}"'
    if len(likely) == 1:
        return likely[0]
    offered = dict(zip(titles, choices(titles, samples.values()), strict=True))
    raise Question(f"{source.name} {problem}.", "sheet", [offered[t] for t in likely or titles])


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
