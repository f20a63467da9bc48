"""What a bundle knows of its slots besides weights: their kinds, lists and labels."""

from __future__ import annotations

import json
import re
from datetime import datetime
from typing import Any, NamedTuple

from . import values

TEXT = "text"  # the kind of a slot that is not built in
MULTIPLIER = "*"  # before a slot's name among fixed values: what its number is multiplied by
VARIANT = "#"  # in a slot's name, before the number of a further list that fills it
STAND_IN = "something"  # for any free text, where only the words around it should count
MOST_SLOTS, MOST_FIXED = 256, 512
Lists = dict[str, dict[str, Any]]  # for each slot, the value of each way to say one
_WORD = re.compile(r"[^\W_]+")


def key(said: str) -> str:
    """What a list is searched by: the words, whatever their case and punctuation."""
    return " ".join(_WORD.findall(said.casefold())) or said.strip()


class Slot(NamedTuple):
    name: str
    kind: str
    listed: dict[str, Any]  # by `key`
    is_closed: bool  # whether it has few values, so that "this and that" is two
    repeats: bool  # whether some row has two of its values

    def value(self, said: str, now: datetime | None) -> Any:
        """None if these words are neither in the list nor of the built-in kind."""
        if self.listed and (found := self.listed.get(key(said))) is not None:
            return found
        return None if self.kind == TEXT else values.resolve(self.kind, said, now)

    @property
    def is_open(self) -> bool:
        """Whether any words may come."""
        return self.kind == TEXT and not self.is_closed

    @property
    def description(self) -> str:
        listed = f"a list of {len(set(map(repr, self.listed.values()))):,}" * bool(self.listed)
        built_in = self.kind * (self.kind != TEXT)
        return " or ".join(filter(None, [built_in, listed])) or "free text"


class Schema(NamedTuple):
    """A token's tag is 0 outside a value; 1 + 2s begins one of slot s, and 2 + 2s goes on with it.

    The tags after those are for whole texts: each stands for one set of `fixed` values.
    """

    slots: list[Slot]
    fixed: list[dict[str, Any]]
    labels: dict[str, list[list[int]]]  # for each label, its slots and its sets of fixed values

    @property
    def tags(self) -> int:
        return 1 + 2 * len(self.slots) + len(self.fixed)

    def token_tags(self, label: str) -> list[int]:
        return [0, *(2 * slot + i for slot in self.labels[label][0] for i in (1, 2))]

    def text_tags(self, label: str) -> list[int]:
        return [1 + 2 * len(self.slots) + i for i in self.labels[label][1]]

    def as_json(self) -> bytes:
        return json.dumps(self, separators=(",", ":"), default=str).encode()

    @classmethod
    def from_json(cls, data: bytes) -> Schema:
        """Raises ValueError for anything that `as_json` would not write."""
        try:
            slots, fixed, labels = json.loads(data)
            schema = cls([Slot(*slot) for slot in slots], fixed, labels)
            if schema._is_sound():
                return schema
        except (TypeError, AttributeError, RecursionError):
            pass
        raise ValueError

    def _is_sound(self) -> bool:
        sizes = len(self.slots), len(self.fixed)
        return (
            sizes[0] <= MOST_SLOTS
            and sizes[1] <= MOST_FIXED
            and all(type(s.name) is str and type(s.listed) is dict for s in self.slots)
            and all(slot.kind in (TEXT, *values.KINDS) for slot in self.slots)
            and type(self.fixed) is list
            and all(
                name[:1] != MULTIPLIER or (type(value) is float and abs(value) < 1e15)
                for fixed in self.fixed
                for name, value in fixed.items()
            )
            and all(
                len(some) <= size and all(type(i) is int and 0 <= i < size for i in some)
                for both in self.labels.values()
                for some, size in zip(both, sizes, strict=True)
            )
        )
