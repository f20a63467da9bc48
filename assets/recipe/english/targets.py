"""Texts as table rows, each with what the encoder should make of it.

A target is the teacher's embedding and two cues that the teacher all but ignores: whether the text
is negated, and whether it is for or against. Users' labels often turn on just those.
"""

import random
from typing import NamedTuple

import numpy as np
import torch
from hardware import DEVICE
from numpy.typing import NDArray
from sequences import Sequences
from torch import Tensor

from wordmote_export.training.words import chunk_tokens

from . import teacher
from .texts import Texts

CUES = 2
MEANINGS = 256 - CUES
APART = 0.5  # opposites are moved apart by this share of what lies between them
REPEATS = (2, 1, 1, 2)  # in an epoch, of each part of the texts
STOPS = ("", "", "", "", "", ".", "?", "?", "!")  # which change nothing at a text's end


class Targets(NamedTuple):
    rows: Sequences  # the row after the last word's is for unknown ones
    meanings: Tensor  # of length 1
    opinions: Tensor  # NaN where not known
    repeats: NDArray[np.int64]
    alone: Tensor  # the meaning of each word by itself


def prepare(texts: Texts, words: list[str]) -> Targets:
    every, sizes = [text for part in texts for text in part], [len(part) for part in texts]
    embeddings = teacher.embeddings(every + words)
    pairs = embeddings[: len(every)].split(sizes)[2].unflatten(0, (-1, 2))
    pairs += APART * (pairs - pairs.flip(1))
    meanings, alone = _principal(embeddings, sizes[0]).split([len(every), len(words)])
    opinions = torch.full((len(every),), torch.nan, device=DEVICE)
    opinions[-sizes[3] :] = torch.tensor([*texts.opinions.values()])

    places = {word: i for i, word in enumerate(words)}
    tokens_of = chunk_tokens(places)

    def encode(some: list[str]) -> list[list[int]]:
        chance = random.Random(some[0])
        found = (tokens_of(text + chance.choice(STOPS)) or [""] for text in some)
        return [[places.get(token, len(words)) for token in tokens] for tokens in found]

    return Targets(Sequences(every, encode), meanings, opinions, np.repeat(REPEATS, sizes), alone)


def _principal(embeddings: Tensor, usual: int) -> Tensor:
    """Of length 1, about the centre and on the principal axes of the first `usual` of them."""
    sample = embeddings[: usual : usual // 200_000 + 1].double()
    axes = torch.linalg.eigh(sample.T.cov().cpu())[1].flip(1)[:, :MEANINGS].to(DEVICE).float()
    parts = (part - sample.mean(0).float() for part in embeddings.split(200_000))
    return torch.cat([torch.nn.functional.normalize(part @ axes).half() for part in parts])
