"""The scanner against its rules as regular expressions, and its index against the word list."""

import os
import random
from concurrent.futures import ThreadPoolExecutor
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import numpy as np
import pytest

import wordmote
from wordmote.bundle.reader import Bundle, shipped
from wordmote.text import rules, scanner, tokens
from wordmote.text.vocabulary import Vocabulary, WordList

from . import patterns

TYPED = r"""
good Good GOOD a I z n N t T s d m re ve LL the don't n't 's 'S dont Cannot im did'nt e-mail u.s.
U.S 3 33 3.75 10 1/2 ٣ ² zzqx Zzqx NotHappy sooo sooooo café É exvellent verygood
internationalization
. , ! ? . , ... .. !! - -- : ; = :) :- ) )) ( ' '' " ` `` ´ ʼ ‘ ’ “ — * _ + / | [ ] p D { ~ % \ #
@ @ann a@b.org .org www www. WWW.a.org http:// HTTPS://a < > <br <BR /> </p> <li/> <3 &lt; & &amp;
&nbsp; &#39; &#039; &#x27; &apos; &APOS; &rsquo; &amp;#39; â€™ ‚Äô %27 \u2019 Õ ﬁ ½ ™ ﷺ ｇｏ привет
"""
ODD = "\0\t\n\x1c\x7f\x85\x92\xa0\xad\xff\u0100\u0301\u200d\u2003\ufffd\ud800\U0001f621好"
PARTS = [*TYPED.split(), *ODD, *" " * 25]


def texts(seed, count=4000):
    chance = random.Random(seed)
    return ["".join(chance.choices(PARTS, k=chance.randrange(12))) for _ in range(count)]


@pytest.fixture(scope="module")
def vocabulary():
    return Vocabulary(Bundle(shipped("sentiment.mote")))


def each(batch):
    assert (batch.starts + batch.lengths).tolist() == [*batch.starts[1:], len(batch.rows)]
    rows = [part.tolist() for part in np.split(batch.rows, batch.starts[1:])]
    return list(zip(rows, batch.counts.tolist(), strict=True))


def test_the_build_is_the_one_that_was_asked_for():
    if not (build := os.environ.get("WORDMOTE_BUILD")):
        pytest.skip("either will do")
    assert (build == "compiled") == scanner.COMPILED


def test_no_compiled_module_is_older_than_its_source():
    for built in Path(scanner.__file__).parents[1].rglob(f"*{EXTENSION_SUFFIXES[0]}"):
        sources = built.parent.glob(f"{built.name.partition('.')[0]}.p[yx]*")
        changed = max(source.stat().st_mtime for source in sources)
        assert built.stat().st_mtime > changed - 5, "Compile again: pip install --editable ."


@pytest.mark.parametrize("seed", range(3))
def test_the_tokens_and_their_places_are_those_of_the_patterns(vocabulary, seed):
    known = tokens.Tokeniser(vocabulary)
    for text in texts(seed):
        pieces = scanner.pieces(text)
        found = [(a, b, rules.of_piece(kind, typed, known)) for kind, a, b, typed in pieces]
        assert [word for word in found if word[2]] == list(patterns.words(text, known)), text
        for token in rules.tokens(text, known):
            assert rules.own_words(token) == patterns.own_words(token)
            assert rules.is_word(token) == patterns.is_word(token)
            assert rules.is_latin(token) == patterns.is_latin(token)


def test_the_rows_are_the_tokens_with_the_index_and_without(vocabulary):
    typed, plain, indexed = texts(3), tokens.Tokeniser(vocabulary), tokens.Tokeniser(vocabulary)
    indexed.build_index()
    found = each(indexed(typed))
    assert [rows for rows, _ in found] == [plain.rows(text) or [len(vocabulary)] for text in typed]
    assert [counts[tokens.REPAIRED] for _, counts in found] == list(map(plain.repaired, typed))
    assert found[:300] == each(plain(typed[:300]))
    listed = [list(map(vocabulary.row, rules.tokens(text, vocabulary))) for text in typed]
    known = [(rows, of) for (rows, _), of in zip(found, listed, strict=True) if None not in of]
    assert len(known) > 500
    assert all(rows == (of or [len(vocabulary)]) for rows, of in known)


def test_every_token_has_a_place(vocabulary):
    batch, spans = tokens.Tokeniser(vocabulary).with_spans(texts(4, 1000))
    assert len(spans) == len(batch.rows)


def test_the_index_finds_every_listed_word_and_no_near_miss(vocabulary):
    words = list(vocabulary)
    index = scanner.Index(vocabulary.lines().decode(), [7, 3])
    assert [row for row, word in enumerate(words) if index.row(word) != row] == [3, 7]
    near = [f"{word}q" for word in words[::20]]
    assert [w for w in near if index.row(w) >= 0] == [w for w in near if w in vocabulary]


@pytest.mark.parametrize("prefix", ["", "a", "co", "zy", "zzzz", "qx", "!", "\0"])
def test_the_lines_that_start_with_a_prefix(vocabulary, prefix):
    assert vocabulary.lines(prefix) == WordList(vocabulary).lines(prefix)


@pytest.mark.parametrize("part", ["a.", "a-", "a@", ":)", "&#", "n'", "<b", "1.", "zq'", "\\"])
def test_a_long_run_takes_linear_time(vocabulary, part):
    """In quadratic time, this would not end."""
    assert len(tokens.Tokeniser(vocabulary)([part * 20_000 + "a"]).rows) > 0


def test_threads_can_share_a_tokeniser(vocabulary):
    batches, shared = [texts(seed, 300) for seed in range(8)], tokens.Tokeniser(vocabulary)
    with ThreadPoolExecutor(4) as pool:
        found = list(map(each, pool.map(shared, batches)))
    assert found == list(map(each, map(tokens.Tokeniser(vocabulary), batches)))


@pytest.mark.parametrize("text", ["so exvellent", "das Essen war kalt", "привет"])
def test_a_subclass_of_str_reads_as_its_text(text):
    classifier, typed = wordmote.load(), np.str_(text)
    assert classifier.classify(typed) == classifier.classify(text)
    assert classifier.classify_many([typed] * 4000)[0].reason == classifier.classify(text).reason
    assert classifier.explain(typed) == classifier.explain(text)
