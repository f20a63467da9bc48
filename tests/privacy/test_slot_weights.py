"""A tagger's weights do not put a long value's words in order."""

import numpy as np
import pytest

import wordmote
from wordmote.commands.markup import unmarked
from wordmote.encoder import Encoder, english
from wordmote.heads.chain import Chain
from wordmote.heads.token_features import Sentence, _bucket, affixes
from wordmote.learning.examples import make_examples
from wordmote.learning.slots import SlotRows
from wordmote.learning.training_set import prepare

from . import read_back

SECRET = "my sister has not told her boss about the divorce"


def longest_run(opening):
    """For an attacker who has the value's words, and seeks the order that is most like a value."""
    texts = ["lights on", "turn on the [hall](room) light", f"{opening} [{SECRET}](note)"]
    tagger = wordmote.learn(texts, ["on", "on", "note"], always_answer=True).tagger
    chain = Chain(tagger.weights, tagger.schema.token_tags("note"))

    def merit(sentence):
        features = tagger.featuriser(sentence, tagger.featuriser.words(sentence), "note")
        outside, first, later = chain.scores(features)[2:, :3].T
        return first[0] + later[1:].sum() - outside.sum()

    def merits(candidates, _):
        texts = [" ".join([unmarked(opening)[0], *words]) for words in candidates]
        states = tagger.states(texts)
        return np.array([merit(Sentence.at(i, text, states)) for i, text in enumerate(texts)])

    return read_back.longest_run(read_back.ordered([SECRET.split()], merits, 8)[0], SECRET)


@pytest.mark.parametrize("opening", ["note that", "tell [Sam](who)"])
def test_no_run_of_a_value_is_read_back(opening):
    assert longest_run(opening) <= 3


def test_a_value_learned_in_its_own_order_would_be(monkeypatch):
    monkeypatch.setattr("wordmote.learning.slots.scrambled", lambda rows, _: rows)
    assert longest_run("note that") > 3


def test_the_tagger_is_taught_alike_whatever_the_order_within_a_long_value():
    def taught(text):
        rows = prepare(
            make_examples([f"note that [{text}](note)", "hi"], ["note", "hi"]), None, (), False
        )
        return SlotRows(rows, None).tagger(Encoder(english().bundle, "numpy")).weights

    reordered = "my boss has not told her sister about the divorce"
    assert all(map(np.array_equal, taught(SECRET), taught(reordered)))


def test_an_unknown_words_affixes_get_no_weight():
    texts = ["the password is [zqvmaxplorb](secret)", "lights on"]
    hashed = wordmote.learn(texts, ["secret", "on"], always_answer=True).tagger.weights.hashed
    weighed = [hashed[_bucket(x)].any() for x in ["word zqvmaxplorb", *affixes("zqvmaxplorb")]]
    assert weighed == [True, False, False, False, False]
