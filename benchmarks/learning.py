"""`wordmote learn` and `search` beside their peers, on the public sets' test splits.

    python -m benchmarks.learning --data FOLDER [--peers NAME ...] [PART ...]

A peer's settings are chosen by cross-validation on the training rows, as a user could do.
"""

import argparse
import random
import sys
import tempfile
from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

import wordmote
from benchmarks.datasets import labelled, split_path
from benchmarks.interfaces import measure
from wordmote.search import Queries
from wordmote.tables.labelled import read_examples

INTENTS = [
    "clinc150/train-10",
    "banking77/train-10",
    "hint3-sofmattress/train",
    "hint3-powerplay11/train",
]
LANGUAGES = ["xsid-de/train", "xsid-tr/train", "xsid-zh/train"]
OPINIONS = ["sst2/train", "tweeteval/train", "cebab/train"]
DOMAINS = ["semeval14-restaurants/train", "tweeteval/train", "cebab/train"]
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
Rows = tuple[list[str], list[str]]
Encode = Callable[[Sequence[str]], Any]


def minilm() -> Encode:
    import torch
    import transformers

    tokeniser = transformers.AutoTokenizer.from_pretrained(MINILM)
    model = transformers.AutoModel.from_pretrained(MINILM)

    @torch.inference_mode()
    def encode(texts: Sequence[str]) -> Any:
        order, found = np.argsort(list(map(len, texts))), np.zeros((len(texts), 384), np.float32)
        for part in np.array_split(order, len(order) // 32 + 1):
            batch = tokeniser([texts[i] for i in part], padding=True, return_tensors="pt")
            sums = (model(**batch).last_hidden_state * batch.attention_mask[..., None]).sum(1)
            found[part] = torch.nn.functional.normalize(sums).numpy()
        return found

    return encode


def wordllama() -> Encode:
    import wordllama

    folder = Path(wordllama.__file__).parent
    model = wordllama.WordLlama.load(cache_dir=folder, disable_download=True)
    return lambda texts: model.embed(list(texts), norm=True)


def encoder_answers(encode: Encode, train: Rows, texts: list[str]) -> Any:
    from sklearn.linear_model import LogisticRegression

    return _tuned(LogisticRegression(max_iter=300), [10, 100], encode(train[0]), train[1]).predict(
        encode(texts)
    )


def svm_answers(train: Rows, texts: list[str]) -> Any:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.svm import LinearSVC

    grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 4), sublinear_tf=True)
    model = _tuned(LinearSVC(random_state=0), [1, 10], grams.fit_transform(train[0]), train[1])
    return model.predict(grams.transform(texts))


def fasttext_answers(train: Rows, texts: list[str]) -> Any:
    import fasttext

    from benchmarks.peers.rivals import spaced

    rows, names = list(zip(*train, strict=True)), sorted(set(train[1]))
    random.Random(0).shuffle(rows)

    def answers(rows: list[tuple[str, str]], texts: list[str], epochs: int, letters: int) -> Any:
        with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
            print(
                *(f"__label__{names.index(y)} {spaced(x)}" for x, y in rows),
                sep="\n",
                file=file,
                flush=True,
            )
            fixed = {"dim": 50, "lr": 1.0, "bucket": 100_000, "thread": 1, "verbose": 0}
            model = fasttext.train_supervised(
                file.name, epoch=epochs, minn=min(letters, 2), maxn=letters, **fixed
            )
        return [names[int(found[0][9:])] for found in model.predict(list(map(spaced, texts)))[0]]

    cut = len(rows) // 4
    held, truth = map(list, zip(*rows[:cut], strict=True))
    best = max(
        product((50, 200), (0, 5)), key=lambda s: _share(answers(rows[cut:], held, *s), truth)
    )
    return answers(rows, texts, *best)


def _tuned(model: Any, choices: list[int], features: Any, labels: list[str]) -> Any:
    from sklearn.model_selection import GridSearchCV, KFold

    folds = KFold(3, shuffle=True, random_state=0)
    return GridSearchCV(model, {"C": choices}, cv=folds).fit(features, labels)


ENCODERS = {"minilm": minilm, "wordllama": wordllama}
LEARNERS = {"fasttext": fasttext_answers, "svm": svm_answers}


def accuracy(data: Path, peers: list[str]) -> None:
    from wordmote_export.evaluation import evaluate

    encoders = {peer: load() for peer, load in ENCODERS.items() if peer in peers}
    for name in INTENTS + LANGUAGES:
        train, test = labelled(data, name), _test(data, name)
        learned, always = wordmote.learn(*train), wordmote.learn(*train, always_answer=True)
        found = {"learn": learned.answer(test[0]).labels, "always": always.answer(test[0]).labels}
        found |= {peer: encoder_answers(e, train, test[0]) for peer, e in encoders.items()}
        found |= {peer: f(train, test[0]) for peer, f in LEARNERS.items() if peer in peers}
        shares = (f"{who} {_share(answers, test[1]):.1f}" for who, answers in found.items())
        error = evaluate(always, *test).calibration_error
        print(
            name,
            *shares,
            f"calibration error {error:.3f}",
            f"{learned.bundle.size:,} bytes",
            sep=", ",
            flush=True,
        )


