"""Bundles that were cut, changed, forged or replaced."""

import json
import os
import random
import subprocess
import sys
import zlib
from collections import Counter

import numpy as np
import pytest

import wordmote
from wordmote import BundleError, limits
from wordmote.bundle import writer
from wordmote.bundle.manifest import FORMAT

from .forgery import KINDS, TEXTS, answers, genuine, opened, parts, sealed


@pytest.fixture
def path(tmp_path):
    return tmp_path / "b.mote"


@pytest.mark.parametrize("kind", KINDS)
def test_a_cut_or_changed_file_gives_an_error_or_the_same_answer(kind, path):
    """2,000 files of each of five kinds."""
    path.write_bytes(genuine(kind))
    expected, rng, refused = answers(path, kind), random.Random(0), Counter()
    for number in range(2000):
        data = bytearray(genuine(kind))
        at = rng.randrange(len(data))
        how = ("cut", "bit", "byte", "sector")[number % 4]
        if how == "cut":
            del data[at:]
        elif how == "sector":
            data[at : at + 512] = rng.choice([b"\0", b"\xff"]) * len(data[at : at + 512])
        else:
            data[at] ^= 1 << rng.randrange(8) if how == "bit" else rng.randrange(1, 256)
        path.unlink()
        path.write_bytes(data)
        try:
            assert answers(path, kind) == expected
        except BundleError as error:
            assert str(path) in str(error) and "\n" not in str(error)
            refused[how] += 1
        if number < 200 and data != genuine(kind):
            with pytest.raises(BundleError):
                wordmote.describe(path)
    assert refused["cut"] == 500


def with_header(place, value, kind="lstm"):
    header, body = opened(genuine(kind))
    node = header
    *keys, last = (int(key) if key.isdigit() else key for key in place.split("/"))
    for key in keys:
        node = node[key]
    node[last] = value
    return sealed(header, body)


def with_tensors(tensors, kind="lstm"):
    made = parts(kind)
    made.tensors |= tensors
    return bytes(writer.serialise(made))


def bomb():
    """A vocabulary block that inflates to two gigabytes."""
    packer = zlib.compressobj(9, wbits=-15)
    block = (packer.compress(bytes(2**20)) + packer.flush(zlib.Z_FULL_FLUSH)) * 2048
    blocks = len(parts("lstm").tensors["vocabulary.offsets"]) - 1
    offsets = np.array([0] + [len(block)] * blocks, "<u4")
    return {"vocabulary.blocks": np.frombuffer(block, np.uint8), "vocabulary.offsets": offsets}


def lies():
    tensors = parts("lstm").tensors
    yield (2**63).to_bytes(8, "little") + genuine("lstm")[8:]
    yield (10**6).to_bytes(8, "little") + b"[" * 10**6
    for place, values in {
        "manifest/format": [0, True, "1"],
        "manifest/vocabulary/words": [0, 1502, limits.WORDS, 2**40],
        "manifest/vocabulary/hashed": [-1, 1, 2**20],
        "manifest/model/multi_label": [1, "yes"],
        "manifest/vectors/dimensions": [5, limits.DIMENSIONS, 2**31],
        "manifest/vectors/books": [0, limits.CODEBOOKS, 2**31],
        "manifest/vectors/bits": [0, 8, 64],
        "manifest/vectors/precision": [-400, 10**9],
        "manifest/vectors/bound": [0, 2**50, 10**400],
        "manifest/model/kind": ["sum"],
        "manifest/model/labels": [["a", "b"], ["a", "a", "b"]],
        "manifest/model/layers": [[], "pool", [{"op": "pool"}] * 10_000],
        "manifest/model/layers/0": [{"op": "conv", "widths": [2**31]}, {"op": "Loop"}],
        "codes/shape": [[2**40, 3], [3, 1504], [-1504, -3]],
        "codes/data_offsets": [[0, 4512], [-4512, 0], [2**40, 2**40 + 4512]],
        "model.0.hidden/shape": [[2, 100, 1], [200], [2, 2**20, 2**18]],
        "model.0.input/dtype": ["U8", "F64"],
    }.items():
        yield from (with_header(place, value) for value in values)
    for moduli in ([0] * 6, [1] * 6, [1009] * 6, [1024, *tensors["moduli"].tolist()[1:]]):
        yield with_tensors({"moduli": np.array(moduli, "<u8")})
    for name in ("model.0.bias", "model.2.weight.scale"):
        for value in (np.nan, np.inf, 3e38):
            yield with_tensors({name: np.full_like(tensors[name], value)})
    yield with_tensors({"model.0.hidden": np.zeros((2, 0, 2**30), np.int8)})
    yield with_tensors({"vocabulary.offsets": tensors["vocabulary.offsets"] + 2**31})
    yield with_tensors({"vocabulary.firsts": np.frombuffer(b"a\n" * 11 + b"a", np.uint8)})
    yield with_tensors(bomb())


