"""For .ci/arm: the host records its answers, and each emulated system must give the same."""

import json
import os
import shutil
from pathlib import Path

import pytest

import wordmote
from wordmote.bundle.reader import shipped

from ..fuzz.forgery import BACKENDS

FOLDER = Path(os.environ["ARM_ANSWERS"])
TEXTS = [
    "a warm, funny and moving film",
    "I don’t like it, and never again!!! 😡",
    "slow, but worth it",
    "the parcel arrives on Tuesday",
    "I lost my card and want a refund for the order",
    "good film " * 40,
    "zzqx vvkp",
    "",
]


def integers(path):
    vectors = wordmote.load_vectors(path)
    a, b = vectors["my"], vectors["the"]
    many = vectors.compose("my the " * 20_000)  # past the stored moduli, and squared past 2**32
    results = [a, a - b, a * b, 0.25 * b, many, many * many]
    return [[hex(int(x)), x.fixed()] for x in results]


def predictions(path, backend):
    if not wordmote.load_vectors(path).bundle.manifest.labels:
        return []
    classifier = wordmote.load(path, backend)
    found = [*classifier.classify_many(TEXTS), *map(classifier.classify, TEXTS)]
    return [prediction.as_dict() for prediction in found]


def test_record(bundles):
    for path in [*bundles.values(), *Path(shipped("")).glob("*.mote")]:
        shutil.copy(path, FOLDER)
        answers = [integers(path), predictions(path, "numpy")]
        (FOLDER / f"{path.stem}.json").write_text(json.dumps(answers))


@pytest.mark.parametrize("name", sorted(path.stem for path in FOLDER.glob("*.mote")))
def test_compare(name):
    path = FOLDER / f"{name}.mote"
    numbers, expected = json.loads(path.with_suffix(".json").read_text())
    assert integers(path) == numbers
    assert len(BACKENDS) == 1 + len(os.environ["ARM_RUNTIME"].split())
    for backend in BACKENDS:
        for ours, theirs in zip(predictions(path, backend), expected, strict=True):
            assert ours["label"] == theirs["label"]
            assert ours["scores"] == pytest.approx(theirs["scores"], abs=1e-4)