def off_topic(data: Path, _: list[str]) -> None:
    train, test = labelled(data, INTENTS[0]), labelled(data, "clinc150/test")
    names, others = sorted(set(train[1])), _only(test, ["oos"])[0]
    for count, tries in (150, 1), (10, 10), (3, 10):
        draws = (random.Random(seed).sample(names, count) for seed in range(tries))
        found = [_turning_away(_only(train, some), _only(test, some), others) for some in draws]
        print(
            f"{count} intents: turns away {{:.1f}}% for {{:.1f}} points".format(*np.mean(found, 0))
        )
    for name in INTENTS[1:] + OPINIONS:
        rows = _sample(labelled(data, name), 100) if name in OPINIONS else labelled(data, name)
        own = _only(labelled(data, f"{name.partition('/')[0]}/test"), ["oos"])[0]
        away, cost = _turning_away(rows, _test(data, name), own or others)
        print(f"{name}: turns away {away:.1f}% for {cost:.1f} points", flush=True)


def _turning_away(train: Rows, test: Rows, others: list[str]) -> tuple[float, float]:
    learned, always = wordmote.learn(*train), wordmote.learn(*train, always_answer=True)
    cost = _share(always.answer(test[0]).labels, test[1]) - _share(
        learned.answer(test[0]).labels, test[1]
    )
    return _share(learned.answer(others).labels, [None] * len(others)), cost


def corrections(data: Path, _: list[str]) -> None:
    start, films = wordmote.load(), labelled(data, "sst2/test")
    for name in DOMAINS:
        rows, test = (_only(r, start.labels) for r in (labelled(data, name), _test(data, name)))
        taught = wordmote.learn(*(rows := _sample(rows, 50)), start=start)
        for what, (texts, labels) in (
            ("taught", rows),
            ("its test", _sample(test, 2000)),
            ("SST-2", films),
        ):
            before, after = (_share(c.answer(texts).labels, labels) for c in (start, taught))
            print(f"{name}, {what}: {before:.1f} to {after:.1f}", flush=True)


def several_labels(data: Path, _: list[str]) -> None:
    train, test = (
        read_examples(split_path(data, f"nlupp-banking/{s}"), multi_label=True)
        for s in ("train", "test")
    )
    found = [
        set(p.labels)
        for p in wordmote.learn(train.texts, train.label_lists).classify_many(test.texts)
    ]
    hits = sum(
        len(labels.intersection(true)) for labels, true in zip(found, test.label_lists, strict=True)
    )
    print(f"nlupp-banking: micro F1 {200 * hits / sum(map(len, [*found, *test.label_lists])):.1f}")


def search(data: Path, peers: list[str]) -> None:
    encoders = {peer: load() for peer, load in ENCODERS.items() if peer in peers}
    encoders["encode"] = wordmote.encode
    for name in INTENTS[:2]:
        (rows, labels), (queries, truth) = labelled(data, name), _test(data, name)
        scores = {"search": Queries(queries).scores(rows)}
        scores |= {who: encode(rows) @ encode(queries).T for who, encode in encoders.items()}
        shares = (
            f"{who} {_share(np.take(labels, s.argmax(0)), truth):.1f}" for who, s in scores.items()
        )
        print(name, *shares, sep=", ", flush=True)


def speed(data: Path, peers: list[str]) -> None:
    """Whole processes, from start to a fitted model."""
    path = split_path(data, INTENTS[0])
    with tempfile.TemporaryDirectory() as folder:
        for name in "hint3-sofmattress/train", INTENTS[0], "banking77/train", "clinc150/train":
            _time(name, ["wordmote", "learn", split_path(data, name), "-o", Path(folder, "a.mote")])
    if "minilm" in peers:
        program = (
            "from benchmarks.learning import *;"
            "from sklearn.linear_model import LogisticRegression;"
            f"rows = read_examples({str(path)!r});"
            "LogisticRegression(C=100, max_iter=300).fit(minilm()(rows.texts), rows.labels)"
        )
        _time(f"{INTENTS[0]}, MiniLM", [sys.executable, "-c", program])


def _time(name: str, command: list[Any]) -> None:
    seconds, megabytes = min(measure(list(map(str, command))) for _ in range(3))
    print(f"{name}: {seconds:.2f} s, {megabytes:.0f} MB", flush=True)


def _test(data: Path, name: str) -> Rows:
    return labelled(data, f"{name.partition('/')[0]}/test", without="oos")


def _only(rows: Rows, labels: list[str]) -> Rows:
    return _taken(rows, [i for i, label in enumerate(rows[1]) if label in labels])


def _sample(rows: Rows, count: int) -> Rows:
    return _taken(rows, random.Random(0).sample(range(len(rows[0])), min(count, len(rows[0]))))


def _taken(rows: Rows, places: list[int]) -> Rows:
    return [rows[0][i] for i in places], [rows[1][i] for i in places]


def _share(answers: Any, truth: Sequence[str | None]) -> float:
    return 100 * fmean(answer == true for answer, true in zip(answers, truth, strict=True))


def main() -> None:
    parts = {
        f.__name__: f for f in (speed, accuracy, off_topic, corrections, several_labels, search)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of: {', '.join(parts)}")
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--peers", nargs="*", default=[*ENCODERS, *LEARNERS])
    args = parser.parse_args()
    for name in args.parts or parts:
        parts[name](args.data, args.peers)


if __name__ == "__main__":
    main()
