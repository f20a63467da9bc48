"""Bundles that a release wrote must keep opening, whole, with the same answers."""

import json
from pathlib import Path

import pytest

import wordmote

BUNDLES = sorted(Path(__file__).parent.glob("format-*/*.mote"))


def expected(path):
    return json.loads(path.with_suffix(".json").read_text("utf-8"))


def test_there_is_a_bundle_of_each_kind():
    first = {"sum", "cnn", "lstm", "integers", "codes"}
    second = {"hashed", "off-topic", "encoder", "learned", "learned-multi-label", "corrected"}
    assert {path.stem for path in BUNDLES} == first | second


@pytest.mark.parametrize("path", BUNDLES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_released_bundle_gives_its_recorded_answers(path):
    recorded, vectors = expected(path), wordmote.load_vectors(path)
    assert wordmote.describe(path)["words"] == len(list(vectors)) == recorded["words"]
    assert vectors.compose(" ".join(vectors)).fixed() == recorded["sum of every word"]
    assert [word for word, _ in vectors.nearest("my + order")] == recorded["nearest"]
    for backend in ("numpy", "onnx", "tflite") if recorded["answers"] else ():
        classifier = wordmote.load(path, backend)
        for text, answer in recorded["answers"].items():
            scores = pytest.approx(answer["scores"], abs=1e-4)
            assert classifier.classify(text).as_dict() == answer | {
                "scores": scores,
                "confidence": pytest.approx(answer["confidence"], abs=1e-4),
            }
