"""`wordmote-export evaluate`."""

import argparse
import json
from typing import TYPE_CHECKING, Any

import wordmote
from wordmote import output
from wordmote.backends import NAMES
from wordmote.cli import shell
from wordmote.cli.flags import add_flags
from wordmote.tables.reading import Reading

if TYPE_CHECKING:
    from wordmote_export.evaluation import Evaluation, LabelFigures

CONFUSIONS = 10
EXAMPLE = """figures:
  accuracy             An abstention is wrong, except on a row that is out of
                       scope. A row with several labels is right if all are.
  macro F1             The mean F1 of the rows' labels. A label that the bundle
                       lacks is reported, and its rows are wrong.
  micro F1             For a multi-label bundle: the F1 of all labels together.
  slot F1              A value is right if its slot and its span are.
  calibration error    The gap between the top probability and its accuracy,
                       averaged over rows in ten bins of equal width. Rows that
                       are out of scope or get no label are left out; for a
                       multi-label bundle, only those that have no scores.
  vocabulary coverage  The share of the texts' words that the bundle knows.

example:
  wordmote-export evaluate queries.mote held-out.csv
  wordmote-export evaluate queries.mote held-out.csv -o report.html"""


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "evaluate",
        help="measure a classifier on labelled texts",
        description="Measure a classifier on labelled texts that it was not trained on.",
        epilog=EXAMPLE,
    )
    add = parser.add_argument
    add("bundle", metavar="B", help="a .mote file")
    add("data", nargs="+", metavar="DATA", help="CSV, TSV, JSON Lines, xlsx or fastText lines")
    add("--json", action="store_true", help="print one JSON object")
    add(
        "-o", "--html", metavar="REPORT", help="also write a page with plots and the worst mistakes"
    )
    add(
        "--out-of-scope",
        metavar="LABEL",
        help="the label of rows that it should abstain on (default: the bundle's)",
    )
    add("--backend", choices=NAMES, default="auto", help="default: auto, as for wordmote classify")
    add("--min-confidence", type=float, default=0.0, metavar="P", help="abstain below P (0 to 1)")
    add_flags(parser, labels=True)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from wordmote.tables.labelled import read_examples
    from wordmote_export.evaluation import evaluate

    if args.html:
        output.check_output(args.html, [args.bundle, *args.data], suffixes=output.PAGES)
        from wordmote_export.reports.evaluation import write_report
    classifier = wordmote.load(args.bundle, args.backend, args.min_confidence)
    examples = read_examples(
        args.data, Reading.from_args(args), multi_label=classifier.multi_label, names=False
    )
    for note in examples.notes:
        shell.tell(note)
    if examples.multi_label and not classifier.multi_label:
        raise wordmote.InputError(f"Some rows have several labels, and {args.bundle} gives one.")
    outside = args.out_of_scope
    if outside is None and examples.out_of_scope not in classifier.labels:
        outside = examples.out_of_scope
    result = evaluate(classifier, examples.texts, examples.labels, outside, examples.entities)
    if result.missing_labels:
        missing = f"the labels {_listed(list(result.missing_labels))}"
        lacks = f"{args.bundle} lacks {missing} (it has: {_listed(classifier.labels)})"
        rows = min(sum(result.missing_labels.values()), result.rows)
        if result.missing_labels.keys() == result.per_label.keys():
            raise wordmote.InputError(f"{lacks}. Give the rows its labels.")
        shell.tell(f"{lacks}, so {rows:,} of the {result.rows:,} rows count as wrong.")
    if args.html:
        write_report(args.html, result, args.bundle, args.data)
    if args.json:
        print(json.dumps(result.as_dict()))
    else:
        _show(result)


def _listed(labels: list[str]) -> str:
    more = f" and {len(labels) - 10:,} more" if len(labels) > 10 else ""
    return ", ".join(f'"{label[:40]}"' for label in labels[:10]) + more


def _show(result: "Evaluation") -> None:
    for name, figure in result.headline().items():
        print(f"{name:<21}{figure}")
    _table("label", result.per_label)
    if result.per_slot:
        _table("slot", result.per_slot)
    if result.confusions:
        print("\ncommonest confusions (label -> answer)")
    for confusion in result.confusions[:CONFUSIONS]:
        answer = shell.printable(confusion.prediction or shell.ABSTAINS)
        print(f"{confusion.rows:>6,}  {shell.printable(confusion.label)} -> {answer}")


def _table(heading: str, figures: dict[str, "LabelFigures"]) -> None:
    names = {label: shell.printable(label) for label in figures}
    width = max(len(name) for name in (heading, *names.values()))
    print(f"\n{heading:<{width}}  precision  recall      F1    rows")
    for label, f in figures.items():
        print(
            f"{names[label]:<{width}}{f.precision:>11.1%}{f.recall:>8.1%}{f.f1:>8.1%}{f.rows:>8,}"
        )
