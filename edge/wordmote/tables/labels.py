"""A row's labels: from its cells to one cell, and from that cell to names."""

import ast
import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

from ..learning.examples import NONE_OF_THESE, label_key
from ..text.batches import is_missing
from . import columns
from .reading import Choice, Question
from .source import Row, preview
from .table import Table

SEPARATORS = "|;\n,"  # the first is the least likely to be part of a name
NAME_PARTS = 10  # the most parts that separators can cut one name into


class LabelColumns(NamedTuple):
    """The columns that hold labels: by name, or with `marked`, by a mark under each name."""

    positions: list[int]
    marked: Row | None = None

    @classmethod
    def of(cls, table: Table, positions: list[int]) -> "LabelColumns":
        names = [table.columns[i] for i in positions]
        found = [cell for i in positions for cell in columns.cells(table.sample, i)]
        is_marked = len(set(names)) > 1 and bool(found) and columns.are_marks(found)
        return cls(positions, names if is_marked else None)

    def cells(self, row: Sequence[str]) -> tuple[str, ...]:
        """The row's cells that are not blank, or the names that it has marked."""
        if self.marked is None:
            return tuple(row[i] for i in self.positions if row[i].strip())
        pairs = zip(self.marked, self.positions, strict=True)
        return tuple(name for name, i in pairs if columns.mark(row[i]))


def listed(cell: str) -> list[Any] | None:
    """The labels of a list, or of an object with a score for each, as JSON or Python writes it."""
    for parse in (json.loads, ast.literal_eval) if cell.lstrip().startswith(("[", "{")) else ():
        with suppress(
            ValueError, SyntaxError, TypeError, OverflowError, RecursionError, MemoryError
        ):
            value = parse(cell.strip())
            if isinstance(value, dict):
                return [name for name, score in value.items() if float(score or 0) >= 0.5]
            return [label for label in value if not is_missing(label)]
    return None


def split_labels(cell: str, known: Container[str] = ()) -> list[str]:
    """The labels in a cell: a list, or names between separators.

    A name whose key is `known` stays whole, whatever it holds.
    """
    labels = listed(cell)
    if labels is None:
        pieces, labels, start = re.split(f"([{SEPARATORS}])", cell), [], 0
        while start < len(pieces):
            ends = range(min(len(pieces), start + 2 * NAME_PARTS - 1), start + 1, -2)
            whole = (end for end in ends if label_key("".join(pieces[start:end])) in known)
            end = next(whole, start + 1)
            labels.append("".join(pieces[start:end]))
            start = end + 1
    names = (str(label).strip() for label in labels)
    return [name for name in names if label_key(name) not in ("", "none", NONE_OF_THESE)]


def compound_names(cells: Collection[str], commas: str | None, file: str) -> dict[str, str]:
    """The labels of a file that hold a separator, such as "Fees, refunds and invoices", by key."""
    cells = [cell for cell in cells if listed(cell) is None]
    separator = next((s for s in SEPARATORS if any(s in cell.strip() for cell in cells)), None)
    if separator is None or commas == "split":
        return {}
    if separator == ",":
        names = list(_inseparable(cells))
        for name in () if commas else (name for name in names if not _is_phrase(name)):
            problem = f'In {file}, "{preview([name])}" may be one label or several.'
            keep = Choice("keep", "One label", "parts that are always together are one")
            split = Choice("split", "Several labels", "every comma separates")
            raise Question(problem, "commas", [keep, split])
    else:
        # Another separator separates too, but only labels that are also seen apart.
        pieces = {label_key(x): x.strip() for cell in cells for x in cell.split(separator)}
        parts = {key: split_labels(key) for key in pieces}
        seen = Counter(part for found in parts.values() for part in set(found))
        names = [
            pieces[key]
            for key, found in parts.items()
            if len(found) > 1 and any(seen[part] == 1 for part in found)
        ]
    return {label_key(name): name for name in names}


def _inseparable(cells: Iterable[str]) -> dict[str, None]:
    """The runs of parts, between commas with a space after them, that are never seen apart."""
    rows = [piece.strip(" ,").split(", ") for cell in cells for piece in re.split(r",(?! )", cell)]
    before, after = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    for parts in rows:
        for a, b in pairwise(["", *map(label_key, parts), ""]):
            after[a].add(b)
            before[b].add(a)
    runs: list[list[str]] = []
    for parts in rows:
        for a, b in pairwise(["", *parts]):
            if a and len(after[label_key(a)]) == len(before[label_key(b)]) == 1:
                runs[-1].append(b)
            else:
                runs.append([b])
    return dict.fromkeys(", ".join(run) for run in runs if len(run) > 1)


def _is_phrase(name: str) -> bool:
    """Whether it reads as one phrase: "Shipping, Returns & Refunds", or "Yes, please"."""
    last = name.rpartition(", ")[2]
    return bool(re.search(r"\b(and|or)\b|&", last)) or (name[0].isupper() and last[0].islower())
