"""The shapes that codes can take: M books of K codewords."""

from wordmote import limits
from wordmote.errors import InputError

SIZES = (2, 4, 8, 16, 32, 64, 128, 256)
# Refitting solves one linear system with an unknown for each codeword.
CODEWORDS = 8_192


def check_shape(books: int, size: int) -> None:
    if books < 1 or size not in SIZES:
        raise InputError(
            f"Codes can't be {books}x{size}: in MxK, M is at least 1 and K is a power of two "
            "from 2 to 256."
        )
    limits.check("codebooks", books, limits.CODEBOOKS)
    limits.check(f"codewords in {books}x{size}", books * size, CODEWORDS)
