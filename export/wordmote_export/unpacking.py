"""A bundle's model and vectors in formats that other tools read."""

import json
import warnings
from collections.abc import Iterator

import numpy as np

from wordmote import BundleError
from wordmote.arrays import runs
from wordmote.backends.standalone import add_model
from wordmote.bundle.reader import Bundle
from wordmote.encoder import Encoder
from wordmote.graphs import Graph, Value
from wordmote.graphs.onnx import OnnxGraph
from wordmote.graphs.tflite import TfliteGraph
from wordmote.heads.reader import read_head
from wordmote.models import read_model
from wordmote.text.vocabulary import Vocabulary
from wordmote.vectors.table import Table

GRAPHS: dict[str, type[OnnxGraph | TfliteGraph]] = {"onnx": OnnxGraph, "tflite": TfliteGraph}


def standalone_model(bundle: Bundle, runtime: str) -> bytes:
    """A model with its weights inside. Its description is JSON: all else that a caller needs."""
    if not (config := bundle.manifest.model):
        raise BundleError(f"{bundle.name} holds word vectors but no classifier.")
    table, unknown = Table(bundle), np.array([bundle.manifest.vocabulary.words], np.intp)
    note = {
        "input": "rows: float32 [texts, tokens, dimensions], a word vector for each token",
        "labels": config.labels,
        "threshold": config.threshold,
        "least_logit": bundle.manifest.callers_least_logit,
        "unknown": (table.values(unknown)[0] / 10.0**table.precision).tolist(),
    }
    if bundle.manifest.taught:
        note["taught"] = "it has further inputs: see docs/format.md"
    return add_bundle_model(GRAPHS[runtime](), bundle).finish(json.dumps(note))


def add_bundle_model(graph: Graph, bundle: Bundle, rows: Value = None) -> Graph:
    model, config = read_model(bundle, none=False), bundle.manifest.model
    assert config
    head = read_head(Encoder(bundle, "numpy")) if bundle.manifest.taught else None
    return add_model(graph, model, config, rows, head)


def glove_text(bundle: Bundle) -> Iterator[bytes]:
    """GloVe's text format, the commonest words first, a few lines at a time."""
    vocabulary, table = Vocabulary(bundle), Table(bundle)
    words, order = list(vocabulary), vocabulary.rows_by_frequency()
    if spaced := sum(" " in word for word in words):
        warnings.warn(
            f"{spaced:,} word(s) hold a space, which gensim can't read. "
            "They are written with no-break spaces.",
            stacklevel=2,
        )
    line = "%s" + f" %.{max(table.precision, 0)}f" * table.dimensions + "\n"
    for run in runs(len(order), table.dimensions):
        values = table.values(np.array(order[run], np.intp)) / 10.0**table.precision
        yield "".join(
            line % (words[row].replace(" ", "\xa0"), *vector)
            for row, vector in zip(order[run], values.tolist(), strict=True)
        ).encode()
