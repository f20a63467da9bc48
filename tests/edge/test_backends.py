import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import wordmote
from wordmote import backends
from wordmote.backends import open_backend
from wordmote.models import Model, product

from ..fuzz.forgery import (
    BACKENDS,
    DIMENSIONS,
    MODELS,
    RUNTIMES,
    TEXTS,
    answers,
    genuine,
    random_model,
)

KINDS = [*MODELS, "lstm with words", "lstm with a projection"]


def description(kind):
    specs, weights = random_model(kind.split()[0])
    if "words" in kind:
        specs = [specs[0], {"op": "pool", "words": True}, *specs[2:]]
        weights["2.weight"] = np.hstack([weights["2.weight"], weights["2.weight"][:, :DIMENSIONS]])
    if "projection" in kind:
        specs = [{"op": "lstm", "projection": True}, *specs[1:]]
        hidden = weights["0.hidden"]
        weights |= {"0.hidden": hidden[:, :, :2].copy(), "0.projection": hidden[:, 3:5].copy()}
    return specs, weights


def model(kind):
    specs, weights = description(kind)
    return Model(kind.split()[0], specs, lambda n: weights[n.removeprefix("model.")], DIMENSIONS)


@pytest.fixture(params=[*BACKENDS, "no BLAS"])
def opener(request, monkeypatch):
    if request.param == "no BLAS":
        monkeypatch.setattr(product, "has_blas", lambda: False)
        return model
    return lambda kind: open_backend(model(kind), request.param)


def texts_of(lengths):
    random = np.random.default_rng(1)
    return [random.normal(size=(n, DIMENSIONS)).astype("f4") for n in lengths]


def logits(backend, texts):
    rows = np.concatenate(texts)
    rows.flags.writeable = False
    return backend.run(rows, np.array([len(text) for text in texts], np.intp))[1]


def by_definition(kind, x):
    """One text through the format's definition of each layer, in float64."""
    words = x = x.astype(np.float64)
    specs, weights = description(kind)
    for i, spec in enumerate(specs):
        w = {name[2:]: weight for name, weight in weights.items() if name[0] == str(i)}
        if spec["op"] == "conv":
            x = np.hstack([convolved(x, w[f"weight{n}"], w[f"bias{n}"]) for n in spec["widths"]])
        elif spec["op"] == "lstm":
            x = np.hstack([recurred(x, w, 0), recurred(x[::-1], w, 1)[::-1]])
        elif spec["op"] == "pool":
            x = np.hstack([x.max(0), x.mean(0), *[words.mean(0)] * spec.get("words", 0)])[None]
        else:
            x = x @ w["weight"].T + w["bias"]
            x = x.clip(0) if spec["relu"] else x
    return x[0]


