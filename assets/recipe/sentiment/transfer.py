"""Texts for the teacher to label: training splits' sentences, and what is made from them."""

import random
from pathlib import Path

import corpus
import variation
import written

LONGEST = 240  # characters
PUBLIC = (
    *("cebab/train", "app-reviews/all", "goemotions28/train", "imdb/train", *corpus.AMAZON),
    *("banking77/train", "multidogo", "wordnet-examples"),
)
REQUESTS = ("ask", "desk", "dialogue", "question")  # the author's kinds that are mostly neutral
VARIED, NEGATED, OPPOSED, PAIRED = 1_100_000, 100_000, 600, 120_000
LINKS = (" ", " ", " But ", " However, ", " And ", " Still, ")


def texts(
    data: Path, generated: dict[str, list[str]], words: list[str], vary: variation.Variation
) -> list[str]:
    """Asking about each of `words` alone passes on the teacher's lexicon."""
    chance = random.Random(0)
    found = corpus.prose(data, *PUBLIC)
    for kind, some in generated.items():
        found += some[:: 6 if kind in REQUESTS else 1]
    found = [text for text in found if len(text) <= LONGEST]
    seeds = [row.text for row in written.texts()] * 30
    seeds += [text for _, text in corpus.pairs(data, "sst5/train")] * 10
    short = [text for text in chance.sample(found, len(found) // 2) if len(text) < 80]
    pairs = variation.negated(short)[:NEGATED] + variation.opposed(short, OPPOSED)
    kinds = [[text for text in generated[kind] if len(text) < 90] for kind in generated]
    paired = [
        chance.choice(LINKS).join(chance.choices(some, k=2))
        for some in chance.choices(kinds, [*map(len, kinds)], k=PAIRED)
    ]
    found += [*vary.texts(found + seeds, VARIED), *(new for _, new in pairs), *paired, *words]
    return list(dict.fromkeys(found))
