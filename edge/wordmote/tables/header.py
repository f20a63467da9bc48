"""Which rows of a table are its header, and what they name the columns."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

from ..errors import InputError, LimitError
from .columns import (
    PROSE,
    TEXT_NAMES,
    VALUE,
    added,
    cells,
    choices,
    is_prose,
    key,
    label_column,
    last_word,
    matches,
    plausible,
    text_column,
)
from .reading import Choice, Question
from .source import Column, Layout, Row, Source, filled, preview

COLUMNS = 16_384
TITLES = 3  # the most rows as wide as the header that may stand above it


def lay_out(source: Source, blocks: Iterator[list[Row]], rows: list[Row], delimiter: str) -> Layout:
    """Name the columns from the header among the first `rows`, or by number if there is none."""
    if max(map(len, rows), default=0) > COLUMNS:
        raise LimitError(f"{source.name} has a row of over {COLUMNS:,} cells.")
    number = _header_row(source, rows)
    more = _subheaders(rows, number - 1) if number else []
    end = more[-1] + 1 if more else number
    widths = Counter(len(row) for row in rows[end:] if filled(row))
    width = max(widths, key=widths.__getitem__ if delimiter else int, default=1)
    captions: Row = []
    if number:
        if not filled(names := [name.strip() for row in rows[number - 1 : number] for name in row]):
            raise InputError(f"{source.name} has no names in row {number}.")
        if more:
            source.note(f"the header is rows {number} to {end}.")
            names = _spanned(names, captions := [name.strip() for name in rows[more[0]]])
        names += [""] * (0 if delimiter else width - len(names))  # a sheet's rows end early
    else:
        names = [str(i + 1) for i in range(width)] if width > 1 else ["text"]
        for column in text_column(), label_column():
            groups = plausible(column, names, rows, matches("text", names))
            if len(found := list(chain(*groups))) == 1:
                names[found[0]] = column.names[0]
    return Layout(blocks, rows[end:], names, end, delimiter, captions=captions)


def _subheaders(rows: Sequence[Row], start: int) -> list[int]:
    """The rows under the names at `start` that belong to the header, as in a survey's export."""
    after = [i for i in range(start + 1, len(rows))[:40] if filled(rows[i])]
    # The header may end with a row of JSON objects, which are for programs.
    are_objects = [_is_objects(rows[i]) for i in after[:3]]
    for count in 1, 2:
        if are_objects == [i == count - 1 for i in range(len(are_objects))] and after[count - 1 :]:
            return after[:count]
    if after[1:] and _is_captions(rows[start], rows[after[0]], [rows[i] for i in after[1:]]):
        return after[:1]
    return []


def _is_objects(row: Row) -> bool:
    return 2 * sum(cell.lstrip().startswith('{"') for cell in row) > filled(row) > 1


def _is_captions(names: Row, row: Row, below: list[Row]) -> bool:
    """Whether a row is more of the header: it lacks the numbers and dates that the others have.

    It must also repeat a name, stand under a blank one, or say that a column holds text.
    """
    if any(map(VALUE.fullmatch, [*names, *row])):
        return False
    pairs = [(a.strip(), b.strip()) for a, b in zip_longest(names, row, fillvalue="")]
    over_values = [
        pair
        for i, pair in enumerate(pairs)
        if sum(map(bool, map(VALUE.fullmatch, cells(below, i)))) > len(below) / 2
    ]
    if len(over_values) > 1 and any(a and key(a) == key(b) for a, b in over_values):
        return True
    return sum(bool(name) and not caption for name, caption in over_values) > 1 and any(
        not name or (last_word(caption) in TEXT_NAMES and not PROSE.search(caption))
        for name, caption in pairs
        if caption
    )


def _spanned(names: Row, captions: Row) -> Row:
    """A name with blanks after it spans those columns, and each adds its own caption."""
    names, spanning = names + [""] * (len(captions) - len(names)), ""
    is_blank = [not name for name in names] + [False]
    for i, caption in enumerate(captions):
        spanning = names[i] or spanning
        if caption and (is_blank[i] or (is_blank[i + 1] and captions[i + 1])):
            names[i] = f"{spanning}: {caption}".removeprefix(": ")
    return names


def _header_row(source: Source, rows: list[Row]) -> int:
    if source.reading.header is not None:
        return source.reading.header
    number = find(rows, source.wanted)
    if number and filled(titles := list(chain(*rows[: number - 1]))):
        source.note(f"the header is row {number}. Left out above it: {preview(titles)}")
    if number is not None:
        return number
    if len(source.wanted) == 1 and "".join(source.wanted[0].chosen).isdecimal():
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
    least = max(2, max(map(filled, rows), default=0) / 2)
    top = next((i for i, r in enumerate(rows) if filled(r) >= least and not _remark(r)), None)
    if top is not None and _subheaders(rows, top):
        return top + 1
    if (start := named(rows, wanted)) is None and (start := top) is None:
        return 0
    first, is_single = rows[start], filled(rows[start]) == 1
    is_sure = _weight(first, rows, wanted) > 1
    if _as_wide(rows, start):
        return start + 1 if is_sure and not (is_single and filled(rows[start - 1])) else None
    if is_sure or is_single:
        return start + 1
    is_header = is_data = False
    for i, name in enumerate(first):
        if name.strip() and (below := cells(rows[start + 1 :], i)):
            if all(map(VALUE.fullmatch, below)):
                is_data |= bool(VALUE.fullmatch(name))
                is_header |= not VALUE.fullmatch(name)
            is_data |= _recurs(first, rows, i)
            is_header |= key(name) in TEXT_NAMES and is_prose(below)
    return None if is_header == is_data else (start + 1) * is_header


def _weight(row: Row, rows: Sequence[Row], wanted: Sequence[Column]) -> int:
    """How much a row looks like names: 1 may be chance, as when a label is "question"."""
    known = {name for column in (*wanted, label_column()) for name in column.names} | {"id"}
    chosen = {key(name) for column in wanted for name in column.chosen if not name.isdecimal()}
    keys = {
        name
        for i, name in enumerate(map(key, row))
        if (name in known or name in chosen) and not _recurs(row, rows, i)
    }
    is_plain = bool(keys & {"text", "label", "labels", "id"}) and not any(map(PROSE.search, row))
    return len(keys) + is_plain + len(keys & chosen) + len(added(row))


def _as_wide(rows: Sequence[Row], start: int) -> int:
    return sum(filled(row) >= filled(rows[start]) and not _remark(row) for row in rows[:start])


def _remark(row: Row) -> bool:
    return row[0].startswith(("# ", "sep=", "```"))


def _recurs(row: Row, rows: Sequence[Row], column: int) -> bool:
    """Whether the row's cell comes again in its column, as a label does and a name does not."""
    return any(other[column : column + 1] == [row[column]] and other != row for other in rows)
