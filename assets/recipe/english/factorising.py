"""Gives a finished encoder's recurrent matrices a low rank, as most of its time goes on them.

Each starts as its best approximation on real states. Then the layers learn to give the outputs and
the states that they gave before. The words stay as they are.
"""

from copy import deepcopy

import torch
from hardware import DEVICE
from sequences import Batch, Sequences, fit, with_unknowns
from torch import Tensor, nn
from torch.nn.utils import parametrize

from wordmote.backends.standalone import store_model
from wordmote.bundle import writer
from wordmote.bundle.reader import Bundle
from wordmote.text.vocabulary import Vocabulary

from . import student
from .tuning import BATCH_TEXTS, BATCH_TOKENS, FORM_SCALE, MEANINGS

RANK = 64
EPOCHS, RATE = 3.0, 1e-3
JOINED, RUN = 0.15, 32  # the share of batches that become long texts, and how many of those
FORM_WEIGHT, STATE_WEIGHT = 2e-3, 0.1  # of the forms' logits, and of a text's mean error in states


class Factors(nn.Module):
    """A matrix as a product, which is closest to it for these `states`."""

    def __init__(self, states: Tensor) -> None:
        super().__init__()
        self._states = states

    def forward(self, hidden: Tensor, projection: Tensor) -> Tensor:
        return hidden @ projection

    def right_inverse(self, matrix: Tensor) -> tuple[Tensor, Tensor]:
        gates = self._states @ matrix.T
        axes = torch.linalg.eigh(gates.T @ gates)[1][:, -RANK:]
        scales = (axes.T @ matrix).norm(dim=1).sqrt()  # so that the two are of like size
        return axes * scales, axes.T @ matrix / scales[:, None]


def factorised(bundle: Bundle, texts: Sequences, words: list[str]) -> bytes:
    """The ids in `texts` are places among `words`, and the next one is for unknown words."""
    torch.manual_seed(0)
    vocabulary, teacher = Vocabulary(bundle), student.of(bundle).to(DEVICE).requires_grad_(False)
    rows = torch.tensor([*map(vocabulary.row, words), len(vocabulary)], device=DEVICE)
    table = teacher.table(torch.arange(len(vocabulary) + 1, device=DEVICE))
    weights = torch.ones(teacher.dense.out_features, device=DEVICE)
    weights[MEANINGS:-2] = FORM_WEIGHT / FORM_SCALE**2

    def read(batch: Batch) -> tuple[Tensor, Tensor]:
        ids, mask = texts.padded(batch)
        if torch.rand(1) < JOINED and mask.sum() >= RUN:
            ids = ids[mask][: int(mask.sum()) // RUN * RUN].view(RUN, -1)
            mask = torch.ones_like(ids)
        return table[rows[with_unknowns(ids, 0.01, len(words))]], mask[..., None].float()

    batches, encoder = texts.shuffled(BATCH_TEXTS, BATCH_TOKENS, EPOCHS), deepcopy(teacher)
    sample = torch.cat([teacher.lstm(*x)[x[1][..., 0] > 0] for x in map(read, batches[:40])])
    for way, states in zip(encoder.lstm.ways, sample.chunk(2, 1), strict=True):
        parametrize.register_parametrization(way, "weight_hh_l0", Factors(states))

    def loss(batch: Batch) -> Tensor:
        vectors, mask = read(batch)
        with torch.autocast(DEVICE.type, torch.bfloat16), parametrize.cached():
            states, wanted_states = (x.lstm(vectors, mask).float() for x in (encoder, teacher))
        found = encoder.outputs(vectors, states, mask)
        wanted = teacher.outputs(vectors, wanted_states, mask)
        by_outputs = (found - wanted).square() @ weights / wanted.square().sum(1)
        missed, sizes = ((x.square() * mask).sum((1, 2)) for x in (states - wanted_states, states))
        return (by_outputs + STATE_WEIGHT * missed / sizes.detach()).mean()

    layers = [*encoder.lstm.requires_grad_().parameters(), *encoder.dense.parameters()]
    fit([(layers, RATE)], batches, loss, "lowering the rank")
    return _written(bundle, encoder.cpu())


def _written(bundle: Bundle, encoder: student.Encoder) -> bytes:
    parts, config = writer.Parts.of(bundle), bundle.manifest.model
    assert config
    path = "parametrizations.weight_hh_l0"
    factors = [way.get_submodule(path).state_dict().values() for way in encoder.lstm.ways]
    hidden, projection = map(torch.stack, zip(*factors, strict=True))
    for way in encoder.lstm.ways:
        parametrize.remove_parametrizations(way, "weight_hh_l0")
    weights = encoder.weights() | {"0.hidden": hidden, "0.projection": projection}
    config = config._replace(layers=[{"op": "lstm", "projection": True}, *config.layers[1:]])
    store_model(parts, config, {name: weight.numpy() for name, weight in weights.items()})
    return writer.serialise(parts)
