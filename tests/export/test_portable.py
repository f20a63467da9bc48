"""The folder for other runtimes: in ONNX Runtime, LiteRT's two interfaces and a browser."""

import csv
import json
import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from ai_edge_litert.compiled_model import CompiledModel
from ai_edge_litert.interpreter import Interpreter
from playwright.sync_api import expect, sync_playwright

import wordmote
from wordmote.bundle.reader import shipped
from wordmote_export.cli import main

from ..fuzz.forgery import KINDS, MODELS, genuine

ROOT = Path(__file__).parents[2]
RUNTIME = ROOT / "build" / "web" / "node_modules"  # from .ci/test


def folder_of(bundle, folder):
    assert main(["unpack", str(bundle), "--folder", str(folder)]) == 0
    onnx.checker.check_model(folder / "model.onnx", full_check=True)
    return json.loads((folder / "model.json").read_text("utf-8"))


def in_every_runtime(folder, ids, output, size):
    ids = np.array([ids], np.int32)
    yield onnxruntime.InferenceSession(folder / "model.onnx").run([output], {"ids": ids})[0][0]
    yield Interpreter(str(folder / "model.tflite")).get_signature_runner()(ids=ids)[output][0]
    model = CompiledModel.from_file(str(folder / "model.tflite"))
    model.resize_input_tensor(0, ids.shape)
    inputs, outputs = model.create_input_buffers(0), model.create_output_buffers(0)
    inputs[0].write(ids)
    model.run_by_index(0, inputs, outputs)
    yield outputs[-1].read(size, np.float32)


@pytest.mark.parametrize("kind", KINDS)
def test_token_ids_give_the_bundles_numbers_in_every_runtime(tmp_path, kind):
    bundle, text = tmp_path / "b.mote", "good w7 w1499 film bad"
    bundle.write_bytes(genuine(kind))
    folder_of(bundle, tmp_path / "out")
    words = (tmp_path / "out" / "vocabulary.txt").read_text("utf-8").split("\n")
    output, expected = "vector", wordmote.load_vectors(bundle).compose(text).decode()
    if kind in MODELS:
        output, expected = "probabilities", wordmote.load(bundle).answer([text]).scores[0]
    ids = list(map(words.index, text.split()))
    for found in in_every_runtime(tmp_path / "out", ids, output, len(expected)):
        assert found == pytest.approx(expected, abs=1e-4)


def test_the_sentence_encoders_folder_gives_its_embeddings(tmp_path):
    sample = folder_of(shipped("english.mote"), tmp_path)["samples"][0]
    expected = wordmote.encode([sample["text"]])[0]
    for found in in_every_runtime(tmp_path, sample["ids"], "embedding", len(expected)):
        assert found @ expected / np.linalg.norm(found) > 0.999


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.mark.skipif(
    not (RUNTIME.exists() and shutil.which("chromium") or os.environ.get("CI")),
    reason="needs chromium, and onnxruntime-web as .ci/test installs it",
)
@pytest.mark.parametrize("kind", ["sentiment", "trained", "learned", "corrected"])
def test_the_example_page_gives_wordmotes_answers(browser, bundles, sample, tmp_path, kind):
    with sample.open(encoding="utf-8", newline="") as file:
        texts, labels = zip(*((r["text"], r["label"]) for r in csv.DictReader(file)), strict=True)
    classifier = wordmote.load(bundles["cnn"] if kind == "trained" else None)
    if kind == "learned":
        classifier = wordmote.learn(texts[::2], labels[::2])
    elif kind == "corrected":
        classifier = wordmote.learn(texts[:6], ["negative"] * 6, start=classifier)
    classifier.save(tmp_path / "b.mote")
    facts = folder_of(tmp_path / "b.mote", tmp_path / "model")
    size = sum(file.stat().st_size for file in (tmp_path / "model").iterdir())
    assert kind == "trained" or size <= 3 * classifier.bundle.size  # a graph outweighs a toy
    shutil.copy(ROOT / "docs" / "examples" / "web" / "index.html", tmp_path)
    (tmp_path / "node_modules").symlink_to(RUNTIME)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = browser.new_page()
        page.goto(f"http://127.0.0.1:{server.server_port}/")
        count = len(facts["samples"])
        expect(page.locator("#check")).to_contain_text("samples", timeout=60_000)
        server.shutdown()
    assert page.text_content("#check").startswith(f"{count} of {count}") and count > 3
    page.fill("#text", texts[0])
    expect(page.locator("#answer")).to_contain_text(classifier.classify(texts[0]).label)
    plain = [text for text in texts if not classifier.encoder.tokeniser.repaired(text)]
    for text, p in zip(plain, classifier.classify_many(plain), strict=True):
        found = page.evaluate("text => classify(text)", text)
        assert (text, found["labels"]) == (text, p.labels)
        assert found["confidence"] == pytest.approx(p.confidence, abs=1e-3)
