"""Classifying raw text that the process has not seen, on default settings, reading every label."""

from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

import wordmote
from benchmarks.accuracy import TASKS, trained
from benchmarks.datasets import labelled
from benchmarks.peers import rivals
from benchmarks.peers.measure import compare, new_process, seconds
from benchmarks.peers.rivals import Contender
from wordmote.text import language

SENTENCE = "a warm, funny and moving film"
# For each kind of text: a split and how many of its texts are timed, and a split to read first.
TEXTS = {
    "SST-2": ("sst2/test", 2000, "sst2/train"),
    "comments": ("goemotions/train", 30_000, "goemotions/test"),
    "tweets": ("tweeteval/test", 12_000, "tweeteval/train"),
    "long reviews": ("amazon-dvd/all", 2000, "amazon-books/all"),
    "German tweets": ("umsab-german/train", 1800, "umsab-german/test"),
    "Banking77": ("banking77/test", 3000, "banking77/train"),
    "CLINC150": ("clinc150/test", 3000, "clinc150/train"),
}
RUNS, CALLS, READ_FIRST = 3, 1000, 10_000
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
    """Microseconds a text, in a contender that was just loaded and has read `before`."""
    contender = load()
    if before:
        contender.many(before)
    work = (lambda: list(map(contender.one, texts))) if singly else partial(contender.many, texts)
    return 1e6 * seconds(work) / len(texts)


def race(name: str, us: Loader, them: Loader, data: Path, kind: str) -> None:
    """In turns, and the least of some runs. No peer keeps a cache, so a few texts warm it up."""
    split, count, other = TEXTS[kind]
    texts, before = labelled(data, split)[0][:count], labelled(data, other)[0][:READ_FIRST]
    calls = texts[:: len(texts) // CALLS]
    for work, timed, first, singly in (
        ("first pass", texts, None, False),
        ("after other texts", texts, before, False),
        ("one call", calls, before, True),
    ):
        sides = (us, timed, first, singly), (them, timed, before[:32], singly)
        runs = [[cost(*side) for side in sides] for _ in range(RUNS)]
        compare(f"{name}, {kind}: {work}", "µs", *map(min, zip(*runs, strict=True)))


def start_up(bundle: Path, model: Path) -> None:
    b = new_process(f"import fasttext; fasttext.load_model({str(model)!r}).predict(['{SENTENCE}'])")
    for name, path in (("sentiment", None), ("sum", str(bundle))):
        a = new_process(f"import wordmote; wordmote.load({path!r}).classify('{SENTENCE}')")
        compare(f"new process to first answer: {name} / plain fastText, time", "ms", a[0], b[0])
        compare(f"new process to first answer: {name} / plain fastText, memory", "MB", a[1], b[1])


def run(args: Namespace) -> None:
    data, work, task = args.data, args.work, TASKS["sst2"]
    bundle = trained(task._replace(flags="--model sum"), data, work / "sst2-sum.mote")
    model = rivals.plain_fasttext(task, data, work / "sst2.ftz")
    for kind in list(TEXTS)[:5]:
        peer = partial(rivals.fasttext_at, model)
        race("sum / plain fastText", partial(ours, bundle), peer, data, kind)
    start_up(bundle, model)
    race("sentiment / VADER", partial(ours, None), rivals.vader, data, "tweets")
    for kind in ("Banking77", "CLINC150"):
        rows = labelled(data, f"{kind.lower()}/train-10")
        wordmote.learn(*rows).save(learned := work / f"{kind.lower()}-learned.mote")
        minilm = partial(rivals.minilm(*rows)._replace)
        race("learned / MiniLM in 8 bits", partial(ours, learned), minilm, data, kind)
