"""The choices that a user can make about training. Importing this needs no torch."""

from collections.abc import Sequence
from dataclasses import dataclass

KINDS = ("sum", "cnn", "lstm")


@dataclass(frozen=True)
class Options:
    """A field that is None is the trainer's to choose."""

    vectors: str | None = None
    model: str = "auto"
    max_size: int = 1_000_000
    codes: tuple[int, int] | None = None
    precision: int = 2
    out_of_scope: str | None = None
    always_answer: bool = False
    whole_texts: bool = False
    seed: int = 0
    width: int | None = None
    epochs: float | None = None
    most_hashed: int | None = None  # of the rows' own words
    same_words: Sequence[Sequence[str]] = ()
