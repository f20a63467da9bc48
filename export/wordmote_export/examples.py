"""Labelled texts from users' tables, with each label spelled one way."""

import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from wordmote import tables
from wordmote.errors import InputError

Scores = dict[str, float]


@dataclass(frozen=True)
class Examples:
    """Texts with their labels. `scores` holds each row's soft target, if it has one."""

    texts: list[str]
    labels: list[str]
    scores: list[Scores | None]
    notes: list[str]  # sentences for the user on what was merged or skipped


def label_key(label: str) -> str:
    """Spellings with one key are one label: they differ in case, in spaces, or as 1.0 from 1."""
    key = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    return re.sub(r"^(-?\d+)\.0$", r"\1", key)


def read_examples(
    paths: Sequence[str | Path] | str | Path,
    text_column: str | None = None,
    label_column: str | None = None,
    *,
    min_labels: int = 2,
) -> Examples:
    """Read the rows of every file, in order. Training needs two labels; a test set may have one."""
    paths = [paths] if isinstance(paths, str | Path) else paths
    wanted = [tables.text_column(text_column, "--text-column"), tables.label_column(label_column)]
    notes: list[str] = []
    rows = [row for path in paths for row in _read(path, wanted, notes)]
    spelling = _choose_spellings(Counter(label for _, label, _ in rows), notes)
    if len(spelling) < min_labels:
        raise InputError(
            f'{", ".join(map(str, paths))} has only one label, "{rows[0][1].strip()}". '
            "A classifier needs rows of at least two."
        )
    typed = {label for _, label, _ in rows} | {key for *_, soft in rows for key in soft or ()}
    merged = {label: spelling.get(label_key(label), label) for label in typed}
    return Examples(
        [text for text, _, _ in rows],
        [merged[label] for _, label, _ in rows],
        [soft and {merged[label]: p for label, p in soft.items()} for _, _, soft in rows],
        notes,
    )


def _read(
    path: str | Path, wanted: list[tables.Column], notes: list[str]
) -> Iterator[tuple[str, str, Scores | None]]:
    with tables.open_table(path, wanted) as table:
        text, label = map(table.position, wanted)
        if text == label:
            raise InputError(f'{path}: "{table.columns[text]}" can\'t be both text and label.')
        names = table.columns[text], table.columns[label]
        if [name.lower() for name in names] != ["text", "label"]:
            notes.append(f'{path}: texts are from column "{names[0]}", labels from "{names[1]}".')
        scores = table.columns.index("scores") if "scores" in table.columns else None
        kept = 0
        skipped: dict[str, list[int]] = defaultdict(list)
        for number, row in enumerate(table, 1):
            if not row[text].strip() or not row[label].strip():
                if any(map(str.strip, row)):
                    skipped["label" if row[text].strip() else "text"].append(number)
            elif row != table.columns:  # files joined end to end repeat their header
                kept += 1
                soft = None if scores is None else _soft_target(row[scores], path, number)
                yield row[text], row[label], soft
    if not kept:
        raise InputError(f"{path} has no rows with both a text and a label.")
    for missing, numbers in skipped.items():
        notes.append(
            f"{path}: skipped {len(numbers):,} of {kept + sum(map(len, skipped.values())):,} rows "
            f"for having no {missing} (the first is data row {numbers[0]:,})."
        )


def _soft_target(cell: str, path: str | Path, number: int) -> Scores | None:
    if not cell.startswith("{"):
        return None
    try:
        scores = {label: float(p) for label, p in json.loads(cell).items()}
        if all(0 <= p <= 1 for p in scores.values()):
            return scores if any(scores.values()) else None
    except (ValueError, TypeError):
        pass
    raise InputError(f'{path} data row {number}: "scores" must give each label a probability.')


def _choose_spellings(counts: Counter[str], notes: list[str]) -> dict[str, str]:
    """For each label's key, the spelling typed most often."""
    groups: dict[str, list[str]] = defaultdict(list)
    for label, _ in counts.most_common():
        groups[label_key(label)].append(label)
    chosen = {key: " ".join(group[0].split()) for key, group in groups.items()}
    for key, group in groups.items():
        if len(group) > 1:
            spellings = ", ".join(f'"{label}"' for label in group)
            notes.append(f'Merged the labels {spellings} into "{chosen[key]}".')
    return chosen
