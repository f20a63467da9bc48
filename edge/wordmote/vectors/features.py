"""From a batch's tokens to what a model reads: decoded rows, and how many each text has."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..arrays import RowCache
from ..text.tokens import Tokens
from .table import Table

if TYPE_CHECKING:
    from ..arrays import Floats, Indices
    from ..crt import Values
    from ..text.tokens import Rows


class EachWord:
    """One row for each token."""

    def __init__(self, table: Table) -> None:
        scale = np.float32(10.0**-table.precision)
        self.vectors = RowCache(lambda r: table.values(r).astype(np.float32) * scale, table.rows)

    def __call__(self, tokens: Tokens) -> tuple[Floats, Indices | None]:
        return self.vectors.take(tokens.rows), tokens.lengths


class MeanOfWords:
    """One row for each text: its words are added as integers, and decoded once."""

    def __init__(self, table: Table) -> None:
        self._basis, self._addends = table.basis, table.addends
        self._room = min(table.room, table.basis.addends // table.addends or table.room)
        self._unit = np.array(10.0**table.precision, np.float64)
        # Limbs in pairs halve the additions, and none grows enough to reach its neighbour.
        self._pairs = RowCache(lambda rows: table.take(rows).view(np.uint64), table.rows)

    def __call__(self, tokens: Tokens) -> tuple[Floats, Indices | None]:
        rows, starts, lengths, _ = tokens
        if len(rows) <= self._room or lengths.max() <= self._room:
            sums = self._sums(rows, starts)
        else:  # exact at any length: each piece is decoded before it can pass a modulus
            cuts = np.sort(np.append(starts, np.arange(0, len(rows), self._room, dtype=np.intp)))
            cuts = cuts[np.diff(cuts, prepend=-1) > 0]
            sums = np.add.reduceat(self._sums(rows, cuts), cuts.searchsorted(starts))
        sums /= lengths[:, None].astype(np.float64) * self._unit
        return sums.astype(np.float32), None

    def _sums(self, rows: Rows, starts: Indices) -> Values:
        limbs = np.add.reduceat(self._pairs.take(rows), starts).view(np.uint32)
        return self._basis.decode_rows(limbs, self._room * self._addends)
