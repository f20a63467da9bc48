cimport cython
from libc.stdint cimport int8_t, uint32_t, uint64_t

cdef uint64_t _FACTOR, _ALL_BITS, _EACH_SLOT, _MARKS
cdef Py_ssize_t _LONGEST
cdef uint32_t _HASHED
cdef const uint32_t[::1] _CRC_STEPS


@cython.final
cdef class Lexicon:
    cdef const uint64_t[::1] _buckets
    cdef const int8_t[::1] _weights
    cdef const uint32_t[::1] _trigrams

    cpdef int entry(self, bytes word)
    @cython.locals(bucket=Py_ssize_t, mark=uint64_t, slots=uint64_t, shift=int)
    cdef int find(self, uint64_t code) noexcept
    cdef uint32_t fillings(self, int gap, int first, int second) noexcept
    @cython.locals(total="long long", number=Py_ssize_t, marked=bytes)
    cpdef double foreignness(self, bytes word, int entry)


@cython.locals(code=uint64_t, at=Py_ssize_t)
cpdef uint64_t hash_of(bytes word)
cpdef (Py_ssize_t, int) place(uint64_t code) noexcept
cdef bytes _marked(bytes word)
cdef Py_ssize_t _count(bytes word)
@cython.locals(size=Py_ssize_t, start=Py_ssize_t)
cdef Py_ssize_t _feature(bytes marked, int entry, Py_ssize_t number)
@cython.locals(crc=uint32_t, at=Py_ssize_t)
cdef Py_ssize_t _hashed(unsigned char first, bytes data, Py_ssize_t start, Py_ssize_t end)
