"""Score a sentiment bundle on splits that it was never trained on.

python -m benchmarks.sentiment --data FOLDER [BUNDLE]
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import wordmote
from benchmarks.datasets import labelled
from wordmote_export.evaluation import evaluate


def polarity_accuracy(margins: Sequence[float], labels: Sequence[str]) -> float:
    """Positive against negative, in percent. A margin of 0, as of an abstention, is wrong."""
    signs = (1 if label == "positive" else -1 for label in labels)
    return 100 * fmean(margin * sign > 0 for margin, sign in zip(margins, signs, strict=True))


def margins(classifier: wordmote.Classifier, texts: Sequence[str]) -> list[float]:
    scores = (prediction.scores for prediction in classifier.classify_many(texts))
    return [s["positive"] - s["negative"] if s else 0.0 for s in scores]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bundle", nargs="?")
    parser.add_argument("--data", type=Path, required=True)
    args = parser.parse_args()
    classifier = wordmote.load(args.bundle)
    print(f"{classifier.bundle.size:,} bytes, {len(classifier.vectors):,} words")
    for split in ("sst2/test", "dynasent-r1/dev", "dynasent-r2/dev", "imdb/test"):
        texts, labels = labelled(args.data, split, without="neutral")
        accuracy = polarity_accuracy(margins(classifier, texts), labels)
        print(f"{split}: positive against negative {accuracy:.1f}")
    for split in ("tweeteval/test", "dynasent-r1/dev", "dynasent-r2/dev"):
        result = evaluate(classifier, *labelled(args.data, split))
        print(
            f"{split}: three labels, macro F1 {100 * result.macro_f1:.1f}, "
            f"calibration error {result.calibration_error:.3f}"
        )


if __name__ == "__main__":
    main()
