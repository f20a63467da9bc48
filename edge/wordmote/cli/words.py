"""`wordmote embed`, `related` and `nearest`."""

import argparse
import sys
from collections.abc import Callable
from typing import Any

from ..errors import InputError
from ..vectors.fixed import Vector
from ..vectors.words import Vectors, load_vectors
from . import shell


def add_parsers(subparsers: Any) -> None:
    def add(name: str, summary: str, example: str, show: Callable[..., None]) -> Any:
        parser = subparsers.add_parser(
            name,
            help=summary,
            description=f"{summary.capitalize()}.",
            epilog=f"example:\n  wordmote {name} {example}",
        )
        parser.add_argument("--bundle", metavar="B", help="a .mote file (default: shipped GloVe)")
        parser.set_defaults(run=run, show=show)
        return parser.add_argument

    argument = add("embed", "print a text's vector, then each word's codes", "penguin", _embed)
    argument("text", metavar="TEXT", help="a word, or a phrase whose words are added")
    argument("--integer", action="store_true", help="print only the vector's one integer")

    argument = add("related", "print the cosine of two phrases", '"red wine" merlot', _related)
    argument("a", metavar="A", help="a word or a phrase")
    argument("b", metavar="B", help="another")

    argument = add("nearest", "print the closest words", '"king - man + woman"', _nearest)
    argument("expression", metavar="EXPRESSION", help="words joined by +, - and *")
    argument("-k", "--top", type=shell.positive, default=5, metavar="K", help="default: 5 words")


def run(args: argparse.Namespace) -> None:
    vectors = load_vectors(args.bundle)
    try:
        args.show(vectors, args)
    except KeyError as error:
        raise InputError(f'This bundle has no vector for "{error.args[0][:80]}".') from None


def _embed(vectors: Vectors, args: argparse.Namespace) -> None:
    vector, words = _compose(vectors, args.text)
    if args.integer:
        sys.set_int_max_str_digits(0)
        print(int(vector))
        return
    print(*(f"{value:.{max(vector.precision, 0)}f}" for value in vector.decode()))
    for word in dict.fromkeys(words):
        if codes := vectors.codes(word):
            print(f"codes of {shell.printable(word)}:", *codes)


def _related(vectors: Vectors, args: argparse.Namespace) -> None:
    print(f"{vectors.related(_compose(vectors, args.a)[0], _compose(vectors, args.b)[0]):.3f}")


def _nearest(vectors: Vectors, args: argparse.Namespace) -> None:
    for word, cosine in vectors.nearest(args.expression, args.top):
        print(f"{shell.printable(word)}\t{cosine:.3f}")


def _compose(vectors: Vectors, text: str) -> tuple[Vector, list[str]]:
    """A text's vector, and the words in it. A word of the bundle is taken as it is typed."""
    if text in vectors:
        return vectors[text], [text]
    vector, words = vectors.compose(text), vectors.words(text)
    if unknown := [word for word in words if word not in vectors]:
        shell.tell(f"Left out unknown words: {' '.join(unknown)}")
    return vector, [word for word in words if word in vectors]
