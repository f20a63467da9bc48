"""Rows from JSON, and from fastText's `__label__` lines."""

import json
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from ..errors import InputError, LimitError
from .rows import MARK, Fault, Row

JSON_CHARACTERS = 100_000_000  # of a document, which is parsed whole, unlike JSON Lines
_LABEL = re.compile(r"(?<!\S)__label__(\S+)\s*")


def record(line: str) -> dict[str, Any]:
    """One line of JSON Lines. A line that is not JSON comes back marked."""
    try:
        return fields(json.loads(line, strict=False)) if line.strip() else {}
    except (ValueError, RecursionError):
        return {MARK: line + Fault.BAD_JSON.mark}


def fields(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {"text": value}


def document(name: str, blocks: Iterable[list[str]]) -> Any:
    parts, size = [], 0
    for block in blocks:
        parts.append("\n".join(block))
        size += len(parts[-1]) + 1
        if size > JSON_CHARACTERS or Fault.TOO_LONG.mark in parts[-1]:
            raise LimitError(f"{name} is too long for one JSON document. Give one object a line.")
    try:
        return json.loads("\n".join(parts), strict=False)
    except json.JSONDecodeError as error:
        raise InputError(f"{name} line {error.lineno} {Fault.BAD_JSON.message}") from None
    except (ValueError, RecursionError):
        raise InputError(f"{name} holds a value too large to read.") from None


def lists(value: dict[str, Any], column: str | None) -> dict[str, list[Any]]:
    """The lists of rows that an object wraps. One that has the text is itself a row."""
    if isinstance(value.get(column or "text"), str):
        return {}
    kinds = dict if any(isinstance(item, str) for item in value.values()) else (dict, str)
    return {k: v for k, v in value.items() if isinstance(v, list) and v and isinstance(v[0], kinds)}


def json_rows(name: str, blocks: Iterable[list[dict[str, Any]]], keys: Row) -> Iterator[list[Row]]:
    known = {*keys, MARK}
    for block in blocks:
        if late := set().union(*block) - known:
            warnings.warn(
                f'{name}: "{min(late)}" is in none of the first rows, and is left out.',
                stacklevel=1,
            )
            known |= late
        yield [
            [item[MARK], *[""] * len(keys[1:])]
            if MARK in item
            else [cell(item.get(k)) for k in keys]
            for item in block
        ]


def cell(value: object) -> str:
    if isinstance(value, str):
        return value
    # pandas writes an empty cell as NaN, the one value that differs from itself.
    return "" if value is None or value != value else json.dumps(value, ensure_ascii=False)


def is_fasttext(lines: list[str]) -> bool:
    """Whether the first line and most others begin or end with a label."""
    ends = [line.split(None, 1)[0] + " " + line.rsplit(None, 1)[-1] for line in lines]
    labelled = [bool(_LABEL.search(pair)) for pair in ends]
    return any(labelled[:1]) and 2 * sum(labelled) > len(labelled)


def fasttext_row(line: str) -> Row:
    """`[label, text]`. Several labels are given as a JSON list."""
    labels = _LABEL.findall(line)
    return [cell(labels) if labels[1:] else "".join(labels), _LABEL.sub("", line).strip()]
