"""The `wordmote-export` command. Each sub-command imports its libraries only when it runs."""

from collections.abc import Sequence

from wordmote import errors
from wordmote.cli import shell
from wordmote_export.cli import evaluate, precision, train, unpack, vectors, web

EXAMPLE = """example:
  wordmote-export train queries.csv -o queries.mote
  wordmote-export evaluate queries.mote held-out.csv"""


def main(argv: Sequence[str] | None = None) -> int:
    parser = shell.Parser(
        prog="wordmote-export", description="Make, measure and ship bundles.", epilog=EXAMPLE
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in (train, evaluate, vectors, precision, unpack, web):
        module.add_parser(subparsers)
    for command in subparsers.choices.values():
        command.set_defaults(run=errors.extra("export")(command.get_default("run")))
    return shell.run(parser, argv)
