"""The largest inputs that wordmote takes."""

from .errors import LimitError

TEXT_CHARACTERS = 2_000_000
LABELS = 10_000
DIMENSIONS = 2_048
WORDS = 20_000_000
WORD_BYTES = 1_000
CODEBOOKS = 512
MODEL_BYTES = 64_000_000
PRECISIONS = range(-1, 8)


def check(what: str, count: int, limit: int) -> None:
    if count > limit:
        raise LimitError(f"Too many {what}: {count:,}, and the limit is {limit:,}.")
