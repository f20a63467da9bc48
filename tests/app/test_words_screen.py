import pytest

import wordmote
from wordmote.bundle.reader import PAGE


def test_a_word_shows_its_codes_its_integer_its_neighbours_and_the_bytes_read(user):
    user.go("words")
    user.fill(user.ids.first, "dog")
    vectors, finding = wordmote.load_vectors(), user.page.finding
    assert list(map(int, finding.codes.split())) == vectors.codes("dog")
    assert user.sees(finding.codes) and user.sees(str(int(vectors["dog"]))[:40])
    assert {"dogs", "puppy", "cat"} & {bar.name for bar in user.bars(user.ids.nearest)}
    assert user.sees(finding.reading)
    assert finding.share_read * vectors.bundle.size == pytest.approx(
        vectors.bundle.bytes_read, abs=PAGE
    )
    assert finding.share_read < 0.25


def test_adding_up_finds_the_queen_and_a_mistake_gives_a_sentence(user):
    user.go("words")
    user.tap("Add up")
    assert (user.ids.first.text, user.page.headline) == ("king - man + woman", "queen")
    for text, sentence in [("king - zzqx", "“zzqx” is not"), ("king + ", "A word is missing")]:
        user.fill(user.ids.first, text)
        assert user.sees(sentence) and not user.sees("as one number")


def test_sentences_are_compared_by_the_encoder_with_what_that_means(user):
    user.go("words")
    user.tap("Compare")
    user.fill(user.ids.second, "penguins eat fish")
    first, second = wordmote.encode([user.ids.first.text, "penguins eat fish"])
    assert user.sees(f"{max(first @ second, 0):.0%} alike") and user.sees("It is not agreement")
    assert user.page.headline == "Unrelated"
