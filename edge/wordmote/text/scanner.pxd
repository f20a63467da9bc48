cimport cython
from libc.stdint cimport int32_t, uint64_t

cdef tuple KINDS, _TAGS
cdef int _MARKUP, _URL, _EMAIL, _MENTION, _FACE, _WORD, _MARK
cdef Py_ssize_t _LONGEST_NAME, _MOST_REMEMBERED, _LONGEST_REMEMBERED
cdef uint64_t _FACTOR, _ALL_BITS
cdef int _ROW_BITS


@cython.final
@cython.no_gc
cdef class Reading:
    cdef readonly object rows, lacked
    cdef public Py_ssize_t repaired, known, unknown, excused

    cdef int add(self, object row, Py_ssize_t known, Py_ssize_t unknown, Py_ssize_t excused) except -1
    cdef int extend(self, Reading other) except -1


@cython.final
cdef class Index:
    cdef uint64_t[::1] _slots
    cdef int _shift

    @cython.locals(code=uint64_t, c=Py_UCS4, row=Py_ssize_t, skipped=Py_ssize_t)
    cdef int _fill(self, str lines, list left_out) except -1
    @cython.locals(code=uint64_t, c=Py_UCS4)
    cpdef Py_ssize_t row(self, str word)
    @cython.locals(row=Py_ssize_t)
    cdef Py_ssize_t find(self, uint64_t code) noexcept
    @cython.locals(place=uint64_t, check=uint64_t, slot=uint64_t)
    cdef uint64_t _place(self, uint64_t code) noexcept


@cython.final
cdef class Batch:
    cdef object array
    cdef int32_t[::1] _rows
    cdef Py_ssize_t _room, size, repaired, known, unknown, excused

    cdef int put(self, int32_t row) except -1
    cdef int add(self, Reading reading) except -1


@cython.final
cdef class Scanner:
    cdef object _read
    cdef int32_t _unknown_row
    cdef dict _readings
    cdef public Index index

    @cython.locals(batch=Batch, cells="Py_ssize_t[:, ::1]", i=Py_ssize_t, start=Py_ssize_t)
    cpdef tuple scan(self, object texts)
    @cython.locals(reading=Reading)
    cpdef Reading chunk(self, str chunk)
    @cython.locals(reading=Reading)
    cpdef Reading piece(self, str kind, str piece)
    cdef Reading _remember(self, str typed, Reading reading)
    @cython.locals(start=Py_ssize_t, end=Py_ssize_t, size=Py_ssize_t, code=uint64_t, c=Py_UCS4, data=bytes)
    cdef int _walk(self, str text, Index index, Batch batch) except -1
    @cython.locals(stop=Py_ssize_t, last=Py_ssize_t, end=Py_ssize_t, plain_end=Py_ssize_t, kind=int, code=uint64_t)
    cdef Py_ssize_t _walk_chunk(self, str text, bytes data, Py_ssize_t at, Index index, Batch batch)
    cdef int _add_word(self, str text, Py_ssize_t start, Py_ssize_t end, Py_ssize_t row, Batch batch) except -1


@cython.locals(at=Py_ssize_t, end=Py_ssize_t, stop=Py_ssize_t, text=str, mended=str)
cpdef list pieces(object typed)

cdef uint64_t _mixed(uint64_t code, uint64_t point) noexcept
cdef uint64_t _check(uint64_t code) noexcept
@cython.locals(code=uint64_t, point=uint64_t)
cdef (Py_ssize_t, uint64_t) _letters(bytes data, Py_ssize_t at) noexcept
@cython.locals(c=Py_UCS4, before=Py_UCS4, has_at=bint, is_suspect=bint)
cdef (Py_ssize_t, bint, bint) _survey(str text, Py_ssize_t at) noexcept
@cython.locals(c=Py_UCS4, end=Py_ssize_t)
cdef (int, Py_ssize_t) _piece(str text, Py_ssize_t at, bint has_at)

@cython.locals(c=Py_UCS4, start=Py_ssize_t, end=Py_ssize_t, closed=Py_ssize_t)
cdef Py_ssize_t _markup(str text, Py_ssize_t at)
@cython.locals(end=Py_ssize_t)
cdef Py_ssize_t _url(str text, Py_ssize_t at)
@cython.locals(end=Py_ssize_t, last=Py_ssize_t)
cdef Py_ssize_t _email(str text, Py_ssize_t at) noexcept
@cython.locals(end=Py_ssize_t)
cdef Py_ssize_t _face(str text, Py_ssize_t at)
@cython.locals(end=Py_ssize_t)
cdef Py_ssize_t _initials(str text, Py_ssize_t at) noexcept
@cython.locals(is_joined=bint)
cdef Py_ssize_t _number(str text, Py_ssize_t at) noexcept
@cython.locals(end=Py_ssize_t, is_not=bint)
cdef Py_ssize_t _clitic(str text, Py_ssize_t at)
@cython.locals(end=Py_ssize_t)
cdef Py_ssize_t _word(str text, Py_ssize_t at)
@cython.locals(c=Py_UCS4, start=Py_ssize_t, end=Py_ssize_t)
cdef Py_ssize_t _mark(str text, Py_ssize_t at)
@cython.locals(end=Py_ssize_t)
cdef Py_ssize_t _apostrophe_end(str text, Py_ssize_t at)
@cython.locals(c=Py_UCS4)
cdef Py_ssize_t _spells(str text, Py_ssize_t at, str wanted)
@cython.locals(c=Py_UCS4)
cdef Py_ssize_t _run(str text, Py_ssize_t at) noexcept
cdef Py_ssize_t _word_chars(str text, Py_ssize_t at) noexcept
cdef bint _starts_chunk(str text, Py_ssize_t at) noexcept
cdef bint _is_word_char(Py_UCS4 c) noexcept
cdef bint _is_letter(Py_UCS4 c) noexcept
