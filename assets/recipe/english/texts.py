"""What the encoder reads: public text, generated text, and more that is varied from both.

None of it comes from a test split or from the intent sets that the encoder is measured on.
"""

import random
import re
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import corpus
import desks
import overlap
import variation
import written
from hardware import joined
from overlap import Sieve

LONGEST = 240  # characters
PUBLIC = (
    *("sgd", "multidogo", "taskmaster", "questions", "nq", "wordnet-examples", "wordnet-glosses"),
    *("app-reviews/all", "cebab/train", "goemotions28/train", "tweeteval/train", *corpus.AMAZON),
)
OPINIONS = {
    "sst5/phrases-train": 60_000,
    "tweeteval/train": 45_000,
    "goemotions/train": 30_000,
    "cebab/train": 9_000,
    "app-reviews/all": 12_000,
}
POLARITY = {
    "very_negative": -1.0,
    "negative": -1.0,
    "neutral": 0.0,
    "positive": 1.0,
    "very_positive": 1.0,
}
REQUESTS = ("ask", "desk", "dialogue", "question", "service")  # of the author's kinds
MESSAGES, PARAGRAPHS, VARIED, OPPOSED = 400_000, 150_000, 5_000_000, 2_000


class Texts(NamedTuple):
    natural: list[str]  # most like users' own
    other: list[str]
    opposed: list[str]  # each text at an even place is followed by its opposite
    opinions: dict[str, float]  # from -1 to 1, as the people who made each set labelled it


def gather(
    data: Path,
    generated: dict[str, list[str]],
    words: list[str],
    vary: variation.Variation,
    sieve: Sieve,
) -> Texts:
    chance, is_intent = random.Random(0), overlap.intents(data)

    def is_usable(text: str) -> bool:
        return 1 < len(text) <= LONGEST and not (sieve.bars(text) or is_intent(text))

    def usable(texts: list[str]) -> list[str]:
        found = joined(lambda run: [*filter(is_usable, map(tidy, texts[run]))], len(texts))
        return list(dict.fromkeys(found))

    requests = [text for kind in REQUESTS for text in generated[kind]]
    public = corpus.prose(data, *PUBLIC)
    seeds = desks.requests() + [row.text for row in written.texts()]
    natural = usable(seeds + public + requests)
    other = [text for kind, some in generated.items() if kind not in REQUESTS for text in some]
    other += islice(desks.messages(chance), MESSAGES)
    starts = chance.sample(range(len(public)), PARAGRAPHS)
    other += [" ".join(public[i : i + 3])[:LONGEST].rpartition(" ")[0] for i in starts]
    other += vary.texts(natural * 2 + other, VARIED)

    short = [text for text in chance.sample(natural, len(natural) // 2) if len(text) < 60]
    pairs = variation.opposed(short, OPPOSED) + variation.negated(short)[: 30 * OPPOSED]
    opposed = [text for pair in pairs if all(map(is_usable, pair)) for text in pair]
    opinions = {text: y for text, y in _opinions(data).items() if is_usable(text)}
    return Texts(natural + words, usable(other), opposed, opinions)


def _opinions(data: Path) -> dict[str, float]:
    neutral = corpus.prose(data, "questions", "sgd", "wordnet-glosses")[::6]
    found = {text: 0.0 for text in neutral if "thank" not in text.lower()}
    for name, count in OPINIONS.items():
        rows = corpus.pairs(data, name)[:count]
        found |= {text: POLARITY[y] for y, text in rows if y in POLARITY}
    return found


def tidy(text: str) -> str:
    """In lower case and without its last stop, which would sway the teacher."""
    return " ".join(re.sub(r"@\w+|https?://\S+", "", text).lower().split()).rstrip(" .!?")
