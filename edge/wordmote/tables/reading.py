"""How to read a table: the settings, their flags, and the question asked when one is needed."""

import argparse
from collections.abc import Sequence
from typing import Any, NamedTuple

from .. import shell
from ..errors import InputError

LISTED = 12


class Reading(NamedTuple):
    """What the user has said about a table. A setting left as None is taken from the file."""

    column: str | None = None  # a name, or a number from 1
    label_column: str | None = None
    sheet: str | None = None
    header: int | None = None  # the number of the row of names, or 0 for no header
    encoding: str | None = None

    @classmethod
    def from_args(cls, args: argparse.Namespace) -> "Reading":
        return cls(*(getattr(args, name, None) for name in cls._fields))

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
        return f"--{self.setting.replace('_', '-')} {choice.value} ({name}{choice.sample})"


def add_flags(
    parser: argparse.ArgumentParser, *, labels: bool = False, column: str = "the column of texts"
) -> None:
    """Add a flag for each setting of `Reading`; `--label-column` only with `labels`."""
    group = parser.add_argument_group("reading a table (needed only if the file leaves doubt)")
    add = group.add_argument
    add("--column", "--text-column", metavar="C", help=f"{column}, by name or number")
    if labels:
        add("--label-column", metavar="C", help="the column of labels, by name or number")
    add("--sheet", metavar="NAME", help="a workbook's sheet, by name or number")
    add("--encoding", type=_encoding, metavar="E", help="such as utf-8, cp1252 or mac-roman")
    add = group.add_mutually_exclusive_group().add_argument
    add("--header-row", dest="header", type=shell.positive, metavar="N", help="the row of names")
    add("--no-header", dest="header", action="store_const", const=0, help="every row is data")


def _encoding(name: str) -> str:
    try:
        b"a".decode(name, "replace")
    except (LookupError, ValueError):
        raise argparse.ArgumentTypeError(f'"{name}" is not an encoding, such as cp1252') from None
    return name
