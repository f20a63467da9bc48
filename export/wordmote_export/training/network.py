"""The trainable model: a table of word vectors, and the layers that the device runs on it."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from wordmote_export.codes.annealing import numbered

CONV_WIDTHS = (1, 2, 3)
TABLE_DROPOUT = 0.2
DROPOUT = {"sum": 0.1, "cnn": 0.35, "lstm": 0.3}  # before the last layer


class LearnedTable(nn.Module):
    """Pretrained vectors, projected down, plus an offset for each word that training sees often.

    A word that training never sees keeps its projected vector, and so behaves like its neighbours.
    """

    def __init__(self, pretrained: Tensor, adapts: Tensor, dimensions: int, dropout: float) -> None:
        super().__init__()
        self.pretrained = nn.Buffer(pretrained, persistent=False)
        self.slots = nn.Buffer(adapts.cumsum(0) * adapts, persistent=False)  # slot 0 stays zero
        self.offsets = nn.Embedding(int(adapts.sum()) + 1, dimensions, padding_idx=0)
        nn.init.zeros_(self.offsets.weight)
        self.projection = nn.Linear(pretrained.shape[1], dimensions, bias=False)
        nn.init.orthogonal_(self.projection.weight)
        self.dropout = nn.Dropout(TABLE_DROPOUT * dropout)
        # The device sees only the finished table, so this costs it nothing.
        self.bend = nn.Sequential(
            nn.Linear(pretrained.shape[1], 3 * dimensions),
            nn.GELU(),
            nn.Linear(3 * dimensions, dimensions),
        )

    @property
    def per_word(self) -> Tensor:
        return self.offsets.weight

    def forward(self, rows: Tensor) -> Tensor:
        vectors = self.dropout(self.pretrained[rows])
        return self.projection(vectors) + self.bend(vectors) + self.offsets(self.slots[rows])


class CodedTable(nn.Module):
    """Fixed codes, whose codewords go on learning."""

    def __init__(self, codes: Tensor, codebooks: Tensor) -> None:
        super().__init__()
        self.codewords = nn.Buffer(numbered(codes, codebooks.shape[1]).long(), persistent=False)
        self.codebooks = nn.Parameter(codebooks)

    @property
    def per_word(self) -> Tensor:
        return self.codebooks

    def arrays(self) -> tuple[Any, Any]:
        """The codes and the codebooks, for the writer."""
        codes = (self.codewords % self.codebooks.shape[1]).to(torch.uint8)
        return codes.cpu().numpy(), self.codebooks.detach().cpu().numpy()

    def forward(self, rows: Tensor) -> Tensor:
        return functional.embedding_bag(
            self.codewords[rows], self.codebooks.flatten(0, 1), mode="sum"
        )


class Layer(nn.Module):
    """Takes padded values [texts, tokens, features] and a mask [texts, tokens, 1]."""

    spec: dict[str, Any]
    outputs: int

    def weights(self) -> dict[str, Tensor]:
        """In the layout that bundles store."""
        return {}


class Conv(Layer):
    def __init__(self, inputs: int, filters: int) -> None:
        super().__init__()
        self.spec = {"op": "conv", "widths": list(CONV_WIDTHS)}
        self.outputs = filters * len(CONV_WIDTHS)
        self.filters = nn.ModuleList(nn.Linear(inputs * width, filters) for width in CONV_WIDTHS)

    def forward(self, values: Tensor, mask: Tensor) -> Tensor:
        values, length, found = values * mask, values.shape[1], []
        for width, linear in zip(CONV_WIDTHS, self.filters, strict=True):
            padded = functional.pad(values, (0, 0, (width - 1) // 2, width // 2))
            found.append(linear(torch.cat([padded[:, i : i + length] for i in range(width)], 2)))
        return torch.cat(found, 2).relu_()

    def weights(self) -> dict[str, Tensor]:
        found, state = {}, self.filters.state_dict()
        for i, width in enumerate(CONV_WIDTHS):
            found[f"weight{width}"] = state[f"{i}.weight"].unflatten(1, (width, -1))
            found[f"bias{width}"] = state[f"{i}.bias"]
        return found


class Lstm(Layer):
    """Two one-way LSTMs on padded rows: torch's packed path is several times slower on a CPU."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.spec = {"op": "lstm"}
        self.outputs = 2 * hidden
        self.ways = nn.ModuleList(nn.LSTM(inputs, hidden, batch_first=True) for _ in range(2))

    def forward(self, values: Tensor, mask: Tensor) -> Tensor:
        texts, length, _ = values.shape
        places = torch.arange(length, device=values.device)
        firsts = torch.arange(texts, device=values.device)[:, None] * length
        mirror = ((mask.sum(1).long() - 1 - places) % length + firsts).flatten()

        def mirrored(padded: Tensor) -> Tensor:
            return padded.flatten(0, 1).index_select(0, mirror).unflatten(0, (texts, length))

        return torch.cat([self.ways[0](values)[0], mirrored(self.ways[1](mirrored(values))[0])], 2)

    def weights(self) -> dict[str, Tensor]:
        ways = [way.state_dict() for way in self.ways]
        return {
            "input": torch.stack([way["weight_ih_l0"] for way in ways]),
            "hidden": torch.stack([way["weight_hh_l0"] for way in ways]),
            "bias": torch.stack([way["bias_ih_l0"] + way["bias_hh_l0"] for way in ways]),
        }


