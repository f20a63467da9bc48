"""Search puts exact words first, and ranks the rest by meaning."""

import csv
import random

import numpy as np
import pytest

from wordmote.search import EXACT, Queries, best_matches

LONG = (
    "We took the night train to the coast with two bicycles and far too much luggage. {} The guard "
    "was cheerful, the tea was hot, and we slept well enough to ride thirty miles the next day."
)
SHORT = [
    "The heating was noisy",
    "A kettle would be nice",
    "Mr Adams was polite",
    "Seat KX was wet",
]


def search(query, texts, top=3, size=7):
    parts = (texts[at : at + size] for at in range(0, len(texts), size))
    return [text for _, text in best_matches(query, ((part, part) for part in parts), top)]


@pytest.fixture(scope="module")
def texts(sample):
    with open(sample, encoding="utf-8") as file:
        return [row["text"] for row in csv.DictReader(file)]


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("Adeyemi", "Our steward was Folake ADEYEMI."),
        ("what did the customer say about Adeyemi's manners", "Ask for Adeyemi."),
        ("radiator", "Both radiators dripped."),
        ("problem with radiator", "A radiator dripped."),
        ("kx9902", "Our berth was KX-9902."),
        ("seat KX-9902", "Our berth was kx 9902."),
        ("jo@example.org", "Write to <jo@example.org>."),
        ("北京", "我们去北京了"),
        ("the tea was hot and we slept", ""),
    ],
)
def test_a_long_row_with_the_exact_word_comes_first(texts, query, said):
    assert search(query, [*texts[:50], *SHORT, LONG.format(said)])[0] == LONG.format(said)


def test_an_order_number_finds_its_row_and_no_longer_number(texts):
    numbers = random.Random(0).sample(range(10_000, 99_999), len(texts))
    rows = [f"{text} Order {number}" for text, number in zip(texts, numbers, strict=True)]
    rows += [f"order {number}1" for number in numbers]
    scores = Queries([f"order {number}" for number in numbers]).scores(rows)
    assert scores.argmax(0).tolist() == list(range(len(texts)))
    assert (scores > EXACT).sum() == len(texts) and scores.max() <= 1


def test_a_name_in_a_signature_is_found():
    email = "My lamp is broken.\n\nKind regards,\nFolake Adeyemi"
    assert search("Adeyemi", [*SHORT, email])[0] == email


def test_a_word_that_many_rows_have_is_not_rare(texts):
    rows = [f"{text} (Zentrix)" for text in texts[:40]] + ["I forgot my PIN"]
    assert Queries(["forgotten Zentrix code"]).scores(rows).max() < EXACT


@pytest.mark.parametrize("query", ["my parcel has not come", "refund", "courier invoice", "?"])
def test_batches_change_nothing(texts, query):
    scores = Queries([query]).scores(texts)[:, 0]
    best = np.argsort(-scores, kind="stable")[:5]  # of equals, the earlier comes first
    assert search(query, texts, 5) == [texts[i] for i in best if scores[i] > 0]
