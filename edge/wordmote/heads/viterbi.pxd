cimport cython

@cython.locals(
    before=list, row=list, source=list, sources=list, move=list, own=list, path=list,
    count=Py_ssize_t, token=Py_ssize_t, tag=Py_ssize_t, to=Py_ssize_t,
    least=double, score=double, gain=double,
)
cpdef tuple best_path(list scores, list moves, double beam)
@cython.locals(gain=double, best=double)
cdef int _offer(list row, list source, Py_ssize_t to, Py_ssize_t tag, double score, list move) except -1
