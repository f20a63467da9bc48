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
        from hashlib import sha256
        from importlib.metadata import version

        from ..bundle.reader import shipped
        from ..text.scanner import COMPILED

        # Answers depend on the lexicon as well as on the bundle. A digest can't fall out of date.
        with open(shipped("lexicon.bin"), "rb") as file:
            lexicon = sha256(file.read()).hexdigest()[:8]
        build = "compiled" if COMPILED else "pure Python"
        print(f"wordmote {version('wordmote')} with lexicon {lexicon} ({build})")
        parser.exit()


def main(argv: Sequence[str] | None = None) -> int:
    parser = shell.Parser(
        prog="wordmote",
        description="Classify text and do arithmetic on words, offline.",
        epilog=EXAMPLE,
    )
    parser.add_argument(
        "--version", action=_Version, nargs=0, help="show the version, lexicon and build"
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
