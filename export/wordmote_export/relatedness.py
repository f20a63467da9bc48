"""How well the cosines of composed phrases agree with scored pairs."""

from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Pair(NamedTuple):
    a: list[str]
    b: list[str]
    score: float


def known_pairs(pairs: Iterable[tuple[str, str, float]], known: Container[str]) -> list[Pair]:
    """The pairs whose every word has a vector, as it is written or in lower case."""

    def words(phrase: str) -> list[str]:
        return [word if word in known else word.lower() for word in phrase.split()]

    split = (Pair(words(a), words(b), score) for a, b, score in pairs)
    return [pair for pair in split if all(word in known for word in pair.a + pair.b)]


def pearson(xs: Sequence[float], ys: Sequence[float]) -> float:
    """Pearson's r, or NaN if either side never varies."""
    if np.ptp(xs) < 1e-12 or np.ptp(ys) < 1e-12:
        return float("nan")
    return float(np.corrcoef(xs, ys)[0, 1])


def spearman(xs: Sequence[float], ys: Sequence[float]) -> float:
    return pearson(_ranks(xs), _ranks(ys))


def cosines(
    pairs: Iterable[Pair], vectors: dict[str, NDArray[np.float64]], combine: np.ufunc = np.add
) -> list[float]:
    """Each pair's cosine, with a phrase's words joined by `combine`. A zero vector gives 0."""
    found = []
    for pair in pairs:
        x, y = (combine.reduce([vectors[word] for word in side]) for side in (pair.a, pair.b))
        lengths = np.linalg.norm(x) * np.linalg.norm(y)
        found.append(float(x @ y / lengths) if lengths else 0.0)
    return found


def _ranks(values: Sequence[float]) -> list[float]:
    """Ties share the mean of their ranks."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (counts.cumsum() - counts / 2)[places].tolist()
