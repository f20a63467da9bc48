"""Classifying raw text on default settings, with every label read: speed, start-up and accuracy."""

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
from wordmote.text import language

SENTENCE = "a warm, funny and moving film"
FIRST_PASS = "first pass"
# Kinds of text that no bundle here was trained on or tuned to, and how many of each.
OTHER_TEXTS = {
    "comments": ("goemotions/train", 30_000),
    "tweets": ("tweeteval/test", 12_000),
    "long reviews": ("amazon-dvd/all", 2000),
    "German tweets": ("umsab-german/train", 1800),
    "Chinese commands": ("xsid-zh/test", 500),
}
RUNS = 3
Loader = Callable[[], Contender]


def ours(path: Path | None) -> Contender:
    language.EVIDENCE.clear()  # or an earlier run would have filled it
    classifier = wordmote.load(path)
    return Contender(
        lambda text: classifier.classify(text).label,
        lambda texts: [prediction.label for prediction in classifier.classify_many(texts)],
        classifier.bundle.size,
    )


def cost(
    load: Loader, texts: list[str], before: list[str] | None = None, singly: bool = False
) -> float:
    """The least microseconds a text, in a contender that was just loaded and has read `before`."""

    def once() -> float:
        contender = load()
        work = (lambda some: list(map(contender.one, some))) if singly else contender.many
        if before:
            work(before)
        return seconds(partial(work, texts))

    return 1e6 * min(once() for _ in range(RUNS)) / len(texts)


def costs(load: Loader, texts: list[str], before: list[str]) -> dict[str, float]:
    some = (texts + before)[:2000]
    return {
        "load and 2,000 texts": min(seconds(lambda: load().many(some)) for _ in range(RUNS)) * 500,
        FIRST_PASS: cost(load, texts),
        "new texts": cost(load, texts, before),
        "the same texts again": cost(load, texts, texts),
        "one call on a new text": cost(load, texts, before, singly=True),
    }


def point(
    name: str, contender: Contender, test: tuple[list[str], list[str]], microseconds: float
) -> plot.Point:
    """Accuracy is of the label returned: an abstention, or "neutral" on two labels, is wrong."""
    right = fmean(a == b for a, b in zip(contender.many(test[0]), test[1], strict=True))
    return plot.Point(name, 100 * right, contender.size, microseconds)


def trained_on(args: Namespace, name: str) -> list[plot.Point]:
    task, work = TASKS[name], args.work
    bundle = trained(task._replace(flags="--model sum"), args.data, work / f"{name}-sum.mote")
    glove = args.glove / "glove.840B.300d.lower.txt"
    fasttexts = {
        "fastText": rivals.full_fasttext(task, args.data, glove, work / f"{name}-full.ftz"),
        "plain fastText": rivals.plain_fasttext(task, args.data, work / f"{name}.ftz"),
    }
    before = labelled(args.data, f"{name}/train", task.without)[0]
    test = labelled(args.data, task.test, task.without)
    kinds = {
        kind: labelled(args.data, split)[0][:count] for kind, (split, count) in OTHER_TEXTS.items()
    }

    def measured(load: Loader) -> dict[str, float]:
        others = {f"{FIRST_PASS}, {kind}": cost(load, texts) for kind, texts in kinds.items()}
        return costs(load, test[0], before) | others

    a = measured(partial(ours, bundle))
    points = [point("wordmote sum", ours(bundle), test, a[FIRST_PASS])]
    for peer, path in fasttexts.items():
        b = measured(partial(rivals.fasttext_at, path))
        for which in a:
            compare(f"{name}: sum / {peer}, {which}", "µs", a[which], b[which])
        points.append(point(peer, rivals.fasttext_at(path), test, b[FIRST_PASS]))
    svm = partial(rivals.svm_at, rivals.tuned_svm(task, args.data, work / f"{name}.svm"))
    return [*points, point("TF-IDF SVM", svm(), test, cost(svm, test[0]))]


def sentiment(args: Namespace) -> list[plot.Point]:
    before, test = labelled(args.data, "sst2/train")[0][:2000], labelled(args.data, "sst2/test")
    a, b = costs(partial(ours, None), test[0], before), costs(rivals.vader, test[0], before)
    for kind in ("comments", "tweets"):
        texts = labelled(args.data, OTHER_TEXTS[kind][0])[0][:12_000]
        for found, load in ((a, partial(ours, None)), (b, rivals.vader)):
            found[f"{FIRST_PASS}, {kind}"] = cost(load, texts)
    for which in a:
        compare(f"sentiment / VADER, {which}", "µs", a[which], b[which])
    bert, answers = rivals.distilbert(), list[str]()
    bert_cost = 1e6 * seconds(lambda: answers.extend(bert.many(test[0]))) / len(test[0])
    return [
        point("wordmote sentiment", ours(None), test, a[FIRST_PASS]),
        point("VADER", rivals.vader(), test, b[FIRST_PASS]),
        point("DistilBERT", bert._replace(many=lambda _: answers), test, bert_cost),
    ]


def start_up(work: Path) -> None:
    model = str(work / "sst2-full.ftz")
    b = new_process(f"import fasttext; fasttext.load_model({model!r}).predict(['{SENTENCE}'])")
    for name, path in (("sentiment", None), ("sum", str(work / "sst2-sum.mote"))):
        a = new_process(f"import wordmote; wordmote.load({path!r}).classify('{SENTENCE}')")
        compare(f"new process to first answer: {name} / fastText, time", "ms", a[0], b[0])
        compare(f"new process to first answer: {name} / fastText, memory", "MB", a[1], b[1])


def run(args: Namespace) -> None:
    points = {name: trained_on(args, name) for name in ("sst2", "clinc150")}
    start_up(args.work)
    points["sst2"] += sentiment(args)
    for name, found in points.items():
        for who, accuracy, size, time in found:
            print(f"{name} test: {who}, accuracy {accuracy:.1f}, {size:,} bytes, {time:.1f} µs")
    if args.plot:
        plot.draw(points["sst2"], args.plot)
