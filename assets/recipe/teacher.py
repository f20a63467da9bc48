"""The teacher: RoBERTa, fine-tuned on a mix of the sets, whose scores the small model learns."""

import random
from pathlib import Path

import half
import numpy as np
import torch
import transformers
from corpus import Row
from numpy.typing import NDArray
from tqdm import tqdm

BASE = "FacebookAI/roberta-base"
MAX_TOKENS = 64
FROZEN_LAYERS = 4


def fine_tune(rows: list[Row], start: str | Path, folder: Path, rate: float) -> None:
    """One pass over `rows`, from the model named `start`."""
    torch.manual_seed(0)
    tokeniser = transformers.AutoTokenizer.from_pretrained(BASE)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        start, num_labels=3, attention_probs_dropout_prob=0.0, hidden_dropout_prob=0.0
    )
    model.roberta.embeddings.requires_grad_(False)
    model.roberta.encoder.layer[:FROZEN_LAYERS].requires_grad_(False)
    rows = random.Random(0).sample(rows, len(rows))
    ids = tokeniser([row.text for row in rows], truncation=True, max_length=MAX_TOKENS).input_ids
    batches = _batches(ids, 32)
    random.Random(0).shuffle(batches)
    learning = [weight for weight in model.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(learning, lr=rate, fused=True)
    schedule = transformers.get_linear_schedule_with_warmup(
        optimiser, len(batches) // 15, len(batches)
    )
    model.train()
    for batch in tqdm(batches, "fine-tuning the teacher", mininterval=20):
        logits = _logits(model, [ids[i] for i in batch])
        shut = torch.tensor([(False, rows[i].two_labels, False) for i in batch])
        targets = torch.tensor([rows[i].target for i in batch])
        torch.nn.functional.cross_entropy(logits.masked_fill(shut, -1e4), targets).backward()
        torch.nn.utils.clip_grad_norm_(learning, 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    model.save_pretrained(folder)


@torch.inference_mode()
def scores(folder: Path, texts: list[str]) -> NDArray[np.float32]:
    """The teacher's probabilities for each text. In 8-bit integers it can lose ten points."""
    tokeniser = transformers.AutoTokenizer.from_pretrained(BASE)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(folder)
    ids = tokeniser(texts, truncation=True, max_length=MAX_TOKENS).input_ids
    result = np.zeros((len(texts), 3), np.float32)
    for batch in tqdm(_batches(ids, 48), "asking the teacher", mininterval=20):
        result[batch] = _logits(model, [ids[i] for i in batch]).softmax(1).numpy()
    return result


def _batches(ids: list[list[int]], size: int) -> list[list[int]]:
    order = sorted(range(len(ids)), key=lambda i: len(ids[i]))
    return [order[start : start + size] for start in range(0, len(order), size)]


def _logits(model: torch.nn.Module, ids: list[list[int]]) -> torch.Tensor:
    pad = 1
    padded = torch.nn.utils.rnn.pad_sequence([torch.tensor(row) for row in ids], True, pad)
    with half.autocast():
        logits: torch.Tensor = model(input_ids=padded, attention_mask=padded != pad).logits
    return logits.float()
