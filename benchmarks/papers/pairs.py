"""vec2int, figure 4: Pearson's r on BiRD at each precision. Then the shipped `glove.mote`.

A phrase is the sum or the product of its words, and pairs with an unknown word are left out.
`glove.mote`'s settings were chosen on reconstruction error, cosine error and WordSim353.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import add, mul
from typing import Any

import numpy as np

import wordmote
from benchmarks import datasets
from wordmote.bundle import writer
from wordmote_export.pairs import read_pairs
from wordmote_export.relatedness import Pair, cosines, known_pairs, pearson, spearman

from .setting import Setting, show

PRECISIONS = (0, 1, 2, 3)
SETS = {"bird": pearson, "simlex999": spearman, "wordsim353": spearman}


def run(setting: Setting) -> None:
    for dimensions in 50, 300:
        _by_precision(setting, dimensions)
    show(["Set", "Pairs", "Float", "glove.mote"], (_shipped(setting, name) for name in SETS))


def _by_precision(setting: Setting, dimensions: int) -> None:
    scored = _scored(setting, "bird")
    pairs = known_pairs(scored, set(setting.table(dimensions)[0]))
    words, table = setting.table(dimensions, {word for pair in pairs for word in pair.a + pair.b})
    scores, floats = [pair.score for pair in pairs], dict(zip(words, table, strict=True))
    rows = [
        ["float"] + [pearson(cosines(pairs, floats, f), scores) for f in (np.add, np.multiply)] * 2
    ]
    for precision in PRECISIONS:
        rows.append([precision])
        for truncate in False, True:
            vectors = setting.written(writer.integer_parts(words, table, precision, truncate))
            rows[-1] += [pearson(_on_device(vectors, pairs, f), scores) for f in (add, mul)]
    header = [f"φ ({dimensions}d, {len(pairs):,} pairs)", "Add, rounded", "Multiply, rounded"]
    header += ["Add, truncated", "Multiply, truncated"]
    show(header, ([name, *(f"{r:.4f}" for r in rest)] for name, *rest in rows))


def _shipped(setting: Setting, name: str) -> list[object]:
    vectors = wordmote.load_vectors()
    words, table = setting.table(300, set(vectors))
    floats = dict(zip(words, table, strict=True))
    pairs = known_pairs(_scored(setting, name), floats)
    scores = [pair.score for pair in pairs]
    found = cosines(pairs, floats), _on_device(vectors, pairs, add)
    return [name, len(pairs), *(f"{SETS[name](column, scores):.3f}" for column in found)]


def _scored(setting: Setting, name: str) -> list[tuple[str, str, float]]:
    return read_pairs(datasets.split_path(setting.data, f"{name}/all"))


def _on_device(
    vectors: wordmote.Vectors, pairs: Sequence[Pair], combine: Callable[[Any, Any], Any]
) -> list[float]:
    def phrase(words: list[str]) -> wordmote.Vector:
        return reduce(combine, (vectors[word] for word in words))

    return [vectors.related(phrase(pair.a), phrase(pair.b)) for pair in pairs]
