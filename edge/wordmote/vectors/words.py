"""Word vectors that stay integers until numbers are asked for."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .. import limits
from ..arrays import Cache, runs
from ..bundle.reader import Bundle, StrPath, shipped
from ..crt import joined
from ..errors import InputError
from ..text import rules
from ..text.tokens import Tokeniser
from ..text.vocabulary import Vocabulary
from .fixed import ROOM, Space, Vector, shared_space
from .table import Table

if TYPE_CHECKING:
    from .nearest import Neighbours

CACHED_WORDS = 10_000
_OPERATOR = r"(?<!\S)([-+*−])(?!\S)"
_NUMBER = r"-?\d{1,18}(?:\.\d{1,18})?"


def load_vectors(path: StrPath | None = None) -> "Vectors":
    """Open the word vectors of any bundle: by default, the shipped GloVe."""
    return Vectors(Bundle(shipped("glove.mote") if path is None else path))


class Vectors:
    """A read-only mapping from words to `Vector`s. A word is tried as given, then in lower case."""

    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self._vocabulary = Vocabulary(bundle)
        self._stored = Table(bundle)
        self.dimensions = self._stored.dimensions
        self.precision = self._stored.precision
        self._tokeniser = Tokeniser(self._vocabulary, repairs=False)
        self._words = Cache(self._read_word, CACHED_WORDS)
        self._chunks = Cache[str, list[int]](lambda c: self._chunks_integers([c])[0], CACHED_WORDS)

    def __len__(self) -> int:
        return len(self._vocabulary)

    def __iter__(self) -> Iterator[str]:
        return iter(self._vocabulary)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self._find(word) is not None

    def __getitem__(self, word: str) -> Vector:
        return self._words[word]

    def codes(self, word: str) -> list[int] | None:
        """A word's codes, or None if this bundle stores an integer for each word."""
        rows = np.array([self._row(word)], np.intp)
        return self._stored.codes(rows)[0].tolist() if self._stored.books else None

    def words(self, text: str) -> list[str]:
        """A text's tokens, known or not."""
        return rules.tokens(text, self._tokeniser)

    def compose(self, text: str) -> Vector:
        """The sum of a text's known words. With none known, it raises KeyError."""
        limits.check("characters in a text", len(text), limits.TEXT_CHARACTERS)
        space, bound = self._space, self._stored.bound
        integers = list(chain(*self._chunks.many(text.split(), self._chunks_integers)))
        if not integers:
            raise KeyError(text)
        room = space.capacity // bound
        if len(integers) <= room:
            return Vector(sum(integers), len(integers) * bound, space, text)
        total = [0] * self.dimensions
        for start in range(0, len(integers), room):
            part = space.basis.decode(sum(integers[start : start + room]))
            total = list(map(int.__add__, total, part))
        return Vector.from_fixed(total, self.precision, self.bundle.manifest.id, text)

    def evaluate(self, expression: str) -> Vector:
        """Work out an expression such as "king - man + 0.5 * young woman". No word is skipped."""
        if "+" in expression and len(expression.split()) == 1 and expression.strip() not in self:
            expression = re.sub(r"([-+*])", r" \1 ", expression)  # as in "king-man+woman"
        parts = ["+", *(part.strip() for part in re.split(_OPERATOR, expression))]
        if len(parts) > 2 and not parts[1] and parts[2] != "*":
            del parts[:2]  # a leading sign
        terms: list[tuple[str, list[str]]] = []
        for operator, operand in zip(parts[::2], parts[1::2], strict=True):
            if not operand:
                raise InputError(f'A word is missing in "{expression.strip()[:80]}".')
            if operator == "*":
                terms[-1][1].append(operand)
            else:
                terms.append((operator, [operand]))
        first, *rest = (self._term(sign, factors) for sign, factors in terms)
        return sum(rest, first)

    def related(self, a: str | Vector, b: str | Vector) -> float:
        """The cosine of two phrases or vectors."""
        x, y = (self._own(self.compose(v) if isinstance(v, str) else v).decode() for v in (a, b))
        lengths = float(np.linalg.norm(x) * np.linalg.norm(y))
        return max(-1.0, min(1.0, float(x @ y) / lengths)) if lengths else 0.0

    def nearest(self, query: str | Vector, k: int = 5) -> list[tuple[str, float]]:
        """The k words closest by cosine to a vector or an expression, but for its own words."""
        if k < 1:
            raise InputError(f"Ask for at least one word, not {k}.")
        vector = self._own(self.evaluate(query) if isinstance(query, str) else query)
        words = [word for text in vector.sources for word in (text, *self.words(text))]
        own = {row for row in map(self._find, words) if row is not None}
        found = self._neighbours.nearest(vector.decode(), k, own)
        return [(self._vocabulary.word(row), cosine) for row, cosine in found]

    def table(self, limit: int | None = None) -> tuple[list[str], NDArray[np.float32]]:
        """Every word or the first `limit`, the commonest first, and their decoded vectors."""
        words, rows = list(self._vocabulary), self._vocabulary.rows_by_frequency()[:limit]
        table = np.empty((len(rows), self.dimensions), np.float32)
        for run in runs(len(rows), self.dimensions):
            table[run] = self._stored.values(np.array(rows[run], np.intp)) / 10.0**self.precision
        return [words[row] for row in rows], table

    def __reduce__(self) -> tuple[Any, ...]:
        return Vectors, (self.bundle,)

    @cached_property
    def _roomy(self) -> Table:
        return Table(self.bundle, ROOM)

    @cached_property
    def _space(self) -> Space:
        return shared_space(self.bundle.manifest.id, self._roomy.basis, self.precision)

    @cached_property
    def _neighbours(self) -> "Neighbours":
        from .nearest import Neighbours

        return Neighbours(self._stored, len(self))

    def _find(self, word: str) -> int | None:
        row = self._vocabulary.row(word)
        return self._vocabulary.row(word.lower()) if row is None else row

    def _row(self, word: str) -> int:
        row = self._find(word) if isinstance(word, str) else None
        if row is None:
            raise KeyError(word)
        return row

    def _integers(self, rows: list[int]) -> Iterator[int]:
        return map(joined, self._roomy.take(np.array(rows, np.intp)) if rows else ())

    def _read_word(self, word: str) -> Vector:
        return Vector(
            next(self._integers([self._row(word)])), self._stored.bound, self._space, word
        )

    def _chunks_integers(self, chunks: list[str]) -> list[list[int]]:
        rows = [[r for r in self._tokeniser.rows(chunk) if r < len(self)] for chunk in chunks]
        integers = self._integers(list(chain(*rows)))
        return [list(islice(integers, len(some))) for some in rows]

    def _own(self, vector: Vector) -> Vector:
        if not isinstance(vector, Vector):
            raise InputError(f"Give a text or a wordmote vector, not {type(vector).__name__}.")
        vector.check_origin(self.bundle.manifest.id)
        return vector

    def _term(self, sign: str, factors: list[str]) -> Vector:
        """A product of phrases and numbers. A number by itself is a word."""
        numbers = [f for f in factors if re.fullmatch(_NUMBER, f)] if len(factors) > 1 else []
        phrases = [self._phrase(f) for f in factors if f not in numbers]
        if not phrases:
            raise InputError(f'"{" * ".join(factors)}" has no word to scale.')
        term = phrases[0]
        others: list[Vector | float] = [*phrases[1:], *map(float, numbers)]
        for factor in others:
            term = term * factor
        return term if sign == "+" else -term

    def _phrase(self, phrase: str) -> Vector:
        first, *rest = [phrase] if phrase in self else self.words(phrase) or [phrase]
        return sum((self[word] for word in rest), self[first])
