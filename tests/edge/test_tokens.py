"""The batch tokeniser, by its cache and by its index, against the rules applied one at a time."""

import random

import numpy as np
import pytest

from wordmote.bundle import writer
from wordmote.bundle.reader import Bundle, shipped
from wordmote.text import index, tokens
from wordmote.text import rules as text
from wordmote.text.vocabulary import Vocabulary

TYPED = """
good Good GOOD a I z the don't n't 's 'S dont Cannot im e-mail u.s. U.S 3.75 10 zzqx Zzqx
internationally internationalize internationalization misunderstandings sooooo café É
. , ! ? . , ... .. !! - -- : :) ' " `` '' ( # @ann www www.a.org [ ] ) * “ ; ’s <br /> &amp; _ { ~
"""
ODD = "\0\t\n\x1c\x7f\x85\xa0\xfe\xff\u0100\u2003\u2019\u212a\ud800\U0001f621好"
PIECES = [*TYPED.split(), *ODD, *" " * 40]


@pytest.fixture(scope="module")
def vocabulary():
    return Vocabulary(Bundle(shipped("sentiment.mote")))


def found(vocabulary, texts, monkeypatch, indexed):
    monkeypatch.setattr(tokens, "LARGE_BATCH", 0 if indexed else 10**9)
    tokeniser = tokens.Tokeniser(vocabulary)
    batch = tokeniser([*texts, " " * len(vocabulary)])
    assert ("_index" in vars(tokeniser)) == indexed
    assert (batch.starts + batch.lengths).tolist() == [*batch.starts[1:], len(batch.rows)]
    rows = [part.tolist() for part in np.split(batch.rows, batch.starts[1:])]
    return rows[:-1], batch.counts[:-1, tokens.KNOWN :].tolist()


@pytest.mark.parametrize("seed", range(3))
def test_the_index_and_the_cache_give_the_rows_of_the_plain_rules(vocabulary, monkeypatch, seed):
    chance = random.Random(seed)
    texts = ["".join(chance.choices(PIECES, k=chance.randrange(14))) for _ in range(3000)]
    rows, counts = found(vocabulary, texts, monkeypatch, indexed=True)
    assert (rows, counts) == found(vocabulary, texts, monkeypatch, indexed=False)
    plain = [list(map(vocabulary.row, text.tokens(typed, vocabulary))) for typed in texts]
    known = [(ours, theirs) for ours, theirs in zip(rows, plain, strict=True) if None not in theirs]
    assert len(known) > 500
    assert all(ours == (theirs or [len(vocabulary)]) for ours, theirs in known)


def test_every_listed_word_and_no_near_miss_is_found_by_the_index(vocabulary, monkeypatch):
    words = list(vocabulary)
    texts = [*words, *(f"{word.title()}q," for word in words[::50])]
    expected = found(vocabulary, texts, monkeypatch, indexed=False)
    assert found(vocabulary, texts, monkeypatch, indexed=True) == expected


def test_the_index_of_any_word_list_finds_all_of_it_and_nothing_else(vocabulary):
    """The tokeniser takes its word that a word is not listed, so no collision may hide one."""
    chance = random.Random(0)
    plain = [word for word in vocabulary if text.is_plain(word) and len(word) < index.KEY]
    for size in range(2, 260):
        words = chance.sample(plain, size + 20)
        parts = writer.integer_parts(words[:size], np.ones((size, 1)), 0)
        small = Vocabulary(Bundle(writer.serialise(parts)))
        assert index.Index(tokens.Tokeniser(small)).rows(words) == list(map(small.row, words))
