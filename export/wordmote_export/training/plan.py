"""How to spend the bytes that --max-size allows: on width, on codes, or on words."""

from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from wordmote import InputError
from wordmote.bundle import writer
from wordmote_export.codes.shape import check_shape

from .network import Model
from .packing import Declaration, classifier_parts

FEWEST_WORDS = 500
MODEL_SHARE = 0.42  # of the file, at most, for all that is not words
WORD_BYTES = 3.2  # in the vocabulary, about
PROVENANCE_BYTES = 200
MOST_HASHED = 2048  # each adds 1 in 65,536 to the chance that an unknown word is taken for one


@dataclass(frozen=True)
class Plan:
    dimensions: int
    width: int
    books: int
    size: int
    words: int = 0  # listed and hashed together, about

    @property
    def code_bytes(self) -> int:
        return ceil(self.books * (self.size - 1).bit_length() / 8)

    @property
    def hashed(self) -> int:
        return min(self.words // 4, MOST_HASHED)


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
    declared: Declaration,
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
        for rung in _for_sum(rungs, len(declared.labels)) if kind == "sum" else rungs:
            fixed = _size(kind, rung, declared, ["a"], 0)
            if fixed <= MODEL_SHARE * max_size:
                break
        per_word = WORD_BYTES + rung.code_bytes
        least.append(fixed + ceil(FEWEST_WORDS * per_word))
        if least[-1] <= max_size:
            found[kind] = replace(rung, words=ceil(1.1 * (max_size - fixed) / per_word))
    if not found:
        raise InputError(
            f"No classifier for these {len(declared.labels)} labels fits in {max_size:,} bytes. "
            f"The smallest possible size is {min(least):,} bytes: raise --max-size."
        )
    return found


def listed_words(
    plans: dict[str, Plan], declared: Declaration, max_size: int, candidates: list[str]
) -> list[str]:
    """The first candidates: as many as every plan has room for, beside its hashed words.

    Nothing that training learns from the rows, not even which kind of model suits them, moves it.
    """
    count = min(len(candidates), *(plan.words for plan in plans.values()))
    for kind, plan in plans.items():
        while (
            excess := _size(kind, plan, declared, candidates[:count], plan.hashed) - max_size
        ) > 0 and count > 1:
            count = max(count - ceil(excess / (plan.code_bytes + WORD_BYTES)), 1)
            count -= count % 10 ** max(len(str(count)) - 3, 0)  # or a byte of header could move it
    return candidates[:count]


def _for_sum(rungs: list[Plan], labels: int) -> list[Plan]:
    """A `sum` model's time goes on its integers, and a few labels need only short ones."""
    most = 24 if labels < 10 else 64
    narrow = [rung for rung in rungs if rung.dimensions < LADDER[0].dimensions]
    return [replace(rung, dimensions=min(rung.dimensions, most)) for rung in narrow]


def _size(kind: str, plan: Plan, declared: Declaration, words: list[str], hashed: int) -> int:
    """Measured on an untrained bundle of this shape, with codewords of the usual size."""
    model = Model(kind, plan.dimensions, plan.width, len(declared.labels))
    codebooks = np.full((plan.books, plan.size, plan.dimensions), 3 / plan.books)
    codes = np.zeros((len(words) + 1 + hashed, plan.books), np.uint8)
    parts = classifier_parts(
        model, words, codes, codebooks, replace(declared, provenance={}), range(hashed)
    )
    return len(writer.serialise(parts)) + PROVENANCE_BYTES
