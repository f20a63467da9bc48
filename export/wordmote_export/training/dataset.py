"""Training rows as table rows and targets: splitting them, and dealing them into batches."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

OUT_OF_SCOPE = -1  # as a label's number
NONE = 0.7  # of their targets is "none of these"; more would cost new texts in scope their labels
LONGEST = 640  # tokens; training reads the two ends of a longer text
BATCH_TOKENS = 8192
MOST_HELD_OUT = 2500

Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Dataset:
    sequences: list[NDArray[np.int32]]
    labels: Indices
    label_count: int
    soft: NDArray[np.float32] | None = None  # [rows, labels]; a row of zeros means "use the label"
    # If so, `soft` marks all of a row's labels, and `labels` has the rarest.
    multi_label: bool = False
    has_none: bool = False  # whether targets have a last column, for "none of these"

    def __len__(self) -> int:
        return len(self.sequences)

    @property
    def lengths(self) -> Indices:
        return np.array([len(sequence) for sequence in self.sequences], np.intp)

    def take(self, rows: Indices) -> "Dataset":
        soft = None if self.soft is None else self.soft[rows]
        sequences = [self.sequences[i] for i in rows]
        return replace(self, sequences=sequences, labels=self.labels[rows], soft=soft)

    def with_off_topic(self, sequences: list[NDArray[np.int32]]) -> "Dataset":
        labels = np.append(self.labels, np.full(len(sequences), OUT_OF_SCOPE))
        soft = None if self.soft is None else np.pad(self.soft, ((0, len(sequences)), (0, 0)))
        return replace(self, sequences=self.sequences + sequences, labels=labels, soft=soft)

    def batches(self, size: int, random: np.random.Generator | None = None) -> list[Indices]:
        """Rows of like length together, so that little of a batch is padding."""
        lengths = self.lengths
        jitter = random.uniform(0.8, 1.25, len(self)) if random else 1
        order, batches, start = np.argsort(lengths * jitter, kind="stable"), [], 0
        while start < len(order):
            longest = lengths[order[start : start + size]].max()
            batches.append(order[start : start + min(size, max(BATCH_TOKENS // longest, 1))])
            start += len(batches[-1])
        return [batches[i] for i in random.permutation(len(batches))] if random else batches

    def padded(self, batch: Indices) -> tuple[Tensor, Tensor]:
        """Table rows [texts, tokens], and a mask [texts, tokens, 1] that is 0 on padding."""
        sequences = [self.sequences[i] for i in batch]
        lengths = np.array([len(sequence) for sequence in sequences])
        mask = np.arange(lengths.max()) < lengths[:, None]
        rows = np.zeros(mask.shape, np.int64)
        rows[mask] = np.concatenate(sequences)
        return torch.from_numpy(rows), torch.from_numpy(mask[..., None]).float()

    def targets(self, batch: Indices, smoothing: float = 0.0) -> Tensor:
        """Out-of-scope rows ask for equal probabilities, and mostly for "none of these".

        Equal probabilities alone are hard to learn for a text that has one of a label's words.
        """
        if self.multi_label and self.soft is not None:
            return torch.from_numpy(self.soft[batch])
        labels = self.labels[batch, None]
        even = 1 / self.label_count
        targets = (labels == np.arange(self.label_count)) * (1 - smoothing) + smoothing * even
        if self.soft is not None:
            soft = self.soft[batch]
            targets = np.where(soft.any(axis=1, keepdims=True), soft, targets)
        targets = np.where(labels == OUT_OF_SCOPE, even * (1 - NONE), targets)
        if self.has_none:
            targets = np.hstack([targets, NONE * (labels == OUT_OF_SCOPE)])
        return torch.from_numpy(targets).float()

    def loss(self, logits: Tensor, targets: Tensor) -> Tensor:
        """The mean of the rows' cross-entropy: over the labels, or of each label by itself."""
        if self.multi_label:
            return functional.binary_cross_entropy_with_logits(logits, targets) * self.label_count
        if targets.shape[1] > self.label_count:  # the logit of "none of these" is always 0
            logits = functional.pad(logits, (0, 1))
        return functional.cross_entropy(logits, targets)


def clipped(rows: list[int]) -> NDArray[np.int32]:
    if len(rows) > LONGEST:
        rows = rows[: LONGEST // 2] + rows[-LONGEST // 2 :]
    return np.array(rows, np.int32)


def held_out(keys: Sequence[Hashable], labels: Indices, random: np.random.Generator) -> Indices:
    """A share of each label's rows. Rows with one key stay together, and no label goes whole."""
    groups: dict[Hashable, list[int]] = defaultdict(list)
    for row, key in enumerate(keys):
        groups[key].append(row)
    by_label: dict[int, list[list[int]]] = defaultdict(list)
    for group in groups.values():
        by_label[labels[group[0]]].append(group)
    share = min(0.2 if len(groups) < 3000 else 0.1, MOST_HELD_OUT / len(groups))
    chosen: list[int] = []
    for label, found in by_label.items():
        wanted = len(found) * (0.3 if label == OUT_OF_SCOPE else share)
        count = min(int(wanted + random.random()), len(found) - 1)
        chosen += (row for i in random.permutation(len(found))[:count] for row in found[i])
    return np.array(sorted(chosen), np.intp)
