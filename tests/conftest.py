import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import wordmote_assets
import wordmote_export  # noqa: F401  (it must set up torch's threads before a test imports torch)
from wordmote.text import rules as text

# PyPI's torch would import it, and its LLVM crashes beside the one that draws the app's window.
sys.modules["triton"] = None

SAMPLE = Path(wordmote_assets.__file__).with_name("queries.csv")
OTHER_WORDS = "king queen man woman red wine good bad film so scary great awesome awful like"


@pytest.fixture(scope="session")
def sample():
    return SAMPLE


@pytest.fixture(scope="session")
def small_vectors(tmp_path_factory):
    """A GloVe file with random vectors for the sample's words and a few more."""
    found = text.tokens(f"{OTHER_WORDS} {SAMPLE.read_text('utf-8')}", ())
    words = list(dict.fromkeys(found))
    table = np.random.default_rng(0).normal(0, 0.4, (len(words), 24))
    lines = (
        f"{word} {' '.join(f'{x:.4f}' for x in row)}\n"
        for word, row in zip(words, table, strict=True)
    )
    path = tmp_path_factory.mktemp("vectors") / "small.txt"
    path.write_text("".join(lines), "utf-8")
    return path


@pytest.fixture(scope="session")
def bundles(tmp_path_factory, small_vectors):
    """A tiny bundle of each kind, made by the export command."""
    from wordmote_export.cli import main

    folder = tmp_path_factory.mktemp("tiny")
    train = f"train {SAMPLE} --vectors {small_vectors} --width 16 --epochs 70 --codes 12x16 --model"
    commands = {kind: f"{train} {kind}" for kind in ("sum", "cnn", "lstm")}
    commands["integers"] = f"vectors {small_vectors} --precision 2"
    commands["codes"] = f"vectors {small_vectors} --codes 6x8"
    for kind, command in commands.items():
        assert main([*command.split(), "-o", str(folder / f"{kind}.mote")]) == 0
    return {kind: folder / f"{kind}.mote" for kind in commands}


@pytest.fixture
def gensim():
    """Its class for word vectors. It has no build for Python 3.14."""
    return pytest.importorskip("gensim.models").KeyedVectors


@pytest.fixture(scope="session")
def switches():
    """Rows whose labels turn on a particle or a number, and new texts that have those too."""
    ways = ["{} {}", "turn the {} {}", "switch {1} the {0}", "can you put the {} {}"]
    rows = [
        (way.format(thing, state), f"pump {state}")
        for state in ("on", "off")
        for thing in ("pump", "sprinkler", "garden hose")
        for way in ways
    ]
    ways = ["water for {} minutes", "run it for {} minutes", "timer {}", "give the lawn {} minutes"]
    rows += [(ways[i % 4].format(5 + 3 * i), "timer") for i in range(12)]
    like = {"switch the hose off": "pump off", "sprinkler on please": "pump on"}
    like["water the beds for 10 minutes"] = "timer"
    off_topic = ["the concert is off", "my hat blew off", "the strike goes on", "sell 14 goats"]
    return SimpleNamespace(rows=rows, like=like, off_topic=off_topic)
