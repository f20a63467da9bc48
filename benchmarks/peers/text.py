"""Accuracy, size and the time of a first pass, for each classifier of text."""

from argparse import Namespace
from functools import partial
from statistics import fmean

from benchmarks.accuracy import TASKS, trained
from benchmarks.datasets import labelled
from benchmarks.peers import plot, rivals
from benchmarks.peers.measure import seconds
from benchmarks.peers.speed import RUNS, Loader, cost, ours


def point(name: str, load: Loader, test: tuple[list[str], list[str]]) -> plot.Point:
    """Accuracy is of the label returned: an abstention, or "neutral" on two labels, is wrong."""
    contender, (texts, labels), answers = load(), test, list[str]()
    time = seconds(lambda: answers.extend(contender.many(texts)))
    if time < 1:  # too short for one run to be trusted
        time = min(time, *(cost(load, texts) * len(texts) / 1e6 for _ in range(RUNS)))
    right = fmean(a == b for a, b in zip(answers, labels, strict=True))
    return plot.Point(name, 100 * right, contender.size, 1e6 * time / len(texts))


def trained_on(args: Namespace, name: str) -> list[plot.Point]:
    task, data, work = TASKS[name], args.data, args.work
    bundle = trained(task._replace(flags="--model sum"), data, work / f"{name}-sum.mote")
    glove = args.glove / "glove.840B.300d.lower.txt"
    full = rivals.full_fasttext(task, data, glove, work / f"{name}-full.ftz")
    plain = rivals.plain_fasttext(task, data, work / f"{name}.ftz")
    loaders: dict[str, Loader] = {
        "wordmote sum": partial(ours, bundle),
        "fastText": partial(rivals.fasttext_at, full),
        "plain fastText": partial(rivals.fasttext_at, plain),
        "TF-IDF SVM": partial(rivals.svm_at, rivals.tuned_svm(task, data, work / f"{name}.svm")),
    }
    if name == "sst2":
        loaders["wordmote sentiment"] = partial(ours, None)
        loaders |= {"VADER": rivals.vader, "DistilBERT": rivals.distilbert}
    test = labelled(data, task.test, task.without)
    return [point(who, load, test) for who, load in loaders.items()]


def run(args: Namespace) -> None:
    points = {name: trained_on(args, name) for name in ("sst2", "clinc150")}
    for name, found in points.items():
        for who, accuracy, size, time in found:
            print(f"{name} test: {who}, accuracy {accuracy:.1f}, {size:,} bytes, {time:.1f} µs")
    if args.plot:
        plot.draw(points["sst2"], args.plot)
