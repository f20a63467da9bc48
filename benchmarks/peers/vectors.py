"""Word vectors beside gensim: opening, composing and searching."""

import random
from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from gensim.models import KeyedVectors

import wordmote
from benchmarks.peers.measure import compare, new_process, seconds
from wordmote.bundle import writer
from wordmote_export.sources import read_vectors

TEN = ["the", "king", "queen", "red", "wine", "river", "music", "doctor", "small", "window"]
OURS = "import wordmote; wordmote.load_vectors"
GENSIM = "from gensim.models import KeyedVectors"


def for_gensim(words: list[str], table: Any, path: Path) -> None:
    vectors = KeyedVectors(table.shape[1])
    vectors.add_vectors(words, table)
    vectors.save(str(path), separately=["vectors"])


def opening(args: Namespace) -> None:
    large, small, theirs = (args.work / name for name in ("400k.mote", "4k.mote", "400k.kv"))
    if not theirs.exists():
        words, table = read_vectors(args.glove / "glove.6B.50d.txt")
        writer.write(large, writer.integer_parts(words, table, 2))
        writer.write(small, writer.integer_parts(words[:4000], table[:4000], 2))
        for_gensim(words, table, theirs)
    ours = "v = wordmote.load_vectors({!r}); [v[w].decode() for w in {}]"
    a, few = (new_process(ours.format(str(p), TEN), OURS) for p in (large, small))
    b = new_process(
        f"v = KeyedVectors.load({str(theirs)!r}, 'r'); [+v[w] for w in {TEN}]", GENSIM, 3
    )
    compare("open 400,000 words, look up ten: ours / gensim, time", "ms", a[0], b[0])
    compare("open 400,000 words, look up ten: ours / gensim, memory", "MB", a[1], b[1])
    compare("the same: 400,000 words / 4,000 words, time", "ms", a[0], few[0])


def each(work: Callable[[Any], object], items: Sequence[Any]) -> float:
    """Microseconds for each item."""
    return 1e6 * seconds(lambda: list(map(work, items))) / len(items)


def arithmetic(args: Namespace) -> None:
    path = args.work / "100k.kv"
    if not path.exists():
        for_gensim(*read_vectors(args.glove / "glove.840B.300d.lower.txt", 100_000), path)
    theirs, ours, chance = KeyedVectors.load(str(path)), wordmote.load_vectors(), random.Random(0)
    common = [word for word in theirs.index_to_key[:3000] if word.isalpha() and word in ours]

    def composing(name: str, sizes: range) -> None:
        texts = [" ".join(chance.sample(common, chance.choice(sizes))) for _ in range(2000)]
        a = each(lambda text: ours.compose(text).decode(), texts)
        b = each(lambda text: theirs.get_mean_vector(text.split(), pre_normalize=False), texts)
        compare(f"compose, decoded: ours / gensim, {name}", "µs", a, b)

    composing("2 to 20 words, first pass", range(2, 21))
    composing("2 to 20 words, warm", range(2, 21))
    for size in (2, 20):
        composing(f"{size} words, warm", range(size, size + 1))
    for name, count in (("first call", 1), ("later calls", 100)):
        words = chance.sample(common, count)
        a, b = each(ours.nearest, words), each(lambda w: theirs.most_similar(w, topn=5), words)
        compare(f"nearest: ours / gensim, {name}", "ms", a / 1e3, b / 1e3)
    a = new_process("wordmote.load_vectors().nearest('king')", OURS, 1)[1]
    b = new_process(f"KeyedVectors.load({str(path)!r}, 'r').most_similar('king')", GENSIM, 1)[1]
    compare("nearest: ours / gensim, memory", "MB", a, b)


def run(args: Namespace) -> None:
    opening(args)
    arithmetic(args)
