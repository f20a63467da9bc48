"""`wordmote info`."""

import argparse
import json
from typing import Any

from ..description import describe
from . import shell


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "info",
        help="check a bundle and show what it holds",
        description="Check every byte of a bundle, and show what it holds.",
        epilog="example:\n  wordmote info queries.mote",
    )
    parser.add_argument("bundle", nargs="?", metavar="B", help="default: the sentiment bundle")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    facts = describe(args.bundle)
    if args.json:
        print(json.dumps(facts))
        return
    for name, value in facts.items():
        unit = " bytes" if name in ("size", "parts") else ""
        if isinstance(value, dict) and value:
            print(name)
            for part, item in value.items():
                _show(f"  {part}", item, unit)
        else:
            _show(name.replace("_", " "), value, unit)


def _show(name: str, value: object, unit: str) -> None:
    if isinstance(value, list):
        value = ", ".join(map(str, value))
    elif type(value) is int:
        value = f"{value:,}{unit}"
    if value is not None and value != {}:
        print(shell.printable(f"{name:<15} {value}"))
