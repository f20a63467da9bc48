"""`wordmote serve`."""

import argparse
from typing import Any

from ..classifier import load
from . import shell

EXAMPLE = """example:
  wordmote learn custom_sentences/en -o home.mote
  wordmote serve --bundle home.mote"""


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "serve",
        help="recognise intents for Home Assistant, over the Wyoming protocol",
        description="Run a Wyoming intent service. The protocol has no password, so\n"
        "listen beyond this machine only on a network that you trust.",
        epilog=EXAMPLE,
    )
    add = parser.add_argument
    add("--bundle", required=True, metavar="B", help="a .mote file")
    add("--uri", default="tcp://127.0.0.1:10500", help="where to listen (default: %(default)s)")
    add("--language", action="append", metavar="CODE", help="one that it offers (default: en)")
    add("--min-confidence", type=float, default=0.0, metavar="P", help="abstain below P (0 to 1)")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    import asyncio

    from ..commands.server import Service

    classifier = load(args.bundle, "numpy", args.min_confidence)
    service = Service(classifier.parse, classifier.bundle, args.language or ["en"])
    asyncio.run(service.run(args.uri, lambda address: shell.tell(f"Listening on {address}")))
