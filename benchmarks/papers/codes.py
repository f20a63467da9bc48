"""Compositional codes: squared error a word at 16x32, and whether related words share codes."""

import time
from itertools import combinations

import numpy as np

from wordmote_export import compress
from wordmote_export.sources import read_vectors

from .setting import Setting, show

WORDS, SHAPE, PRECISION, EFFORT = 75_102, (16, 32), 3, 10
GROUPS = ("dog", "cat", "penguin"), ("go", "went", "gone")


def run(setting: Setting) -> None:
    words, table = read_vectors(setting.source(300), WORDS)
    start = time.process_time()
    parts, _ = compress.as_codes(words, table, PRECISION, SHAPE, even=True, effort=EFFORT)
    seconds = time.process_time() - start
    vectors = setting.written(parts)
    decoded = dict(zip(*vectors.table(), strict=True))
    error = np.square([decoded[word] for word in words] - table).sum(1).mean()
    show(
        ["Squared error", "Variance", "CPU seconds", "File, bytes"],
        [[f"{error:.2f}", f"{table.var(0).sum():.1f}", round(seconds), f"{vectors.bundle.size:,}"]],
    )

    codes = {word: np.array(vectors.codes(word)) for group in GROUPS for word in group}
    show(["Word", "Codes"], ([word, " ".join(map(str, row))] for word, row in codes.items()))
    related = [pair for group in GROUPS for pair in combinations(group, 2)]
    unrelated = [pair for pair in combinations(codes, 2) if pair not in related]
    shared = (
        np.mean([(codes[a] == codes[b]).sum() for a, b in pairs]) for pairs in (related, unrelated)
    )
    show(["Codes shared within a group", "Across groups"], [[f"{mean:.1f}" for mean in shared]])
