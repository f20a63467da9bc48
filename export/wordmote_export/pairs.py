"""Pairs of words or phrases with a score for how related they are, as in BiRD and SimLex."""

import math
import warnings
from pathlib import Path

from wordmote.errors import InputError
from wordmote.tables import Column, Row, open_table

_ADVICE = 'Name the columns "word1", "word2" and "score".'
_TERMS = ("word", "term", "phrase", "text", "sentence")
_SCORES = ("score", "relatedness score", "relatedness", "similarity", "simlex999", "human (mean)")
_WANTED = [
    Column(tuple(f"{name}1" for name in _TERMS), _ADVICE),
    Column(tuple(f"{name}2" for name in _TERMS), _ADVICE),
    Column(_SCORES, _ADVICE),
]


def read_pairs(path: str | Path) -> list[tuple[str, str, float]]:
    """`(a, b, score)` for each row. Three columns of other names, or none, are read in order."""
    with open_table(path, _WANTED) as table:
        rows = [row[0].split() if table.plain else row for row in table]
        try:
            positions = [table.position(column) for column in _WANTED]
        except InputError:
            used = [i for i, name in enumerate(table.columns) if name]
            positions = [0, 1, 2] if table.plain else used
            if len(positions) != 3:
                raise
            if not table.plain and not (last := table.columns[used[2]]).isdecimal():
                message = f'{path}: the first row is read as a header, with scores under "{last}".'
                warnings.warn(message, stacklevel=1)
    pairs = [
        _pair(row, positions, f"{path} data row {number}")
        for number, row in enumerate(rows, 1)
        if any(map(str.strip, row)) and not "".join(row).startswith("#")
    ]
    if len(pairs) < 2:
        raise InputError(f"{path} has fewer than two scored pairs.")
    return pairs


def _pair(row: Row, positions: list[int], place: str) -> tuple[str, str, float]:
    cells = [row[i].strip() for i in positions if i < len(row)]
    try:
        a, b, typed = cells
        # Scores are small, so a comma in one is a decimal comma.
        score = float(typed.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
        if a and b and math.isfinite(score):
            return a, b, score
    except ValueError:
        pass
    raise InputError(f"{place} should be two terms and a number, but is: {', '.join(cells)[:80]}")
