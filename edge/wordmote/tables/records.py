"""Rows from JSON, and from fastText's `__label__` lines."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from .. import limits
from ..errors import InputError, LimitError
from ..text.batches import is_missing
from . import header, shapes
from .columns import matches
from .faults import Fault
from .source import MARK, Layout, Row, Source, chunks, preview

JSON_CHARACTERS = 100_000_000  # of a document, which is parsed whole, unlike JSON Lines
_LABEL = re.compile(r"(?<!\S)__label__(\S+)\s*")
_parse = json.JSONDecoder(strict=False).decode


def is_json(source: Source, first: str) -> bool:
    if source.suffix in (".json", ".jsonl", ".ndjson"):
        return True
    is_object = first.startswith("{") and MARK not in _record(first)
    return is_object or bool(re.match(r'[\[{]$|\[ *{ *("|$)', first))


def lay_out_json(source: Source, blocks: Iterator[list[str]], first: str) -> Layout:
    """JSON Lines, or one document."""
    is_document = first.startswith("[") or MARK in (record := _record(first))
    if not is_document and (_lists(source, record) or _shaped(source, record)):
        sample, blocks = source.peek(blocks, 2)
        is_document = sum(map(bool, sample)) == 1
    if is_document:
        return lay_out_document(source, _document(source, blocks))
    return _lay_out(source, (list(map(_record, block)) for block in blocks))


def lay_out_document(source: Source, value: Any) -> Layout:
    """A parsed document that is or wraps a list of rows, or has one of the other `shapes`."""
    rows = _shaped(source, value) if source.reading.sheet is None else None
    if rows is None:
        if isinstance(value, dict) and (found := _lists(source, value)):
            samples = {key: preview(map(_cell, _fields(value[key][0]).values())) for key in found}
            value = value[header.choose_part(source, "list", samples, found)]
        rows = _shaped(source, value) or (value if isinstance(value, list) else [value])
    keys = dict.fromkeys(chain.from_iterable(map(_fields, rows)))
    return _lay_out(source, chunks(map(_fields, rows), 2000), keys)


def _shaped(source: Source, value: Any) -> list[shapes.Record] | None:
    """A shape that would lose a column which the user has named is not the one meant."""
    rows = shapes.records(value)
    chosen = (name for column in source.wanted for name in column.chosen)
    return rows if rows and all(matches(name, list(rows[0])) for name in chosen) else None


def _lay_out(
    source: Source, parsed: Iterator[list[dict[str, Any]]], every_key: Iterable[str] = ()
) -> Layout:
    """The columns are `every_key`, or in a stream, the first rows' keys."""
    head, parsed = source.peek(parsed)
    if len(source.wanted) > 1 and not any(head):
        raise InputError(f"{source.name} is empty.")
    pairs = [pair for item in head for pair in item.items() if pair[0] != MARK]
    keys = list(every_key or dict(pairs)) or ["text"]
    limits.check(f"keys in {source.name}", len(keys), header.COLUMNS)
    nested = frozenset(key for key, value in pairs if isinstance(value, list | dict))

    def rows(items: list[dict[str, Any]]) -> list[Row]:
        for late in sorted(set().union(*items) - {*keys, MARK})[:1]:
            source.note(f'"{late}" is in none of the first rows, and is left out.')
        return [[x[MARK]] if MARK in x else [_cell(x.get(key)) for key in keys] for x in items]

    return Layout(map(rows, parsed), rows(head), keys, nested=nested)


def _record(line: str) -> dict[str, Any]:
    try:
        return _fields(_parse(line)) if line.strip() else {}
    except (ValueError, RecursionError):
        return {MARK: line + Fault.BAD_JSON.mark}


def _fields(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {"text": value}


def _cell(value: object) -> str:
    if isinstance(value, str):
        return value
    # pandas writes an empty cell as NaN.
    return "" if is_missing(value) else json.dumps(value, ensure_ascii=False)


def _document(source: Source, blocks: Iterator[list[str]]) -> Any:
    text = ""
    for block in blocks:
        text += "\n".join(block) + "\n"
        if len(text) > JSON_CHARACTERS or block[-1].endswith(Fault.TOO_LONG.mark):
            raise LimitError(f"{source.name} is too long to parse whole. Give one object a line.")
    try:
        return _parse(text)
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", 1)
        raise InputError(f"{source.name} line {line} {Fault.BAD_JSON.message}") from None


def _lists(source: Source, value: dict[str, Any]) -> list[str]:
    """The keys of the lists of rows that an object wraps. One that has the text is itself a row."""
    if any(isinstance(value.get(name), str) for name in source.wanted[0].chosen or ["text"]):
        return []
    kinds = dict if any(isinstance(item, str) for item in value.values()) else (dict, list, str)
    return [k for k, v in value.items() if isinstance(v, list) and v and isinstance(v[0], kinds)]


def is_fasttext(lines: list[str]) -> bool:
    """Whether the first line and most others begin or end with a label."""
    ends = (line.split(None, 1)[:1] + line.rsplit(None, 1)[-1:] for line in lines)
    labelled = [any(map(_LABEL.match, words)) for words in ends]
    return labelled[0] and 2 * sum(labelled) > len(labelled)


def lay_out_fasttext(source: Source, blocks: Iterator[list[str]]) -> Layout:
    """Several labels on a line are given as a JSON list."""

    def row(line: str) -> Row:
        labels = _LABEL.findall(line)
        return [_cell(labels) if labels[1:] else "".join(labels), _LABEL.sub("", line).strip()]

    sample, rows = source.peek(list(map(row, block)) for block in blocks)
    return Layout(rows, sample, ["label", "text"])
