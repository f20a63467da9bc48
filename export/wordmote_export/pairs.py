"""Pairs of words or phrases with a score for how related they are, as in BiRD and SimLex."""

import math
import unicodedata
from pathlib import Path

from wordmote import limits
from wordmote.errors import InputError
from wordmote.tables import Column, Question, Reading, Row, Table, open_table
from wordmote.tables.reading import as_tuple
from wordmote.tables.source import Cell, is_data

PAIRS = 1_000_000
_TERMS = ("word", "term", "phrase", "text", "sentence")
_NAMES = (
    tuple(f"{name}1" for name in _TERMS),
    tuple(f"{name}2" for name in _TERMS),
    ("score", "relatednessscore", "relatedness", "similarity", "simlex999", "humanmean"),
)


def read_pairs(path: str | Path, reading: Reading | None = None) -> list[tuple[str, str, float]]:
    """`(a, b, score)` for each row. `reading.column` lists the three columns, with commas."""
    reading = reading or Reading()
    chosen = [name.strip() for names in as_tuple(reading.column) for name in names.split(",")]
    if len(chosen) not in (0, 3):
        raise InputError("For pairs, --column takes two terms and a score, as in --column 1,2,4.")
    wanted = [Column(names, "column", tuple(chosen[i : i + 1])) for i, names in enumerate(_NAMES)]
    pairs = []
    with open_table(path, wanted, reading) as table:
        positions = _positions(table, wanted)
        for rows, numbers, faults in table.batches():
            limits.check(f"rows in {table.name}", numbers[-1], PAIRS)
            for i, row in enumerate(rows):
                line = "".join(row).strip()
                if is_data(row, table.columns) and not line.startswith(("#", "```")):
                    place = f"{table.name} row {numbers[i]}"
                    if i in faults:
                        raise InputError(f"{place} {faults[i].message}")
                    pairs.append(_pair(line.split() if table.plain else row, positions, place))
    if len(pairs) < 2:
        raise InputError(f"{path} has fewer than two scored pairs.")
    return pairs


def _positions(table: Table, wanted: list[Column]) -> list[int]:
    """Three columns of other names, or of none, are read in order. So are words between spaces."""
    if table.plain:
        chosen = ["".join(column.chosen) for column in wanted]
        return [int(name) - 1 if name.isdecimal() else i for i, name in enumerate(chosen)]
    try:
        return [table.position(column) for column in wanted]
    except Question as question:
        used = {i: c for i, c in enumerate(table.choices()) if c.sample != "empty"}
        if len(used) == 3 and not wanted[0].chosen:
            return list(used)
        listed = "; ".join(f"{i + 1} ({c.name}: {c.sample})" for i, c in list(used.items())[:12])
        raise InputError(
            f"{question.problem} Choose two terms and a score, as --column 1,2,3, from: {listed}."
        ) from None


def _pair(row: Row, positions: list[int], place: str) -> tuple[str, str, float]:
    cells = [row[i].strip() for i in positions if i < len(row)]
    if len(cells) == 3 and isinstance(last := row[positions[2]], Cell):
        cells[2] = last.stored  # a workbook may show fewer digits than it holds
    try:
        a, b, typed = cells
        # Scores are small, so a comma in one is a decimal comma.
        score = float(
            unicodedata.normalize("NFKC", typed).replace(",", ".").replace("\N{MINUS SIGN}", "-")
        )
        if a and b and math.isfinite(score):
            return a, b, score
    except ValueError:
        pass
    raise InputError(f"{place} should be two terms and a number, but is: {', '.join(cells)[:80]}")
