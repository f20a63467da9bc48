"""Time each back end's model alone, and numpy's as it runs without BLAS (as on Android).

    OPENBLAS_NUM_THREADS=1 python benchmarks/no_blas.py [BUNDLE]

The path without BLAS never calls it, so any numpy times it faithfully. In a numpy that really
has none, the "numpy, @" row shows what that path avoids: there, @ is a scalar loop. The times leave
out tokenising, and numpy's cache of words.
"""

import sys
import time
import timeit
from functools import partial
from unittest.mock import patch

import numpy as np

from wordmote import MissingExtraError
from wordmote.backends import Backend, open_backend
from wordmote.bundle.reader import Bundle, shipped
from wordmote.models import product, read_model

TOKENS = 20
BATCH = 200


def microseconds(backend: Backend, dimensions: int, lengths: list[int], calls: int) -> float:
    """The least processor time for each text, of five tries."""
    rows = np.random.default_rng(0).standard_normal((sum(lengths), dimensions), np.float32)
    call = partial(backend.run, rows, np.array(lengths, np.intp))
    seconds = timeit.repeat(call, timer=time.thread_time, repeat=5, number=calls)
    return 1e6 * min(seconds) / calls / len(lengths)


def main(path: str) -> None:
    print(f"numpy {np.__version__} {'with' if product.has_blas() else 'without'} BLAS; µs a text")
    print(f"{'':14}{'alone':>9}{'in batch':>10}")
    for name in ("numpy, @", "numpy, einsum", "onnx", "tflite"):
        with patch.object(product, "has_blas", return_value="@" in name):
            model = read_model(Bundle(path))
            try:
                backend = open_backend(model, name.partition(",")[0])
            except MissingExtraError:
                print(f"{name} is not installed", file=sys.stderr)
                continue
            tokens, inputs = TOKENS if model.encoder.reads_order else 1, model.encoder.inputs
            mixed = [1 + n % (2 * tokens - 1) for n in range(BATCH)]
            alone = microseconds(backend, inputs, [tokens], 50)
            print(f"{name:14}{alone:9.1f}{microseconds(backend, inputs, mixed, 1):10.1f}")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else shipped("sentiment.mote"))
