"""Classifying raw text: speed, start-up and accuracy."""

from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean

import wordmote
from benchmarks.accuracy import TASKS, trained
from benchmarks.datasets import labelled
from benchmarks.peers import plot, rivals
from benchmarks.peers.measure import compare, new_process, seconds
from benchmarks.peers.rivals import Contender
from benchmarks.sentiment import margins, polarity_accuracy
from wordmote_export.evaluation import evaluate

PASSES = ("first pass", "new texts, warm", "same texts again")
SENTENCE = "a warm, funny and moving film"
Costs = dict[tuple[str, str], float]  # by (mode, pass): microseconds a text


def ours(path: Path | None, backend: str = "auto") -> Contender:
    classifier = wordmote.load(path, backend)
    return Contender(classifier.classify, classifier.classify_many, classifier.bundle.size)


def costs(load: Callable[[], Contender], others: list[str], texts: list[str], runs: int) -> Costs:
    """Each pass over `texts`: just after loading, after reading `others`, and once more."""
    found: Costs = {}

    def timed(contender: Contender, mode: str, name: str) -> None:
        work = contender.many if mode == "batch" else lambda ts: list(map(contender.one, ts))
        cost = 1e6 * seconds(partial(work, texts)) / len(texts)
        found[mode, name] = min(cost, found.get((mode, name), cost))

    for mode in ("batch", "one call") * runs:
        timed(load(), mode, PASSES[0])
        contender = load()
        contender.many(others)
        timed(contender, mode, PASSES[1])
        timed(contender, mode, PASSES[2])
    return found


def against_fasttext(args: Namespace, name: str) -> list[plot.Point]:
    task = TASKS[name]._replace(flags="--model sum")
    bundle = trained(task, args.data, args.work / f"{name}-sum.mote")
    model = rivals.tuned_fasttext(task, args.data, args.work / f"{name}.ftz")
    others = labelled(args.data, f"{name}/train", task.without)[0]
    texts, labels = labelled(args.data, task.test, task.without)
    a = costs(partial(ours, bundle), others, texts, runs=5)
    b = costs(partial(rivals.fasttext_at, model), others, texts, runs=5)
    for mode, which in a:
        work, target = f"{name}: sum / fastText, {mode}, {which}", 2 if mode == "batch" else 1
        compare(work, "µs", a[mode, which], b[mode, which], target)
    answers = rivals.fasttext_at(model).many(texts)
    theirs = fmean(found[0] == f"__label__{y}" for found, y in zip(answers, labels, strict=True))
    accuracy = evaluate(wordmote.load(bundle), texts, labels).accuracy
    return [
        plot.Point(who, 100 * share, path.stat().st_size, cost["batch", PASSES[1]])
        for who, share, path, cost in (
            ("wordmote sum", accuracy, bundle, a),
            ("fastText", theirs, model, b),
        )
    ]


def with_guesses(found: list[float], labels: list[str]) -> float:
    """A text with no opinion word, which VADER scores 0, gets the half credit of a guess."""
    return fmean(polarity_accuracy([m or guess for m in found], labels) for guess in (-1, 1))


def sentiment(args: Namespace) -> list[plot.Point]:
    others = labelled(args.data, "sst2/train")[0]
    texts, labels = labelled(args.data, "sst2/test")
    onnx, numpy = (costs(partial(ours, None, b), others, texts, runs=3) for b in ("onnx", "numpy"))
    vader, bert = costs(rivals.vader, [], texts, runs=3), rivals.distilbert()
    bert_margins: list[float] = []
    bert_batch = 1e6 * seconds(lambda: bert_margins.extend(bert.many(texts))) / len(texts)
    bert_one = 1e6 * seconds(lambda: list(map(bert.one, texts[::18]))) / len(texts[::18])
    for which in PASSES:
        batch, one = ("batch", which), ("one call", which)
        compare(f"sentiment: ONNX / VADER, batch, {which}", "µs", onnx[batch], vader[batch], 1)
        compare(f"sentiment: ONNX / DistilBERT, one call, {which}", "µs", onnx[one], bert_one, 100)
        compare(f"sentiment: numpy / ONNX, batch, {which}", "µs", numpy[batch], onnx[batch], 1 / 3)
        compare(f"sentiment: numpy / ONNX, one call, {which}", "µs", numpy[one], onnx[one], 1 / 5)
    warm, lexicon = ("batch", PASSES[1]), rivals.vader()
    return [
        plot.Point(who, with_guesses(found, labels), size, cost)
        for who, found, size, cost in (
            ("wordmote sentiment", margins(wordmote.load(), texts), ours(None).size, onnx[warm]),
            ("VADER", lexicon.many(texts), lexicon.size, vader[warm]),
            ("DistilBERT", bert_margins, bert.size, bert_batch),
        )
    ]


def start_up(model: Path) -> None:
    a = new_process(f"import wordmote; wordmote.load(backend='numpy').classify('{SENTENCE}')")
    b = new_process(f"import fasttext; fasttext.load_model({str(model)!r}).predict(['{SENTENCE}'])")
    compare("new process to first answer: sentiment / fastText, time", "ms", a[0], b[0], 2)
    compare("new process to first answer: sentiment / fastText, memory", "MB", a[1], b[1], 2)


def run(args: Namespace) -> None:
    points = {name: against_fasttext(args, name) for name in ("sst2", "clinc150")}
    start_up(args.work / "sst2.ftz")
    points["sst2"] += sentiment(args)
    for name, found in points.items():
        for who, accuracy, size, cost in found:
            print(f"{name} test: {who}, accuracy {accuracy:.1f}, {size:,} bytes, {cost:.1f} µs")
    if args.plot:
        plot.draw(points["sst2"], args.plot)
