"""The flags that say how to read a table, for every command that reads one."""

import argparse
from typing import Any

from . import shell


def add_flags(
    parser: argparse.ArgumentParser,
    *,
    labels: bool = False,
    column: str = "the column of texts, by name or number",
) -> None:
    """Add a flag for each setting of `Reading`; `--label-column` only with `labels`."""
    group = parser.add_argument_group("reading a table (needed only if the file leaves doubt)")
    add = group.add_argument
    several: dict[str, Any] = {"action": "append", "metavar": "C"}
    add("--column", "--text-column", **several, help=f"{column}; repeat it to join several")
    if labels:
        add("--label-column", **several, help="the column of labels; repeat it, or give A..B")
        add("--commas", choices=("split", "keep"), help="in a cell of several labels")
    add("--sheet", metavar="NAME", help="a workbook's sheet, by name or number")
    add("--encoding", type=_encoding, metavar="E", help="such as utf-8, cp1252 or mac-roman")
    add = group.add_mutually_exclusive_group().add_argument
    add("--header-row", dest="header", type=shell.positive, metavar="N", help="the row of names")
    add("--no-header", dest="header", action="store_const", const=0, help="every row is data")


def add_whole_texts(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--whole-texts",
        action="store_true",
        help="also read an email's quoted replies, signature, disclaimer and courtesies",
    )


def _encoding(name: str) -> str:
    try:
        b"a".decode(name, "replace")
    except (LookupError, ValueError):
        raise argparse.ArgumentTypeError(f'"{name}" is not an encoding, such as cp1252') from None
    return name
