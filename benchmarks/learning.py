"""`wordmote learn` and `search` beside their peers.

    python -m benchmarks.learning --data FOLDER [--dev] [--peers NAME ...] [PART ...]

With --dev it scores dev rows and reads no test split: choose settings with that. A peer's settings
are chosen by cross-validation on the training rows, as a user could do.
"""

import argparse
import random
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

import wordmote
from benchmarks import parts
from benchmarks.datasets import split_path
from benchmarks.interfaces import measure
from benchmarks.tasks import Rows, Tasks, Trial
from wordmote.learning.examples import as_text
from wordmote.search import Queries
from wordmote.tables.labelled import read_examples

CLINC, BANKING = "clinc150/train-10", "banking77/train-10"
HINT3 = ["hint3-sofmattress", "hint3-powerplay11"]
XSID = ["xsid-de", "xsid-tr", "xsid-zh"]
OPINIONS = ["sst2/train", "tweeteval/train", "cebab/train"]
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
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


def accuracy(tasks: Tasks, peers: list[str]) -> None:
    """Everything always answers here, so nothing is lost to turning text away."""
    encoders = {peer: load() for peer, load in ENCODERS.items() if peer in peers}

    def figures(trial: Trial) -> dict[str, float]:
        train, (texts, truth) = trial.train, trial.test
        found = {"learn": wordmote.learn(*train, always_answer=True).answer(texts).labels}
        found |= {peer: encoder_answers(e, train, texts) for peer, e in encoders.items()}
        found |= {peer: f(train, texts) for peer, f in LEARNERS.items() if peer in peers}
        return {who: _share(answers, truth) for who, answers in found.items()}

    for name in CLINC, BANKING:
        _show(name, map(figures, tasks.whole(name)))
    for folder in HINT3 + XSID:
        _show(folder, map(figures, tasks.folds_or_test(f"{folder}/train")))
    for folder in XSID:
        _show(f"{folder}, 5 rows a label", map(figures, tasks.five_a_label(folder)))


def off_topic(tasks: Tasks, _: list[str]) -> None:
    """On default settings. The calibration error is of the rows in scope."""
    from wordmote_export.evaluation import evaluate

    def figures(trial: Trial) -> dict[str, float]:
        train, (texts, truth), others, unlabelled = trial
        learned = wordmote.learn(*train, unlabelled=unlabelled)
        right = _share(learned.answer(texts).labels, truth)
        recall = _share(learned.answer(others).labels, [None] * len(others))
        always = _share(wordmote.learn(*train, always_answer=True).answer(texts).labels, truth)
        return {
            "in scope": right,
            "off-topic recall": recall,
            "mean": (right + recall) / 2,
            "cost": always - right,
            "estimate": 100 * (learned.report.accuracy or np.nan),
            "calibration error": 100 * evaluate(learned, texts, truth).calibration_error,
            "kB": learned.bundle.size / 1000,
        }

    trials = {name: tasks.whole(name) for name in (CLINC, BANKING)}
    trials |= {folder: tasks.hint3(folder) for folder in HINT3}
    trials["the sample"] = tasks.sample()
    trials |= {f"{count} of CLINC150": tasks.some_labels(CLINC, count) for count in (10, 3)}
    trials["19 of Banking77"] = tasks.against_the_rest(BANKING, 19)
    trials["19 of Banking77, with unlabelled"] = tasks.against_the_rest(BANKING, 19, 3000)
    for name in OPINIONS:
        some = (x._replace(train=x.train.sample(100)) for x in tasks.whole(name))
        trials[f"100 rows of {name}"] = some
    for name, some_trials in trials.items():
        _show(name, map(figures, some_trials))


def names(tasks: Tasks, _: list[str]) -> None:
    for name in CLINC, BANKING:
        labels, (texts, truth) = sorted(set(tasks.rows(name).labels)), tasks.held_out(name)
        learned = wordmote.learn(list(map(as_text, labels)), labels)
        _show(f"{name}, names only", [{"learn": _share(learned.answer(texts).labels, truth)}])


