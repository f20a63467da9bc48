"""Kernel ridge regression, with the scores that rows would get if they were left out.

Everything is a matrix product, as LAPACK is slow in a numpy that lacks BLAS.
"""

import numpy as np

from ..arrays import Floats, Indices
from ..models.product import products

ROWS_AT_ONCE = 1024


def times_transposed(a: Floats, b: Floats) -> Floats:
    dot = products()[0]
    return dot(a, b.T if dot is np.ndarray.dot else np.ascontiguousarray(b.T))


def root(kernel: Floats, ridges: Floats) -> Floats:
    """R, where RᵀR inverts the kernel with `ridges` on its diagonal. The kernel is spoiled."""
    kernel[np.diag_indices(len(kernel))] += ridges
    return _inverse_root(kernel)


def left_out(inverse: Floats, weights: Floats, kernel: Floats, group: Indices) -> Floats:
    """What some texts' scores would lose without the anchors in `group`.

    `kernel` is [texts, anchors], and `weights` are `inverse` times the targets.
    """
    reach = times_transposed(kernel, rows := inverse[group])
    own = _inverse_root(rows[:, group])
    dot = products()[0]
    return dot(times_transposed(reach, own), dot(own, weights[group]))


def _inverse_root(matrix: Floats) -> Floats:
    """The lower triangular R for which RᵀR is the matrix's inverse. It takes the matrix's place."""
    if len(matrix) == 1:
        return np.power(matrix, -0.5, out=matrix)
    if len(matrix) <= 96:  # quick to factorise anywhere
        matrix[:] = np.linalg.inv(np.linalg.cholesky(matrix.astype(np.float64)))
        return matrix
    dot, half = products()[0], len(matrix) // 2
    first = _inverse_root(matrix[:half, :half]).copy()
    link = times_transposed(matrix[half:, :half], first)
    matrix[half:, half:] -= times_transposed(link, link)
    second = _inverse_root(matrix[half:, half:])
    matrix[half:, :half], matrix[:half, half:] = dot(-second, dot(link, first)), 0
    return matrix
