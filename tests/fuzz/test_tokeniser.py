import re

from wordmote.text import rules as text

from .mutation import mutated

KNOWN = {"good", "do", "n't", "so", "cafe", "e-mail", "u.s.", "Paris"}
SEEDS = [
    seed.encode()
    for seed in (
        "I don’t like it, I do n't, i dont &#39;s cannot",
        "soooo GOOOOD!!!! #SoGood café e-mail U.S. 3.75 1/2 Paris's",
        "<br /><p>&amp; &nbsp; &#x27; &lt;3 :-))) =( ... -- `` ''",
        "www.example.org a.b@example.org @name 😡👍🏽❤️ ﬁ ½ ™ İ ǅ 好 \xad\u0301 \u200d\x85",
    )
]


def check(data, _=None):
    """Any text has tokens, with spans in order inside it, and they are those of its pieces."""
    typed = data.decode("utf-8", "surrogateescape")
    words = list(text.words(typed, KNOWN))
    end = 0
    for start, stop, tokens in words:
        assert end <= start < stop <= len(typed)
        assert tokens and all(tokens)
        assert not any("\n" in token for token in tokens)
        end = stop
        for token in tokens:
            assert not any(re.search(r"\d{3}", word) for word in text.own_words(token))
            assert not (text.is_emoji(token) and token.isalnum())
    pieces = [piece for chunk in typed.split() for piece in text.pieces(chunk)]
    by_piece = [text.piece_tokens(piece, KNOWN) for piece in pieces]
    assert [*filter(None, by_piece)] == [word[2] for word in words]


def test_changed_texts_keep_the_tokenisers_promises():
    for data in mutated(SEEDS, 3000):
        check(data)
