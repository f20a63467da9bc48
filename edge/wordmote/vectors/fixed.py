"""Fixed-point vectors that live as one CRT integer, and whose arithmetic never wraps."""

from functools import lru_cache
from math import isfinite
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..crt import Basis
from ..errors import InputError

ROOM = 32  # when a value moves to wider moduli, it leaves room for this many of its size

# A tree of texts. Joining two trees takes constant time, as a long sum needs.
Sources = str | tuple["Sources", ...]


class Space:
    """What two values must share for one integer operation to be right."""

    __slots__ = ("origin", "basis", "precision", "capacity")

    def __init__(self, origin: str, basis: Basis, precision: int) -> None:
        self.origin, self.basis, self.precision = origin, basis, precision
        self.capacity = basis.capacity


shared_space = lru_cache(maxsize=32)(Space)


class Vector:
    """An immutable vector whose values are `fixed() / 10**precision`.

    No fixed-point value's magnitude is above `bound`, and `bound` never passes the capacity of
    the moduli: an operation that would pass it moves to wider moduli first.
    """

    __slots__ = ("_integer", "bound", "_space", "_sources", "_moved")
    __array_ufunc__ = None  # so that numpy's scalars defer to __rmul__

    def __init__(self, integer: int, bound: int, space: Space, sources: Sources) -> None:
        self._integer = integer
        self.bound = bound
        self._space = space
        self._sources = sources

    @classmethod
    def from_fixed(
        cls, values: list[int], precision: int, origin: str, sources: Sources
    ) -> "Vector":
        bound = max(map(abs, values))
        basis = Basis.holding(bound * ROOM, len(values))
        return cls(basis.encode(values), bound, shared_space(origin, basis, precision), sources)

    @property
    def sources(self) -> set[str]:
        """The words and phrases that this vector was made from."""
        texts, seen, waiting = set(), set(), [self._sources]
        while waiting:
            node = waiting.pop()
            if isinstance(node, str):
                texts.add(node)
            elif id(node) not in seen:
                seen.add(id(node))
                waiting += node
        return texts

    @property
    def precision(self) -> int:
        return self._space.precision

    @property
    def moduli(self) -> tuple[int, ...]:
        return self._space.basis.moduli

    def fixed(self) -> list[int]:
        """The exact fixed-point values."""
        return self._space.basis.decode(self._integer)

    def decode(self) -> NDArray[np.float64]:
        space = self._space
        if not 0 <= space.precision <= 22 or self.bound > 2**53:  # float64 would round twice
            up, down = 10 ** max(-space.precision, 0), 10 ** max(space.precision, 0)
            return np.array([value * up / down for value in self.fixed()], np.float64)
        return space.basis.decode_floats(self._integer) / 10.0**space.precision

    def check_origin(self, origin: str) -> None:
        if origin != self._space.origin:
            raise InputError("These vectors come from different bundles, so they can't be mixed.")

    def __int__(self) -> int:
        return self._integer % self._space.basis.product

    def __add__(self, other: "Vector") -> "Vector":
        if type(other) is not Vector:
            return NotImplemented
        space, bound = self._space, self.bound + other.bound
        if space is other._space and bound <= space.capacity:
            return Vector(
                self._integer + other._integer, bound, space, (self._sources, other._sources)
            )
        other.check_origin(space.origin)
        precision = max(self.precision, other.precision)
        a, b = (v._scaled(10 ** (precision - v.precision), precision) for v in (self, other))
        return a._combined(b, a.bound + b.bound, precision, multiply=False)

    def __radd__(self, zero: int) -> "Vector":
        """Lets the built-in `sum` start from 0."""
        return self if isinstance(zero, int) and zero == 0 else NotImplemented

    def __neg__(self) -> "Vector":
        return Vector(-self._integer, self.bound, self._space, self._sources)

    def __sub__(self, other: "Vector") -> "Vector":
        return self + -other if type(other) is Vector else NotImplemented

    def __mul__(self, other: "Vector | float") -> "Vector":
        if isinstance(other, Vector):
            other.check_origin(self._space.origin)
            precision = self.precision + other.precision
            return self._combined(other, self.bound * other.bound, precision, multiply=True)
        if not isinstance(other, Real):
            return NotImplemented
        factor, places = _decimal(other)
        return self._scaled(factor, self.precision + places)

    __rmul__ = __mul__

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Vector) or other._space.origin != self._space.origin:
            return NotImplemented
        return int(self - other) == 0

    def __reduce__(self) -> tuple[Any, ...]:
        return Vector.from_fixed, (
            self.fixed(),
            self.precision,
            self._space.origin,
            tuple(self.sources),
        )

    def __repr__(self) -> str:
        return f"<Vector of {len(self.moduli)} dimensions at precision {self.precision}>"

    def _scaled(self, factor: int, precision: int) -> "Vector":
        if factor == 1 and precision == self.precision:
            return self
        bound = self.bound * abs(factor)
        basis = _wide_enough(self._space.basis, bound)
        space = shared_space(self._space.origin, basis, precision)
        return Vector(self._integer_in(basis) * factor, bound, space, self._sources)

    def _combined(self, other: "Vector", bound: int, precision: int, multiply: bool) -> "Vector":
        wider = max(self._space, other._space, key=lambda space: space.capacity)
        basis = _wide_enough(wider.basis, bound)
        a, b = self._integer_in(basis), other._integer_in(basis)
        integer = a * b % basis.product if multiply else a + b
        space = shared_space(wider.origin, basis, precision)
        result = Vector(integer, bound, space, (self._sources, other._sources))
        if basis is not wider.basis and bound > 2**32:
            result.bound = max(map(abs, result.fixed()))  # or a loose bound widens without end
        return result

    def _integer_in(self, basis: Basis) -> int:
        """This value under other moduli. A word that is added again and again moves only once."""
        if basis is self._space.basis:
            return self._integer
        moved: tuple[Basis, int] | None = getattr(self, "_moved", None)
        if moved is None or moved[0] is not basis:
            moved = self._moved = basis, basis.encode(self.fixed())
        return moved[1]


def _wide_enough(basis: Basis, bound: int) -> Basis:
    return basis if bound <= basis.capacity else Basis.holding(bound * ROOM, len(basis.moduli))


def _decimal(number: Real) -> tuple[int, int]:
    """A number as it is written: 0.25 gives (25, 2)."""
    if isinstance(number, Integral):
        return int(number), 0
    if not isfinite(number):
        raise InputError(f"A vector can't be scaled by {number}.")
    whole, _, fraction = np.format_float_positional(number, trim="-").partition(".")  # type: ignore[arg-type]
    return int(whole + fraction), len(fraction)
