"""The likeliest tags of a text's tokens, under a linear-chain conditional random field."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..models.product import products
from .token_features import Features
from .viterbi import best_path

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
        moves, self._starts = transitions[np.ix_(tags, tags)], transitions[-1, tags]
        self._starts[2::2] = BARRED  # a value goes on only where it has begun
        self._moves, self._beam = moves.tolist(), float(np.ptp(moves)) if tags else 0.0
        self._ends = transitions[tags, -1]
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
        total, runs = self._best(scores)
        for _ in range(REPEATS if len({run.slot for run in runs}) < len(runs) else 0):
            latest: dict[int, Run] = {}
            for run in runs:
                if (earlier := latest.get(run.slot)) and not may_repeat(earlier, run):
                    break
                latest[run.slot] = run
            else:
                break
            tries = [self._without(scores, other) for other in (earlier, run)]
            found = list(map(self._best, tries))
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
        total, path = best_path(scores.tolist(), self._moves, self._beam)
        runs, first, current = [], 0, -1
        for i, slot in enumerate([*map(self._slots.__getitem__, path), -1]):
            if slot != current:
                if current >= 0:
                    runs.append(Run(current, first, i))
                first, current = i, slot
        return total, runs
