"""From a table of word vectors to the parts of a bundle of codes."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wordmote.bundle import writer
from wordmote.vectors.nearest import LENGTHS, length_levels
from wordmote_export import rounding


def as_codes(
    words: Sequence[str],
    table: NDArray[np.float32],
    precision: int,
    shape: tuple[int, int],
    *,
    even: bool = False,
    effort: float = 1.0,
    seed: int = 0,
) -> tuple[writer.Parts, float]:
    """Codes for each word, and the distortion. Unless `even`, earlier words are kept better."""
    from wordmote_export.codes import learn_codes

    codes, codebooks = learn_codes(
        table,
        *shape,
        weights=None if even else rank_weights(len(words)),
        seed=seed,
        effort=effort,
        precision=precision,
        progress=True,
    )
    fixed = writer.to_fixed(codebooks, precision)
    levels = np.empty(len(words), "<u2")

    def decode(run: slice) -> NDArray[np.float64]:
        rows = np.concatenate(list(writer.composed(codes[run], fixed)))
        levels[run] = length_levels(rows)
        return rows / 10.0**precision

    distortion = rounding.distortion(table, map(decode, rounding.runs(table)))
    parts = writer.coded_parts(words, codes, codebooks, precision)
    # With these, the first `nearest` need not decode every word. Rows are in the words' order.
    levels = levels[sorted(range(len(words)), key=words.__getitem__)]
    parts.tensors[LENGTHS] = writer.deflated(levels)
    return parts, distortion


def rank_weights(count: int) -> NDArray[np.float64]:
    """Zipf's law over a floor: the first word counts about 34 times as much as the last."""
    return 1 + 0.2 / (np.arange(count) / count + 0.005)
