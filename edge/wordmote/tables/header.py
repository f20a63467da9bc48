"""Find a table's header among title rows, and a column by its name."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

Row = list[str]
NUMBER = re.compile(r"[+-]?(\d[\d.,]*|\.\d+)([eE][+-]?\d+)?%?")


@dataclass(frozen=True)
class Column:
    """A column that a caller wants: its usual names, the first preferred, or the one chosen."""

    usual: tuple[str, ...]
    advice: str
    chosen: str | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return self.usual if self.chosen is None else (self.chosen,)


_TEXT = "text sentence utterance query question review comment message body content tweet phrase \
feedback description input"
_LABEL = "label intent category class sentiment topic tag target"


def text_column(chosen: str | None, flag: str) -> Column:
    names = [name + end for name in _TEXT.split() for end in ("", "s", " text")]
    return Column((*names, "queries"), f"Name one with {flag}.", chosen)


def label_column(chosen: str | None = None) -> Column:
    names = [name + end for name in _LABEL.split() for end in ("", "s", " name")]
    return Column(tuple(names), "Name one with --label-column.", chosen)


def key(name: str) -> str:
    """Column names match whatever their case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name).casefold() or name.strip()


def filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def named_header(rows: Sequence[Row], names: Collection[str]) -> int | None:
    """The position of the row that has the most of `names`, with nothing but titles above it."""
    best, position, widest = (0, 0), None, 0
    for index, row in enumerate(rows[:30]):
        found = {
            key(cell)
            for column, cell in enumerate(row)
            if key(cell) in names and not _recurs(rows[index:], column)
        }
        rank = (len(found), min(filled(row), 2))
        if found and rank > best and (len(found) > 1 or filled(row) > widest):
            best, position = rank, index
        if not filled(row):
            widest = min(widest, 0 if index < 5 else 1)  # an empty row ends a title
        elif not _is_remark(row):
            widest = max(widest, filled(row))
    return position


def find_header(rows: Sequence[Row], names: Collection[str]) -> tuple[int, Row]:
    """How many of the first `rows` come before the data, and the names of the columns."""
    start = named_header(rows, names)
    if start is None:
        start = next(
            (i for i, row in enumerate(rows) if filled(row) > 1 and not _is_remark(row)), None
        )
        if start is None:
            return 0, ["text"]
        first = rows[start]
        if any(
            NUMBER.fullmatch(cell.strip()) or _recurs(rows[start:], column)
            for column, cell in enumerate(first)
        ):
            return start, _name_by_content(rows[start:])
    return start + 1, [cell.strip() for cell in rows[start]]


def _is_remark(row: Row) -> bool:
    return row[0].startswith(("# ", "sep=", "```"))


def _recurs(rows: Sequence[Row], column: int) -> bool:
    """Whether the first row's cell comes again below it, as a label does and a name does not."""
    cell = rows[0][column]
    return bool(cell.strip()) and any(
        row[column : column + 1] == [cell] and row != rows[0] for row in rows[1:]
    )


def _name_by_content(rows: Sequence[Row]) -> Row:
    """Without a header, columns go by number. Of two, the wordier one holds the texts."""
    used = [i for i, cell in enumerate(rows[0]) if cell.strip()]
    names = [str(i + 1) if i in used else "" for i in range(len(rows[0]))]
    if len(used) == 2:
        cells = {i: [row[i] for row in rows if i < len(row)] for i in used}
        other, text = sorted(used, key=lambda i: sum(map(len, set(cells[i]))))
        names[text] = "text"
        if len(set(cells[other])) < len(cells[other]):
            names[other] = "label"
    return names