def corrections(tasks: Tasks, _: list[str]) -> None:
    def right(classifier: wordmote.Classifier, rows: Rows) -> float:
        return _share(classifier.answer(rows.texts).labels, rows.labels)

    rows, test = tasks.rows(BANKING), tasks.held_out(BANKING)
    fixes = tasks.rows("banking77/train").without(rows).without(test).sample(200)
    first = last = wordmote.learn(*rows, always_answer=True)
    for text, label in zip(*fixes, strict=True):
        last = wordmote.learn([text], [label], start=last)
    every = rows.texts + fixes.texts, rows.labels + fixes.labels
    ways = {
        "before": first,
        "one at a time": last,
        "at once": wordmote.learn(*fixes, start=first),
        "learned again": wordmote.learn(*every, always_answer=True),
    }
    _show("Banking77, 200 corrections", [{way: right(c, test) for way, c in ways.items()}])

    start, films = wordmote.load(), tasks.held_out(OPINIONS[0])
    for name in OPINIONS[1:]:
        taught = wordmote.learn(*tasks.rows(name).only(start.labels).sample(50), start=start)
        own = tasks.held_out(name).only(start.labels).sample(2000)
        for what, test in ("its own", own), ("SST-2", films):
            found = {"before": right(start, test), "after": right(taught, test)}
            _show(f"Sentiment with 50 rows of {name}, on {what}", [found])


def several_labels(tasks: Tasks, _: list[str]) -> None:
    def read(split: str) -> list[tuple[str, list[str]]]:
        rows = read_examples(split_path(tasks.data, f"nlupp-banking/{split}"), multi_label=True)
        return list(zip(rows.texts, rows.label_lists, strict=True))

    train = read("train")
    train, test = (train[300:], train[:300]) if tasks.dev else (train, read("test"))
    texts, truth = zip(*test, strict=True)
    learned = wordmote.learn([text for text, _ in train], [labels for _, labels in train])
    found = [set(p.labels) for p in learned.classify_many(texts)]
    hits = sum(len(labels.intersection(true)) for labels, true in zip(found, truth, strict=True))
    _show("nlupp-banking", [{"micro F1": 200 * hits / sum(map(len, [*found, *truth]))}])


def search(tasks: Tasks, peers: list[str]) -> None:
    encoders = {peer: load() for peer, load in ENCODERS.items() if peer in peers}
    encoders["encode"] = wordmote.encode
    for name in CLINC, BANKING:
        (rows, labels), (queries, truth) = tasks.rows(name), tasks.held_out(name)
        scores = {"search": Queries(queries).scores(rows)}
        scores |= {who: encode(rows) @ encode(queries).T for who, encode in encoders.items()}
        best = {who: np.take(labels, found.argmax(0)) for who, found in scores.items()}
        _show(name, [{who: _share(answers, truth) for who, answers in best.items()}])


def speed(tasks: Tasks, peers: list[str]) -> None:
    """Whole processes, from start to a fitted model."""
    path = split_path(data := tasks.data, CLINC)
    with tempfile.TemporaryDirectory() as folder:
        for name in "hint3-sofmattress/train", CLINC, "banking77/train", "clinc150/train":
            _time(name, ["wordmote", "learn", split_path(data, name), "-o", Path(folder, "a.mote")])
    if "minilm" in peers:
        program = (
            "from benchmarks.learning import *;"
            "from sklearn.linear_model import LogisticRegression;"
            f"rows = read_examples({str(path)!r});"
            "LogisticRegression(C=100, max_iter=300).fit(minilm()(rows.texts), rows.labels)"
        )
        _time(f"{CLINC}, MiniLM", [sys.executable, "-c", program])


def _time(name: str, command: list[Any]) -> None:
    seconds, megabytes = min(measure(list(map(str, command))) for _ in range(3))
    print(f"{name}: {seconds:.2f} s, {megabytes:.0f} MB", flush=True)


def _show(name: str, trials: Iterable[dict[str, float]]) -> None:
    found = list(trials)
    means = (f"{key} {fmean(trial[key] for trial in found):.1f}" for key in found[0])
    print(name, *means, sep=", ", flush=True)


def _share(answers: Any, truth: Sequence[str | None]) -> float:
    return 100 * fmean(answer == true for answer, true in zip(answers, truth, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dev", action="store_true", help="score dev rows, and no test split")
    parser.add_argument("--peers", nargs="*", default=[*ENCODERS, *LEARNERS])
    args, chosen = parts.parse(
        parser, [speed, accuracy, off_topic, names, corrections, several_labels, search]
    )
    for part in chosen:
        part(Tasks(args.data, args.dev), args.peers)


if __name__ == "__main__":
    main()
