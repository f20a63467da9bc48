"""The app runs in SDL's offscreen window, which needs Mesa's EGL and OpenGL."""

import gc
import os
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

from wordmote.backends.standalone import store_model
from wordmote.bundle import writer
from wordmote.bundle.manifest import ModelConfig
from wordmote_app import environment

sys.path.append(str(Path(__file__).parent))  # For driver.py and scripted.py.
environment.quieten()

WORDS = [a + b + c for a in "bdfgk" for b in "aeiou" for c in ("la", "mo", "ni", "ru", "te", "vi")]
LABELS = ["[size=x][b]bold", "😡 & <b>", "long " * 2000, *(f"{word}_topic" for word in WORDS[3:])]


@pytest.fixture(scope="session")
def window():
    os.environ.update(SDL_VIDEODRIVER="offscreen", LP_NUM_THREADS="0")
    environment.prepare()
    from driver import Driver  # noqa: F401

    gc.freeze()  # All that has been imported would otherwise be searched for garbage, test by test.


@pytest.fixture
def launch(window, tmp_path, monkeypatch):
    """Starts the app in a new user's home. A second call closes it, and starts it again."""
    from driver import Driver

    from wordmote_app.collector import NEVER

    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "home" / ".config"))
    monkeypatch.chdir(tmp_path)
    # The real one would keep every app that has been closed. It runs in the apps' own processes.
    monkeypatch.setattr("wordmote_app.app.Collector", mock.Mock())
    # As under the real one, no full collection starts by itself: it could free a closed page in
    # the middle of an event that the page's rules are being told of.
    thresholds = gc.get_threshold()
    gc.set_threshold(*thresholds[:2], NEVER)
    running = []

    def start(*size, **options):
        if running:
            running.pop().stop()
        running.append(Driver.start(*size, **options))
        return running[0]

    yield start
    for driver in running:
        driver.stop()
    gc.set_threshold(*thresholds)
    gc.collect()


@pytest.fixture
def user(launch):
    return launch()


@pytest.fixture(scope="session")
def mail():
    """Examples of three labels that no encoder would mix up."""
    return {
        "billing": [
            "I was charged twice",
            "refund my payment",
            "my invoice shows the wrong price",
            "why was my card charged",
            "I want my money back",
        ],
        "delivery": [
            "where is my parcel",
            "the package has not arrived",
            "track my delivery",
            "the courier lost my parcel",
            "when will my package be delivered",
        ],
        "login": [
            "I forgot my password",
            "reset my password",
            "I cannot log in",
            "my login does not work",
            "wrong password when I log in",
        ],
    }


@pytest.fixture
def mail_file(mail, tmp_path):
    rows = (f"{text},{label}\n" for label, texts in mail.items() for text in texts)
    (path := tmp_path / "mail.csv").write_text("text,label\n" + "".join(rows))
    return path


@pytest.fixture(scope="session")
def topics(tmp_path_factory):
    """150 labels, some of them awkward. The nth of WORDS means the nth of LABELS."""
    count = len(WORDS)
    codes = np.arange(count + 1, dtype=np.uint8)[:, None]
    parts = writer.coded_parts(WORDS, codes, np.eye(256, count)[None], 1, room=64)
    weights = {"0.weight": 12 * np.eye(count, dtype="f4"), "0.bias": np.zeros(count, "f4")}
    store_model(parts, ModelConfig("sum", [{"op": "dense"}], LABELS, "other", 0.2), weights)
    path = tmp_path_factory.mktemp("bundles") / "topics.mote"
    writer.write(path, parts)
    return path
