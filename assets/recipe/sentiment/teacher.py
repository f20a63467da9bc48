"""The teacher: RoBERTa, fine-tuned on a mix of the sets, whose scores the small model learns."""

import random
from pathlib import Path

import corpus
import torch
import transformers
import written
from corpus import Row
from hardware import DEVICE, HALF, autocast
from sequences import Batch, Sequences, fit, pieces
from torch import Tensor
from tqdm import tqdm

from . import mixture

MODEL = "FacebookAI/roberta-large"
MOST_TOKENS, LONGEST = 72, 280  # of a text that it reads; characters of one that it learns
EPOCHS, RATE = 2, 2e-5
ROWS_FROM = {
    "goemotions/train": 7000,
    "app-reviews/all": 4000,
    **dict.fromkeys(corpus.AMAZON, 600),
}


def examples(data: Path) -> list[Row]:
    chance = random.Random(0)
    rows = [*mixture.sentences(data), *written.texts() * 2, *corpus.questions(data)[:2500]]
    rows += chance.sample(mixture.phrases(data), 30_000) + chance.sample([*written.rows()], 8000)
    for name, count in ROWS_FROM.items():
        rows += [row for row in corpus.rows(data, name) if len(row.text) < LONGEST][:count]
    return rows


def fine_tuned(rows: list[Row]) -> torch.nn.Module:
    torch.manual_seed(0)
    texts = Sequences([row.text for row in rows], pieces(MODEL, MOST_TOKENS))
    targets = torch.tensor([row.target for row in rows], device=DEVICE)
    shut = torch.tensor([(False, row.two_labels, False) for row in rows], device=DEVICE)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(MODEL, num_labels=3)
    model.to(DEVICE).train()

    def loss(batch: Batch) -> Tensor:
        with autocast():
            logits = _logits(model, texts, batch).masked_fill(shut[batch.places], -1e4)
        return torch.nn.functional.cross_entropy(logits, targets[batch.places])

    batches = texts.shuffled(160, 8000, EPOCHS)
    fit([(model.parameters(), RATE)], batches, loss, "fine-tuning the teacher")
    return model.to(HALF).eval()


@torch.no_grad()
def scores(model: torch.nn.Module, texts: list[str]) -> Tensor:
    """The teacher's probabilities for each text. In 8-bit arithmetic it can lose ten points."""
    rows = Sequences(texts, pieces(MODEL, MOST_TOKENS))
    found = torch.zeros(len(texts), 3, device=DEVICE)
    for batch in tqdm(rows.batches(8192, 65_536), "asking the teacher", mininterval=20):
        found[batch.places] = _logits(model, rows, batch).softmax(1)
    return found


def _logits(model: torch.nn.Module, texts: Sequences, batch: Batch) -> Tensor:
    ids, mask = texts.padded(batch)
    return model(ids, attention_mask=mask.long()).logits.float()
