"""The `wordmote` command."""

import argparse
from collections.abc import Sequence

from . import classify, info, learn, report, search, serve, shell, suggest, topics, words

EXAMPLE = """example:
  wordmote classify "a warm, funny and moving film"
  wordmote nearest "king - man + woman"
"""


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        from ..text.scanner import COMPILED

        print(f"wordmote {version('wordmote')} ({'compiled' if COMPILED else 'pure Python'})")
        parser.exit()


def main(argv: Sequence[str] | None = None) -> int:
    parser = shell.Parser(
        prog="wordmote",
        description="Classify text and do arithmetic on words, offline.",
        epilog=EXAMPLE,
    )
    parser.add_argument(
        "--version", action=_Version, nargs=0, help="show the version, and whether it is compiled"
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    classify.add_parser(subparsers)
    learn.add_parser(subparsers)
    topics.add_parser(subparsers)
    suggest.add_parser(subparsers)
    report.add_parser(subparsers)
    search.add_parser(subparsers)
    serve.add_parser(subparsers)
    words.add_parsers(subparsers)
    info.add_parser(subparsers)
    return shell.run(parser, argv)
