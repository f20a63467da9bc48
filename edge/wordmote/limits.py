"""The largest inputs that wordmote takes.

Memory does not grow with the number of texts. They are read 120,000 characters at a time, and a
longer text is read alone, at about 0.4 kB a token. The caches hold words, never answers, and each
has a fixed capacity or is no larger than the bundle's vocabulary.
"""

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
