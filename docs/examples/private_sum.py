"""Let another party add up a text's word vectors without seeing them. Needs `pip install phe`.

    python private_sum.py "red wine and cheese" [BUNDLE]

The Chinese Remainder Theorem is not encryption: anyone with the bundle can decode a word's integer.
It only packs the dimensions, so that Paillier's scheme encrypts a few numbers and not hundreds.
"""

import argparse
import sys
from functools import reduce
from operator import add

from phe import paillier

import wordmote
from wordmote.crt import Basis

KEY_BITS = 2048
HEADROOM_BITS = 8  # kept free in each plaintext for the carries of a sum

Ciphertexts = list[paillier.EncryptedNumber]


class Device:
    """Holds the bundle and the private key."""

    def __init__(self, vectors: wordmote.Vectors, key_bits: int = KEY_BITS) -> None:
        self.vectors = vectors
        self.public_key, self._private_key = paillier.generate_paillier_keypair(n_length=key_bits)
        any_word = vectors[next(iter(vectors))]  # all words share their moduli and their bound
        self.basis, self.bound = Basis(any_word.moduli), any_word.bound
        # An integer wider than the key is cut into pieces, which add up separately.
        self.piece_bits = self.public_key.max_int.bit_length() - 1 - HEADROOM_BITS
        self.shifts = range(0, self.basis.product.bit_length(), self.piece_bits)

    def encrypt(self, words: list[str]) -> list[Ciphertexts]:
        """Each word's integer, encrypted. Refuses words whose sum might not come back exactly."""
        largest_piece = min(self.basis.product, 1 << self.piece_bits) - 1
        room, what = min(
            (self.basis.capacity // self.bound, "the moduli"),
            (self.public_key.max_int // largest_piece, "the key"),
        )
        if len(words) > room:
            raise wordmote.LimitError(
                f"A sum of {len(words):,} words may not fit {what}. Send {room:,} at a time."
            )
        mask = (1 << self.piece_bits) - 1
        return [
            [self.public_key.encrypt(int(self.vectors[word]) >> at & mask) for at in self.shifts]
            for word in words
        ]

    def decrypt(self, total: Ciphertexts) -> list[int]:
        """The sum's exact fixed-point values."""
        pieces = map(self._private_key.decrypt, total)
        integer = sum(piece << at for piece, at in zip(pieces, self.shifts, strict=True))
        return self.basis.decode(integer)


def add_encrypted(words: list[Ciphertexts]) -> Ciphertexts:
    """The other party's work. It has no private key, and learns only how many words there are."""
    return [reduce(add, pieces) for pieces in zip(*words, strict=True)]


def run(args: argparse.Namespace) -> None:
    vectors = wordmote.load_vectors(args.bundle)
    words = [word for word in vectors.words(args.text) if word in vectors]
    if not words:
        raise wordmote.InputError("The bundle has none of these words.")
    device = Device(vectors)
    total = device.decrypt(add_encrypted(device.encrypt(words)))
    exact = total == vectors.compose(args.text).fixed()
    sent, plain = len(device.shifts), vectors.dimensions
    size = 2 * KEY_BITS // 8
    print(f"Words added: {' '.join(words)}")
    print(f"The sum starts {[value / 10**vectors.precision for value in total[:4]]}")
    print(f"Equal to the sum in the clear: {exact}")
    print(
        f"Ciphertexts a word: {sent} ({sent * size:,} bytes), against {plain} "
        f"({plain * size:,} bytes) with one for each dimension: {plain / sent:.0f} times fewer."
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text")
    parser.add_argument("bundle", nargs="?", help="default: the shipped GloVe")
    try:
        run(parser.parse_args())
    except wordmote.WordmoteError as error:
        sys.exit(str(error))
