"""`wordmote classify`."""

import argparse
import json
import os
import sys
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from itertools import chain
from typing import TYPE_CHECKING, Any, BinaryIO

from .. import shell
from ..backends import NAMES
from ..classifier import Classifier, load
from ..errors import InputError
from ..prediction import Prediction
from ..reading import Reading, add_flags

if TYPE_CHECKING:
    from ..results import Answers

EXAMPLE = """example:
  wordmote classify "slow, but worth it" --explain
  wordmote classify --file reviews.csv --column body -o answers.csv
  tail -f messages.txt | wordmote classify --bundle queries.mote --json"""


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "classify",
        help="label texts, a file, or each line of standard input",
        description="Print a label and its confidence for each text, in order.\n"
        "A table is answered as CSV, with its own columns kept.",
        epilog=EXAMPLE,
    )
    add = parser.add_argument
    add("texts", nargs="*", metavar="TEXT", help="default: each line of standard input")
    add("-f", "--file", metavar="F", help="CSV, TSV, JSON Lines or one text a line; - for stdin")
    add("-o", "--output", metavar="F", help="write the answers here, as CSV unless --json")
    add("--bundle", metavar="B", help="a .mote file (default: the shipped sentiment bundle)")
    add("--backend", choices=NAMES, default="auto", help="default: the fastest that is installed")
    add("--json", action="store_true", help="print one JSON object a line")
    add("--top", type=shell.positive, metavar="K", help="show the K likeliest labels")
    add("--min-confidence", type=float, default=0.0, metavar="P", help="abstain below P (0 to 1)")
    add("--explain", action="store_true", help="show each word's effect on the label")
    add_flags(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    if args.texts and (args.file is not None or args.column or args.output):
        raise InputError("Give texts or a file, not both. --column and --output are for a file.")
    classifier = load(args.bundle, args.backend, args.min_confidence)
    view = View(classifier, args)
    if args.texts:
        for text in args.texts:
            if os.path.splitext(text)[1] and os.path.isfile(text):
                shell.tell(f"{text} is taken as a text. To classify its rows, use --file.")
        view.write_lines(args.texts, classifier.classify_many(args.texts), sys.stdout.buffer)
    else:
        _answer_file(classifier, view, args)


def _answer_file(classifier: Classifier, view: "View", args: argparse.Namespace) -> None:
    from .. import output, results

    if args.output:
        output.check_output(args.output, [args.file or "-", classifier.bundle.path])
    path = "-" if args.file is None else args.file
    if path == "-" and os.isatty(0):
        shell.tell("Type one text a line. Ctrl-D ends.")
    plain = args.file is None and not args.column and not args.header
    answers = results.classify_file(classifier, path, Reading.from_args(args), plain=plain)
    if sys.stderr.isatty() and (args.output or not sys.stdout.isatty()):
        answers = _with_progress(answers)

    def write(file: BinaryIO) -> None:
        first = next(answers)
        runs = chain([first], answers)
        if args.json or (first.plain and not args.output):
            for part in runs:
                view.write_lines(part.texts, part.predictions, file)
        else:
            results.write_csv(runs, file, details=view.details, mark=bool(args.output))

    with closing(answers):
        if args.output:
            with output.replacing(args.output) as file:
                write(file)
        else:
            write(sys.stdout.buffer)


def _with_progress(answers: Iterable["Answers"]) -> Generator["Answers", None, None]:
    rows, shown = 0, 0.0
    try:
        for part in answers:
            yield part
            rows += len(part.rows)
            if time.monotonic() > shown + 0.1:
                share = "" if part.progress is None else f" ({part.progress:.0%})"
                print(f"{rows:,} rows{share}", end="\r", file=sys.stderr, flush=True)
                shown = time.monotonic()
    finally:
        print(" " * 30, end="\r", file=sys.stderr, flush=True)


class View:
    """How an answer is shown under the chosen flags."""

    def __init__(self, classifier: Classifier, args: argparse.Namespace) -> None:
        self._classifier = classifier
        self._args = args
        self._labels = {label: shell.printable(label) for label in classifier.labels}
        self.details: dict[str, Callable[[str, Prediction], str]] = {}
        if args.top:
            self.details["top"] = self._top
        if args.explain:
            self.details["explanation"] = self._effects

    def write_lines(self, texts: list[str], predictions: list[Prediction], file: BinaryIO) -> None:
        if self._args.json:
            lines = list(map(self._json, texts, predictions))
        else:
            labels = self._labels
            lines = [
                f"{labels[p.label]}\t{p.confidence:.2f}" if p.label is not None else _abstention(p)
                for p in predictions
            ]
            for detail in self.details.values():
                cells = map(shell.printable, map(detail, texts, predictions))
                lines = list(map("\t".join, zip(lines, cells, strict=True)))
        file.write("\n".join([*lines, ""]).encode(errors="backslashreplace"))
        file.flush()

    def _json(self, text: str, prediction: Prediction) -> str:
        record = {"text": text, **prediction.as_dict()}
        if self._args.top:
            record["scores"] = dict(prediction.top(self._args.top))
        if self._args.explain:
            effects = self._classifier.explain(text) if prediction.confidence else []
            record["explanation"] = [effect._asdict() for effect in effects]
        return json.dumps(record)

    def _top(self, _: str, prediction: Prediction) -> str:
        return ", ".join(f"{label} {p:.2f}" for label, p in prediction.top(self._args.top))

    def _effects(self, text: str, prediction: Prediction) -> str:
        effects = self._classifier.explain(text) if prediction.confidence else []
        return "  ".join(f"{e.word} {e.effect:+.2f}" if e.known else f"{e.word} ?" for e in effects)


def _abstention(prediction: Prediction) -> str:
    why = str(prediction.reason)
    if prediction.unknown and not prediction.confidence:
        why += ": " + shell.printable(" ".join(prediction.unknown)[:200])
    return f"{shell.ABSTAINS}\t{prediction.confidence:.2f}\t{why}"
