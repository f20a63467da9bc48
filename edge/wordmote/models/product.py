"""Matrix products that stay quick in a numpy built without BLAS, as in a browser or on Android."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..arrays import Floats

Product = Callable[..., Floats]
MOST_STEPS = 1 << 30  # of one einsum, which counts its multiplications in a signed machine word


def has_blas() -> bool:
    config: Any = np.__config__
    if hasattr(config, "CONFIG"):
        return bool(config.CONFIG["Build Dependencies"]["blas"].get("found"))
    # numpy before 1.26
    return bool(config.get_info("blas_opt_info") or config.get_info("blas_ilp64_opt_info"))


def products() -> tuple[Product, Product]:
    """Functions for the product of two matrices, and of two stacks of matrices."""
    return (np.ndarray.dot, np.matmul) if has_blas() else (_einsum, _einsum)


def _einsum(a: Floats, b: Floats, out: Floats | None = None) -> Floats:
    # Without BLAS, `@` is a scalar loop, while einsum's own loops use SIMD.
    rows = a.shape[-2]
    if rows == 1 or a.size * b.size <= MOST_STEPS * a.shape[-1]:
        return np.einsum("...ik,...kj->...ij", a, b, out=out)
    shape = *np.broadcast_shapes(a.shape[:-2], b.shape[:-2]), rows, b.shape[-1]
    out = np.empty(shape, np.result_type(a, b)) if out is None else out
    for half in slice(rows // 2), slice(rows // 2, None):
        _einsum(a[..., half, :], b, out[..., half, :])
    return out


def aligned(matrix: Floats) -> Floats:
    """A copy that starts on a cache line, which takes a sixth off its product with one row."""
    room = np.empty(matrix.size + 16, np.float32)
    start = -room.__array_interface__["data"][0] % 64 // 4
    copy = room[start : start + matrix.size].reshape(matrix.shape)
    copy[...] = matrix
    return copy
