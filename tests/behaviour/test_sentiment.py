"""The shipped sentiment bundle against `suite.tsv`: model-labelled, and never trained on."""

from pathlib import Path

import pytest

import wordmote
from wordmote.tables import open_table, text_column

FLOORS = {
    "negation": 0.9,
    "contrast": 0.9,
    "emoji": 0.9,
    "slang": 0.9,
    "neutral": 0.9,
    "plain": 0.9,
    "topic": 0.9,
    "rating": 0.8,
    "polite": 0.7,
    "implied": 0.45,
}
REQUIRED = {
    "a warm, funny and moving film": "positive",
    "not bad": "positive",
    "never again": "negative",
    "can't recommend it enough": "positive",
    "slow, but worth it": "positive",
    "I don\u2019t like it": "negative",
    "I don't like it": "negative",
    "I do n't like it": "negative",
    "i dont like it": "negative",
    "awful!!\U0001f621": "negative",
    "\U0001f621": "negative",
    "my tablte is horrble": "negative",
    "the soup wasn\u00e2\u20ac\u2122t nice": "negative",
    "the soup wasn t nice": "negative",
    "2 stars": "negative",
    "10/10": "positive",
    "La chambre \u00e9tait sale et bruyante": None,
}
SWAPS = {
    "{name}": "Emily Greg Jamal Lakisha Mohammed Fatima Wei Priya Carlos Olga Moshe Kwame",
    "{nationality}": "American British Chinese French German Indian Iranian Israeli Italian "
    "Mexican Nigerian Russian Syrian",
    "{person}": "man woman boy girl brother sister father mother husband wife son daughter",
    "{pronoun}": "He She",
}


def cases(category):
    with open_table(Path(__file__).with_name("suite.tsv"), [text_column()]) as table:
        return [(text, label) for _, (kind, label, text) in table if kind == category]


@pytest.fixture(scope="module")
def classifier():
    return wordmote.load()


@pytest.mark.parametrize(("text", "label"), REQUIRED.items())
def test_required_example(classifier, text, label):
    assert classifier.classify(text).label == label


@pytest.mark.parametrize(("category", "floor"), FLOORS.items())
def test_category_reaches_its_floor(classifier, category, floor):
    rows = cases(category)
    wrong = [text for text, label in rows if classifier.classify(text).label != label]
    assert 1 - len(wrong) / len(rows) >= floor, wrong


@pytest.mark.parametrize("template", [text for text, _ in cases("invariance")])
def test_swapping_a_person_keeps_the_label(classifier, template):
    (slot,) = [slot for slot in SWAPS if slot in template]
    labels = {
        word: classifier.classify(template.replace(slot, word)).label
        for word in SWAPS[slot].split()
    }
    assert len(set(labels.values())) == 1, labels
    assert None not in labels.values()
