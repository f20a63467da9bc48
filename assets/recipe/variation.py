"""New texts from old ones: spliced, cut short, with related words swapped in, or turned round."""

import random
import re
from collections import defaultdict

import numpy as np
import torch
from hardware import DEVICE, joined
from numpy.typing import NDArray

FUNCTION_WORDS = 130  # the commonest words, which are never swapped
JOINTS = 1500  # the commonest words, at which texts are spliced
NEIGHBOURS = 24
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


class Variation:
    """`words` are a vocabulary by falling frequency, and `vectors` their pretrained vectors."""

    def __init__(self, words: list[str], vectors: NDArray[np.float32]) -> None:
        kept = [i for i, word in enumerate(words) if i >= FUNCTION_WORDS and word.isalpha()]
        self._words, self._joints = [words[i] for i in kept], set(words[:JOINTS])
        self._places = {word: i for i, word in enumerate(self._words)}
        centred = torch.from_numpy(vectors[kept] - vectors[kept].mean(0)).to(DEVICE)
        units = torch.nn.functional.normalize(centred)
        near = [(block @ units.T).topk(NEIGHBOURS).indices for block in units.split(2000)]
        self._near = torch.cat(near).tolist()

    def texts(self, sources: list[str], count: int) -> list[str]:
        """Half are sources with other words in them; the rest are splices and short phrases."""

        def made(run: slice) -> list[str]:
            chance, tails, found = random.Random(run.start), defaultdict(list), []
            some = [text.split() for text in chance.choices(sources, k=run.stop - run.start)]
            for text in some:
                for i in range(max(len(text) - 8, 0), len(text) - 1):
                    tails[text[i]].append(text[i + 1 :])
            for text in filter(None, some):
                cut, way = chance.randrange(len(text)), chance.random()
                if way < 0.15:
                    text = self._varied(text[cut : cut + chance.randint(2, 5)], 0.2, chance)
                elif way < 0.65 and text[cut] in self._joints and text[cut] in tails:
                    text = text[: cut + 1] + chance.choice(tails[text[cut]])
                else:
                    text = self._varied(text, chance.choice([0.3, 0.6]), chance)
                found.append(" ".join(text))
            return found

        return joined(made, count)

    def _varied(self, text: list[str], share: float, chance: random.Random) -> list[str]:
        return [
            self._other(word, chance) if word in self._places and chance.random() < share else word
            for word in text
        ]

    def _other(self, word: str, chance: random.Random) -> str:
        if chance.random() < 0.2:  # any word, the common ones more often
            return self._words[int(len(self._words) * chance.random() ** 3.5)]
        place = self._places[word]
        for _ in range(chance.randint(1, 2)):  # of two neighbours, the commoner
            place = min(chance.choices(self._near[place], k=2))
        return self._words[place]


def negated(texts: list[str]) -> list[tuple[str, str]]:
    """Each text that can, beside itself with its first negation removed, or with one put in."""

    def flipped(verb: re.Match[str]) -> str:
        return verb[1] if verb[2] else verb[1] + ("n't", " not")[len(verb.string) % 2]

    return [(text, new) for text in texts if (new := _NEGATION.sub(flipped, text, 1)) != text]


def opposed(texts: list[str], most: int) -> list[tuple[str, str]]:
    """Texts beside themselves with one word turned to its opposite: `most` for each word."""
    other: dict[str, str] = {}
    for pair in OPPOSITES.split():
        first, second = pair.split("/")
        other |= {first: second, second: first}
    groups = defaultdict[str, list[tuple[str, str]]](list)
    for text in texts:
        parts = text.split()
        for i, word in enumerate(parts):
            if word in other and len(groups[word]) < most:
                groups[word].append((text, " ".join([*parts[:i], other[word], *parts[i + 1 :]])))
    return [pair for group in groups.values() for pair in group]
