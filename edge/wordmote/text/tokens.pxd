cimport cython

from .scanner cimport Reading, Scanner


@cython.final
cdef class Tokeniser:
    cdef readonly object vocabulary
    cdef Scanner _scanner
    cdef object _speller, _unknown_row
    cdef bint _repairs, _has_hashes
    cdef long long _unpaid

    @cython.locals(reading=Reading, token=str, before=Py_ssize_t)
    cpdef Reading _read(self, str kind, str typed)
    @cython.locals(row=Py_ssize_t)
    cdef Py_ssize_t _row(self, str word) except -2
    @cython.locals(row=Py_ssize_t)
    cdef bint _look_up(self, str token, Reading reading)
    @cython.locals(unknown=Py_ssize_t, excused=Py_ssize_t)
    cdef int _add_unknown(self, str typed, str token, Reading reading) except -1
    @cython.locals(meant=Reading)
    cdef int _add_repair(self, list tokens, Reading reading) except -1
    @cython.locals(reading=Reading)
    cpdef bint _knows(self, list tokens)
    cdef list _meant(self, str typed, str token)
