"""`wordmote-export vectors`: compress word vectors into a bundle."""

import argparse
import math
import os
import warnings
from pathlib import Path
from typing import Any

from wordmote import InputError, limits
from wordmote.cli import shell
from wordmote.output import check_output
from wordmote_export.cli.arguments import code_shape, seed

SOURCE = (
    "GloVe, word2vec or fastText vectors (plain, .gz, .zip or ARCHIVE.zip/FILE), a bundle, "
    "or a name to download: glove.6B.50d (or 100, 200, 300), glove.42B.300d, glove.840B.300d, "
    "glove.twitter.27B.25d (or 50, 100, 200)"
)
EXAMPLE = """A vector file is UTF-8, and its format is told from its content. Of a repeated
word, the first vector is kept. A word that is cut mid-character or is over
1,000 bytes long is skipped. Both are counted in a warning. A short row, a nan
or a cut-off file is an error.

example:
  wordmote-export vectors glove.6B.50d -o small.mote --precision 1
  wordmote-export vectors crawl-300d-2M.vec.zip -o crawl.mote --words 100000 --codes 32x16"""
MOST_EFFORT = 100
# Rounding that changes the vectors by more than this share is probably a mistake.
COARSE = 0.25


def add_parser(subparsers: Any) -> None:
    summary = "compress word vectors into a bundle"
    parser = subparsers.add_parser("vectors", help=summary, description=summary, epilog=EXAMPLE)
    add_source(parser)
    parser.add_argument("-o", "--output", metavar="B", required=True, help="the bundle to write")
    parser.add_argument(
        "--precision",
        metavar="PHI",
        type=int,
        choices=limits.PRECISIONS,
        help="decimal places to keep, from -1 to 7 (default: the fewest with an error under 1%%)",
    )
    form = parser.add_mutually_exclusive_group()
    form.add_argument(
        "--truncate",
        action="store_true",
        help="cut values towards zero, as vec2int does, which doubles the error",
    )
    form.add_argument(
        "--codes",
        metavar="MxK",
        type=code_shape,
        help="store each word as M codes, each one of K (default: an integer for each word). "
        "K is a power of two up to 256, and 4, 16 or 256 gives the fastest search. "
        "M is at most 512, and M times K at most 8,192",
    )
    codes = parser.add_argument_group("with --codes")
    codes.add_argument(
        "--even",
        action="store_true",
        default=None,
        help="keep all words equally well (default: earlier, commoner words are kept better)",
    )
    codes.add_argument(
        "--effort", metavar="X", type=_effort, help="learn for X times as long (default: 1)"
    )
    codes.add_argument("--seed", metavar="N", type=seed, help="for code learning (default: 0)")
    parser.set_defaults(run=run)


def add_source(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help=SOURCE)
    parser.add_argument(
        "--words", metavar="N", type=shell.positive, help="keep the first N words (default: all)"
    )


def run(args: argparse.Namespace) -> None:
    from wordmote.bundle import writer
    from wordmote_export import compress, rounding
    from wordmote_export.sources import read_vectors
    from wordmote_export.sources.download import local_file
    from wordmote_export.wordlist import WordList

    given = {name: getattr(args, name) for name in ("even", "effort", "seed")}
    options = {name: value for name, value in given.items() if value is not None}
    if args.codes:
        from wordmote_export.codes.shape import check_shape

        check_shape(*args.codes)
    elif options:
        raise InputError(f"--{next(iter(options))} is for code learning. Add --codes MxK.")
    check_output(args.output, [local_file(args.source)])

    listed, table = read_vectors(args.source, args.words)
    words = WordList(listed)
    del listed
    precision = args.precision
    if precision is None:
        precision = rounding.enough_precision(table, args.truncate)
    if (coarseness := rounding.rounding_distortion(table, precision, args.truncate)) > COARSE:
        warnings.warn(
            f"Precision {precision} is too coarse for these vectors: it changes their values by "
            f"{coarseness:.0%}. `wordmote-export precision` shows what each precision keeps.",
            stacklevel=1,
        )
    if args.codes:
        parts, distortion = compress.as_codes(words, table, precision, args.codes, **options)
        form = "{}x{} codes".format(*args.codes)
    else:
        parts, distortion = writer.integer_parts(words, table, precision, args.truncate), coarseness
        form = "integers"
    summary = f"{len(words):,} words of {table.shape[1]} dimensions as {form}"
    del words, table  # Writing copies the parts, and needs the room.
    parts.declare(provenance={"vectors": Path(args.source).name})
    writer.write(args.output, parts)
    shell.tell(
        f"Wrote {args.output} ({os.path.getsize(args.output):,} bytes): {summary}, "
        f"at precision {precision}, with a root-mean-square error of {distortion:.1%}."
    )


def _effort(text: str) -> float:
    try:
        effort = float(text)
    except ValueError:
        effort = math.nan
    if not 0 < effort <= MOST_EFFORT:
        raise argparse.ArgumentTypeError(f'"{text}" is not a number above 0, up to {MOST_EFFORT}')
    return effort
