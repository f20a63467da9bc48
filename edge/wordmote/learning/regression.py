"""A head's weights from its anchors, and the scores of texts whose anchors are left out."""

import numpy as np

from ..arrays import Floats, Indices
from ..heads.kernel import Head
from ..heads.packing import rounded
from ..models.product import products
from ..text.terms import Terms
from . import ridge
from .anchors import Anchors

RIDGE = 0.06
UNKNOWN_RIDGE = 0.3  # more for a text of unknown words, as its terms alone say less


class Regression:
    """The kernel of these anchors, inverted once. Their `targets` may then change."""

    def __init__(self, head: Head, anchors: Anchors) -> None:
        self._head, self._terms, self.targets = head, anchors.terms, anchors.targets
        self._points = rounded(anchors.points, head.config.steps[0])  # as they will be stored
        self._directions = head.featuriser.directions(self._points)
        self.overlaps = ridge.times_transposed(self._terms, self._terms)
        unknown = (1 - np.square(self._directions).sum(1)).clip(0)
        kernel = self._by_meaning(self._directions) + self.overlaps
        self._inverse = ridge.inverse(kernel, (RIDGE + UNKNOWN_RIDGE * unknown) / anchors.sizes)

    def weights(self) -> tuple[Floats, Floats]:
        """Those of the anchors, and of the terms."""
        dot = products()[0]
        weights = dot(self._inverse, self.targets)
        return weights, dot(self._terms.T, weights)

    def head(self) -> Head:
        return self._head.holding(self._points, *self.weights())

    def lost_without(
        self, folds: Indices, points: Floats, terms: Terms, members: Indices
    ) -> Floats:
        """What each text's scores lose without the fold of the anchor that it is a member of."""
        weights = products()[0](self._inverse, self.targets)
        by_term = np.ascontiguousarray(self._terms.T)
        found = np.empty((len(points), weights.shape[1]), np.float32)
        order = np.argsort(folds[members], kind="stable")
        for part in np.array_split(order, len(order) // ridge.ROWS_AT_ONCE + 1):
            kernel = self._by_meaning(points[part]) + terms.take(part).dot(by_term)
            numbers, starts = np.unique(folds[members[part]], return_index=True)
            for number, start, stop in zip(numbers, starts, [*starts[1:], len(part)], strict=True):
                fold = np.flatnonzero(folds == number)
                lost = ridge.left_out(self._inverse, weights, kernel[start:stop], fold)
                found[part[start:stop]] = lost
        return found

    def _by_meaning(self, points: Floats) -> Floats:
        return self._head.kernel(ridge.times_transposed(points, self._directions))
