import re

from wordmote.bundle.reader import Bundle, shipped
from wordmote.text import language, rules, scanner
from wordmote.text.tokens import Tokeniser
from wordmote.text.vocabulary import Vocabulary

from .mutation import mutated

VOCABULARY = Vocabulary(Bundle(shipped("sentiment.mote")))
PLAIN, INDEXED = Tokeniser(VOCABULARY), Tokeniser(VOCABULARY)
INDEXED.build_index()
SEEDS = [
    seed.encode()
    for seed in (
        "I don’t like it, I do n't, i dont &#39;s cannot",
        "soooo GOOOOD!!!! #SoGood café e-mail U.S. 3.75 1/2 Paris's",
        "<br /><p>&amp; &nbsp; &#x27; &lt;3 :-))) =( ... -- `` ''",
        "exvellent sercive verygood wasnâ€™t das Paket ist nie angekommen",
        "www.example.org a.b@example.org @name 😡👍🏽❤️ ﬁ ½ ™ İ ǅ 好 \xad\u0301 \u200d\x85",
    )
]


def check(data, _=None):
    """Any text has pieces, in order inside it, and the same rows with the index as without."""
    typed, end = data.decode("utf-8", "surrogateescape"), 0
    for kind, start, stop, piece in scanner.pieces(typed):
        assert end <= start < stop <= len(typed)
        end = stop
        for token in rules.of_piece(kind, piece, PLAIN):
            assert token and "\n" not in token
            assert not any(re.search(r"\d{3}", word) for word in rules.own_words(token))
            assert not (rules.is_emoji(token) and token.isalnum())
    tokens, spans = INDEXED.with_spans([typed])
    assert tokens.rows.tolist() == (PLAIN.rows(typed) or [len(VOCABULARY)])
    assert len(spans) == len(tokens.rows)
    assert language.is_foreign(typed) in (True, False)


def test_changed_texts_keep_the_tokenisers_promises():
    for data in mutated(SEEDS, 3000):
        check(data)
