"""What the encoder reads: public text, and new text spliced and varied from it.

None of it comes from a test split or from the intent sets that the encoder is measured on.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import corpus
import numpy as np
import written
from numpy.typing import NDArray

from . import desks

LONGEST = 110  # characters: short texts teach the most for the teacher's time
REQUESTS = {
    "sgd": 36_000,
    "multidogo": 20_000,
    "taskmaster": 4_000,
    "questions": 25_000,
    "nq": 7_000,
}
DICTIONARY = {"wordnet-examples": 48_000, "wordnet-glosses": 30_000}
PROSE = {
    "amazon-electronics/all": 26_000,
    "amazon-kitchen/all": 22_000,
    "amazon-books/all": 12_000,
    "amazon-dvd/all": 6_000,
    "app-reviews/all": 25_000,
    "cebab/train": 8_000,
    "goemotions28/train": 50_000,
    "tweeteval/train": 35_000,
    "imdb/train": 12_000,
}
OPINIONS = {
    "sst5/phrases-train": 45_000,
    "tweeteval/train": 25_000,
    "goemotions/train": 18_000,
    "cebab/train": 6_000,
    "app-reviews/all": 8_000,
}
POLARITY = {
    "very_negative": -1.0,
    "negative": -1.0,
    "neutral": 0.0,
    "positive": 1.0,
    "very_positive": 1.0,
}
SCORED = 1_200_000  # of the shuffled texts: more would be better, given the time
MESSAGES, FURTHER = 260_000, 260_000  # for the last stage: to desks, and more shuffled texts
MEASURED = ("clinc150", "banking77", "hint3-sofmattress", "hint3-powerplay11", "nlupp-banking")
PARAGRAPHS = 2_000  # from each set of prose
PHRASES, SPLICED, VARIED, OPPOSED = 170_000, 520_000, 520_000, 30_000
FUNCTION_WORDS = 130  # the commonest words, which are never swapped
OPPOSITES = """on/off up/down in/out open/close opened/closed start/stop more/less add/remove
lock/unlock enable/disable increase/decrease raise/lower high/low higher/lower before/after
next/previous first/last left/right yes/no with/without buy/sell send/receive sent/received
hot/cold warmer/cooler louder/quieter fast/slow faster/slower big/small bigger/smaller early/late
earlier/later good/bad best/worst better/worse love/hate cheap/expensive easy/hard always/never
accept/reject connect/disconnect install/uninstall show/hide play/pause true/false right/wrong
win/lose arrive/leave long/short new/old happy/sad forward/back to/from hello/goodbye"""
_NEGATION = re.compile(
    r"\b(is|was|are|were|would|did|do|does|could|should|have|has)(n't| not)?\b(?!')"
)


class Texts(NamedTuple):
    plain: list[str]
    opposed: list[str]  # each text at an even place is followed by its opposite
    opinions: dict[str, float]  # from -1 to 1, as the people who made each set labelled it
    later: list[str]  # messages to desks, then as many texts like the plain ones


def gather(data: Path, words: list[str], vectors: NDArray[np.float32]) -> Texts:
    """`words` are the vocabulary by falling frequency, and `vectors` their pretrained vectors."""
    chance = random.Random(0)

    def some(found: list[str], count: int) -> list[str]:
        short = [text for text in dict.fromkeys(map(_tidy, found)) if 2 <= len(text) <= LONGEST]
        return chance.sample(short, min(count, len(short)))

    requests = [t for name, n in REQUESTS.items() for t in some(_lines(data, name), n)]
    dictionary = [t for name, n in DICTIONARY.items() for t in some(_lines(data, name), n)]
    prose, paragraphs = [], []
    for name, count in PROSE.items():
        whole = [text for _, text in corpus.pairs(data, name)]
        prose += some([part for text in whole for part in corpus.sentences(text)], count)
        long = [text for text in whole if len(text) > LONGEST][:PARAGRAPHS]
        paragraphs += [_tidy(text[:260].rpartition(" ")[0]) for text in long]

    real = [text.split() for text in requests + dictionary + prose]
    openings = [text.split() for text in requests * 3 + prose if len(text) < 70]
    spliced = _spliced(openings, real, set(words[:1500]), chance)
    made = [next(spliced) for _ in range(SPLICED)]
    frames = chance.choices(openings + [text for text in real if len(text) < 9], k=VARIED)
    swaps = _Swaps(words, vectors, chance)
    made = [swaps.varied(text) if chance.random() < 0.3 else text for text in made]
    made += map(swaps.varied, frames)
    for text in chance.choices(real, k=PHRASES):
        start = chance.randrange(max(len(text) - 1, 1))
        made.append(swaps.varied(text[start : start + chance.randint(2, 4)], 0.3))
    plain = [*words, *requests, *dictionary, *prose, *paragraphs, *map(" ".join, made)]
    plain = [text for text in dict.fromkeys(plain) if text]
    chance.shuffle(plain)
    opposed = _opposed([text for text in plain if len(text) < 50], chance)
    later = _messages(data, real, swaps, set(words[:1500])) + plain[SCORED : SCORED + FURTHER]
    return Texts(plain[:SCORED], opposed, opinions(data), later)


def opinions(data: Path) -> dict[str, float]:
    neutral = [_lines(data, name)[::8] for name in ("questions", "sgd", "wordnet-glosses")]
    found = {text: 0.0 for texts in neutral for text in texts if "thank" not in text.lower()}
    for name, count in OPINIONS.items():
        rows = [(y, text) for y, text in corpus.pairs(data, name) if len(text) < 130]
        found |= {text: POLARITY[y] for y, text in rows[:count] if y in POLARITY}
    return found


def _lines(data: Path, name: str) -> list[str]:
    return [part for line in corpus.lines(data, name) for part in corpus.sentences(line)]


def _tidy(text: str) -> str:
    """In lower case and without its last stop, which would sway the teacher."""
    return " ".join(re.sub(r"@\w+|https?://\S+", "", text).lower().split()).rstrip(" .!?")


def _spliced(
    openings: list[list[str]], endings: list[list[str]], joints: set[str], chance: random.Random
) -> Iterator[list[str]]:
    """One text up to a common word, then another from that word on: "can you fix the handle"."""
    tails = defaultdict(list)
    for text in endings:
        for i in range(max(len(text) - 7, 0), len(text) - 1):
            if text[i] in joints:
                tails[text[i]].append(text[i + 1 :])
    while True:
        text = chance.choice(openings)
        cut = chance.randrange(min(len(text), 7))
        if text[cut] in tails:
            yield text[: cut + 1] + chance.choice(tails[text[cut]])


class _Swaps:
    """Puts related words in a text's places, so that the whole vocabulary is seen in context."""

    def __init__(
        self, words: list[str], vectors: NDArray[np.float32], chance: random.Random
    ) -> None:
        kept = [i for i, word in enumerate(words) if i >= FUNCTION_WORDS and word.isalpha()]
        self.words, self.chance = [words[i] for i in kept], chance
        self.places = {word: i for i, word in enumerate(self.words)}
        units = vectors[kept] - vectors[kept].mean(0)
        units /= np.linalg.norm(units, axis=1, keepdims=True)
        blocks = np.array_split(units, len(units) // 1000 + 1)
        self.near = [
            row for b in blocks for row in np.argpartition(-b @ units.T, 24)[:, :24].tolist()
        ]

    def varied(self, text: list[str], share: float = 0.5) -> list[str]:
        return [
            self._other(word) if word in self.places and self.chance.random() < share else word
            for word in text
        ]

    def _other(self, word: str) -> str:
        if self.chance.random() < 0.3:  # any word, the common ones more often
            return self.words[int(len(self.words) * self.chance.random() ** 3.5)]
        place = self.places[word]
        for _ in range(self.chance.randint(1, 3)):  # of two neighbours, the commoner
            place = min(self.chance.choices(self.near[place], k=2))
        return self.words[place]


def _messages(data: Path, real: list[list[str]], swaps: _Swaps, joints: set[str]) -> list[str]:
    """As made, spliced and varied, without any that a measured set happens to hold."""
    chance = swaps.chance
    seeds = [_tidy(part) for row in written.texts() for part in corpus.sentences(row.text)]
    made = [text.split() for text in (*islice(desks.messages(chance), MESSAGES), *seeds * 6)]
    made += islice(_spliced(made, made[::4] + real[::4], joints, chance), MESSAGES // 3)
    found = [swaps.varied(text, chance.choice([0, 0, 0.25, 0.5])) for text in made]
    files = (file for name in MEASURED for file in (data / name).glob("*.tsv.gz"))
    names = (f"{file.parent.name}/{file.name.partition('.')[0]}" for file in files)
    barred = {_bare(text) for name in names for _, text in corpus.pairs(data, name)}
    kept = [text for text in dict.fromkeys(map(" ".join, found)) if _bare(text) not in barred]
    return chance.sample([text for text in kept if len(text) <= LONGEST], MESSAGES)


def _bare(text: str) -> str:
    return re.sub(r"\W", "", text.lower())


def _opposed(texts: list[str], chance: random.Random) -> list[str]:
    other: dict[str, str] = {}
    for pair in OPPOSITES.split():
        first, second = pair.split("/")
        other |= {first: second, second: first}
    groups = defaultdict(list)
    for text in texts:
        parts = text.split()
        for i, word in enumerate(parts):
            if word in other:
                groups[word].append((text, " ".join([*parts[:i], other[word], *parts[i + 1 :]])))
    pairs = [pair for group in groups.values() for pair in group[: OPPOSED // 100]]
    for text in chance.sample(list(filter(_NEGATION.search, texts)), OPPOSED // 4):
        pairs.append((text, _NEGATION.sub(lambda v: v[1] if v[2] else f"{v[1]}n't", text, count=1)))
    return [text for pair in pairs for text in pair]
