"""Score a sentiment bundle on splits that it was never trained on, as typed well and badly.

python -m benchmarks.sentiment --data FOLDER [BUNDLE]
"""

import argparse
import gettext
import re
from collections.abc import Sequence
from operator import eq
from pathlib import Path
from statistics import fmean

import wordmote
from benchmarks.datasets import labelled
from benchmarks.typos import SHARE, spoilt, typos
from wordmote_export.evaluation import evaluate

TWO_LABELS = ("sst2/test", "imdb/test", "dynasent-r1/dev", "dynasent-r2/dev")
THREE_LABELS = (
    "semeval14-restaurants/test",
    "tweeteval/test",
    "dynasent-r1/dev",
    "dynasent-r2/dev",
)
MISTYPED = ("sst2/test", "semeval14-restaurants/test", "tweeteval/test")
FOREIGN = ("umsab-french", "umsab-german", "umsab-spanish", "xsid-de", "xsid-tr", "xsid-zh")
ENGLISH = ("tweeteval", "goemotions", "sst2", "semeval14-restaurants", "clinc150", "banking77")
# Languages in Latin script that the lexicon was built without.
UNSEEN = ("af", "az", "cy", "eo", "et", "eu", "ga", "sq")
CATALOGUES = Path("/usr/share/locale")


def accuracy(classifier: wordmote.Classifier, texts: Sequence[str], labels: Sequence[str]) -> float:
    """Of the label that a user gets, in percent. An abstention is wrong."""
    return 100 * fmean(map(eq, classifier.answer(texts).labels, labels))


def polarity(classifier: wordmote.Classifier, texts: Sequence[str], labels: Sequence[str]) -> float:
    """The same if only the scores of positive and negative are compared."""
    scores = (prediction.scores for prediction in classifier.classify_many(texts))
    sides = (max("negative", "positive", key=s.__getitem__) if s else None for s in scores)
    return 100 * fmean(map(eq, sides, labels))


def abstentions(classifier: wordmote.Classifier, texts: Sequence[str]) -> float:
    return 100 * fmean(label is None for label in classifier.answer(texts).labels)


def messages(language: str) -> list[str]:
    """GTK's and GLib's translated messages of three to eight words, where they are installed."""
    found = set()
    for path in CATALOGUES.glob(f"{language}/LC_MESSAGES/g[tl]*.mo"):
        with path.open("rb") as file:
            catalogue = vars(gettext.GNUTranslations(file))["_catalog"]
        found |= {text for english, text in catalogue.items() if text != english}
    return [text for text in found if re.fullmatch(r"[^\W\d_]+( [^\W\d_]+){2,7}\.?", text)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bundle", nargs="?")
    parser.add_argument("--data", type=Path, required=True)
    args = parser.parse_args()
    classifier, data = wordmote.load(args.bundle), args.data
    print(f"{classifier.bundle.size:,} bytes, {len(classifier.vectors):,} words")
    for split in TWO_LABELS:
        rows = labelled(data, split, without="neutral")
        print(
            f"{split}, no neutral rows: accuracy {accuracy(classifier, *rows):.1f}, "
            f"positive against negative {polarity(classifier, *rows):.1f}"
        )
    for split in THREE_LABELS:
        result = evaluate(classifier, *labelled(data, split))
        print(
            f"{split}, three labels: accuracy {100 * result.accuracy:.1f}, macro F1 "
            f"{100 * result.macro_f1:.1f}, calibration error {result.calibration_error:.3f}"
        )
    kinds = typos(data)
    for name, share in [*((name, SHARE) for name in kinds), ("real misspellings", 1.0)]:
        for split in MISTYPED:
            texts, labels = labelled(data, split)
            both = texts, spoilt(texts, kinds[name], share)
            clean, typed = (accuracy(classifier, some, labels) for some in both)
            print(f"{split} with {name} in {share:.0%} of words: accuracy {typed - clean:+.1f}")
    sets = {name: labelled(data, f"{name}/test")[0] for name in (*FOREIGN, *ENGLISH)}
    sets |= {f"messages in {language}": messages(language) for language in UNSEEN}
    for name, texts in sets.items():
        if texts:
            print(f"{name}: abstains on {abstentions(classifier, texts):.1f}% of {len(texts):,}")


if __name__ == "__main__":
    main()
