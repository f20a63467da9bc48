"""The small encoder, and how it learns to give its teacher's embeddings."""

from collections.abc import Iterator

import half
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from wordmote.sentences import CUES
from wordmote_export.training.network import CodedTable, LearnedTable, Lstm

from .lessons import MEANINGS, Lessons

DIMENSIONS, WIDTH = 192, 128
BATCH_TOKENS, BATCH_TEXTS = 3000, 512
UNKNOWN_SHARE = 0.01  # of tokens are hidden, as users' own words will be
CONTRAST, TEMPERATURE, CUE_WEIGHT = 0.1, 0.07, 0.15
OFFSET_RATE, CODEWORD_RATE = 10, 0.25  # times the rate of the rest


class Encoder(nn.Module):
    def __init__(self, table: LearnedTable | CodedTable) -> None:
        super().__init__()
        self.table = table
        self.lstm = Lstm(DIMENSIONS, WIDTH)
        self.dense = nn.Linear(4 * WIDTH + DIMENSIONS, MEANINGS + CUES)

    def forward(self, rows: Tensor) -> Tensor:
        """For texts of one length, scaled so that the meaning's part has length 1."""
        distinct, places = rows.unique(return_inverse=True)
        words = functional.embedding(places, self.table(distinct).float())
        ahead, behind = self.lstm.ways
        states = torch.cat([ahead(words)[0], behind(words.flip(1))[0]], 2).float()
        pooled = torch.cat([states.max(1).values, states.mean(1), words.mean(1)], 1)
        outputs = self.dense(pooled).float()
        return outputs / outputs[:, :MEANINGS].norm(dim=1, keepdim=True)


def train(encoder: Encoder, lessons: Lessons, epochs: float, rate: float) -> None:
    per_word = encoder.table.per_word
    shared = [weight for weight in encoder.parameters() if weight is not per_word]
    optimisers: list[torch.optim.Optimizer] = [torch.optim.AdamW(shared, rate, fused=True)]
    if isinstance(encoder.table, LearnedTable):
        encoder.table.offsets.sparse = True
        optimisers += [
            torch.optim.Adagrad([per_word], OFFSET_RATE * rate, initial_accumulator_value=1e-8)
        ]
    else:
        optimisers += [torch.optim.Adam([per_word], CODEWORD_RATE * rate, fused=True)]
    chance = np.random.default_rng(0)
    count = len(lessons.lengths)
    texts = np.concatenate([chance.permutation(count) for _ in range(int(epochs) + 1)])
    batches = list(_batches(lessons, texts[: int(epochs * count)], chance))

    def share_of_rate(step: int) -> float:
        return min(step / 60, 1, 1.25 * (1 - step / len(batches)))

    schedules = [torch.optim.lr_scheduler.LambdaLR(o, share_of_rate) for o in optimisers]
    encoder.train()
    for batch in tqdm(batches, "training the encoder", mininterval=60):
        rows = _rows(lessons, batch)
        if rows.shape[1] > 3:
            rows[chance.random(rows.shape) < UNKNOWN_SHARE] = lessons.unknown
        if chance.random() < 0.3:
            rows = np.column_stack([rows, chance.choice(lessons.stops, len(rows))])
        with half.autocast():
            found = encoder(torch.from_numpy(rows).long())
        wanted = torch.from_numpy(lessons.meanings[batch]).float()
        _loss(found, wanted, torch.from_numpy(lessons.cues[batch])).backward()
        for optimiser, schedule in zip(optimisers, schedules, strict=True):
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
    encoder.eval()


@torch.inference_mode()
def outputs(encoder: Encoder, lessons: Lessons) -> NDArray[np.float32]:
    found = np.zeros((len(lessons.lengths), MEANINGS + CUES), np.float32)
    for batch in _batches(lessons, np.arange(len(found)), np.random.default_rng(0)):
        found[batch] = encoder(torch.from_numpy(_rows(lessons, batch)).long()).numpy()
    return found


def _rows(lessons: Lessons, batch: NDArray[np.intp]) -> NDArray[np.int32]:
    return lessons.rows[lessons.starts[batch, None] + np.arange(lessons.lengths[batch[0]])]


def _loss(found: Tensor, meanings: Tensor, cues: Tensor) -> Tensor:
    """Point the teacher's way, tell the batch's texts apart as the teacher does, give the cues."""
    missed = (found[:, MEANINGS:] - cues.nan_to_num()) * ~cues.isnan()
    scored = meanings.any(1)
    found, meanings = found[scored, :MEANINGS], meanings[scored]
    likeness = (meanings @ meanings.T / TEMPERATURE).softmax(1)
    contrast = functional.cross_entropy(found @ meanings.T / TEMPERATURE, likeness, reduction="sum")
    total = CONTRAST * contrast + CUE_WEIGHT * missed.square().sum() - (found * meanings).sum()
    return total / 400


def _batches(
    lessons: Lessons, texts: NDArray[np.intp], chance: np.random.Generator
) -> Iterator[NDArray[np.intp]]:
    """Texts of one length at a time, so that nothing is padded, in roughly the order given."""
    found = []
    for length in np.unique(lengths := lessons.lengths[texts]):
        places = np.flatnonzero(lengths == length)
        found += np.array_split(places, len(places) // min(BATCH_TOKENS // length, BATCH_TEXTS) + 1)
    return (texts[places] for places in sorted(found, key=chance.choice))
