"""The likeliest tags of a text's tokens, under a linear-chain conditional random field."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..models.product import products
from .token_features import Features

BARRED = -1e6
REPEAT = 5.0  # the most that a path may lose by giving a slot one value instead of two
REPEATS = 3  # slots that this is tried for, in one text


class Weights(NamedTuple):
    dense: Floats  # [width, tags]
    hashed: Floats  # [buckets, tags]
    transitions: Floats  # [tags + 1, tags + 1]: from, to. The last is a text's edge.


class Run(NamedTuple):
    """The tokens of one value."""

    slot: int
    first: int
    stop: int


class Chain:
    """The weights of some tags: "no value", and then each slot's first and later tag."""

    def __init__(self, weights: Weights, tags: list[int]) -> None:
        self.tags, transitions = tags, weights.transitions
        self._dense, self._hashed = (np.ascontiguousarray(x[:, tags]) for x in weights[:2])
        moves, self._starts = transitions[np.ix_(tags, tags)].T.copy(), transitions[-1, tags]
        for i in range(2, len(tags), 2):  # a value goes on only where it has begun
            moves[i, : i - 1] = moves[i, i + 1 :] = self._starts[i] = BARRED
        self._into, self._out_of, self._ends = moves, moves.T.copy(), transitions[tags, -1]
        self._slots, self._dot = [(tag - 1) // 2 for tag in tags], products()[0]

    def scores(self, features: Features) -> Floats:
        by_hash = np.add.reduce(self._hashed.take(features.hashed.T, 0))
        return self._dot(features.dense, self._dense) + by_hash

    def runs(self, features: Features, may_repeat: Callable[[Run, Run], bool]) -> list[Run]:
        """The values on the best path. A chain can't see that a slot is filled already, so
        where one is filled twice, the best path with only one of the two is tried as well.
        """
        scores = self.scores(features)
        scores[0] += self._starts
        scores[-1] += self._ends
        total, runs = self._best(scores.copy())
        for _ in range(REPEATS if len({run.slot for run in runs}) < len(runs) else 0):
            latest: dict[int, Run] = {}
            for run in runs:
                if (earlier := latest.get(run.slot)) and not may_repeat(earlier, run):
                    break
                latest[run.slot] = run
            else:
                break
            tries = [self._without(scores, other) for other in (earlier, run)]
            found = [self._best(barred.copy()) for barred in tries]
            best = int(found[1][0] > found[0][0])
            if found[best][0] < total - REPEAT:
                break
            (total, runs), scores = found[best], tries[best]
        return runs

    def _without(self, scores: Floats, run: Run) -> Floats:
        """No value of its slot can begin in or just before this run."""
        scores = scores.copy()
        scores[max(run.first - 1, 0) : run.stop, self._slots.index(run.slot)] = BARRED
        return scores

    def _best(self, scores: Floats) -> tuple[float, list[Run]]:
        """Viterbi's algorithm, in place."""
        rows, out_of, greatest = list(scores), self._out_of, np.maximum.reduce
        for before, row in zip(scores[:, :, None], rows[1:], strict=False):
            row += greatest(out_of + before)
        total = rows[-1].item(at := int(rows[-1].argmax()))
        path = [self._slots[at]]
        for sources in reversed((scores[:-1, None] + self._into).argmax(2).tolist()):
            path.append(self._slots[at := sources[at]])
        runs, first, current = [], 0, -1
        for i, slot in enumerate([*reversed(path), -1]):
            if slot != current:
                if current >= 0:
                    runs.append(Run(current, first, i))
                first, current = i, slot
        return total, runs
