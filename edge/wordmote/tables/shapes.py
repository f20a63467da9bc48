"""Documents that are no list of records. Each shape gives such a list, or None if it is not there.

To read another shape, add a function to `SHAPES`.
"""

from typing import Any

from .columns import LABEL_NAMES, PROSE, TEXT_NAMES, key

Record = dict[str, Any]

_EXAMPLES = (*TEXT_NAMES, "patterns", "examples", "samples", "expressions", "trainingphrases")


def by_column(value: Any) -> list[Record] | None:
    """`{"text": ["hello", ...], "label": ["greet", ...]}`"""
    if not (isinstance(value, dict) and all(isinstance(x, list) for x in value.values())):
        return None
    keys = set(map(key, value))
    is_named = "text" in keys or (keys & {*TEXT_NAMES} and keys & {*LABEL_NAMES, "id"})
    if not is_named or len(set(map(len, value.values()))) > 1:
        return None
    return [dict(zip(value, row, strict=True)) for row in zip(*value.values(), strict=True)]


def by_label(value: Any) -> list[Record] | None:
    """`{"greet": ["hello", ...], ...}`"""
    if not (isinstance(value, dict) and len(value) > 1 and all(map(_is_texts, value.values()))):
        return None
    return [record for label, texts in value.items() for record in _records(texts, label)]


def descriptions(value: Any) -> list[Record] | None:
    """`{"greet": "says hello", ...}`. An object with a usual name among its keys is one row."""
    if not (
        isinstance(value, dict)
        and len(value) > 1
        and all(isinstance(x, str) for x in value.values())
    ):
        return None
    if set(map(key, value)) & {*TEXT_NAMES, "label"} or not all(map(PROSE.search, value.values())):
        return None
    return [{"text": text, "label": label} for label, text in value.items()]


def intents(value: Any) -> list[Record] | None:
    """`[{"tag": "greet", "patterns": ["hello", ...], "responses": [...]}, ...]`"""
    if not (value and isinstance(value, list) and all(isinstance(x, dict) for x in value)):
        return None
    first = {key(name): name for name in value[0]}
    labels = [first[name] for name in (*LABEL_NAMES, "name") if name in first]
    lists = [
        first[name] for name in _EXAMPLES if name in first and _is_texts(value[0][first[name]])
    ]
    # What the bot says back is no example.
    lists = [name for name in lists if not key(name).startswith(("response", "answer", "repl"))]
    has_text = any(isinstance(value[0].get(name), str) for name in ("text", "body", "message"))
    if has_text or not labels or len(lists) != 1:
        return None
    return [record for x in value for record in _records(x.get(lists[0]), x.get(labels[0]))]


def annotated(value: Any) -> list[Record] | None:
    """`[["hello", {"cats": {"greet": 1, ...}}], ...]`"""
    if not (value and isinstance(value, list)):
        return None
    if not all(isinstance(x, list) and list(map(type, x)) == [str, dict] for x in value):
        return None
    return [{"text": text, **notes} for text, notes in value]


def pairs(value: Any) -> list[Record] | None:
    """`[["hello", "greet"], ...]`, where the second of each pair repeats, as labels do."""
    if not (isinstance(value, list) and all(_is_texts(x) and len(x) == 2 for x in value)):
        return None
    texts, labels = ({pair[i] for pair in value} for i in (0, 1))
    if 2 * len(labels) > len(texts):
        return None
    return [{"text": text, "label": label} for text, label in value]


SHAPES = (by_column, by_label, descriptions, intents, annotated, pairs)


def records(value: Any) -> list[Record] | None:
    """The records of the first shape that fits, which may be wrapped in an object of one key."""
    inner = list(value.values()) if isinstance(value, dict) and len(value) == 1 else []
    found = (shape(part) for part in (value, *inner) for shape in SHAPES)
    return next(filter(None, found), None)


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(text, str) for text in value)


def _records(texts: Any, label: Any) -> list[Record]:
    """A label with no text still has a row."""
    texts = texts if isinstance(texts, list) else [texts]
    return [{"text": text, "label": label} for text in texts or [""]]
