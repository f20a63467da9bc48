"""A head's weights from its anchors, and the scores of texts whose anchors are left out."""

from itertools import pairwise

import numpy as np

from ..arrays import Floats, Indices, runs
from ..heads.kernel import Head
from ..heads.packing import rounded
from ..models.product import products
from ..text.terms import Terms
from . import ridge
from .anchors import Anchors

RIDGE = 0.06
UNKNOWN_RIDGE = 0.3  # more for a text of unknown words, as its terms alone say less


class Regression:
    """The kernel of these anchors, factorised once. Their `targets` may then change."""

    def __init__(self, head: Head, anchors: Anchors) -> None:
        self._head, self._terms, self.targets = head, anchors.terms, anchors.targets
        self._anchors, self.buckets = anchors, head.config.buckets
        self._points = rounded(anchors.points, head.config.steps[0])  # as they will be stored
        self._directions = head.featuriser.directions(self._points)
        self.overlaps = ridge.times_transposed(self._terms, self._terms)
        unknown = (1 - np.square(self._directions).sum(1)).clip(0)
        kernel = self._by_meaning(self._directions)
        kernel += self.overlaps
        self._root = ridge.root(kernel, (RIDGE + UNKNOWN_RIDGE * unknown) / anchors.sizes)

    def weights(self) -> tuple[Floats, Floats]:
        """Those of the anchors, and of the terms."""
        dot = products()[0]
        weights = dot(self._root.T, dot(self._root, self.targets))
        return weights, dot(self._terms.T, weights)

    def head(self) -> Head:
        return self._head.holding(self._points, *self.weights())

    def replaced(self, count: int, anchors: Anchors) -> "Regression":
        """Solved again, with these in place of its first `count` anchors. This one is spoiled."""
        anchors = Anchors.joined([anchors, Anchors(*(part[count:] for part in self._anchors))])
        del self._root, self.overlaps  # or two of each would be in memory at once
        return Regression(self._head, anchors)

    def lost_without(
        self, foldings: list[Indices], points: Floats, terms: Terms, members: Indices
    ) -> Floats:
        """[folding, text, column]: what scores lose without the fold of their text's anchor.

        It is quickest if each folding's folds lie within those of the next.
        """
        dot = products()[0]
        weights = dot(inverse := dot(self._root.T, self._root), self.targets)
        by_term = np.ascontiguousarray(self._terms.T)
        found = np.empty((len(foldings), len(points), weights.shape[1]), np.float32)
        order = np.lexsort([folds[members] for folds in foldings])
        for part in np.array_split(order, len(order) // ridge.ROWS_AT_ONCE + 1):
            kernel = self._by_meaning(points[part])
            kernel += terms.take(part).dot(by_term)
            for folds, lost in zip(foldings, found, strict=True):
                numbers = folds[members[part]]
                for start, stop in pairwise([0, *np.flatnonzero(np.diff(numbers)) + 1, len(part)]):
                    fold = np.flatnonzero(folds == numbers[start])
                    rows = kernel[start:stop]
                    lost[part[start:stop]] = ridge.left_out(inverse, weights, rows, fold)
        return found

    def _by_meaning(self, points: Floats) -> Floats:
        found = ridge.times_transposed(points, self._directions)
        for part in runs(*found.shape):
            found[part] = self._head.kernel(found[part])
        return found
