"""Fits a linear-chain conditional random field, by L-BFGS on numpy alone."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Indices
from ..heads.chain import Weights
from ..heads.token_features import UNUSED, Features
from ..models.product import products

STEPS, HISTORY, TOLERANCE = 50, 6, 1e-3


class Group(NamedTuple):
    """Sequences, end to end, that may take the same tags."""

    features: Features
    lengths: Indices
    truth: Indices  # each token's tag
    tags: Indices  # in rising order
    importance: Floats  # of each sequence


def fit(groups: list[Group], prior: Weights, sharing: Floats, penalty: float) -> Weights:
    """The weights that best trade the tags' likelihood for distance from the `prior`.

    The change is `free @ sharing`, with `sharing` [parts, tags], so that tags can share weights.
    """
    dot, width = products()[0], len(prior.dense)
    used = np.unique(np.concatenate([group.features.hashed.ravel() for group in groups]))
    chains = [_Chains(group, used) for group in groups]
    start = np.vstack([prior.dense, prior.hashed[used]])
    shape, size = (len(start), len(sharing)), len(start) * len(sharing)
    links = np.vstack([sharing.T, np.zeros((1, len(sharing)), np.float32)])  # the last is an edge
    links = np.hstack([links, np.eye(len(links), dtype=np.float32)[:, -1:]])

    def weights(free: Floats) -> tuple[Floats, Floats]:
        moves = dot(dot(links, free[size:].reshape(links.shape[1], -1)), links.T)
        return start + dot(free[:size].reshape(shape), sharing), prior.transitions + moves

    def loss(free: Floats) -> tuple[float, Floats]:
        emissions, transitions = weights(free)
        slopes = np.zeros_like(emissions), np.zeros_like(transitions)
        total = sum(chain.loss(emissions, transitions, *slopes) for chain in chains)
        slopes[0][width:][used == UNUSED] = 0
        parts = dot(slopes[0], sharing.T).ravel(), dot(dot(links.T, slopes[1]), links).ravel()
        return total + penalty / 2 * _inner(free, free), np.concatenate(parts) + penalty * free

    emissions, transitions = weights(minimised(loss, size + links.shape[1] ** 2))
    hashed = prior.hashed.copy()
    hashed[used] = emissions[width:]
    return Weights(emissions[:width], hashed, transitions)


class _Chains:
    """A group with its tokens by position, and then by falling length of their sequences."""

    def __init__(self, group: Group, used: Indices) -> None:
        order = np.argsort(-group.lengths, kind="stable")
        lengths, starts = group.lengths[order], (group.lengths.cumsum() - group.lengths)[order]
        counts = [int((lengths > step).sum()) for step in range(lengths[0])]
        tokens = np.concatenate([starts[:count] + step for step, count in enumerate(counts)])
        firsts = np.cumsum([0, *counts], dtype=np.intp)
        self.steps = [slice(first, first + n) for first, n in zip(firsts, counts, strict=False)]
        self.earlier = [
            slice(s.start, s.start + n) for s, n in zip(self.steps, counts[1:], strict=False)
        ]
        self.previous = np.r_[(slice(0, 0), *self.earlier)].astype(np.intp)
        self.last = firsts[lengths - 1] + np.arange(len(lengths), dtype=np.intp)
        self.weight = np.concatenate([group.importance[order][:n] for n in counts])[:, None]
        self.tags, self.dense = group.tags, group.features.dense[tokens]
        self.hashed = len(self.dense.T) + used.searchsorted(group.features.hashed[tokens])
        self.by_bucket = np.argsort(self.hashed.ravel(), kind="stable")
        self.buckets, self.bounds = np.unique(self.hashed.ravel()[self.by_bucket], True)
        self.by_bucket //= self.hashed.shape[1]
        self.truth = (group.truth[tokens, None] == group.tags).astype(np.float32)
        self.true_links = self._links(self.truth, self.truth[self.previous], self.truth)

    def loss(
        self, emissions: Floats, transitions: Floats, emission_slopes: Floats, link_slopes: Floats
    ) -> float:
        """The negative log-likelihood, by forward-backward. Its gradient is added to the slopes."""
        dot, width, pairs = products()[0], len(self.dense.T), np.ix_(*[[*self.tags, -1]] * 2)
        own = np.ascontiguousarray(emissions[:, self.tags])
        scores = dot(self.dense, own[:width]) + own.take(self.hashed.T, 0).sum(0)
        scores -= scores.max(1, keepdims=True)
        odds, links = np.exp(scores.clip(-40)), np.exp(transitions[pairs].clip(-30, 30))
        moves, first = np.ascontiguousarray(links[:-1, :-1]), self.steps[0]
        odds[first] *= links[-1, :-1]
        odds[self.last] *= links[:-1, -1]
        forward, backward, sums = odds.copy(), np.ones_like(odds), np.empty_like(self.weight)
        for step, before in zip(self.steps, [None, *self.earlier], strict=True):
            if before:
                forward[step] *= dot(forward[before], moves)
            sums[step] = forward[step].sum(1, keepdims=True)
            forward[step] /= sums[step]
        odds /= sums
        for step, before in zip(self.steps[:0:-1], self.earlier[::-1], strict=True):
            backward[before] = dot(odds[step] * backward[step], moves.T)
        marginals = forward * backward
        expected = self._links(marginals, forward[self.previous], odds * backward)
        expected[:-1, :-1] *= moves
        link_slopes[pairs] += expected - self.true_links
        errors = (marginals - self.truth) * self.weight
        emission_slopes[:width, self.tags] += dot(errors.T, self.dense).T
        by_bucket = np.add.reduceat(errors.take(self.by_bucket, 0), self.bounds)
        emission_slopes[np.ix_(self.buckets, self.tags)] += by_bucket
        gaps = np.log(sums) - (scores * self.truth).sum(1, keepdims=True)
        return _inner(gaps, self.weight) - _inner(transitions[pairs], self.true_links)

    def _links(self, tags: Floats, before: Floats, after: Floats) -> Floats:
        """How often each tag follows each other. The last row and column are the text's edges."""
        first, found = self.steps[0], np.zeros((len(self.tags) + 1,) * 2, np.float32)
        found[:-1, :-1] = products()[0](before.T, (after * self.weight)[first.stop :])
        found[-1, :-1] = (tags[first] * self.weight[first]).sum(0)
        found[:-1, -1] = (tags[self.last] * self.weight[first]).sum(0)
        return found


