import json
import threading
from pathlib import Path

import pytest

import wordmote
from wordmote import limits

FILM = "a warm, funny and moving film"


def marks(user):
    return {mark.word: mark for mark in user.answer.ids.words.marks}


def test_typing_shows_the_answer_which_can_be_copied_and_goes_with_the_text(user):
    from kivy.core.clipboard import Clipboard

    user.type(FILM)
    expected = wordmote.load().classify(FILM)
    assert user.answer.headline == expected.label == "positive"
    shown = {bar.name: bar.share for bar in user.bars(user.answer.ids.bars)}
    assert shown == pytest.approx(expected.scores, abs=1e-3)
    user.tap(user.answer.ids.copy_button)
    assert Clipboard.paste() == f"positive ({user.answer.figure})\n“{FILM}”"
    user.tap(user.ids.text.ids.erase)
    assert not user.sees("positive")


def test_one_tap_corrects_an_answer_for_good_and_one_undoes_it(launch):
    user = launch((360, 640))
    user.tap(FILM)
    user.tap("negative")
    assert (user.answer.headline, user.answer.figure) == ("negative", "as you taught")
    user = launch((360, 640))
    assert user.classify(f"{FILM}!") == "negative"
    user.tap("Another label")
    user.enter("Cinema")
    assert user.answer.headline == "Cinema"
    user.tap("Undo")
    assert user.answer.headline == "negative"
    (file,) = user.library.store.folder.iterdir()
    saved = json.loads(file.read_bytes())
    assert (saved["start"], len(saved["examples"])) == ("sentiment", 1)


def test_a_correction_that_cannot_be_stored_is_not_shown_as_made(user, tmp_path):
    (tmp_path / "home").write_text("a file where the folder should be")
    user.tap(FILM)
    user.tap("negative")
    assert user.sees("Nothing was changed")
    assert user.answer.headline == "positive"


def test_the_words_for_a_negative_answer_have_its_colour(user):
    assert user.classify("the film was awful") == "negative"
    assert marks(user)["awful"].strength > 0.2
    assert user.answer.ids.words.tone == user.answer.tone == "against"


def test_a_bundle_of_150_awkward_labels_works_like_sentiment(launch, topics):
    from kivy.uix.label import Label

    user = launch((360, 640), bundle=str(topics))
    user.tap(user.ids.examples.children[0])
    assert user.answer.answer.labels
    assert user.classify("kuvi kuvi kuvi kute kute zzqx") == "kuvi_topic"
    found = marks(user)
    assert found["kuvi"].strength > 0 > found["kute"].strength and not found["zzqx"].known
    assert user.classify("bala bamo bani baru bate bavi bela bemo") == "None of these"
    assert {bar.share for bar in user.bars(user.answer.ids.bars)} == {None}
    assert user.sees("fits none of the labels")
    assert user.classify("[size=x] bala bala bala") == "[size=x][b]bold"
    assert user.classify("bamo") == "😡 & <b>"
    assert user.classify("bani") == "long " * 39 + "long…"
    assert not any(label.markup for label in user.widgets(Label))


def test_every_character_can_be_drawn(user):
    from kivy.core.text import Label

    from wordmote_app.icons import ICONS

    def picture(text, **font):
        label = Label(text=text, font_size=24, **font)
        label.refresh()
        label.texture.bind()
        return label.texture.pixels

    for texts, font in [
        ("😡😍👍❤…▼→", {"font_name": "text"}),
        ("…“éЖ", {"font_name": "text", "bold": True}),
        (ICONS.values(), {"font_name": "icons"}),
    ]:
        assert len({picture(text, **font) for text in ["\U0010fffd", *texts]}) == len(texts) + 1
    user.app.receive_text("great \ud83d film\0!\r\n\tyes")
    user.settle()
    user.draw()
    assert user.ids.text.text == "great \ufffd film\ufffd!\n\tyes"


def test_a_script_that_the_font_lacks_is_drawn_with_one_of_the_systems(window):
    from kivy.core.text import Label

    def picture(text):
        label = Label(text=text, font_size=24, font_name="text")
        label.refresh()
        label.texture.bind()
        return label.texture.pixels

    if not any(Path(x, "DejaVuSans.ttf").exists() for x in Label.get_system_fonts_dir()):
        pytest.skip("no font for Arabic is known to be here")
    assert len({picture(f"ok {text} 😡") for text in ("\U0010fffd" * 2, "لا", "هل")}) == 3


def test_a_slow_old_answer_never_replaces_a_newer_one(user):
    classifier, release, threads = user.library.predictor.classifier, threading.Event(), set()
    classify, headlines = classifier.classify, []

    def slowed(text):
        threads.add(threading.current_thread())
        if text == "awful":
            release.wait(30)
        return classify(text)

    classifier.classify = slowed
    user.answer.bind(headline=lambda _, headline: headlines.append(headline))
    user.app.receive_text("awful")
    user.until(lambda: threads)
    user.app.receive_text("wonderful")
    user.frames(3)
    release.set()
    user.settle()
    assert (headlines, list(marks(user))) == (["positive"], ["wonderful"])
    assert threading.main_thread() not in threads


def test_paste_replaces_the_text_and_a_long_one_stays_in_sight(launch):
    from kivy.core.clipboard import Clipboard

    user = launch((360, 640))
    box, sentence = user.ids.text, "a dull and awful film. "
    user.type("wonderful")
    Clipboard.copy(sentence * 40)
    user.tap(box.ids.paste)
    assert (box.text, box.field.scroll_y) == (sentence * 40, 0)
    user.fill(box, sentence * 5000)
    assert (box.text, user.answer.headline) == (sentence * 5000, "negative")
    assert user.sees("115,000 characters") and user.sees(sentence * 3)
    user.app.receive_text("x" * (limits.TEXT_CHARACTERS + 1))
    assert f"{limits.TEXT_CHARACTERS:,} characters" in user.navigator.notice
    user.press("backspace")
    user.type("wonderful")
    assert (box.text, user.answer.headline) == ("wonderful", "positive")
