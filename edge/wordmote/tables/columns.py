"""Which of a table's columns could be the ones that are wanted."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from string import digits

from .reading import Choice, Names, as_tuple
from .source import Column, Row, preview

ADDED_COLUMNS = ("prediction", "confidence", "reason")  # what `classify` adds to a table
VALUE = re.compile(r"\s*([^\w\s]?\.?\d(?!.*[^\W\d]{4}).*|#?n/?a|nan|null|-)\s*", re.I)
PROSE = re.compile(r"[^\W\d]\S*\s+\S+\s+\S*[^\W\d]|[\u0e00-\u0eff\u3040-\u9fff]{6}")
# What a column for one label holds, where that label applies and where it does not.
_MARKS = dict.fromkeys(("true", "yes", "y", "x", "✓", "✔"), True)
_MARKS |= dict.fromkeys(("false", "no", "n", "nan", ""), False)

_TEXT = "text sentence utterance query querie question review comment message body content tweet \
phrase feedback description input answer response reply"
_LABEL = "label intent category categorie cat class sentiment topic tag target"
_NO_TEXT = "id name author user email url link address date time timestamp product scores"
TEXT_NAMES = tuple(name + end for name in _TEXT.split() for end in ("", "s", "text"))
LABEL_NAMES = tuple(name + end for name in _LABEL.split() for end in ("", "s", "name"))


def text_column(chosen: Names = None) -> Column:
    return Column(TEXT_NAMES, "column", as_tuple(chosen))


def label_column(chosen: Names = None) -> Column:
    return Column(LABEL_NAMES, "label_column", as_tuple(chosen))


def key(name: str) -> str:
    """Names match whatever their case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name[:1000]).casefold() or name.strip()


def last_word(name: str) -> str:
    return key(re.split(r"[\s_.-]|(?=[A-Z][a-z])", name)[-1])


def matches(chosen: str, names: Sequence[str]) -> list[int]:
    """The positions that the user may mean by a name, a number from 1, or `first..last`."""
    numbers = [str(i + 1) for i in range(len(names))]
    first, dots, last = chosen.partition("..")
    if chosen not in names and first and last and dots not in last:
        starts, ends = matches(first, names), matches(last, names)
        if starts and ends:
            return list(range(starts[0], ends[-1] + 1))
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


def cells(rows: Sequence[Row], column: int) -> Row:
    """The cells of a column that are not blank."""
    return [row[column] for row in rows if column < len(row) and row[column].strip()]


def is_prose(column: Row) -> bool:
    return 4 * sum(bool(PROSE.search(cell[:200])) for cell in column) >= len(column)


@lru_cache(256)
def mark(cell: str) -> bool | None:
    """Whether a cell says yes or no, as 1 and 0 do, or None if it says something else."""
    if (word := cell.strip().casefold()) in _MARKS:
        return _MARKS[word]
    with suppress(ValueError):
        return {0.0: False, 1.0: True}.get(float(word))
    return None


def are_marks(column: Row) -> bool:
    """A stray cell does not change what a column is, and gets an error that names its row."""
    return 10 * sum(mark(cell[:20]) is None for cell in column) <= len(column)


def added(names: Sequence[str]) -> list[int]:
    """The columns that earlier runs of `classify` added."""
    ends = [name.removeprefix("prediction") for name in names if name.startswith("prediction")]
    ours = {
        name + end
        for end in ends
        if "confidence" + end in names or "reason" + end in names
        for name in (*ADDED_COLUMNS, "top", "explanation", "slots")
    }
    return [i for i, name in enumerate(names) if name in ours]


def plausible(
    column: Column, names: Row, rows: Sequence[Row], taken: Iterable[int] = ()
) -> list[list[int]]:
    """Each group of positions that `column` could be. The file leaves no doubt if there is one."""
    passed = {*taken, *added(names)}
    free = {i: cells(rows, i) for i in range(len(names)) if i not in passed}
    if column.names == TEXT_NAMES:
        return [[i] for i in _texts(names, free)]
    if column.names == LABEL_NAMES:
        return _labels(names, free, len(rows))
    usual = [i for i in free if key(names[i]) in column.names]
    return [[i] for i in [i for i in usual if key(names[i]) == column.names[0]] or usual]


def is_named_as_label(name: str) -> bool:
    return _stem(name) in LABEL_NAMES or last_word(name) in LABEL_NAMES


def _texts(names: Row, free: dict[int, Row]) -> list[int]:
    if exact := [i for i in free if key(names[i]) == "text"]:
        return exact
    others = (*_NO_TEXT.split(), *LABEL_NAMES)
    usual = [i for i in free if key(names[i]) in TEXT_NAMES]
    worded = [
        i
        for i, found in free.items()
        if last_word(names[i]) not in others and not all(map(VALUE.fullmatch, found))
    ]
    likely = [i for i in worded if last_word(names[i]) in TEXT_NAMES or is_prose(free[i])]
    found = sorted({*usual, *likely}) or worded
    return [i for i in found if not (free[i] and are_marks(free[i]))] or found


def _labels(names: Row, free: dict[int, Row], rows: int) -> list[list[int]]:
    """By name; or a column of marks for each label; or one that repeats; or earlier predictions."""
    used = [i for i in free if free[i]]
    marked = [i for i in used if are_marks(free[i])]
    if any(len(free[i]) < rows for i in marked):  # where a blank is "no", a column may be blank
        marked = [i for i in free if names[i] and are_marks(free[i])]
    named = _named_labels(names, free)
    named = named or [[i] for i in used if is_named_as_label(names[i]) and i not in marked]
    if named:
        first = named[0][0]  # "cats" may name the column of labels, or one label beside "dogs"
        is_rival = first in marked and len(marked) > len(named[0]) and key(names[first]) != "label"
        return named + [marked] * is_rival
    repeating = [[i] for i in used if len(set(free[i])) < len(free[i])]
    if len(marked) > 1:
        return [marked, *(group for group in repeating if group[0] not in marked)]
    answers = [[i] for i in added(names) if names[i].startswith("prediction")][-1:]
    return (repeating if len(used) == 1 else []) + answers


def _named_labels(names: Row, free: dict[int, Row]) -> list[list[int]]:
    """Columns of one name, or all numbered as `Tag 1` and `Tag 2` are, go together."""
    groups: dict[tuple[str, bool], list[int]] = {}
    for i in free:
        name = re.sub(r"\.\d+$", "", names[i])  # pandas numbers a name that is repeated
        if _stem(name) in LABEL_NAMES:
            groups.setdefault((_stem(name), name[-1] in digits), []).append(i)
    # A column that nobody has filled in yet gives way to one that has labels, as `topics` adds.
    groups = {name: group for name, group in groups.items() if any(map(free.get, group))} or groups
    # The JSON that `classify` writes has the likeliest under "label", and all under "labels".
    for best in ["labels"] * ("scores" in names) + ["label"]:
        if (best, False) in groups:
            return [groups[best, False]]
    return list(groups.values())


def _stem(name: str) -> str:
    return key(name).rstrip(digits)
