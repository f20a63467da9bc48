import pytest

from wordmote.text import rules as text
from wordmote.text.tokens import Tokeniser
from wordmote.text.vocabulary import WordList

WORDS = "so good god scary not happy cafe well-made u.s. 10/10 great awesome Paris"
KNOWN = set(WORDS.split())


@pytest.mark.parametrize(
    ("typed", "tokens"),
    [
        ("good\nfilm", "good film"),
        ("I don\u2019t, I don't, I do n't, i dont", "i do n't , i do n't , i do n't , i do n't"),
        ("can't cannot won't wouldn't've", "ca n't ca n't wo n't would n't 've"),
        ("it's John 's it&#39;s", "it 's john 's it 's"),
        ("awesome!!!! #scary GREAT soooo goooood", "awesome ! scary great so good"),
        ("wasnâ€™t isn‚Äôt don\\'t", "was n't is n't do n't"),
        ("wasn\ufffdt isn?t DON;T did'nt it&rsquo;s", "was n't is n't do n't did n't it 's"),
        ("so?t so;s \\'so", "so ? t so ; s \\ ' so"),
        ("#NotHappy", "not happy"),
        (
            "awful!!\U0001f621\U0001f44d\U0001f3fd\u2764\ufe0f",
            "awful ! \U0001f621 \U0001f44d \u2764",
        ),
        (":-))) :( <3 note:(see", ":) :( <3 note : ( see"),
        ("well-made ill-made and/or", "well-made ill made and / or"),
        ("U.S. 10/10 3.75 $5", "u.s. 10/10 3.75 $ 5"),
        ("caf\u00e9 cafe\u0301 \uff47\uff4f\uff4f\uff44 go\u00adod", "cafe cafe good good"),
        ("end.<br /><br />(So &amp; so\u2026", "end . ( so & so ..."),
        ("`` so '' \u201cso\u201d 'so'", '" so " " so " \' so \''),
        ("ann@example.org @ann https://example.org/a?b", "@email @user @url"),
        ("Paris", "Paris"),
        ("\x00\u200b\ud800", ""),
    ],
)
def test_tokens(typed, tokens):
    assert text.tokens(typed, KNOWN) == tokens.split()


def test_words_have_their_spans_in_the_original():
    typed = "  I DON\u2019T\tlike it&#39;s \ufb01lm!!"
    spans = [typed[start:end] for start, end, *_ in Tokeniser(WordList(KNOWN)).words(typed)]
    assert spans == ["I", "DON\u2019T", "like", "it&#39;s", "\ufb01lm", "!!"]


def test_a_damaged_apostrophe_moves_no_span():
    typed = "(wasn&amp;#39;t)so"
    spans = [typed[start:end] for start, end, *_ in Tokeniser(WordList(KNOWN)).words(typed)]
    assert spans == ["(", "wasn&amp;#39;t", ")", "so"]
