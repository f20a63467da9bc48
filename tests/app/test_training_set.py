"""What is taught, its file, and what is learned from it. No window is needed."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import wordmote
from wordmote_app.state.predictor import Predictor
from wordmote_app.state.store import Store
from wordmote_app.state.training import doubts, needs, train, verdict
from wordmote_app.state.training_set import Example, TrainingSet, spelling

RELEASED = Path(__file__).with_name("released") / "lessons-1.json"
CAFE = TrainingSet(
    "Café mail",
    None,
    ("billing", "delivery", "unused"),
    (
        Example('charged "twice"\n😡', ("billing",)),
        Example("late, and no refund", ("delivery", "billing")),
        Example("nice weather \ud83d", ()),
    ),
)


@pytest.fixture
def training_set(mail):
    return TrainingSet("Mail").adding(Example(x, (label,)) for label in mail for x in mail[label])


def test_format_1_is_read_and_written_byte_for_byte(tmp_path):
    store = Store(tmp_path / "taught")
    assert store.read(RELEASED) == CAFE
    store.write(path := store.path_for(None), CAFE)
    assert path.read_bytes() == RELEASED.read_bytes()
    assert store.folder.stat().st_mode & 0o077 == 0
    # A later release must find the corrections that this one stored.
    assert store.path_for("sentiment").name == "df82d7244147796b.json"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("]}\n", "", "damaged"),
        ('["billing"]', '"billing"', "damaged"),
        ('"Café mail"', "3", "damaged"),
        ('"format": 1', '"format": 3', "newer"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_and_left(tmp_path, old, new, message):
    text = RELEASED.read_text("utf-8")
    (tmp_path / "good.json").write_text(text, "utf-8")
    (tmp_path / "bad.json").write_text(bad := text.replace(old, new), "utf-8")
    found, (problem,) = Store(tmp_path).read_all()
    assert list(found.values()) == [CAFE]
    assert "bad.json" in problem and message in problem
    assert (tmp_path / "bad.json").read_text("utf-8") == bad


def test_a_kill_in_mid_write_loses_nothing_and_its_draft_is_cleared(tmp_path):
    (tmp_path / "a.json").write_bytes(RELEASED.read_bytes())
    script = """
import os, pathlib, signal
from wordmote_app.state.training_set import TrainingSet
from wordmote_app.state.store import Store
os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)
Store(pathlib.Path()).write(pathlib.Path("a.json"), TrainingSet("other"))
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path)
    assert done.returncode == -signal.SIGKILL
    assert Store(tmp_path).read_all() == ({tmp_path / "a.json": CAFE}, [])
    assert os.listdir(tmp_path) == ["a.json"]


def test_renaming_joins_and_deleting_keeps_an_example_with_another_label():
    joined = CAFE.with_label_renamed("delivery", "billing")
    assert (joined.labels, joined.counts) == (("billing", "unused"), {"billing": 2})
    assert [labels for _, labels in CAFE.without_label("billing").examples] == [("delivery",), ()]


def test_a_label_that_is_taken_away_and_joined_again_is_whole():
    restored = CAFE.without_label("billing").joining(CAFE.only("billing"))
    assert (set(restored.examples), set(restored.labels)) == (set(CAFE.examples), set(CAFE.labels))


def test_teaching_settles_a_disagreement_that_adding_keeps():
    both = TrainingSet("x").adding(
        [Example("hi", ("a",)), Example(" hi ", ("b",)), Example(" ", ())]
    )
    assert (len(both.examples), both.taught) == (2, {})
    assert both.teaching(Example("hi ", ("b",))).examples == (Example("hi", ("b",)),)
    assert spelling(" BILLING ", CAFE.labels) == "billing"


def test_it_says_what_is_lacking_before_it_can_learn():
    training_set = TrainingSet("x").with_label("a")
    assert "two labels" in verdict(training_set, None)[1]
    training_set = training_set.with_label("b").adding([Example("hello", ("a",))])
    classifier, report = train(training_set, None)
    assert (classifier.labels, needs(training_set, report)) == (["a", "b"], {"b": "Needs examples"})
    assert verdict(training_set, report) == ("Ready to try", report.no_estimate)


def test_the_report_finds_the_example_that_is_wrong(training_set):
    wrong = Example("my parcel has not been delivered", ("login",))
    torn = Example("refund my payment", ("login",))
    classifier, report = train(both := training_set.adding([wrong, torn]), None)
    found = doubts(both.examples, report)
    assert found[wrong].rival == ("delivery",)
    assert found[torn].why == "Also under billing"
    assert classifier.classify("they charged my card twice").label == "billing"


def test_none_of_these_and_several_labels_are_learned(training_set):
    outside = Example("my parcel of land is for sale", ())
    classifier, _ = train(training_set.adding([outside]), None)
    assert classifier.labels == ["billing", "delivery", "login"]
    assert classifier.classify(outside.text).label is None
    both = Example("charged for a parcel that never arrived", ("billing", "delivery"))
    classifier, _ = train(training_set.adding([both, outside]), None)
    assert sorted(classifier.classify(both.text).labels) == ["billing", "delivery"]
    assert Predictor(training_set, classifier).after_tap(both.labels, "billing") == ("delivery",)


@pytest.mark.parametrize("labels", [("negative",), ("urgent",), ()])
def test_one_correction_counts_at_once_and_is_then_learned(labels):
    start, text = wordmote.load(), "a wonderful film"
    training_set = TrainingSet("Sentiment", "sentiment").teaching(Example(text, labels))
    assert Predictor(training_set, start, start).answer(f"{text}\n")[0].labels == labels
    classifier, _ = train(training_set, start)
    assert tuple(classifier.classify(text).labels) == labels
    assert classifier.classify("the hotel staff were friendly and helpful").label == "positive"
