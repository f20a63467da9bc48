"""Compositional codes: each row of a table becomes the sum of one codeword from each book."""

import numpy as np
import torch
from numpy.typing import NDArray

from wordmote.errors import InputError
from wordmote_export.codes.annealing import anneal
from wordmote_export.codes.autoencoder import first_codes
from wordmote_export.codes.shape import check_shape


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
    if importance.shape != (len(table),) or not (importance >= 0).all() or not importance.any():
        raise InputError("Codes need one weight for each row, none negative and not all zero.")
    rows = torch.from_numpy(np.require(table, np.float32, ["C", "W"]))
    shares = torch.from_numpy((importance / importance.mean()).astype(np.float32))
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        codes = first_codes(rows, shares, books, size, steps=round(150 * effort**0.5))
        codebooks = anneal(rows, shares, codes, size, round(50 * effort) + 4, precision, progress)
    return codes.numpy(), codebooks.numpy()
