"""Ward's clustering of points that have been smoothed over their graph of nearest neighbours."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices
from ..encoder import unit
from ..models.product import products

NEIGHBOURS = 15
STEPS = 6
SKETCH = 256
REFINEMENTS = 5
RIDGE = 4.0
FAIR_COUNT, STRETCH = 22, 0.25


class Graph(NamedTuple):
    """Each link is listed from both its ends, in the order of `sources`."""

    sources: Indices
    targets: Indices
    weights: Floats

    @classmethod
    def of(cls, similarities: Floats) -> Graph:
        """Link each point to its nearest, the nearer more strongly. It is its own nearest."""
        points = len(similarities)
        count = min(NEIGHBOURS, max(round(points**0.5 / 2), 2), points)
        nearest = np.empty((points, count), np.intp)
        for i, row in enumerate(similarities):
            found = np.argpartition(row, -count)[-count:]
            nearest[i] = found[np.argsort(-row[found], kind="stable")]
        own, others = np.arange(points).repeat(count), nearest.ravel()
        weights = np.tile(1 / np.arange(2, count + 2), 2 * points).astype(np.float32)
        sources, targets = np.concatenate([own, others]), np.concatenate([others, own])
        order = np.argsort(sources, kind="stable")
        return cls(sources[order], targets[order], weights[order])

    def smooth(self, vectors: Floats) -> Floats:
        """Move each vector to the mean of its neighbours, again and again.

        Random vectors are smoothed beside them. Those end alike only where points are well linked,
        which keeps apart two subjects that are near in meaning.
        """
        cuts = np.flatnonzero(np.diff(self.sources)) + 1
        links = list(zip(np.split(self.weights, cuts), np.split(self.targets, cuts), strict=True))
        sketch = np.random.default_rng(0).standard_normal((len(vectors), SKETCH), np.float32)
        both, width = np.hstack([vectors, sketch]), vectors.shape[1]
        for _ in range(STEPS):
            both = np.array([weights.dot(both.take(to, 0)) for weights, to in links])
            both = np.hstack([unit(both[:, :width]), unit(both[:, width:])])
        return unit(both)

    def quality(self, groups: Indices) -> float:
        """The share of links that stay within a group, less the root of what chance would give.

        Without the root this is modularity, which finds too few groups where there are many.
        """
        shares = self.weights * (self.sources != self.targets)
        shares, own = shares / max(shares.sum(), 1e-9), groups[self.sources]
        chance = np.square(np.bincount(own, shares)).sum()
        return float(shares[own == groups[self.targets]].sum() - np.sqrt(chance))


class Tree:
    """Ward's merges of vectors of length 1, by the nearest-neighbour chain: quadratic time."""

    def __init__(self, vectors: Floats) -> None:
        self.points = len(vectors)
        costs = products()[0](vectors, vectors.T)
        np.subtract(1, costs, out=costs)
        np.fill_diagonal(costs, np.inf)
        sizes, gone = np.ones(self.points, np.float32), np.zeros(self.points, np.float32)
        heights, chain, merges = [0.0] * self.points, [0], list[tuple[float, int, int]]()
        while len(merges) < self.points - 1:
            row = costs[chain[-1]] + gone
            nearest = int(row.argmin())
            if len(chain) < 2 or (row[nearest] < row[chain[-2]] and nearest not in chain):
                chain.append(nearest)
                continue
            kept, lost = sorted((chain.pop(), chain.pop()))
            cost, a, b = costs.item(kept, lost), sizes.item(kept), sizes.item(lost)
            merged = (sizes + a) * costs[kept] + (sizes + b) * costs[lost] - sizes * cost
            costs[kept] = costs[:, kept] = merged / (sizes + (a + b))  # Lance and Williams
            sizes[kept], gone[lost] = a + b, np.inf
            # Rounding must not put a merge before those that it is made of.
            heights[kept] = max(cost, heights[kept], heights[lost])
            merges.append((heights[kept], kept, lost))
            chain = chain or [0]
        merges.sort(key=lambda merge: merge[0])
        self._pairs = np.array([merge[1:] for merge in merges], np.intp).reshape(-1, 2)

    def cut(self, count: int) -> Indices:
        """Each point's group, from 0, when there are `count` groups."""
        kept, lost = self._pairs[: max(self.points - count, 0)].T
        parents = np.arange(self.points)
        parents[lost] = kept
        while ((further := parents[parents]) != parents).any():
            parents = further
        return np.unique(parents, return_inverse=True)[1]

    def best_count(self, graph: Graph) -> int:
        """Below `FAIR_COUNT` subjects the best cut has too many groups, and above it too few."""
        counts = np.unique(np.geomspace(1, max(self.points // 2, 1), 80).round())
        best = max(map(int, counts), key=lambda count: graph.quality(self.cut(count)))
        stretched = min(round(best * (best / FAIR_COUNT) ** STRETCH), self.points // 2)
        return max(stretched, min(best, 4))


def predicted(features: Floats, smoothed: Floats) -> Floats:
    """Where ridge regression expects each point to lie once it is smoothed.

    It learns which words and directions tell neighbourhoods apart, and which are only phrasing.
    """
    dot = products()[0]
    gram = dot(features.T, features) + np.eye(features.shape[1], dtype=np.float32) * RIDGE
    found = dot(features, np.linalg.solve(gram, dot(features.T, smoothed)).astype(np.float32))
    return unit(found - found.mean(0))


def centres(vectors: Floats, groups: Indices) -> Floats:
    """The direction of each group's mean. No group is empty."""
    return unit(np.array([vectors[each].sum(0) for each in members(groups)]))


def members(groups: Indices) -> list[Indices]:
    order = np.argsort(groups, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)


def refine(vectors: Floats, groups: Indices) -> Indices:
    """A few steps of k-means, as a merge can't be undone. It stops short of emptying a group."""
    for _ in range(REFINEMENTS):
        moved = products()[0](vectors, centres(vectors, groups).T).argmax(1)
        if len(np.unique(moved)) <= groups.max():
            break
        groups = moved
    return groups
