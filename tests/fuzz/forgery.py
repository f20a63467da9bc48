"""Small bundles with random weights, and the means to change one and mend its checksums."""

import json
import zlib
from functools import cache
from importlib.util import find_spec

import numpy as np

import wordmote
from wordmote.backends.standalone import store_model
from wordmote.bundle import writer
from wordmote.bundle.manifest import ModelConfig
from wordmote.bundle.reader import CHECKSUMS, MANIFEST_KEY, PAGE

RUNTIMES = {"onnxruntime": "onnx", "ai_edge_litert": "tflite", "tflite_runtime": "tflite"}
# Neither runtime has a build for every ARM system.
BACKENDS = ["numpy", *sorted({name for module, name in RUNTIMES.items() if find_spec(module)})]
KINDS = ("integers", "codes", "sum", "cnn", "lstm")
WORDS = ["good", "bad", "film", *(f"w{n}" for n in range(1500))]
TEXTS = ["good film", "a bad w7 w1499 film", "w640 " * 40]
POOL, RELU, LAST = {"op": "pool"}, {"op": "dense", "relu": True}, {"op": "dense", "relu": False}
MODELS = {
    "sum": ([RELU, LAST], {"0.weight": (8, 6), "0.bias": (8,), "1.weight": (3, 8), "1.bias": (3,)}),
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
DIMENSIONS = 6


def random_model(kind):
    """The layer list and weights of a small classifier of three labels."""
    layers, shapes = MODELS[kind]
    random = np.random.default_rng(0)
    return layers, {name: random.normal(0, 0.5, s).astype("f4") for name, s in shapes.items()}


def parts(kind):
    random = np.random.default_rng(0)
    if kind == "integers":
        return writer.integer_parts(WORDS, random.normal(size=(len(WORDS), DIMENSIONS)), 2)
    codes = random.integers(0, 8, (len(WORDS) + (kind in MODELS), 8), np.uint8)
    made = writer.coded_parts(WORDS, codes, random.normal(0, 0.3, (8, 8, DIMENSIONS)), 2)
    if kind in MODELS:
        layers, weights = random_model(kind)
        store_model(made, ModelConfig(kind, layers, ["a", "b", "c"]), weights)
    return made


@cache
def genuine(kind):
    return bytes(writer.serialise(parts(kind)))


def opened(data):
    """A file's header, with the manifest parsed under "manifest", and its tensors' bytes."""
    start = 8 + int.from_bytes(data[:8], "little")
    header = json.loads(data[8:start])
    header["manifest"] = json.loads(header.pop("__metadata__")[MANIFEST_KEY])
    return header, bytearray(data[start : start + header.pop(CHECKSUMS)["data_offsets"][0]])


def sealed(header, body):
    """The reverse of `opened`, with checksums that are right whatever has been changed."""
    header = dict(header)
    header["__metadata__"] = {MANIFEST_KEY: json.dumps(header.pop("manifest", None))}
    length = len(json.dumps(header)) + 120
    size = 4 * -(-(8 + length + len(body)) // PAGE)
    offsets = [len(body), len(body) + size]
    header[CHECKSUMS] = {"dtype": "U8", "shape": [size], "data_offsets": offsets}
    data = length.to_bytes(8, "little") + json.dumps(header).encode().ljust(length) + body
    checksums = [zlib.crc32(data[at : at + PAGE]) for at in range(0, len(data), PAGE)]
    return data + np.array(checksums, "<u4").tobytes()


def answers(path, kind, backend="numpy"):
    """What a user would ask of a bundle of this kind."""
    if kind in MODELS:
        predictions = wordmote.load(path, backend).classify_many(TEXTS)
        return [prediction.as_dict() for prediction in predictions]
    vectors = wordmote.load_vectors(path)
    return [(int(x), x.fixed()) for x in map(vectors.compose, TEXTS)]
