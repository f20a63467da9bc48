"""vec2int, table 5: 10-fold accuracy of Kim's CNN on vectors read back from written bundles.

The network has 100 filters each of widths 3, 4 and 5. We use wordmote's tokeniser, rounded values,
Adam, word dropout and bfloat16, for four epochs, and keep the epoch that does best on 5% of the
training folds. Training tunes the 50d vectors and leaves the 300d ones fixed; the paper does not
say which it did. MPQA repeats 2,377 of its rows, and the folds do not separate them.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from benchmarks import datasets
from wordmote.bundle import writer
from wordmote.text import rules as text

from .setting import Setting, show

# The set, the dimensions, the precision (None: the floats as read) and the paper's figure.
RUNS = [
    ("mr", 50, 0, 75.7),
    ("mr", 50, 1, 77.3),
    ("mr", 50, 2, 77.5),
    ("mr", 50, None, 76.9),
    ("mr", 300, 0, 73.2),
    ("mr", 300, 1, 79.0),
    ("mpqa", 50, 1, 88.5),
]
FOLDS, HELD_OUT, EPOCHS, BATCH = 10, 0.05, 4, 64
WIDTHS, FILTERS = (3, 4, 5), 100
RATE, WORD_RATE, DROPOUT, WORD_DROPOUT = 2e-3, 5e-3, 0.5, 0.1
PADDING = 2
Batch = tuple[Tensor, Tensor]


class Kim(nn.Module):
    """Row 0 of the table pads. Only the 50d vectors are tuned: the 300d ones stay static."""

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        width = table.shape[1]
        self.words = nn.Embedding.from_pretrained(table.clone(), freeze=width > 50, padding_idx=0)
        self.filters = nn.ModuleList(nn.Linear(span * width, FILTERS) for span in WIDTHS)
        self.out = nn.Linear(len(WIDTHS) * FILTERS, 2)

    def forward(self, tokens: Tensor) -> Tensor:
        if self.training:
            tokens = tokens * (torch.rand(tokens.shape) > WORD_DROPOUT)
        rows, width = self.words(tokens).bfloat16().flatten(1), self.words.embedding_dim
        with torch.autocast("cpu", torch.bfloat16):
            pooled = [
                layer(rows.unfold(1, span * width, width).contiguous()).max(1).values
                for span, layer in zip(WIDTHS, self.filters, strict=True)
            ]
        features = torch.cat(pooled, 1).float().relu()
        return self.out(functional.dropout(features, DROPOUT, self.training))


def run(setting: Setting) -> None:
    def row(name: str, dimensions: int, precision: int | None, paper: float) -> list[object]:
        scores = cross_validate(*prepare(setting, name, dimensions, precision))
        ours = f"{scores.mean():.1f} ± {scores.std(ddof=1) / FOLDS**0.5:.1f}"
        return [name, dimensions, "float" if precision is None else precision, paper, ours]

    show(["Set", "d", "φ", "Paper", "Ours, ± standard error"], (row(*case) for case in RUNS))


def prepare(
    setting: Setting, name: str, dimensions: int, precision: int | None
) -> tuple[Tensor, list[Tensor], Tensor]:
    """The table, each text's rows in it, and the labels."""
    texts, labels = datasets.labelled(setting.data, f"{name}/all")
    known = set(setting.table(dimensions)[0])
    tokenised = [text.tokens(line, known) for line in texts]
    words, table = setting.table(dimensions, {token for line in tokenised for token in line})
    if precision is not None:
        vectors = setting.written(writer.integer_parts(words, table, precision))
        table = np.array([vectors[word].decode() for word in words], np.float32)
    rows = {word: row for row, word in enumerate(words, 1)}
    lines = [torch.tensor([rows.get(token, 0) for token in line] or [0]) for line in tokenised]
    targets = torch.tensor([label == "positive" for label in labels]).long()
    return functional.pad(torch.from_numpy(table), (0, 0, 1, 0)), lines, targets


def cross_validate(table: Tensor, lines: list[Tensor], targets: Tensor) -> np.ndarray:
    """Each fold's accuracy in per cent. The epoch is chosen on a slice of the other folds."""
    torch.manual_seed(0)
    folds = np.array_split(np.random.default_rng(0).permutation(len(lines)), FOLDS)
    scores = []
    for fold, test in enumerate(folds):
        rest = np.concatenate(folds[fold + 1 :] + folds[:fold])
        held, train = np.split(rest, [int(HELD_OUT * len(rest))])
        model = fit(table, lines, targets, train, held)
        scores.append(accuracy(model, batches(lines, targets, test)))
    return np.array(scores)


def fit(
    table: Tensor, lines: list[Tensor], targets: Tensor, train: np.ndarray, held: np.ndarray
) -> Kim:
    model = Kim(table)
    layers = [*model.filters.parameters(), *model.out.parameters()]
    groups = [{"params": layers}, {"params": model.words.parameters()}]
    optimiser = torch.optim.Adam(groups, fused=True)
    steps = EPOCHS * -(-len(train) // BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [RATE, WORD_RATE], steps, pct_start=0.1, cycle_momentum=False
    )
    best, state = -1.0, model.state_dict()
    for _ in range(EPOCHS):
        model.train()
        for tokens, truth in batches(lines, targets, train):
            optimiser.zero_grad()
            functional.cross_entropy(model(tokens), truth).backward()
            optimiser.step()
            schedule.step()
        if (score := accuracy(model, batches(lines, targets, held))) >= best:
            best, state = score, {name: value.clone() for name, value in model.state_dict().items()}
    model.load_state_dict(state)
    return model


def batches(lines: list[Tensor], targets: Tensor, chosen: np.ndarray) -> list[Batch]:
    """Texts of about the same length, in random order."""
    lengths = torch.tensor([len(lines[i]) for i in chosen]) + torch.rand(len(chosen))
    parts = torch.from_numpy(chosen)[lengths.argsort()].split(BATCH)
    return [
        (_padded([lines[i] for i in parts[at].tolist()]), targets[parts[at]])
        for at in torch.randperm(len(parts)).tolist()
    ]


def accuracy(model: Kim, parts: Sequence[Batch]) -> float:
    model.eval()
    with torch.no_grad():
        right = torch.cat([model(tokens).argmax(1) == truth for tokens, truth in parts])
    return 100 * float(right.float().mean())


def _padded(lines: list[Tensor]) -> Tensor:
    return functional.pad(nn.utils.rnn.pad_sequence(lines, batch_first=True), (PADDING, PADDING))
