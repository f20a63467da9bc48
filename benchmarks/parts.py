"""The command line of a benchmark whose parts can be run one by one."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path

Part = Callable[..., None]


def parse(
    parser: argparse.ArgumentParser, parts: Sequence[Part]
) -> tuple[argparse.Namespace, list[Part]]:
    """The arguments, with `--data`, and the parts that they name: by default, all."""
    named = {part.__name__: part for part in parts}
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of: {', '.join(named)}")
    parser.add_argument("--data", type=Path, required=True)
    args = parser.parse_args()
    return args, [named[name] for name in args.parts or named]
