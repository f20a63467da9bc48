import threading
import time

import pytest

import wordmote
from wordmote import Reason, limits
from wordmote.bundle import Bundle

FILM = "a warm, funny and moving film"


def tiles(user):
    return {tile.word: tile for tile in user.ids.words.tiles}


def test_typing_shows_the_label_its_confidence_and_the_bars(user):
    user.type(FILM)
    expected = wordmote.load().classify(FILM)
    assert user.ids.headline.text == expected.label == "positive"
    shown = float(user.ids.confidence.text.strip(">%")) / 100
    assert shown == pytest.approx(expected.confidence, abs=0.01)
    assert [name for name, _ in user.bars(user.ids.bars)] == [name for name, _ in expected.top(3)]


def test_the_answer_follows_the_text_and_goes_with_it(user):
    assert user.classify("wonderful") == "positive"
    assert user.classify("awful") == "negative"
    user.tap(user.ids.erase)
    assert not user.sees("negative")
    assert user.ids.text.focus


def test_an_example_chip_fills_the_box(launch):
    user = launch((360, 640))
    user.tap(FILM)
    assert (user.ids.text.text, user.ids.headline.text) == (FILM, "positive")


def test_words_carry_a_sign_as_well_as_a_tint(launch, topics):
    user = launch(bundle=Bundle(topics))
    user.classify("kuvi kuvi kuvi kute kute zzqx")
    found = tiles(user)
    assert (found["kuvi"].text, found["kute"].text) == ("+ kuvi", "− kute")
    assert found["zzqx"].text == "zzqx ?"
    assert "unknown" in user.app.page.legend


@pytest.mark.parametrize(
    ("text", "reason"), [("zzqx vvkp", Reason.UNKNOWN_WORDS), ("это 映画です", Reason.OTHER_SCRIPT)]
)
def test_an_abstention_is_a_plain_sentence(user, text, reason):
    assert user.classify(text) == "No answer"
    assert user.sees(reason.message)
    assert not user.ids.confidence.text
    assert not any(tile.known for tile in user.ids.words.tiles)


def test_a_bundle_of_150_labels_works_like_sentiment(launch, topics):
    user = launch((360, 640), bundle=Bundle(topics))
    user.tap(user.ids.examples.children[0])
    assert user.app.page.prediction.label
    assert user.classify("kuvi") == "kuvi_topic"
    assert len(user.ids.bars.children) == 4
    assert user.classify("bala bamo bani baru bate bavi bela bemo") == "No answer"
    assert user.sees(Reason.OUT_OF_SCOPE.message)


def test_markup_in_texts_and_labels_stays_text(launch, topics):
    from kivy.uix.label import Label

    user = launch(bundle=Bundle(topics))
    assert user.classify("bala") == "[size=x][b]bold"
    assert user.classify("bamo") == "😡 & <b>"
    assert user.classify("bani").endswith("…")
    user.classify("[size=x] [b]bala[/b]")
    assert user.ids.text.text == "[size=x] [b]bala[/b]"
    assert not any(label.markup for label in user.widgets(Label))


def test_characters_that_kivy_cannot_draw_are_replaced(user):
    user.app.receive_text("great \ud83d film\0!\r\n\tyes")
    user.settle()
    assert user.ids.text.text == "great \ufffd film\ufffd!\n\tyes"
    assert user.app.page.headline == "positive"


def test_each_emoji_has_a_picture_of_its_own(user):
    from kivy.core.text import Label

    def picture(text):
        label = Label(text=text, font_name=user.ids.text.font_name, font_size=24)
        label.refresh()
        label.texture.bind()
        return label.texture.pixels

    missing = "\U0010fffd"
    assert len({picture(text) for text in [missing, *"😡😍👍🎉❤🥲"]}) == 7


def test_a_slow_old_answer_never_replaces_a_newer_one(user):
    classifier, release, threads = user.app.library.classifier, threading.Event(), set()
    classify, headlines = classifier.classify, []

    def slowed(text):
        threads.add(threading.current_thread())
        if text == "awful":
            release.wait(30)
        return classify(text)

    classifier.classify = slowed
    user.app.page.bind(headline=lambda _, headline: headlines.append(headline))
    user.paste("awful")
    user.until(lambda: threads)
    user.app.receive_text("wonderful")
    user.frames(3)
    release.set()
    user.settle()
    assert headlines == ["positive"]
    assert list(tiles(user)) == ["wonderful"]
    assert threading.main_thread() not in threads


@pytest.mark.parametrize("unit", ["a dull and awful film. ", "x", "😡", "bad\n", "\u200d"])
def test_100_000_pasted_characters_do_not_freeze_the_window(launch, topics, unit):
    user = launch(bundle=None if " " in unit else Bundle(topics))
    text = (unit * 100_000)[:100_000]
    started = time.thread_time()
    user.paste(text)
    user.frames()
    user.press(8)
    user.frames()
    assert time.thread_time() - started < 1.5
    user.settle()
    assert user.ids.text.text == text[:-1]
    assert user.app.page.prediction == user.app.library.classifier.classify(text[:-1])


def test_editing_inside_wrapped_text_keeps_every_character(launch):
    user = launch((360, 640))
    text, field = "one two three four " * 9 + "\n\n" + "W" * 90 + "\n", user.ids.text
    user.paste(text)
    for index in (len(text), 200, 172, 40, 0):
        field.cursor = field.get_cursor_from_index(index)
        user.type("new words ")
        user.press(8)
        text = text[:index] + "new words" + text[index:]
        assert field.text == text
    room = field.width - field.padding[0]
    assert all(line.width <= room for line in field._lines_labels)


def test_a_text_past_the_limit_is_refused_by_name(user):
    user.app.receive_text("x" * (limits.TEXT_CHARACTERS + 1))
    assert f"{limits.TEXT_CHARACTERS:,} characters" in user.app.notice
