cimport cython

from .lexicon cimport Lexicon

cdef double ENOUGH, MOST_FOREIGN, MOST_FOREIGN_IF_SHORT, MOST_ENGLISH
cdef double DOUBT, DOUBT_IF_LISTED, DOUBT_IF_MISSPELT, NAME_WEIGHT
cdef Py_ssize_t LONGEST, REMEMBERED, LONGEST_REMEMBERED
cdef set _PLAINLY_ENGLISH
cdef Lexicon _LEXICON

@cython.locals(plain=Py_ssize_t, total=double, doubts=double, odds=double, doubt=double)
cpdef bint is_foreign(object text)
@cython.locals(at=Py_ssize_t, size=Py_ssize_t, start=Py_ssize_t, end=Py_ssize_t, further=Py_ssize_t)
cdef list _words(str text)
@cython.locals(c=Py_UCS4)
cdef Py_ssize_t _word_end(str text, Py_ssize_t at) noexcept
cdef tuple _weighed(str typed)
@cython.locals(
    word=str, entry=int, odds=double, most=double, weight=double, doubt=double, less=double, plain=double
)
cdef tuple _evidence(str typed)
@cython.locals(c=Py_UCS4, before=Py_UCS4, at=Py_ssize_t, start=Py_ssize_t, done=Py_ssize_t)
cdef str _unstretched(str word)
@cython.locals(c=Py_UCS4)
cdef bint _has_vowel(str word)
