"""A bundle's model and vectors in formats that other tools read."""

import json
import warnings
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from wordmote import Classifier
from wordmote.backends.onnx_graph import onnx_model
from wordmote.backends.tflite_graph import tflite_model
from wordmote.bundle import Bundle
from wordmote.layers import read_layers
from wordmote.lookup import Lookup
from wordmote.vocabulary import Vocabulary

WRITERS: dict[str, Callable[..., bytes]] = {"onnx": onnx_model, "tflite": tflite_model}
ROWS_AT_ONCE = 256


def standalone_model(bundle: Bundle, runtime: str) -> bytes:
    """A model with its weights inside. Its description is JSON: all else that a caller needs."""
    classifier = Classifier(bundle, "numpy")
    lookup = Lookup(bundle)
    note = {
        "input": "rows: float32 [texts, tokens, dimensions], a word vector for each token",
        "labels": classifier.labels,
        "threshold": bundle.manifest["model"]["threshold"],
        "unknown": _values(lookup, [lookup.rows - 1])[0].tolist(),
    }
    return WRITERS[runtime](read_layers(bundle), note=json.dumps(note))


def glove_text(bundle: Bundle) -> Iterator[bytes]:
    """GloVe's text format, the commonest words first, a few lines at a time."""
    vocabulary, lookup = Vocabulary(bundle), Lookup(bundle)
    words, order = list(vocabulary), vocabulary.rows_by_frequency()
    if spaced := sum(" " in word for word in words):
        warnings.warn(
            f"{spaced:,} word(s) hold a space, which gensim can't read. "
            "They are written with no-break spaces.",
            stacklevel=2,
        )
    line = "%s" + f" %.{max(lookup.precision, 0)}f" * lookup.dimensions + "\n"
    for start in range(0, len(order), ROWS_AT_ONCE):
        rows = order[start : start + ROWS_AT_ONCE]
        yield "".join(
            line % (words[row].replace(" ", "\xa0"), *values)
            for row, values in zip(rows, _values(lookup, rows).tolist(), strict=True)
        ).encode()


def _values(lookup: Lookup, rows: Sequence[int]) -> NDArray[np.float64]:
    basis = lookup.storage
    data = b"".join(lookup.stored_integer(r).to_bytes(basis.padded_width, "little") for r in rows)
    fixed = basis.decode_rows(np.frombuffer(data, np.uint8).reshape(len(rows), -1))
    return fixed / 10.0**lookup.precision
