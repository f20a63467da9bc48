"""Compositional codes: each row of a table becomes the sum of one codeword from each book."""

import numpy as np
import torch
from numpy.typing import NDArray

from wordmote.errors import InputError
from wordmote_export.codes.annealing import anneal
from wordmote_export.codes.autoencoder import first_codes
from wordmote_export.codes.product import product_codes
from wordmote_export.codes.shape import check_shape

# Longer codes from the autoencoder overlap so much that changing one at a time gets stuck.
MOST_AUTOENCODED_BITS = 128


def learn_codes(
    table: NDArray[np.float32],
    books: int,
    size: int,
    *,
    weights: NDArray[np.floating] | None = None,
    seed: int = 0,
    effort: float = 1.0,
    precision: int | None = None,
    progress: bool = False,
) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
    """Return codes [rows, books] and codebooks [books, size, dimensions] of least squared error.

    `weights` is the importance of each row, and time grows in step with `effort`. Given the
    `precision` at which the codewords will be stored, the codes are picked for the rounded ones.
    """
    check_shape(books, size)
    importance = np.ones(len(table)) if weights is None else np.asarray(weights, np.float64)
    usable = (importance >= 0).all() and 0 < importance.sum() < np.inf
    if importance.shape != (len(table),) or not usable:
        raise InputError("Codes need a finite weight for each row, none negative and not all zero.")
    rows = torch.from_numpy(np.require(table, np.float32, ["C", "W"]))
    shares = torch.from_numpy((importance / importance.mean()).astype(np.float32))
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        bits = books * (size.bit_length() - 1)
        # The fewer bits a dimension has, the hotter its codes can get before they turn to noise.
        sparsity = rows.shape[1] / bits
        if bits <= MOST_AUTOENCODED_BITS:
            codes = first_codes(rows, shares, books, size, steps=round(150 * effort**0.5))
            hot, cold = min(1.25 + 0.3 * sparsity, 1.7), 0.6
        else:
            codes = product_codes(rows, books, size)
            hot, cold = min(0.65 + 0.5 * sparsity, 2.0), 0.4
        heats = np.linspace(hot, cold, round(50 * effort) + 2).tolist()
        momentum = 0.9 if sparsity > 2 else 0.0  # Dense codes do worse with it.
        codebooks = anneal(rows, shares, codes, size, heats, momentum, precision, progress)
    return codes.numpy(), codebooks.numpy()
