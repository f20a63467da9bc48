"""The public sets behind the shipped sentiment model, as rows with a target over three labels."""

import gzip
import html
import random
import re
from pathlib import Path
from typing import NamedTuple

LABELS = ("negative", "neutral", "positive")
AMAZON = [f"amazon-{shelf}/all" for shelf in ("books", "dvd", "electronics", "kitchen")]
TARGETS = {
    "very_negative": (1.0, 0.0, 0.0),
    "negative": (1.0, 0.0, 0.0),
    "neutral": (0.0, 1.0, 0.0),
    "positive": (0.0, 0.0, 1.0),
    "very_positive": (0.0, 0.0, 1.0),
}
# A reviewer's middle rating mostly means mixed feelings, not the absence of any.
MIDDLE_RATING = {"sst5/train": (0.27, 0.46, 0.27), "cebab/train": (0.33, 0.34, 0.33)}
RESTAURANTS_DEV = 400
SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z\"])|\s{2,}")


class Row(NamedTuple):
    text: str
    target: tuple[float, ...]
    two_labels: bool = False  # its set has no neutral label, so it says nothing about neutral


def pairs(data: Path, name: str) -> list[tuple[str, str]]:
    """The (label, text) rows of one set, such as "sst5/train", in a fixed random order."""
    with gzip.open(data / f"{name}.tsv.gz", "rt", encoding="utf-8", newline="\n") as file:
        cells = [line.rstrip("\n").partition("\t") for line in file][1:]
    random.Random(0).shuffle(cells)
    return [(label, _as_typed(text)) for label, _, text in cells]


def lines(data: Path, name: str) -> list[str]:
    """The unlabelled texts of one set, such as "sgd"."""
    with gzip.open(data / "text" / f"{name}.txt.gz", "rt", encoding="utf-8") as file:
        return file.read().splitlines()


def rows(data: Path, name: str) -> list[Row]:
    targets = TARGETS | {"neutral": MIDDLE_RATING.get(name, TARGETS["neutral"])}
    found = [(label, text) for label, text in pairs(data, name) if label in targets]
    two_labels = all(label != "neutral" for label, _ in found)
    return [Row(text, targets[label], two_labels) for label, text in found]


def restaurants(data: Path) -> tuple[list[Row], list[Row]]:
    """Training and dev rows of SemEval's restaurant sentences, which come with no dev split."""
    found = rows(data, "semeval14-restaurants/train")
    return found[RESTAURANTS_DEV:], found[:RESTAURANTS_DEV]


def questions(data: Path) -> list[Row]:
    """Requests and trivia questions, which serve as text without any sentiment."""
    chatty = {"thank_you", "greeting", "goodbye", "yes", "no", "maybe", "oos"}
    found = pairs(data, "trec/train")[:2500] + pairs(data, "clinc150/train")[:4000]
    random.Random(0).shuffle(found)
    return [Row(text, TARGETS["neutral"]) for label, text in found if label not in chatty]


def prose(data: Path, *names: str) -> list[str]:
    """The sentences of some sets, labelled or not, each once."""
    texts = (
        text
        for name in names
        for text in ([text for _, text in pairs(data, name)] if "/" in name else lines(data, name))
    )
    return list(dict.fromkeys(part for text in texts for part in SENTENCE_END.split(text) if part))


def _as_typed(text: str) -> str:
    """Undo the mark-up and the tokenising that some sets come with."""
    text = html.unescape(text).replace("<br />", "  ").replace("[NAME]", "Sam")
    text = text.replace("-LRB- ", "(").replace(" -RRB-", ")")
    text = text.replace("`` ", '"').replace(" ''", '"')
    return re.sub(r" (n't|'s|'re|'ve|'ll|'d|'m|[,.;!?])(?= |$)", r"\1", text).strip()
