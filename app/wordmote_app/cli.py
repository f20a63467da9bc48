"""The wordmote-app command."""

import argparse
from collections.abc import Sequence

from wordmote import describe
from wordmote.backends import NAMES
from wordmote.cli import shell
from wordmote_app import environment


def main(argv: Sequence[str] | None = None) -> int:
    parser = shell.Parser(
        prog="wordmote-app",
        description="Classify text and files, and teach your own labels, in a window, offline.",
        epilog="example:\n  wordmote-app queries.mote --fullscreen",
    )
    parser.add_argument(
        "bundle", nargs="?", metavar="B", help="a .mote file (default: the one last used)"
    )
    parser.add_argument(
        "--fullscreen", action="store_true", help="fill a touch screen, with an on-screen keyboard"
    )
    parser.add_argument("--backend", choices=NAMES, default="auto", help="default: auto")
    parser.set_defaults(run=run)
    return shell.run(parser, argv)


def run(args: argparse.Namespace) -> None:
    if args.bundle is not None:
        describe(args.bundle)  # A bad file is reported before there is a window.
    environment.prepare(args.fullscreen)
    from wordmote_app.app import WordmoteApp

    WordmoteApp(args.bundle, args.backend, touch_screen=args.fullscreen).run()
