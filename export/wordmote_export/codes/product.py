"""Product quantisation along the principal axes, which gives the first codes at high rates."""

import torch
from torch import Tensor

SAMPLE = 20_000
K_MEANS_STEPS = 15
LEAST_BITS = 0.2


def product_codes(rows: Tensor, books: int, size: int) -> Tensor:
    """Give each book a few axes, with about the same information in each, and cluster them."""
    sample = rows[torch.randperm(len(rows))[:SAMPLE]]
    sample -= sample.mean(0)
    variances, axes = torch.linalg.eigh((sample.T @ sample).double())
    # At equal error on every axis, an axis needs one more bit each time its spread doubles.
    bits = variances.clamp(min=1e-6 * float(variances[-1]) + 1e-30).log2() / 2
    bits = (bits - bits.mean() + books * (size.bit_length() - 1) / len(bits)).clamp(min=LEAST_BITS)
    groups: list[list[int]] = [[] for _ in range(books)]
    loads = torch.zeros(books)
    for axis in reversed(range(len(bits))):
        lightest = int(loads.argmin())
        groups[lightest].append(axis)
        loads[lightest] += bits[axis]
    del sample
    codes = torch.empty(len(rows), books, dtype=torch.uint8)
    for book, group in enumerate(groups):
        codes[:, book] = k_means(rows @ axes[:, group].float(), size)
    return codes


def k_means(points: Tensor, size: int) -> Tensor:
    """The cluster of each point, as uint8."""
    sample = points[torch.randperm(len(points))[:SAMPLE]]
    centres = sample[torch.arange(size) % len(sample)]
    for _ in range(K_MEANS_STEPS):
        nearest = _nearest(sample, centres)
        counts = nearest.bincount(minlength=size)[:, None]
        means = torch.zeros_like(centres).index_add_(0, nearest, sample) / counts
        centres = torch.where(counts > 0, means, centres)
    return _nearest(points, centres).byte()


def _nearest(points: Tensor, centres: Tensor) -> Tensor:
    halves = centres.square().sum(1) / 2
    costs = (torch.addmm(halves, part, centres.T, alpha=-1) for part in points.split(2048))
    return torch.cat([torch.from_numpy(cost.numpy().argmin(1)) for cost in costs])
