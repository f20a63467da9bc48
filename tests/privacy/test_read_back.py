"""No run of a row can be spelled out of a learned bundle, and private details leave no trace."""

import csv
from pathlib import Path

import numpy as np
import pytest

import wordmote
from wordmote.encoder import unit
from wordmote.learning import anchors

from . import read_back

IN_FORMAT_2 = "the safe opens with 4826 and the alarm word is marmalade"
SECRET = "my sister has not told her boss about the divorce"
REORDERED = "her boss has not told my sister about the divorce"
CHANCE = 3  # words in a run that a shuffle can leave by luck


@pytest.fixture(scope="module")
def rows(sample):
    with sample.open(encoding="utf-8", newline="") as file:
        return [(row["text"], row["label"]) for row in csv.DictReader(file)][::3]


def learn(rows, **options):
    return wordmote.learn(*zip(*rows, strict=True), always_answer=True, **options)


def with_secret(case, rows, secret=SECRET):
    if case == "correction":
        return learn([(secret, "secret")], start=learn(rows))
    openings = ["", "fyi ", "see ", "re ", "note ", "fwd ", "also "][: 7 if case == "quoted" else 1]
    return learn(rows + [(opening + secret, "secret") for opening in openings])


def longest_runs(classifier):
    found = [*map(read_back.from_embedding, read_back.anchors_of(classifier, "secret", 2))]
    return max(read_back.longest_run(text, SECRET) for text in found)


def test_the_n_grams_of_format_2_spell_a_row_out():
    old = wordmote.load(Path(__file__).with_name("format-2.mote"))
    assert "with 4826 and the alarm word" in read_back.from_ngrams(old, "secret")


def test_embeddings_in_order_as_format_2_stored_them_spell_a_row_out(rows, monkeypatch):
    monkeypatch.setattr(anchors, "shuffled", lambda text, turn: text)
    assert longest_runs(with_secret("alone", rows)) >= 6


@pytest.mark.parametrize("case", ["alone", "quoted", "correction"])
def test_no_run_of_a_row_is_read_back(case, rows):
    learned = with_secret(case, rows)
    assert learned.classify(SECRET).label == "secret"
    assert longest_runs(learned) <= CHANCE
    assert read_back.longest_run(read_back.from_ngrams(learned, "secret"), SECRET) == 0
    best = read_back.from_answers(learned, "secret", SECRET.split())
    assert read_back.longest_run(best, SECRET) <= CHANCE


@pytest.mark.parametrize("case", ["alone", "quoted", "correction"])
def test_the_order_of_a_rows_words_changes_no_weight(case, rows):
    one, other = (with_secret(case, rows, secret).head for secret in (SECRET, REORDERED))
    for name in "anchors", "weights", "term_weights":
        np.testing.assert_array_equal(getattr(one, name), getattr(other, name))


def test_a_labels_anchors_together_do_not_put_its_rows_in_order(rows):
    crowd = [
        SECRET,
        "the landlord keeps a spare key under the blue stone",
        "we owe the bank more than my wife knows",
        "his father was arrested twice before the wedding",
        "she hides the letters behind an old mirror",
    ]
    head = learn(rows + [(text, "1") for text in crowd]).head
    own = unit(head.anchors[(anchors.orderless(head, crowd) @ head.anchors.T).argmax(1)])
    found = read_back.from_crowd(own, [text.split() for text in crowd])
    assert max(map(read_back.longest_run, found, crowd)) <= CHANCE


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("4111 1111 1111 1111", "5500\xa00000\xa05555\xa05559"),
        ("4111-1111-1111-1111", "５５００–００００–５５５５–５５５９"),
        ("ann@example.org", "O'Brien@example.net"),
        ("@ann_b", "@first.last"),
        ("https://example.org/a?b", "ftp://me:secret@example.net"),
        ("www.example.com/secret", "example.net:8080/me"),
        ("pin 7391", "pin 2048"),
        ("code 123 456", "code 987 001"),
    ],
)
def test_private_details_change_no_byte(one, other, rows):
    first, second = (
        bytes(learn(rows + [(f"I was charged twice, {x}, help", "billing")]).bundle.verify())
        for x in (one, other)
    )
    assert first == second


def test_an_unlabelled_text_is_stored_only_in_a_crowd(rows, sample):
    inbox = [line.rpartition(",")[0] for line in sample.read_text("utf-8").splitlines()[2::3]]
    head = wordmote.learn(*zip(*rows, strict=True), unlabelled=[*inbox, SECRET]).head
    assert len(head.anchors) > len(wordmote.learn(*zip(*rows, strict=True)).head.anchors)
    assert (unit(head.anchors) @ anchors.orderless(head, [SECRET])[0]).max() < 0.7
