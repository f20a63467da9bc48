"""The peers for text, each set up as its own documentation advises, and tuned on the dev split."""

import pickle
import random
import re
from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import fasttext
import numpy as np
from vaderSentiment import vaderSentiment

from benchmarks.accuracy import Task
from benchmarks.datasets import labelled
from wordmote_export.sources import read_vectors

DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
MINILM = "Xenova/all-MiniLM-L6-v2"
FASTTEXT_BYTES = 1_500_000
GLOVE_WORDS, GLOVE_DIMENSIONS = 30_000, 64
TUNING_SECONDS = 150
_PUNCTUATION = re.compile(r"([.!?,'/()])")


class Contender(NamedTuple):
    """`many` gives each text's label, or None where there is no answer."""

    one: Callable[[str], Any]
    many: Callable[[Sequence[str]], list[Any]]
    size: int


def spaced(text: str) -> str:
    """The lower-casing and punctuation splitting of fastText's tutorial."""
    return " ".join(_PUNCTUATION.split(text)).lower()


def plain_fasttext(task: Task, data: Path, path: Path) -> Path:
    """Its quickest form, with no subwords: the best of a grid, quantised to fit the size."""
    if not path.exists():
        train, dev = _fasttext_files(task, data, path)
        fixed = {"dim": 32, "bucket": 200_000, "thread": 1, "verbose": 0}
        models = (
            fasttext.train_supervised(train, epoch=epochs, lr=rate, wordNgrams=grams, **fixed)
            for epochs, rate, grams in product((5, 25), (0.1, 0.5, 1.0), (1, 2))
        )
        best = max(models, key=lambda model: model.test(dev)[1])
        best.quantize(train, qnorm=True, retrain=True, cutoff=FASTTEXT_BYTES // 34, thread=1)
        best.save_model(str(path))
    return path


def full_fasttext(task: Task, data: Path, glove: Path, path: Path) -> Path:
    """With subwords and GloVe, and its own search for the other settings under the size."""
    if not path.exists():
        train, dev = _fasttext_files(task, data, path)
        words, table = read_vectors(glove, GLOVE_WORDS)
        table -= table.mean(0)
        table = table @ np.linalg.eigh(table.T @ table)[1][:, -GLOVE_DIMENSIONS:]
        lines = (
            f"{w} {' '.join(f'{x:.3f}' for x in row)}" for w, row in zip(words, table, strict=True)
        )
        vectors = path.with_suffix(".vec")
        vectors.write_text("\n".join([f"{len(words)} {GLOVE_DIMENSIONS}", *lines]), "utf-8")
        fasttext.train_supervised(
            train,
            pretrainedVectors=str(vectors),
            dim=GLOVE_DIMENSIONS,
            minn=3,
            maxn=6,
            bucket=200_000,
            epoch=5 if "phrases" in task.train else 25,  # or one long trial can take all the time
            thread=1,
            autotuneValidationFile=dev,
            autotuneModelSize=f"{FASTTEXT_BYTES // 1000}K",
            autotuneDuration=TUNING_SECONDS,
        ).save_model(str(path))
    return path


def _fasttext_files(task: Task, data: Path, path: Path) -> tuple[str, str]:
    train, dev = path.with_suffix(".train"), path.with_suffix(".dev")
    for file, split in ((train, task.train), (dev, str(task.dev))):
        rows = list(zip(*labelled(data, split, task.without), strict=True))
        random.Random(0).shuffle(rows)  # fastText reads its rows in order
        file.write_text("".join(f"__label__{y} {spaced(text)}\n" for text, y in rows), "utf-8")
    return str(train), str(dev)


def fasttext_at(path: Path) -> Contender:
    model = fasttext.load_model(str(path))
    return Contender(
        # The wrapper's call for one string fails under numpy 2; the compiled call is also quicker.
        lambda text: model.f.predict(spaced(text) + "\n", 1, 0.0, "strict"),
        lambda texts: [found[0][9:] for found in model.predict(list(map(spaced, texts)))[0]],
        path.stat().st_size,
    )


def tuned_svm(task: Task, data: Path, path: Path) -> Path:
    """TF-IDF of words, pairs of words and perhaps runs of letters, with a linear SVM."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline, make_union
    from sklearn.svm import LinearSVC

    if not path.exists():
        (texts, labels), dev = (
            labelled(data, str(s), task.without) for s in (task.train, task.dev)
        )
        words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, token_pattern=r"\w+|\S")
        letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
        models = []
        for features in (words, make_union(words, letters)):
            matrix = features.fit_transform(texts)
            fitted = (LinearSVC(C=c, random_state=0).fit(matrix, labels) for c in (0.1, 0.3, 1.0))
            models += [make_pipeline(features, model) for model in fitted]
        path.write_bytes(pickle.dumps(max(models, key=lambda model: model.score(*dev))))
    return path


def svm_at(path: Path) -> Contender:
    model = pickle.loads(path.read_bytes())
    many = model.predict
    return Contender(
        lambda text: many([text]), lambda texts: list(many(texts)), path.stat().st_size
    )


def vader() -> Contender:
    """By the sign of its score, which suits a test of two labels better than its usual margin."""
    analyser = vaderSentiment.SentimentIntensityAnalyzer()
    size = sum(file.stat().st_size for file in Path(vaderSentiment.__file__).parent.glob("*.txt"))

    def label(text: str) -> str:
        score = analyser.polarity_scores(text)["compound"]
        return "positive" if score > 0 else "negative" if score else "neutral"

    return Contender(label, lambda texts: list(map(label, texts)), size)


def distilbert() -> Contender:
    import torch
    import transformers

    tokeniser = transformers.AutoTokenizer.from_pretrained(DISTILBERT)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(DISTILBERT).eval()

    @torch.inference_mode()
    def labels(texts: Sequence[str]) -> list[str]:
        order, found = sorted(texts, key=len), dict[str, int]()
        for start in range(0, len(order), 32):
            batch = order[start : start + 32]
            logits = model(**tokeniser(batch, padding=True, return_tensors="pt")).logits
            found |= dict(zip(batch, logits.argmax(1).tolist(), strict=True))
        return [("negative", "positive")[found[text]] for text in texts]

    return Contender(lambda text: labels([text]), labels, 4 * model.num_parameters())


def minilm(texts: list[str], labels: list[str]) -> Contender:
    """In 8 bits on ONNX Runtime, texts of like length together, under a logistic regression."""
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from sklearn.linear_model import LogisticRegression
    from tokenizers import Tokenizer

    tokeniser = Tokenizer.from_file(hf_hub_download(MINILM, "tokenizer.json"))
    tokeniser.enable_padding()
    path, options = (
        hf_hub_download(MINILM, "onnx/model_quantized.onnx"),
        onnxruntime.SessionOptions(),
    )
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])

    def embedded(some: Sequence[str]) -> Any:
        order = np.argsort(list(map(len, some)))
        found = np.empty((len(some), 384), np.float32)
        for start in range(0, len(some), 32):
            encoded = tokeniser.encode_batch([some[i] for i in order[start : start + 32]])
            ids = np.array([each.ids for each in encoded], np.int64)
            mask = np.array([each.attention_mask for each in encoded], np.int64)
            inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
            sums = mask[:, None].astype(np.float32) @ session.run(None, inputs)[0]
            found[order[start : start + 32]] = sums[:, 0]
        return found / np.linalg.norm(found, axis=1, keepdims=True)

    head = LogisticRegression(C=100, max_iter=300).fit(embedded(texts), labels)

    def many(some: Sequence[str]) -> list[str]:
        return list(head.classes_[(embedded(some) @ head.coef_.T + head.intercept_).argmax(1)])

    return Contender(lambda text: many([text]), many, Path(path).stat().st_size)
