"""The training loop."""

from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm

from .dataset import Dataset
from .network import Network
from .words import UNKNOWN


@dataclass(frozen=True)
class Schedule:
    epochs: float
    batch: int
    rate: float = 4e-3
    table_rate: float = 1.0  # of the per-word values, as a share of `rate`
    decay: float = 0.05
    word_dropout: float = 0.1
    noise: float = 0.15  # of the word vectors' spread; it readies the model for their coding
    adversary: float = 0.0
    smoothing: float = 0.1
    table_dropout: float = 0.2
    dropout: float = 0.3

    @classmethod
    def suiting(cls, data: Dataset, epochs: float | None) -> "Schedule":
        """More data takes fewer passes and larger batches."""
        tokens = data.lengths.sum()
        batch = int(np.clip(2 ** np.round(np.log2(0.6 * len(data) ** 0.5)), 16, 256))
        return cls(epochs or float(np.clip(16 * (120_000 / tokens) ** 0.5, 3, 60)), batch)

    def for_tuning(self) -> "Schedule":
        """A short, gentle run for a network whose table is coded, and so noisy already."""
        return replace(self, epochs=self.epochs / 8, rate=self.rate / 4, table_rate=0.1, noise=0.0)


def fit(
    network: Network,
    data: Dataset,
    schedule: Schedule,
    random: np.random.Generator,
    title: str | None = None,
) -> None:
    """Train `network` in place. With a `title`, show progress on a terminal."""
    epochs = [data.batches(schedule.batch, random) for _ in range(int(np.ceil(schedule.epochs)))]
    batches = [batch for epoch in epochs for batch in epoch]
    batches = batches[: max(round(schedule.epochs * len(epochs[0])), 1)]
    named = dict(network.named_parameters())
    per_word = [named.pop(name) for name in list(named) if "offsets" in name or "codeb" in name]
    optimiser = torch.optim.AdamW(
        [
            {"params": named.values()},
            {"params": per_word, "lr": schedule.rate * schedule.table_rate},
        ],
        lr=schedule.rate,
        betas=(0.9, 0.99),
        weight_decay=schedule.decay,
        fused=True,
    )
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (0.05 * len(batches) + 1), 1 - step / len(batches))
    )
    device = next(network.parameters()).device
    network.train()
    for batch in tqdm(batches, title, leave=False, disable=None if title else True):
        rows, mask = (tensor.to(device) for tensor in data.padded(batch))
        targets = data.targets(batch, schedule.smoothing).to(device)
        # In a text of a word or two, dropping one would leave the label without its cause.
        dropped = torch.rand(rows.shape, device=device) < schedule.word_dropout * (mask.sum(1) > 3)
        values = network.embed(rows.masked_fill(dropped, UNKNOWN))
        spread = values.detach().std(correction=0)
        values = values + (torch.rand_like(values) - 0.5) * (12**0.5 * schedule.noise * spread)
        if schedule.adversary:
            values = values + _worst_push(network, values, mask, targets) * (
                schedule.adversary * spread
            )
        functional.cross_entropy(network.model(values, mask), targets).backward()
        torch.nn.utils.clip_grad_norm_(named.values(), 1.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        rates.step()
    network.eval()


@torch.inference_mode()
def logits(network: Network, data: Dataset) -> Tensor:
    device = next(network.parameters()).device
    found = torch.empty(len(data), data.label_count)
    for batch in data.batches(256):
        rows, mask = (tensor.to(device) for tensor in data.padded(batch))
        found[batch] = network.model(network.embed(rows), mask).cpu()
    return found


def _worst_push(network: Network, values: Tensor, mask: Tensor, targets: Tensor) -> Tensor:
    """For each text, the unit change of its vectors that most raises the loss (Miyato et al.)."""
    values = values.detach().requires_grad_()
    loss = functional.cross_entropy(network.model(values, mask), targets)
    (slope,) = torch.autograd.grad(loss, values)
    return functional.normalize(slope.flatten(1), eps=1e-20).view_as(slope)
