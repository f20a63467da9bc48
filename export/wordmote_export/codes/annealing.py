"""Refine codes: re-pick them under falling noise, and refit all the codebooks in between."""

from math import ceil

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag
from tqdm import tqdm

from wordmote_export.codes.autoencoder import gumbel

CHUNK = 2048
SWEEPS = 3
GREEDY_ROUNDS = 2
MOST_ROUNDED_ROUNDS = 12
ROUNDED_SHARE = 0.3
SHAKING_HEAT, SHAKES = 5.0, 40
MOST_SHAKEN = 100_000  # rows times codewords: beyond that, the rounds cost more than they gain


def anneal(
    rows: Tensor,
    weights: Tensor,
    codes: Tensor,
    size: int,
    heats: list[float],
    momentum: float,
    precision: int | None,
    progress: bool,
) -> Tensor:
    """Improve `codes` in place, in a round for each heat, and return their codebooks.

    At heat 1 a code is drawn from the posterior of a Gaussian model of its row's error; at 0 it
    is the best one. With `momentum`, codes are drawn for where the codebooks are heading. The last
    rounds keep the codebooks fixed if they are rounded to `precision`.
    """
    heats = heats + [0.0] * GREEDY_ROUNDS
    rounds = len(heats)
    fixed = min(ceil(rounds * ROUNDED_SHARE), MOST_ROUNDED_ROUNDS)
    rounded_from = rounds if precision is None else rounds - fixed
    noise = gumbel(4 * CHUNK * size) + 4  # Never negative.
    if codes.numel() * size <= MOST_SHAKEN:
        _shake(rows, weights, codes, size, noise)
    codebooks = ahead = refit(rows, weights, codes, size)
    for done, heat in enumerate(tqdm(heats, "Learning codes", disable=None if progress else True)):
        if precision is not None and done == rounded_from:
            codebooks = ahead = codebooks.round(decimals=precision)
        repick(rows, codes, ahead if heat else codebooks, heat, noise)
        if done < rounded_from:
            before, codebooks = codebooks, refit(rows, weights, codes, size)
            ahead = codebooks + momentum * (codebooks - before)
    return codebooks


def _shake(rows: Tensor, weights: Tensor, codes: Tensor, size: int, noise: Tensor) -> None:
    """Very hot rounds, of which the best is kept.

    That heat melts the codes of most tables, but one with clusters needs it to leave a poor start.
    """
    trial, least = codes.clone(), torch.inf
    for _ in range(SHAKES):
        codebooks = refit(rows, weights, trial, size)
        found = embedding_bag(numbered(trial, size), codebooks.flatten(0, 1), mode="sum")
        if (error := float(weights @ (rows - found).square_().sum(1))) < least:
            least = error
            codes.copy_(trial)
        repick(rows, trial, codebooks, SHAKING_HEAT, noise)


def repick(rows: Tensor, codes: Tensor, codebooks: Tensor, heat: float, noise: Tensor) -> None:
    """Draw each code in turn given the row's other codes (Gibbs sampling)."""
    books, size, _ = codebooks.shape
    codewords = codebooks.flatten(0, 1)
    # A codeword c gains c.row - |c|^2 / 2 - c.other, for each codeword picked from another book.
    # Centring a book's gains changes no choice, and keeps the best gain from being negative.
    centred = codebooks - codebooks.mean(1, keepdim=True)
    overlaps = torch.bmm((-codewords).expand(books, -1, -1), centred.mT)
    for book in range(books):
        overlaps[book, book * size : (book + 1) * size] = 0
    halves = codebooks.square().sum(2)[:, None] / 2
    halves = halves.mean(2, keepdim=True) - halves
    numbers = torch.arange(size, dtype=torch.int32)
    for part, chosen in zip(rows.split(CHUNK), codes.split(CHUNK), strict=True):
        picks = numbered(chosen, size)
        flat, starts = picks.view(-1), torch.arange(0, picks.numel(), books, dtype=torch.int32)
        errors = (part - embedding_bag(picks, codewords, mode="sum")).square_().mean(1, True)
        temperatures = (heat * errors).expand(-1, size).contiguous()
        places = numbers.repeat(len(part), 1)
        alone = torch.baddbmm(halves, part.expand(books, -1, -1), centred.mT)
        shifts = torch.randint(len(noise) - places.numel(), (SWEEPS * books,)).tolist()
        columns = picks.numpy().T
        for step, shift in enumerate(shifts):
            book = step % books
            gains = torch.embedding_bag(overlaps[book], flat, starts)[0].add_(alone[book])
            gains.addcmul_(noise[shift : shift + gains.numel()].view_as(gains), temperatures)
            # Positive floats sort as their bits do. With its place in each gain's lowest bits,
            # an integer maximum finds the best one, several times faster than argmax.
            best = gains.view(torch.int32).bitwise_and_(-size).bitwise_or_(places).amax(1)
            columns[book] = best.numpy() & size - 1 | book * size
        chosen.copy_(picks % size)
        del alone  # or two chunks' gains are held at once


def refit(rows: Tensor, weights: Tensor, codes: Tensor, size: int) -> Tensor:
    """Solve for the codebooks of least weighted squared error, all at once."""
    books = codes.shape[1]
    count = books * size
    centre = weights @ rows / weights.sum()
    normal = torch.zeros(count, count, dtype=torch.float64)  # only its upper half is filled
    targets = torch.zeros(count, rows.shape[1], dtype=torch.float64)
    identity = torch.eye(size)
    for part, share, chosen in zip(
        rows.split(CHUNK), weights.split(CHUNK), codes.split(CHUNK), strict=True
    ):
        # A bag holds the rows that use one codeword.
        picks = numbered(chosen, size).numpy().ravel().astype(np.uint16)
        users = torch.from_numpy((np.argsort(picks, kind="stable") // books).astype(np.int32))
        sizes = np.bincount(picks, minlength=count)
        starts = torch.from_numpy((sizes.cumsum() - sizes).astype(np.int32))
        targets += torch.embedding_bag((part - centre) * share[:, None], users, starts)[0]
        for book, column in enumerate(chosen.T.int()):
            marks = identity.index_select(0, column) * share[:, None]
            end = (book + 1) * size
            bags = torch.embedding_bag(marks, users[: (book + 1) * len(part)], starts[:end])[0]
            normal[:end, end - size : end] += bags
    # The ridge picks the smallest of the many equal solutions, so books never cancel each other.
    normal.diagonal().mul_(1 + 1e-4).add_(1e-2 * float(weights.median()) + 1e-6)
    lower = torch.linalg.cholesky(normal.T, out=normal.T)
    halfway = torch.linalg.solve_triangular(lower, targets, upper=False)
    solution = torch.linalg.solve_triangular(lower.T, halfway, upper=True)
    return (solution.float() + centre / books).reshape(books, size, -1).contiguous()


def numbered(codes: Tensor, size: int) -> Tensor:
    """Number the codewords of all books in one run."""
    return codes.int() + torch.arange(codes.shape[1], dtype=torch.int32) * size
