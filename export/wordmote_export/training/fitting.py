"""The training loop."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, replace
from math import inf

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from .dataset import Dataset
from .negatives import Negatives
from .network import Network
from .words import UNKNOWN

RATES = {"sum": 1.2e-2, "cnn": 4e-3, "lstm": 6e-3}
WEIGHT_DECAY = 0.05
WORD_DROPOUT = 0.08
SMOOTHING = 0.1
FEWEST_STEPS = 400
# Off-topic rows take longer to learn. With yet more passes, new texts in scope lose their labels.
OFF_TOPIC_STEPS, OFF_TOPIC_EPOCHS = 1000, 130
MANY_TOKENS, LONG_TEXT = 2_000_000, 100
CHECKS = 12  # of the validation loss, in a run
CHANCE = 2.0  # nats: losses, summed over the validation rows, that differ by less are a tie


@dataclass(frozen=True)
class Schedule:
    epochs: float
    batch: int
    table_pace: float = 0.25  # the per-word values' rate, as a share of the model's
    pace: float = 1.0  # the model's rate, as a share of the usual one for its kind
    dropout: float = 1.0  # of every kind, as a share of the usual
    noise: float = 0.15  # of the word vectors' spread; it readies the model for their coding

    @classmethod
    def suiting(cls, data: Dataset, epochs: float | None, off_topic: bool = False) -> "Schedule":
        """More data takes fewer passes and larger batches."""
        batch = int(np.clip(2 ** np.round(np.log2(0.55 * len(data) ** 0.5)), 16, 256))
        steps = len(data.batches(batch))
        usual = np.clip(20 * (120_000 / data.lengths.sum()) ** 0.85, 3, 30)
        usual = max(usual, FEWEST_STEPS / steps)
        if off_topic:
            usual = max(usual, min(OFF_TOPIC_STEPS / steps, OFF_TOPIC_EPOCHS))
        if data.lengths.sum() > MANY_TOKENS and data.lengths.mean() > LONG_TEXT:
            # Among so many words each gets a faint signal, and the layers would learn first.
            return cls(epochs or max(float(usual), 5), batch, table_pace=1.0, pace=0.5, dropout=1.5)
        return cls(epochs or float(usual), batch)

    def for_tuning(self, data: Dataset) -> "Schedule":
        """A short, gentle run for a network whose table is coded, and so noisy already."""
        epochs = max(self.epochs / 8, FEWEST_STEPS / 2 / len(data.batches(self.batch)))
        return replace(self, epochs=epochs, table_pace=0.1, pace=0.25, noise=0.0)


class EarlyStopping:
    """Keeps the network's last state whose validation loss was about the least so far."""

    def __init__(self, network: Network, loss: Callable[[], float]) -> None:
        self._network, self._loss = network, loss
        self._least, self._state = inf, network.state_dict()

    def check(self) -> None:
        self._network.eval()
        if (loss := self._loss()) <= self._least + CHANCE:
            self._least, self._state = min(loss, self._least), deepcopy(self._network.state_dict())
        self._network.train()

    def restore(self) -> None:
        self._network.load_state_dict(self._state)


def fit(
    network: Network,
    data: Dataset,
    schedule: Schedule,
    random: np.random.Generator,
    title: str,
    negatives: Negatives | None = None,
    stopping: EarlyStopping | None = None,
) -> None:
    """Train `network` in place. On a terminal, show progress under `title`."""
    epochs = [data.batches(schedule.batch, random) for _ in range(int(np.ceil(schedule.epochs)))]
    batches = [batch for epoch in epochs for batch in epoch]
    batches = batches[: max(round(schedule.epochs * len(epochs[0])), 1)]
    per_word = network.table.per_word
    shared = [weight for weight in network.parameters() if weight is not per_word]
    rate = RATES[network.model.kind] * schedule.pace
    optimiser = torch.optim.AdamW(shared, rate, (0.9, 0.99), weight_decay=WEIGHT_DECAY, fused=True)
    optimiser.add_param_group({"params": [per_word], "lr": rate * schedule.table_pace})
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (0.05 * len(batches) + 1), 1 - step / len(batches))
    )
    device = next(network.parameters()).device
    network.train()
    checks = {-(-len(batches) * i // CHECKS) for i in range(1, CHECKS + 1)}
    for done, batch in enumerate(tqdm(batches, title, leave=False, disable=None), 1):
        step = data.take(batch).with_off_topic(negatives.beside(data, batch) if negatives else [])
        rows, mask = (tensor.to(device) for tensor in step.padded(np.arange(len(step))))
        targets = step.targets(np.arange(len(step)), SMOOTHING)
        targets = negatives.weighted(targets, len(batch)) if negatives else targets
        # In a text of a word or two, dropping one would leave the label without its cause.
        chance = WORD_DROPOUT * schedule.dropout * (mask.sum(1) > 3)
        dropped = torch.rand(rows.shape, device=device) < chance
        values = network.embed(rows.masked_fill(dropped, UNKNOWN))
        spread = values.detach().std(correction=0)
        values = values + (torch.rand_like(values) - 0.5) * (12**0.5 * schedule.noise * spread)
        data.loss(network.model(values, mask), targets.to(device)).backward()
        torch.nn.utils.clip_grad_norm_(shared, 1.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        rates.step()
        if stopping and done in checks:
            stopping.check()
    if stopping:
        stopping.restore()
    network.eval()


@torch.inference_mode()
def logits(network: Network, data: Dataset) -> Tensor:
    device = next(network.parameters()).device
    found = torch.empty(len(data), data.label_count)
    for batch in data.batches(256):
        rows, mask = (tensor.to(device) for tensor in data.padded(batch))
        found[batch] = network.model(network.embed(rows), mask).cpu()
    return found
