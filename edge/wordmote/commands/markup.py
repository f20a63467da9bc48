"""Slots in a row's text, marked as Rasa does: `turn on the [kitchen](room) light`."""

import json
import re
from collections.abc import Iterable
from typing import Any

from ..errors import InputError
from ..prediction import Entity

# A Markdown link's target has a scheme, a slash, a dot or a "#", and so is no slot's name.
_MARK = re.compile(
    r"""(?<![A-Za-z0-9_!])\[(?P<text>[^\[\]\n]+)\]
    (?: \((?!(?i:https?|ftp|file|mailto|tel|sms|cid|data):)
          (?P<name>[^\W\d][\w-]*)(?::(?!/)(?P<value>[^()\n]+))?\)
    | (?P<json>\{(?=[^}\n]{0,200}entity)[^{}\n]+\} | \[\{(?=[^}\n]{0,200}entity)[^\[\]\n]+\]) )""",
    re.VERBOSE,
)


def unmarked(marked: str) -> tuple[str, list[Entity]]:
    """The plain text and its entities. A value is None unless the mark gives one."""
    text, entities, at = "", [], 0
    for mark in _MARK.finditer(marked) if "]" in marked else ():
        if words := mark["text"].strip():
            name, value = _described(mark["json"]) if mark["json"] else mark.group("name", "value")
            text += marked[at : mark.start()]
            start = len(text) + mark["text"].index(words)
            entities.append(Entity(name, value, words, start, start + len(words)))
            text, at = text + mark["text"], mark.end()
    return text + marked[at:], entities


def marked(text: str, entities: Iterable[Entity]) -> str:
    """The inverse of `unmarked`. What no mark can hold, such as a fixed value, is left out."""
    for name, value, said, start, end in sorted(entities, key=lambda entity: -entity.start):
        described = {"entity": name} | ({} if value is None else {"value": value})
        for mark in f"({name})", json.dumps(described, ensure_ascii=False):
            written = text[:start][-1:] + f"[{said}]{mark}"
            if [found[:3] for found in unmarked(written)[1]] == [(name, value, said)]:
                text = f"{text[:start]}[{said}]{mark}{text[end:]}"
                break
    return text


def slot_name(entity: dict[str, Any]) -> str:
    """An entity with a role is a slot of its own, such as `city.departure`."""
    return ".".join(str(entity[key]) for key in ("entity", "role") if entity.get(key))


def _described(written: str) -> tuple[str, Any]:
    try:
        found = json.loads(re.sub("[“”]", '"', written))
        found = found[0] if isinstance(found, list) else found
        if found["entity"]:
            return slot_name(found), found.get("value")
    except (ValueError, KeyError):
        pass
    raise InputError(f'{written:.60} is not like {{"entity": "room", "value": "lounge"}}.')
