"""The peers for text, each set up as its own documentation advises."""

import random
import re
from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import fasttext
import torch
import transformers
from vaderSentiment import vaderSentiment

from benchmarks.accuracy import Task
from benchmarks.datasets import labelled

DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
FASTTEXT_BYTES = 1_500_000
_PUNCTUATION = re.compile(r"([.!?,'/()])")


class Contender(NamedTuple):
    one: Callable[[str], Any]
    many: Callable[[Sequence[str]], list[Any]]
    size: int


def spaced(text: str) -> str:
    """The lower-casing and punctuation splitting of fastText's tutorial."""
    return " ".join(_PUNCTUATION.split(text)).lower()


def tuned_fasttext(task: Task, data: Path, path: Path) -> Path:
    """The best of a grid on the dev split, then the largest quantised form under the size."""
    if path.exists():
        return path
    train, dev = path.with_suffix(".train"), path.with_suffix(".dev")
    for file, split in ((train, task.train), (dev, str(task.dev))):
        rows = list(zip(*labelled(data, split, task.without), strict=True))
        random.Random(0).shuffle(rows)  # fastText reads its rows in order
        file.write_text("".join(f"__label__{y} {spaced(text)}\n" for text, y in rows), "utf-8")
    fixed = {"dim": 32, "bucket": 200_000, "thread": 1, "verbose": 0}
    models = (
        fasttext.train_supervised(str(train), epoch=epochs, lr=rate, wordNgrams=grams, **fixed)
        for epochs, rate, grams in product((5, 25), (0.1, 0.5, 1.0), (1, 2))
    )
    best = max(models, key=lambda model: model.test(str(dev))[1])
    best.quantize(str(train), qnorm=True, retrain=True, cutoff=FASTTEXT_BYTES // 34, thread=1)
    best.save_model(str(path))
    return path


def fasttext_at(path: Path) -> Contender:
    model = fasttext.load_model(str(path))
    return Contender(
        # The wrapper's call for one string fails under numpy 2; the compiled call is also quicker.
        lambda text: model.f.predict(spaced(text) + "\n", 1, 0.0, "strict"),
        lambda texts: model.predict(list(map(spaced, texts)))[0],
        path.stat().st_size,
    )


def vader() -> Contender:
    analyser = vaderSentiment.SentimentIntensityAnalyzer()
    size = sum(file.stat().st_size for file in Path(vaderSentiment.__file__).parent.glob("*.txt"))

    def margin(text: str) -> float:
        return analyser.polarity_scores(text)["compound"]

    return Contender(margin, lambda texts: list(map(margin, texts)), size)


def distilbert() -> Contender:
    tokeniser = transformers.AutoTokenizer.from_pretrained(DISTILBERT)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(DISTILBERT).eval()

    @torch.inference_mode()
    def margins(texts: Sequence[str]) -> list[float]:
        order, found = sorted(texts, key=len), dict[str, float]()
        for start in range(0, len(order), 32):
            batch = order[start : start + 32]
            logits = model(**tokeniser(batch, padding=True, return_tensors="pt")).logits
            found |= dict(zip(batch, (logits[:, 1] - logits[:, 0]).tolist(), strict=True))
        return [found[text] for text in texts]

    return Contender(lambda text: margins([text]), margins, 4 * model.num_parameters())
