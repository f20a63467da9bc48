"""How to spend the bytes that --max-size allows: on width, on codes, or on words."""

from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from wordmote import InputError
from wordmote_export import writer
from wordmote_export.codes.shape import check_shape

from .network import Model
from .packing import Recipe, classifier_parts

FEWEST_WORDS = 500
MODEL_SHARE = 0.42  # of the file, at most, for all that is not words
WORD_BYTES = 3.2  # in the vocabulary, about


@dataclass(frozen=True)
class Plan:
    dimensions: int
    width: int
    books: int
    size: int
    words: int = 0


LADDER = (
    Plan(96, 128, 24, 32),
    Plan(64, 96, 16, 32),
    Plan(64, 64, 16, 32),
    Plan(48, 48, 12, 32),
    Plan(32, 32, 12, 16),
    Plan(16, 16, 8, 8),
    Plan(8, 8, 4, 8),
)


def plans(
    kinds: tuple[str, ...],
    recipe: Recipe,
    max_size: int,
    codes: tuple[int, int] | None,
    width: int | None,
) -> dict[str, Plan]:
    """The widest plan for each kind that can fit. `codes` and `width` are the user's, if given."""
    rungs = [rung for rung in LADDER if rung.width <= (width or rung.width)] or [LADDER[-1]]
    rungs = [replace(rung, width=width or rung.width) for rung in rungs]
    if codes:
        check_shape(*codes)
        rungs = [replace(rung, books=codes[0], size=codes[1]) for rung in rungs]
    found, least = {}, []
    for kind in kinds:
        for rung in _for_sum(rungs, len(recipe.labels)) if kind == "sum" else rungs:
            fixed = _bytes_without_words(kind, rung, recipe)
            if fixed <= MODEL_SHARE * max_size:
                break
        per_word = WORD_BYTES + ceil(rung.books * (rung.size - 1).bit_length() / 8)
        least.append(fixed + ceil(FEWEST_WORDS * per_word))
        if least[-1] <= max_size:
            found[kind] = replace(rung, words=ceil(1.03 * (max_size - fixed) / per_word))
    if not found:
        raise InputError(
            f"No classifier for these {len(recipe.labels)} labels fits in {max_size:,} bytes. "
            f"The smallest possible size is {min(least):,} bytes: raise --max-size."
        )
    return found


def _for_sum(rungs: list[Plan], labels: int) -> list[Plan]:
    """A `sum` model's time goes on its integers, and a few labels need only short ones."""
    most = 24 if labels < 10 else 64
    return [replace(rung, dimensions=min(rung.dimensions, most)) for rung in rungs[1:] or rungs]


def _bytes_without_words(kind: str, plan: Plan, recipe: Recipe) -> int:
    """Measured on an untrained bundle of this shape, with codewords of the usual size."""
    model = Model(kind, plan.dimensions, plan.width, len(recipe.labels))
    codebooks = np.full((plan.books, plan.size, plan.dimensions), 3 / plan.books)
    codes = np.zeros((2, plan.books), np.uint8)
    return len(writer.serialise(classifier_parts(model, ["a"], codes, codebooks, recipe)))
