"""Millions of tokenised texts in the GPU's memory, and the loop that trains a model on them."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from hardware import DEVICE, in_parallel
from numpy.typing import NDArray
from torch import Tensor
from tqdm import tqdm

Encode = Callable[[list[str]], Sequence[Sequence[int] | NDArray[np.int32]]]


class Batch(NamedTuple):
    places: Tensor  # of its texts
    longest: int


class Sequences:
    def __init__(self, texts: list[str], encode: Encode) -> None:
        def flat(run: slice) -> tuple[NDArray[np.int32], NDArray[np.int16]]:
            found = encode(texts[run])
            return np.fromiter(chain(*found), np.int32), np.fromiter(map(len, found), np.int16)

        ids, self.lengths = map(np.concatenate, zip(*in_parallel(flat, len(texts)), strict=True))
        self.ids = torch.from_numpy(ids).to(DEVICE)
        self._lengths = torch.from_numpy(self.lengths).to(DEVICE).long()
        self._starts = self._lengths.cumsum(0) - self._lengths

    def __len__(self) -> int:
        return len(self.lengths)

    def batches(self, most: int, tokens: int, places: NDArray[Any] | None = None) -> list[Batch]:
        """Texts of like length together: at most so many, with at most so many tokens."""
        places = np.arange(len(self)) if places is None else places
        order = places[np.argsort(self.lengths[places], kind="stable")]
        lengths, on_device = self.lengths[order], torch.from_numpy(order).to(DEVICE)
        found, start = [], 0
        while start < len(order):
            stop = start + min(most, max(tokens // int(lengths[start : start + most][-1]), 1))
            found.append(Batch(on_device[start:stop], int(lengths[start:stop][-1])))
            start = stop
        return found

    def shuffled(
        self, most: int, tokens: int, epochs: float, repeats: NDArray[Any] | int = 1
    ) -> list[Batch]:
        """In one epoch, each text comes as many times as `repeats` says."""
        chance, places = np.random.default_rng(round(100 * epochs)), np.arange(len(self))
        count, found = int(np.ceil(epochs)), list[Batch]()
        for _ in range(count):
            batches = self.batches(most, tokens, chance.permutation(places.repeat(repeats)))
            found += [batches[i] for i in chance.permutation(len(batches))]
        return found[: round(len(found) * epochs / count)]

    def padded(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Ids [texts, tokens], and a mask that is False on padding."""
        steps = torch.arange(batch.longest, device=DEVICE)
        mask = steps < self._lengths[batch.places, None]
        return self.ids[(self._starts[batch.places, None] + steps) * mask].long(), mask


def pieces(model: str, longest: int) -> Encode:
    """A pretrained model's own tokeniser."""
    tokeniser = transformers.AutoTokenizer.from_pretrained(model).backend_tokenizer
    tokeniser.no_padding()
    tokeniser.enable_truncation(longest)
    return lambda texts: [found.ids for found in tokeniser.encode_batch_fast(texts)]


def with_unknowns(rows: Tensor, share: float, unknown: int) -> Tensor:
    """Hides some words, as names and misspellings will be, unless the texts have hardly any."""
    hidden = torch.rand(rows.shape, device=DEVICE) < share * (rows.shape[1] > 3)
    return rows.masked_fill(hidden, unknown)


def layers_and_words(student: Any) -> tuple[list[Tensor], list[Tensor]]:
    """A student's two groups of weights. It is moved to the device, and set to learn."""
    own = student.to(DEVICE).train().table.per_word
    return [weight for weight in student.parameters() if weight is not own], [own]


def fit(
    rates: Iterable[tuple[Iterable[Tensor], float]],
    batches: list[Batch],
    loss: Callable[[Batch], Tensor],
    title: str,
) -> None:
    """Each group of weights warms up to its rate, which then falls to nothing."""
    groups: list[dict[str, Any]] = [{"params": [*group], "lr": rate} for group, rate in rates]
    weights = [weight for group in groups for weight in group["params"]]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    schedule = transformers.get_linear_schedule_with_warmup(
        optimiser, min(len(batches) // 15, 400), len(batches)
    )
    for batch in tqdm(batches, title, mininterval=20):
        loss(batch).backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