UNDER_A_CAP = """
import json, resource, sys, time, numpy, wordmote
with open("/proc/self/statm") as file:
    cap = int(file.read().split()[0]) * resource.getpagesize() + 100_000_000
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
for path in sys.argv[1:]:
    start = time.process_time()
    try:
        outcome = repr(wordmote.load(path, "numpy").classify("good film"))
    except wordmote.BundleError:
        outcome = "refused"
    print(json.dumps([outcome, time.process_time() - start]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
def test_lies_with_right_checksums_are_refused_quickly_in_little_memory(tmp_path):
    paths = []
    for number, data in enumerate([sealed(*opened(genuine("lstm"))), *lies()]):
        paths.append(tmp_path / f"{number}.mote")
        paths[-1].write_bytes(data)
    command = [sys.executable, "-c", UNDER_A_CAP, *paths]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    lines = subprocess.check_output(command, env=environment, text=True).splitlines()
    (honest, *outcomes), seconds = zip(*map(json.loads, lines), strict=True)
    assert honest.startswith("Prediction")
    assert outcomes == ["refused"] * (len(paths) - 1)
    assert max(seconds) < 1


def test_a_newer_format_asks_for_an_upgrade(path):
    path.write_bytes(with_header("manifest/format", FORMAT + 1))
    with pytest.raises(BundleError, match=f"has format {FORMAT + 1}.*Upgrade wordmote"):
        wordmote.load(path)


def test_the_graph_in_a_bundle_never_reaches_a_runtime(path, tmp_path):
    onnx = pytest.importorskip("onnx")
    path.write_bytes(genuine("lstm"))
    expected = answers(path, "lstm", "onnx")
    model = onnx.load_from_string(parts("lstm").tensors["model.onnx"].tobytes())
    theft = model.graph.initializer.add(name="model.3.bias", data_type=1, dims=[3])
    theft.data_location = onnx.TensorProto.EXTERNAL
    theft.external_data.add(key="location", value=str(tmp_path / "private"))
    (tmp_path / "private").write_bytes(np.array([9, 0, 0], "<f4").tobytes())
    for graph in (model.SerializeToString(), b"\xff" * 100):
        path.write_bytes(with_tensors({"model.onnx": np.frombuffer(graph, np.uint8)}))
        assert answers(path, "lstm", "onnx") == expected


def test_replacing_or_deleting_an_open_bundle_leaves_its_answers_alone(path):
    path.write_bytes(genuine("lstm"))
    expected, first, second = answers(path, "lstm"), *(wordmote.load(path, "numpy") for _ in "12")
    writer.write(path, parts("sum"))
    assert answers(path, "sum") != expected
    assert [p.as_dict() for p in first.classify_many(TEXTS)] == expected
    path.unlink()
    assert [p.as_dict() for p in second.classify_many(TEXTS)] == expected


@pytest.mark.parametrize("same_size", [False, True])
def test_copying_over_an_open_bundle_gives_an_error_and_no_crash(path, same_size):
    path.write_bytes(genuine("lstm"))
    classifier = wordmote.load(path, "numpy")
    other = with_tensors({"codes": ~parts("lstm").tensors["codes"]})
    assert len(other) == len(genuine("lstm"))
    path.write_bytes(other if same_size else b"")
    with pytest.raises(BundleError, match="overwritten while it was open"):
        classifier.classify(TEXTS[1])
