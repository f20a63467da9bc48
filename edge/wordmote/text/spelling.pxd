cimport cython
from libc.stdint cimport uint32_t, uint64_t

from .lexicon cimport Lexicon

cdef Py_ssize_t SHORTEST, SHORTEST_FOR_TWO, LONGEST
cdef double DOUBLED, SWAPPED, LEFT_OUT, NEAR, OTHER, SECOND_TYPO, FIRST_LETTER, SPACE, CAPITAL
cdef double IMPOSSIBLE, NEEDED, NEEDED_LESS_A_LETTER, LIKELY, LEAST_FOR_A_TYPO, FOREIGN_LOOK
cdef bytes LEAST_LEVELS, _BIT_LETTERS, _NEAR
cdef Lexicon _LEXICON
cdef uint64_t _FACTOR, _INVERSE, _ALL_BITS, _SHORTER, _ONE
cdef unsigned int _FOREIGN


@cython.final
cdef class _Group:
    cdef bytes _lines
    cdef Py_ssize_t[::1] _starts
    cdef uint64_t[::1] _signatures

    @cython.locals(i=Py_ssize_t, at=Py_ssize_t, letters=uint64_t, shorter=uint64_t)
    cdef int _sign(self, bytes lines) except -1
    @cython.locals(
        c=Py_UCS4, own=uint64_t, gained=uint64_t, lost=uint64_t, i=Py_ssize_t, line=bytes,
        level=int, score=double,
    )
    cdef list two_edits(self, str word, double least)


@cython.final
cdef class Speller:
    cdef object _vocabulary, _knows
    cdef dict _groups

    @cython.locals(group=_Group, score=double, further=double)
    cpdef list meant(self, str word, bint has_capital)
    @cython.locals(meant=str)
    cdef tuple _best(self, list readings)


@cython.locals(word=str)
cpdef bint is_likely_typo(str typed)
cdef bint _is_checked(str word)
cdef bint _may_have_two_typos(str word)
cdef double _needed(str word, bint has_capital)
cdef list _near_readings(str word, double needed)
@cython.locals(
    padded=bytes, size=Py_ssize_t, at=Py_ssize_t, first=Py_ssize_t, last=Py_ssize_t, level=int,
    done=uint64_t, rest=uint64_t, after=uint64_t, power=uint64_t, code=uint64_t, here=uint64_t,
    following=uint64_t, fits=uint32_t, letters=uint32_t,
)
cdef int _one_edit(str word, double least, list found) except -1
@cython.locals(between=uint32_t)
cdef uint32_t _leading(bytes padded, Py_ssize_t before, Py_ssize_t after) noexcept
@cython.locals(others=uint32_t, letter=uint32_t, level=int)
cdef int _fill(
    str word, Py_ssize_t start, Py_ssize_t end, uint64_t code, uint64_t power, uint32_t letters,
    double least, list found,
) except -1
cdef int _offer(str word, str meant, int level, double least, list found) except -1
@cython.locals(
    size=Py_ssize_t, start=Py_ssize_t, end=Py_ssize_t, code=uint64_t, power=uint64_t, level=int,
    before=tuple, split=tuple,
)
cdef int _splits(str word, double least, list found) except -1
@cython.locals(typed_left=Py_ssize_t, meant_left=Py_ssize_t, best=double, cost=double, spare=int)
cdef double _cost(str typed, str meant, Py_ssize_t i, Py_ssize_t j, int edits) noexcept
@cython.locals(c=Py_UCS4)
cdef double _cost_of_extra(str typed, Py_ssize_t at) noexcept
cdef bint _is_near(Py_UCS4 first, Py_UCS4 second) noexcept
