import pytest

import wordmote
from wordmote.bundle import PAGE


def test_a_word_shows_its_codes_its_integer_its_neighbours_and_the_bytes_read(user):
    user.go("words")
    user.fill(user.ids.first.field, "dog")
    vectors, finding = wordmote.load_vectors(), user.app.page.finding
    assert list(map(int, finding.codes.split())) == vectors.codes("dog")
    assert user.sees(finding.codes)
    assert user.sees(str(int(vectors["dog"]))[:40])
    assert {"dogs", "puppy", "cat"} & {word for word, _ in user.bars(user.ids.nearest)}
    assert user.sees(finding.reading)
    assert finding.share_read * vectors.bundle.size == pytest.approx(
        vectors.bundle.bytes_read, abs=PAGE
    )
    assert finding.share_read < 0.25


def test_arithmetic_finds_the_queen(user):
    user.go("words")
    user.tap("Arithmetic")
    assert (user.ids.first.field.text, user.app.page.headline) == ("king - man + woman", "queen")


def test_two_phrases_are_compared(user):
    user.go("words")
    user.tap("Compare")
    user.fill(user.ids.second.field, "cold beer")
    assert user.sees(f"{wordmote.load_vectors().related('red wine', 'cold beer'):.2f}")


def test_a_mistake_gives_a_sentence_in_place_of_the_old_answer(user):
    user.go("words")
    for text, sentence in [("king - zzqx", 'not know "zzqx"'), ("king + ", "A word is missing")]:
        user.fill(user.ids.first.field, text)
        assert user.sees(sentence)
        assert not user.sees("Its integer")
