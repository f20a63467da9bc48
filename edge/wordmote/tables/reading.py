"""How to read a table: the settings, their flags, and the question asked when one is needed."""

import argparse
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..errors import InputError

LISTED = 12

Names = str | tuple[str, ...] | None  # of columns: each is a name, or a number from 1


class Reading(NamedTuple):
    """What the user has said about a table. A setting left as None is taken from the file."""

    column: Names = None
    label_column: Names = None
    sheet: str | None = None
    header: int | None = None  # the number of the row of names, or 0 for no header
    encoding: str | None = None
    commas: str | None = None  # in a cell of several labels: "split", or "keep"
    date_column: Names = None
    date_order: str | None = None  # of a date such as 03/04/2025: "day-first", or "month-first"

    @classmethod
    def from_args(cls, args: argparse.Namespace) -> "Reading":
        given: list[Any] = [getattr(args, name, None) for name in cls._fields]
        return cls._make(tuple(value) if isinstance(value, list) else value for value in given)

    def answered(self, question: "Question", choice: "Choice") -> "Reading":
        return self._replace(**{question.setting: choice.value})


class Choice(NamedTuple):
    value: Any  # for the setting
    name: str
    sample: str


class Question(InputError):
    """A file leaves `setting`, a field of `Reading`, in doubt. `problem` names no flag."""

    def __init__(self, problem: str, setting: str, choices: Sequence[Choice]) -> None:
        super().__init__(problem, setting, choices)
        self.problem, self.setting, self.choices = problem, setting, list(choices)

    def __str__(self) -> str:
        listed = "; ".join(map(self._offer, self.choices[:LISTED]))
        more = f"; and {len(self.choices) - LISTED:,} more" * (len(self.choices) > LISTED)
        return f"{self.problem} Choose one: {listed}{more}."

    def _offer(self, choice: Choice) -> str:
        if self.setting == "header":
            flag = f"--header-row {choice.value}" if choice.value else "--no-header"
            return f"{flag} ({choice.sample})"
        name = f"{choice.name}: " * (choice.name != choice.value)
        flags = (f"--{self.setting.replace('_', '-')} {value}" for value in as_tuple(choice.value))
        return f"{' '.join(flags)} ({name}{choice.sample})"


def as_tuple(names: Names) -> tuple[str, ...]:
    return () if names is None else (names,) if isinstance(names, str) else tuple(names)
