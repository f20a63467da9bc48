"""The flags that say how to read a table, for every command that reads one."""

import argparse
from typing import Any

from . import shell

TEXTS = "the column of texts, by name or number"
FOUND = """\
The texts are in the column named text, or in the only one that has a name
such as review or body, or holds sentences. Ids, names, addresses and dates
are passed over. The header is a row of such names, or of words above numbers.
With no header, columns go by their numbers."""
FOUND_LABELS = """
The labels are in the column named label, or in the only one that has a name
such as intent or category, or in the only one left if its values repeat."""


def add_flags(
    parser: argparse.ArgumentParser,
    *,
    labels: bool = False,
    column: str = TEXTS,
) -> None:
    """Add a flag for each setting of `Reading`; `--label-column` only with `labels`."""
    group = parser.add_argument_group(
        "reading a table (needed only if the file leaves doubt)",
        FOUND + FOUND_LABELS * labels if column == TEXTS else None,
    )
    add = group.add_argument
    several: dict[str, Any] = {"action": "append", "metavar": "C"}
    add("--column", "--text-column", **several, help=f"{column}; repeat it to join several")
    if labels:
        add("--label-column", **several, help="the column of labels; repeat it, or give A..B")
        add(
            "--commas",
            choices=("split", "keep"),
            help="whether a comma separates two labels, or is part of one",
        )
    add(
        "--sheet",
        metavar="NAME",
        help="a workbook's sheet or a JSON object's list, by name or number",
    )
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
