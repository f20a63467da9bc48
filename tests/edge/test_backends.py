import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from importlib.util import find_spec

import numpy as np
import pytest

from wordmote.backends import start
from wordmote.backends.numpy import NumpyBackend
from wordmote.layers import check_layers

DIMENSIONS = 6
RELU, LAST, POOL = {"op": "dense", "relu": True}, {"op": "dense", "relu": False}, {"op": "pool"}
MODELS = {
    "sum": ([RELU, LAST], {"0.weight": (9, 6), "0.bias": (9,), "1.weight": (3, 9), "1.bias": (3,)}),
    "cnn": (
        [{"op": "conv", "widths": [1, 2, 5]}, POOL, LAST],
        {f"0.weight{w}": (w + 2, w, 6) for w in (1, 2, 5)}
        | {f"0.bias{w}": (w + 2,) for w in (1, 2, 5)}
        | {"2.weight": (3, 28), "2.bias": (3,)},
    ),
    "lstm": (
        [{"op": "lstm"}, POOL, RELU, LAST],
        {"0.input": (2, 20, 6), "0.hidden": (2, 20, 5), "0.bias": (2, 20)}
        | {"2.weight": (7, 20), "2.bias": (7,), "3.weight": (3, 7), "3.bias": (3,)},
    ),
}
MODULES = {"onnx": ["onnxruntime"], "tflite": ["ai_edge_litert", "tflite_runtime"]}


@cache
def layers(kind):
    specs, shapes = MODELS[kind]
    random = np.random.default_rng(0)
    weights = {f"model.{n}": random.normal(0, 0.5, s).astype("f4") for n, s in shapes.items()}
    return check_layers(specs, weights.__getitem__, DIMENSIONS)


@pytest.fixture(params=["numpy", "no BLAS", "onnx", "tflite"])
def opener(request):
    if request.param == "no BLAS":
        return partial(NumpyBackend, blas=False)
    if not any(map(find_spec, MODULES.get(request.param, ["numpy"]))):
        pytest.skip(f"{request.param} has no build for this platform")
    return partial(start, request.param)


def texts_of(lengths):
    random = np.random.default_rng(1)
    return [random.normal(size=(n, DIMENSIONS)).astype("f4") for n in lengths]


def logits(backend, texts):
    rows = np.concatenate(texts)
    rows.flags.writeable = False
    return backend.logits(rows, [len(text) for text in texts])


def by_definition(kind, x):
    """One text through the format's definition of each layer, in float64."""
    x = x.astype(np.float64)
    for layer in layers(kind):
        w = layer.weights
        if layer.op == "conv":
            x = np.hstack([convolved(x, w[f"weight{n}"], w[f"bias{n}"]) for n in layer.widths])
        elif layer.op == "lstm":
            x = np.hstack([recurred(x, w, 0), recurred(x[::-1], w, 1)[::-1]])
        elif layer.op == "pool":
            x = np.hstack([x.max(0), x.mean(0)])[None]
        else:
            x = x @ w["weight"].T + w["bias"]
            x = x.clip(0) if layer.relu else x
    return x[0]


def convolved(x, kernel, bias):
    width = kernel.shape[1]
    padded = np.pad(x, [((width - 1) // 2, width // 2), (0, 0)])
    return (sum(padded[k : k + len(x)] @ kernel[:, k].T for k in range(width)) + bias).clip(0)


def recurred(x, w, side):
    hidden = cell = np.zeros(w["hidden"].shape[2])
    outputs = []
    for row in x @ w["input"][side].T + w["bias"][side]:
        gates = (row + w["hidden"][side] @ hidden).reshape(4, -1)
        i, f, _, o = 1 / (1 + np.exp(-gates))
        cell = f * cell + i * np.tanh(gates[2])
        hidden = o * np.tanh(cell)
        outputs.append(hidden)
    return np.array(outputs)


@pytest.mark.parametrize("kind", MODELS)
def test_logits_follow_the_definition_alone_and_in_a_batch_in_any_order(opener, kind):
    backend = opener(layers(kind))
    texts = texts_of([1] * 9 if kind == "sum" else [3, 1, 20, 3, 2, 1, 3, 300, 20])
    expected = np.array([by_definition(kind, text) for text in texts])
    alone = np.vstack([logits(backend, [text]) for text in texts])
    for found in (alone, logits(backend, texts), logits(backend, texts[::-1])[::-1]):
        assert found.dtype == np.float32
        np.testing.assert_allclose(found, expected, atol=2e-5)


@pytest.mark.parametrize("kind", ["cnn", "lstm"])
def test_a_long_text_among_short_ones_is_read_to_its_end(opener, kind):
    texts = texts_of([4, 4500 if kind == "cnn" else 2100, 4])
    texts[1][:-3] *= 0.01
    expected = [by_definition(kind, text) for text in texts]
    np.testing.assert_allclose(logits(opener(layers(kind)), texts), expected, atol=2e-5)


@pytest.mark.parametrize("kind", MODELS)
def test_a_batch_of_many_blocks_keeps_its_order(opener, kind):
    backend, texts = opener(layers(kind)), texts_of([1, 1, 1] if kind == "sum" else [2, 1, 2])
    repeats = 20_000 if kind == "sum" else 1200
    expected = np.tile(logits(backend, texts), (repeats, 1))
    np.testing.assert_allclose(logits(backend, texts * repeats), expected, atol=2e-5)


@pytest.mark.parametrize(("kind", "tokens"), [("cnn", 200_000), ("lstm", 3000)])
def test_working_memory_does_not_grow_with_a_text(kind, tokens):
    def peak(length):
        backend, texts = NumpyBackend(layers(kind)), texts_of([5] * 50 + [length])
        rows, lengths = np.concatenate(texts), [len(text) for text in texts]
        tracemalloc.start()
        backend.logits(rows, lengths)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(tokens) < 1.2 * peak(tokens // 10)


def test_threads_share_a_back_end(opener):
    backend, texts = opener(layers("lstm")), texts_of(range(1, 25))
    expected = [logits(backend, [text]) for text in texts]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda text: logits(backend, [text]), texts * 4))
    np.testing.assert_allclose(found, expected * 4, atol=1e-6)