def minimised(loss: Callable[[Floats], tuple[float, Floats]], size: int) -> Floats:
    """L-BFGS from zero, with backtracking."""
    point, history = np.zeros(size, np.float32), deque[tuple[Floats, Floats, float]](maxlen=HISTORY)
    (value, slope), gains = loss(point), deque[float](maxlen=HISTORY)
    scale = 1 / max(_inner(slope, slope) ** 0.5, 1e-6)
    for _ in range(STEPS):
        way, shares = -slope, []
        for move, change, curvature in reversed(history):
            shares.append(_inner(move, way) / curvature)
            way -= shares[-1] * change
        way *= scale
        for (move, change, curvature), share in zip(history, shares[::-1], strict=True):
            way += (share - _inner(change, way) / curvature) * move
        for _ in range(12):
            lower, new_slope = loss(point + way)
            if lower <= value + 1e-4 * _inner(slope, way):
                break
            way *= 0.4
        else:
            break
        point, change, gain = point + way, new_slope - slope, value - lower
        value, slope = lower, new_slope
        gains.append(gain)
        if len(gains) == HISTORY and sum(gains) < TOLERANCE * HISTORY * value:
            break
        if (curvature := _inner(way, change)) > 0:
            history.append((way, change, curvature))
            scale = curvature / _inner(change, change)
    return point


def _inner(a: Floats, b: Floats) -> float:
    return float(np.einsum("i,i->", a.ravel(), b.ravel()))