def convolved(x, kernel, bias):
    width = kernel.shape[1]
    padded = np.pad(x, [((width - 1) // 2, width // 2), (0, 0)])
    return (sum(padded[k : k + len(x)] @ kernel[:, k].T for k in range(width)) + bias).clip(0)


def recurred(x, w, side):
    recurrent = (
        w["hidden"][side] @ w["projection"][side] if "projection" in w else w["hidden"][side]
    )
    hidden = cell = np.zeros(recurrent.shape[1])
    outputs = []
    for row in x @ w["input"][side].T + w["bias"][side]:
        gates = (row + recurrent @ hidden).reshape(4, -1)
        i, f, _, o = 1 / (1 + np.exp(-gates))
        cell = f * cell + i * np.tanh(gates[2])
        hidden = o * np.tanh(cell)
        outputs.append(hidden)
    return np.array(outputs)


@pytest.mark.parametrize("kind", KINDS)
def test_logits_follow_the_definition_alone_and_in_a_batch_in_any_order(opener, kind):
    backend = opener(kind)
    texts = texts_of([1] * 9 if kind == "sum" else [3, 1, 20, 3, 2, 1, 3, 300, 20])
    expected = np.array([by_definition(kind, text) for text in texts])
    alone = np.vstack([logits(backend, [text]) for text in texts])
    for found in (alone, logits(backend, texts), logits(backend, texts[::-1])[::-1]):
        assert found.dtype == np.float32
        np.testing.assert_allclose(found, expected, atol=2e-5)


@pytest.mark.parametrize(("units", "rank"), [(5, 6), (900, 1)])
def test_a_projection_that_would_cost_far_more_than_its_size_is_refused(units, rank):
    shapes = {"hidden": (2, 4 * units, rank), "projection": (2, rank, units)}
    specs, _ = description("lstm with a projection")
    with pytest.raises(ValueError, match="projection does not suit"):
        Model("lstm", specs, lambda name: np.zeros(shapes[name.split(".")[-1]], "f4"), DIMENSIONS)


@pytest.mark.parametrize("kind", ["cnn", "lstm"])
def test_a_long_text_among_short_ones_is_read_to_its_end(opener, kind):
    texts = texts_of([4, 4500 if kind == "cnn" else 2100, 4])
    texts[1][:-3] *= 0.01
    expected = [by_definition(kind, text) for text in texts]
    np.testing.assert_allclose(logits(opener(kind), texts), expected, atol=2e-5)


@pytest.mark.parametrize("kind", MODELS)
def test_a_batch_of_many_blocks_keeps_its_order(opener, kind):
    backend, texts = opener(kind), texts_of([1, 1, 1] if kind == "sum" else [2, 1, 2])
    repeats = 20_000 if kind == "sum" else 1200
    expected = np.tile(logits(backend, texts), (repeats, 1))
    np.testing.assert_allclose(logits(backend, texts * repeats), expected, atol=2e-5)


@pytest.mark.parametrize(("kind", "tokens"), [("cnn", 200_000), ("lstm", 3000)])
def test_working_memory_does_not_grow_with_a_text(kind, tokens):
    def peak(length):
        backend, texts = model(kind), texts_of([5] * 50 + [length])
        rows, lengths = np.concatenate(texts), np.array([len(text) for text in texts], np.intp)
        tracemalloc.start()
        backend.run(rows, lengths)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(tokens) < 1.2 * peak(tokens // 10)


def test_threads_share_a_back_end(opener):
    backend, texts = opener("lstm"), texts_of(range(1, 25))
    expected = [logits(backend, [text]) for text in texts]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda text: logits(backend, [text]), texts * 4))
    np.testing.assert_allclose(found, expected * 4, atol=1e-6)


@pytest.mark.parametrize("kind", MODELS)
def test_every_back_end_gives_a_bundles_labels_and_probabilities(tmp_path, kind):
    path = tmp_path / "b.mote"
    path.write_bytes(genuine(kind))
    expected = answers(path, kind)
    for name in BACKENDS:
        classifier = wordmote.load(path, name)
        assert classifier.backend == name
        for found, wanted in zip(map(classifier.classify, TEXTS), expected, strict=True):
            assert found.label == wanted["label"]
            assert found.scores == pytest.approx(wanted["scores"], abs=1e-5)


@pytest.mark.parametrize("kind", MODELS)
def test_auto_starts_on_numpy_and_moves_once_that_pays(tmp_path, kind):
    path = tmp_path / "b.mote"
    path.write_bytes(genuine(kind))
    classifier = wordmote.load(path)
    before = classifier.classify(TEXTS[0])
    assert classifier.backend == "numpy"
    classifier.classify_many(TEXTS[:1] * 40_960)
    if kind == "lstm" and product.has_blas() and sys.maxsize > 2**32:
        assert classifier.backend == "numpy"  # which is as quick on large batches
    classifier.classify("good " * (backends.PAYS_AFTER // backends.STEP))
    after = classifier.classify(TEXTS[0])
    assert after.scores == pytest.approx(before.scores, abs=1e-5)
    assert classifier.backend == ("numpy" if kind == "sum" else BACKENDS[1])


IN_A_POOL = """
import multiprocessing, sys, threading, time, wordmote

def label(text):
    return classifier.classify(text).label

def keep_busy():
    while not done.is_set():
        classifier.classify_many(["good film " * 900] * 8)

classifier, texts = wordmote.load(*sys.argv[1:3]), ["good film", "bad w7"] * 4
if __name__ == "__main__":
    expected = list(map(label, texts))
    done = threading.Event()
    threading.Thread(target=keep_busy).start()
    time.sleep(0.2)
    with multiprocessing.get_context(sys.argv[3]).Pool(2) as pool:
        done.set()
        assert pool.map_async(label, texts).get(60) == expected
        assert [p.label for p in pool.map_async(classifier.classify, texts).get(60)] == expected
"""


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.parametrize("backend", BACKENDS)
def test_every_back_end_works_in_a_pool_made_while_the_parent_uses_it(tmp_path, backend, method):
    (tmp_path / "b.mote").write_bytes(genuine("lstm"))
    (tmp_path / "pool.py").write_text(IN_A_POOL)
    subprocess.run([sys.executable, "pool.py", "b.mote", backend, method], cwd=tmp_path, check=True)


def test_without_the_runtimes_auto_takes_numpy_and_a_named_one_names_its_extra(tmp_path):
    path = tmp_path / "b.mote"
    path.write_bytes(genuine("lstm"))
    script = f"""
import sys, wordmote
sys.modules.update(dict.fromkeys({[*RUNTIMES]}))
classifier = wordmote.load(sys.argv[1])
classifier.classify_many(["good film"] * {backends.PAYS_AFTER})
print(classifier.backend)
for name in ("onnx", "tflite", "torch"):
    try:
        wordmote.load(sys.argv[1], name)
    except wordmote.WordmoteError as error:
        print(error)
"""
    lines = subprocess.check_output([sys.executable, "-c", script, path], text=True).splitlines()
    assert lines[0] == "numpy"
    assert "wordmote[onnx]" in lines[1] and "wordmote[tflite]" in lines[2]
    assert 'no back end "torch"' in lines[3]


@pytest.mark.parametrize(
    "shapes", [((37, 5), (5, 3)), ((2, 37, 5), (2, 5, 3)), ((37, 5), (4, 5, 3))]
)
def test_without_blas_a_product_too_long_for_32_bits_is_made_in_parts(monkeypatch, shapes):
    random, einsum, steps = np.random.default_rng(0), np.einsum, []
    a, b = (random.normal(size=shape).astype("f4") for shape in shapes)

    def counted(form, a, b, out):
        steps.append((a @ b).size * a.shape[-1])
        return einsum(form, a, b, out=out)

    monkeypatch.setattr(product, "has_blas", lambda: False)
    monkeypatch.setattr(product, "MOST_STEPS", 100)
    monkeypatch.setattr(np, "einsum", counted)
    np.testing.assert_allclose(product.products()[b.ndim - 2](a, b), a @ b, atol=1e-5)
    assert max(steps) <= 100
