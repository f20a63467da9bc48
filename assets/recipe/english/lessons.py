"""Texts as table rows, each with what the encoder should make of it.

A target is a teacher's embedding and two cues that the teacher all but ignores: whether the text
is negated, and whether it is for or against. Users' labels often turn on just those.
"""

from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordmote import text as rules
from wordmote.cache import Cache
from wordmote.models.encoder import Floats
from wordmote.sentences import CUES, unit

from . import teacher
from .texts import Texts

MEANINGS = 256 - CUES
ADVANCED, QUICK_WEIGHT = 120_000, 0.8
OWN_WEIGHT = 0.3  # beside the last teacher, of what the encoder took from the earlier ones
APART = 0.5  # opposites are moved apart by this share of what lies between them
NEGATIONS = ("not", "n't", "no", "never", "without", "nothing", "none", "nobody", "nor", "unable")


class Lessons(NamedTuple):
    rows: NDArray[np.int32]  # of each token, text after text; the last row is for unknown ones
    starts: NDArray[np.int64]
    lengths: NDArray[np.int64]
    meanings: NDArray[np.float16]  # of length 1, or 0 for a text that teaches only cues
    cues: NDArray[np.float32]  # NaN where not known
    stops: list[int]  # the rows of marks that may end a text and change nothing
    unknown: int


def prepare(texts: Texts, words: list[str], work: Path) -> Lessons:
    plain = teacher.embeddings(texts.plain, work / "plain")
    pairs = teacher.embeddings(texts.opposed, work / "opposed").reshape(-1, 2, plain.shape[1])
    opposed = (pairs + APART * (pairs - pairs[:, ::-1])).reshape(-1, plain.shape[1])
    unscored = np.zeros((len(texts.opinions), MEANINGS), np.float16)
    meanings = np.concatenate([principal(np.concatenate([plain, opposed]), MEANINGS), unscored])

    lessons = _tokenised([*texts.plain, *texts.opposed, *texts.opinions], words)
    lessons.cues[-len(texts.opinions) :, 1] = list(texts.opinions.values())
    return lessons._replace(meanings=meanings)


def advanced(lessons: Lessons, texts: Texts, work: Path) -> Lessons:
    """The first texts with both teachers' embeddings, and some of the opposites and opinions."""
    first = texts.plain[:ADVANCED]
    strong = teacher.embeddings(first, work / "strong", teacher.STRONG)
    quick = np.float16(QUICK_WEIGHT) * teacher.embeddings(first, work / "plain")
    both = principal(np.hstack([strong, quick]), MEANINGS).astype(np.float32)
    kept = np.r_[: len(first), len(texts.plain) : len(lessons.lengths) : 7]
    meanings = lessons.meanings[kept]
    meanings[: len(first)] = both @ _turn(both, meanings[: len(first)])
    return lessons._replace(
        starts=lessons.starts[kept],
        lengths=lessons.lengths[kept],
        meanings=meanings,
        cues=lessons.cues[kept],
    )


def at_desks(
    texts: Texts, words: list[str], outputs: Callable[[Lessons], Floats], work: Path
) -> Lessons:
    """The later texts, and some earlier ones for which the encoder's `outputs` must stay."""
    lessons = _tokenised([*texts.later, *texts.opposed, *[*texts.opinions][::3]], words)
    own, count = outputs(lessons), len(texts.later)
    taught = teacher.embeddings(texts.later, work / "later", teacher.MIDDLE).astype(np.float32)
    taught -= taught[-count // 3 :].mean(0)
    meanings = own[:, :MEANINGS]
    meanings[:count] = OWN_WEIGHT * meanings[:count] + unit(
        taught @ _turn(taught, meanings[:count])
    )
    lessons.cues[:, 1] = own[:, -1]
    return lessons._replace(meanings=unit(meanings).astype(np.float16))


def _tokenised(texts: list[str], words: list[str]) -> Lessons:
    """With only the cue of negation known."""
    places = {word: i for i, word in enumerate(words)}
    chunks = Cache[str, list[int]](
        lambda chunk: [places.get(token, len(words)) for token in rules.tokens(chunk, places)],
        10**6,
    )
    found = [[r for chunk in text.split() for r in chunks[chunk]] or [len(words)] for text in texts]
    rows, lengths = np.fromiter(chain(*found), np.int32), np.array(list(map(len, found)))
    starts, cues = lengths.cumsum() - lengths, np.full((len(found), CUES), np.nan, np.float32)
    cues[:, 0] = np.logical_or.reduceat(np.isin(rows, [places[w] for w in NEGATIONS]), starts)
    stops = [places[mark] for mark in "..??!"]
    return Lessons(rows, starts, lengths, np.zeros(0, np.float16), cues, stops, len(words))


def _turn(new: Floats, old: NDArray[Any]) -> Floats:
    """The rotation that lays a new teacher's embeddings nearest to what the encoder has learned."""
    left, _, right = np.linalg.svd(new.T @ old.astype(np.float32), full_matrices=False)
    return left @ right


def principal(embeddings: NDArray[np.float16], count: int) -> NDArray[np.float16]:
    """Centred, on their first principal axes, and of length 1."""
    sample = embeddings[:: len(embeddings) // 50_000 + 1].astype(np.float32)
    centre, axes = sample.mean(0), np.linalg.eigh(np.cov(sample.T))[1][:, : -count - 1 : -1]
    parts = np.array_split(embeddings, len(embeddings) // 20_000 + 1)
    return np.concatenate([unit((p - centre) @ axes.astype("f4")).astype("f2") for p in parts])
