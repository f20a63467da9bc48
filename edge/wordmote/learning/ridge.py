"""Kernel ridge regression, with the score that each row would get if it were left out.

Everything is a matrix product, as LAPACK is slow in a numpy that lacks BLAS.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..models.encoder import Floats, Indices
from ..models.product import products

SMALL = 96  # rows of a matrix that is quick to factorise anywhere
ROWS_AT_ONCE = 1024


class Fit(NamedTuple):
    weights: Floats  # for each anchor
    grams: Floats  # for each bucket
    held_out: Floats  # for each row


def times_transposed(a: Floats, b: Floats) -> Floats:
    dot = products()[0]
    return dot(a, b.T if dot is np.ndarray.dot else np.ascontiguousarray(b.T))


def inverse_root(matrix: Floats, ridge: float) -> Floats:
    """The lower triangular R with RᵀR = (matrix + ridge I)⁻¹. It takes the matrix's place.

    R's leading block is the R of the matrix's leading block, so last rows are free to leave out.
    """
    if len(matrix) <= SMALL:
        factor = np.linalg.cholesky(matrix + ridge * np.eye(len(matrix), dtype=np.float64))
        matrix[:] = np.linalg.inv(factor)
        return matrix
    dot, half = products()[0], len(matrix) // 2
    first = inverse_root(matrix[:half, :half], ridge).copy()
    link = times_transposed(matrix[half:, :half], first)
    matrix[half:, half:] -= times_transposed(link, link)
    second = inverse_root(matrix[half:, half:], ridge)
    matrix[half:, :half], matrix[:half, half:] = dot(-second, dot(link, first)), 0
    return matrix


def solved(root: Floats, targets: Floats) -> Floats:
    dot = products()[0]
    return dot(root.T, dot(root, targets))


def exact(root: Floats, grams: Floats, targets: Floats) -> Fit:
    """Every row is an anchor. `root` is that of the rows' kernel, the grams' part included."""
    weights = solved(root, targets)
    held_out = targets - weights / np.einsum("ij,ij->j", root, root)[:, None]
    return Fit(weights, products()[0](grams.T, weights), held_out)


def approximate(
    features: Callable[[Indices], tuple[Floats, Floats]],
    among: Floats,
    targets: Floats,
    ridge: float,
) -> Fit:
    """Nyström's method, in time that grows in step with the rows, and in constant memory.

    `features` gives some rows' kernel values with the anchors, and their grams. `among` is the
    anchors' own kernel.
    """
    dot, whiten = products()[0], inverse_root(among, ridge / 10)

    def parts() -> Iterator[tuple[Indices, Floats]]:
        for at in range(0, len(targets), ROWS_AT_ONCE):
            rows = np.arange(at, min(at + ROWS_AT_ONCE, len(targets)), dtype=np.intp)
            kernel, grams = features(rows)
            yield rows, np.hstack([times_transposed(kernel, whiten), grams])

    size = len(among) + features(np.zeros(1, np.intp))[1].shape[1]
    squares, sums = np.zeros((size, size), np.float32), np.zeros((size, targets.shape[1]), "f4")
    for rows, part in parts():
        for at in range(0, size, ROWS_AT_ONCE):  # the lower triangle is all that is read
            end = at + ROWS_AT_ONCE
            squares[at:end, :end] += dot(part[:, at:end].T, part[:, :end])
        sums += dot(part.T, targets[rows])
    root = inverse_root(squares, ridge)
    weights, held_out = solved(root, sums), targets.copy()
    for rows, part in parts():
        leverage = np.zeros(len(rows), np.float32)
        for at in range(0, size, ROWS_AT_ONCE):
            end = at + ROWS_AT_ONCE
            leverage += np.square(times_transposed(part[:, :end], root[at:end, :end])).sum(1)
        held_out[rows] -= (targets[rows] - dot(part, weights)) / (1 - leverage).clip(1e-3)[:, None]
    return Fit(dot(whiten.T, weights[: len(among)]), weights[len(among) :], held_out)
