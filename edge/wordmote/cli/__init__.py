"""The `wordmote` command."""

from collections.abc import Sequence

from . import classify, info, learn, search, shell, words

EXAMPLE = """example:
  wordmote classify "a warm, funny and moving film"
  wordmote nearest "king - man + woman"
"""


def main(argv: Sequence[str] | None = None) -> int:
    parser = shell.Parser(
        prog="wordmote",
        description="Classify text and do arithmetic on words, offline.",
        epilog=EXAMPLE,
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    classify.add_parser(subparsers)
    learn.add_parser(subparsers)
    search.add_parser(subparsers)
    words.add_parsers(subparsers)
    info.add_parser(subparsers)
    return shell.run(parser, argv)