class Pool(Layer):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.spec = {"op": "pool"}
        self.outputs = 2 * inputs

    def forward(self, values: Tensor, mask: Tensor) -> Tensor:
        return torch.cat([(values + (mask - 1) * 1e4).max(1).values, _mean(values, mask)], 1)


class Dense(Layer):
    def __init__(self, inputs: int, outputs: int, relu: bool, dropout: float) -> None:
        super().__init__()
        self.spec = {"op": "dense", "relu": relu}
        self.outputs = outputs
        self.linear = nn.Linear(inputs, outputs)
        self.dropout = nn.Dropout(dropout)

    def forward(self, values: Tensor, mask: Tensor) -> Tensor:
        values = self.linear(self.dropout(values))
        return values.relu() if self.spec["relu"] else values

    def weights(self) -> dict[str, Tensor]:
        return dict(self.linear.state_dict())


class Model(nn.Module):
    """The layers of one kind of classifier, from word vectors to logits."""

    def __init__(
        self, kind: str, dimensions: int, width: int, labels: int, dropout: float = 1.0
    ) -> None:
        super().__init__()
        self.kind, self.dimensions = kind, dimensions
        layers: list[Layer]
        if kind == "sum":
            layers = [Dense(dimensions, 2 * width, relu=True, dropout=0.0)]
        else:
            encoder = (Conv if kind == "cnn" else Lstm)(dimensions, width)
            layers = [encoder, Pool(encoder.outputs)]
        self.stack = [
            *layers,
            Dense(layers[-1].outputs, labels, relu=False, dropout=DROPOUT[kind] * dropout),
        ]
        self.layers = nn.ModuleList(self.stack)

    def forward(self, values: Tensor, mask: Tensor) -> Tensor:
        if self.kind == "sum":
            values = _mean(values, mask)
        for layer in self.stack:
            values = layer(values, mask)
        return values

    def description(self, temperature: float = 1.0) -> tuple[list[dict[str, Any]], dict[str, Any]]:
        """The list of layers and their named weights, with the logits divided by `temperature`."""
        weights = {
            f"{i}.{name}": weight.cpu().numpy() / (temperature if layer is self.stack[-1] else 1)
            for i, layer in enumerate(self.stack)
            for name, weight in layer.weights().items()
        }
        return [layer.spec for layer in self.stack], weights


class Network(nn.Module):
    def __init__(self, table: LearnedTable | CodedTable, model: Model) -> None:
        super().__init__()
        self.table = table
        self.model = model

    def embed(self, rows: Tensor) -> Tensor:
        distinct, places = rows.unique(return_inverse=True)
        return functional.embedding(places, self.table(distinct))


def _mean(values: Tensor, mask: Tensor) -> Tensor:
    return ((mask / mask.sum(1, keepdim=True)).transpose(1, 2) @ values).squeeze(1)
