"""The small encoder, and how it learns to give its teacher's embeddings."""

import numpy as np
import torch
from hardware import DEVICE
from sequences import Batch, fit, layers_and_words, with_unknowns
from torch import Tensor, nn
from torch.nn import functional

from wordmote.bundle.reader import Bundle
from wordmote.models import read_model
from wordmote.vectors.table import Table
from wordmote_export.training.network import CodedTable, LearnedTable, Lstm, Pool

from .targets import CUES, MEANINGS, Targets

BATCH_TEXTS, BATCH_TOKENS = 2048, 32_768
UNKNOWN_SHARE = 0.01
CONTRAST, TEMPERATURE, CUE_WEIGHT = 0.1, 0.07, 0.15
NEGATIONS = ("not", "n't", "no", "never", "without", "nothing", "none", "nobody", "nor", "unable")


class Encoder(nn.Module):
    def __init__(self, table: LearnedTable | CodedTable, dimensions: int, width: int) -> None:
        super().__init__()
        self.table = table
        self.lstm, self.pool = Lstm(dimensions, width), Pool(2 * width)
        self.dense = nn.Linear(self.pool.outputs + dimensions, MEANINGS + CUES)

    def forward(self, rows: Tensor, mask: Tensor, meanings: int = MEANINGS) -> Tensor:
        """Scaled so that the first `meanings` outputs have length 1."""
        distinct, places = rows.unique(return_inverse=True)
        words = functional.embedding(places, self.table(distinct))
        outputs = self.outputs(words, self.lstm(words, mask), mask)
        return outputs / outputs[:, :meanings].norm(dim=1, keepdim=True)

    def outputs(self, words: Tensor, states: Tensor, mask: Tensor) -> Tensor:
        pooled = [self.pool(states, mask), (words * mask).sum(1) / mask.sum(1)]
        return self.dense(torch.cat(pooled, 1)).float()

    def weights(self) -> dict[str, Tensor]:
        """Under the names that a bundle gives them."""
        found = {f"0.{name}": weight for name, weight in self.lstm.weights().items()}
        return found | {f"2.{name}": weight for name, weight in self.dense.state_dict().items()}


def of(bundle: Bundle) -> Encoder:
    """With the bundle's weights."""
    table, model = Table(bundle), read_model(bundle)
    codes = table.codes(np.arange(table.rows, dtype=np.intp)).astype(np.uint8)
    books = (table.codewords() / 10**table.precision).reshape(table.books, -1, table.dimensions)
    lstm, dense = ({n: torch.tensor(w) for n, w in p.weights.items()} for p in model.parts)
    coded = CodedTable(torch.from_numpy(codes), torch.from_numpy(books).float())
    encoder = Encoder(coded, table.dimensions, lstm["hidden"].shape[2])
    for i, way in enumerate(encoder.lstm.ways):
        weights = {"weight_ih_l0": lstm["input"][i], "weight_hh_l0": lstm["hidden"][i]}
        way.load_state_dict(
            weights | dict.fromkeys(["bias_ih_l0", "bias_hh_l0"], lstm["bias"][i] / 2)
        )
    encoder.dense.load_state_dict(dense)
    return encoder


def train(
    encoder: Encoder, targets: Targets, words: list[str], epochs: float, rates: tuple[float, float]
) -> None:
    """`rates` are of the layers, and of the table's own values."""
    negates = torch.tensor([word in NEGATIONS for word in [*words, ""]], device=DEVICE)

    def loss(batch: Batch) -> Tensor:
        rows, mask = targets.rows.padded(batch)
        rows = with_unknowns(rows, UNKNOWN_SHARE, len(words))
        cues = torch.stack([(negates[rows] & mask).any(1), targets.opinions[batch.places]], 1)
        found = encoder(rows, mask[..., None].float())
        return _loss(found, targets.meanings[batch.places].float(), cues)

    batches = targets.rows.shuffled(BATCH_TEXTS, BATCH_TOKENS, epochs, targets.repeats)
    fit(zip(layers_and_words(encoder), rates, strict=True), batches, loss, "training the encoder")
    encoder.eval()


def _loss(found: Tensor, meanings: Tensor, cues: Tensor) -> Tensor:
    """Point the teacher's way, tell the batch's texts apart as the teacher does, give the cues."""
    missed = (found[:, MEANINGS:] - cues.nan_to_num()) * ~cues.isnan()
    found, keys = found[:, :MEANINGS], meanings.T / TEMPERATURE
    contrast = functional.cross_entropy(found @ keys, (meanings @ keys).softmax(1), reduction="sum")
    total = CONTRAST * contrast + CUE_WEIGHT * missed.square().sum() - (found * meanings).sum()
    return total / BATCH_TEXTS
