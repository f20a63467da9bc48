"""vec2int, tables 1 and 2: nanoseconds for one element-wise operation, against numpy float32.

Each is the best of nine rounds over 20 pairs of words, which stay in the processor's cache. The
100d and 200d rows use the first columns of the 300d file.
"""

import time
import timeit
from itertools import pairwise
from typing import Any

from wordmote.bundle import writer
from wordmote.crt import Basis
from wordmote_export.sources import read_vectors

from .setting import Setting, show

WORDS = 1_000
PAIRS, UNROLLED, ROUNDS = 20, 10, 9
CASES = [(50, 1), (50, 2), (50, 3), (50, 4), (50, 5), (100, 2), (200, 2), (300, 1), (300, 2)]


def run(setting: Setting) -> None:
    header = ["d", "φ", "Add: numpy", "bare integers", "`x + y`"]
    header += ["Multiply: numpy", "bare, reduced", "`x * y`", "`x.decode()`"]
    show(header, (_row(setting, *case) for case in CASES))


def _row(setting: Setting, dimensions: int, precision: int) -> list[object]:
    words, table = read_vectors(setting.source(50 if dimensions == 50 else 300), WORDS)
    table = table[:, :dimensions].copy()
    bundle = setting.written(writer.integer_parts(words, table, precision))
    vectors = [bundle[word] for word in words]
    integers, arrays = list(map(int, vectors)), list(table)
    # A product needs wider moduli than a sum, or it would be wrong.
    wide = Basis((vectors[0] * vectors[1]).moduli)
    factors = [wide.encode(vector.fixed()) for vector in vectors]
    work: list[tuple[str, list[Any]]] = [
        ("x + y", arrays),
        ("x + y", integers),
        ("x + y", vectors),
        ("x * y", arrays),
        ("x * y % product", factors),
        ("x * y", vectors),
        ("x.decode()", vectors),
    ]
    timers = [
        timeit.Timer(
            "for x, y in pairs: " + f"{statement}; " * UNROLLED,
            timer=time.process_time,
            globals={"pairs": list(pairwise(values[-PAIRS - 1 :])), "product": wide.product},
        )
        for statement, values in work
    ]
    # Taking turns, and the best of each, evens out the machine's noise.
    loops = [1 + int(0.004 / min(timer.repeat(2, 1))) for timer in timers]
    rounds = [[t.timeit(n) / n for t, n in zip(timers, loops, strict=True)] for _ in range(ROUNDS)]
    times = [min(column) / (PAIRS * UNROLLED) * 1e9 for column in zip(*rounds, strict=True)]
    cells = [f"{ns:,.0f}" for ns in times]
    for column in 1, 2:
        cells[column] += f" ({times[0] / times[column]:.1f}×)"
    return [dimensions, precision, *cells]
