import shutil
from pathlib import Path

import numpy as np
import pytest

from wordmote.bundle import writer


@pytest.fixture
def own(topics, tmp_path):
    return shutil.copy(topics, tmp_path / "own.mote")


@pytest.fixture
def opened(user, own):
    user.tap(user.shell.ids.chooser)
    user.tap("Open a file")
    user.tap("own.mote")
    return user


def test_settings_of_format_1_still_open(launch, own, tmp_path):
    from wordmote_app.theme import theme

    saved = (Path(__file__).with_name("released") / "settings-1.json").read_text()
    (folder := tmp_path / "home/.config/wordmote").mkdir(parents=True)
    (folder / "settings.json").write_text(saved.replace("BUNDLE", str(own)))
    assert (launch().classify("kuvi"), theme.dark) == ("kuvi_topic", True)


def test_a_bad_file_gives_a_message_and_changes_nothing(opened, own, tmp_path):
    data = own.read_bytes()
    flipped = data[:-9000] + bytes([data[-9000] ^ 1]) + data[-8999:]
    for content in (b"not a bundle", data[:-1], flipped):
        (tmp_path / "bad.mote").write_bytes(content)
        opened.navigator.notify("")
        opened.drop(tmp_path / "bad.mote")
        assert opened.sees("bad.mote is damaged")
    assert opened.classify("kuvi") == "kuvi_topic"


def test_a_missing_bundle_is_reported_and_taken_up_again_when_it_returns(opened, own, launch):
    away = own.rename(own.with_name("away"))
    user = launch()
    assert user.sees("own.mote can't be opened, so the built-in one is in use")
    assert user.classify("wonderful") == "positive"
    away.rename(own)
    assert launch().classify("kuvi") == "kuvi_topic"


def test_corrections_stay_with_their_bundle_whose_file_is_never_changed(opened, own):
    data = own.read_bytes()
    opened.classify("kuvi kuvi kute")
    opened.tap("kute_topic")
    opened.go("teach")
    opened.tap("Save as file")
    opened.pick("The classifier alone", own)
    assert opened.sees("Save under another name")
    opened.go("classify")
    opened.tap(opened.shell.ids.chooser)
    opened.tap("Remove")
    assert opened.sees("It has corrections")
    opened.tap("Sentiment")
    assert opened.answer.headline != "kute_topic"
    assert not opened.shell.can_undo
    opened.tap(opened.shell.ids.chooser)
    opened.tap(opened.rows()[1])
    opened.tap(opened.shell.ids.undo)
    opened.tap(opened.shell.ids.chooser)
    opened.tap("Remove")
    assert (opened.titles(), own.read_bytes()) == (["Sentiment"], data)


def test_word_vectors_go_to_the_words_screen_and_leave_the_classifier(user, tmp_path):
    table = np.array([[1, 0], [0.9, 0.1], [0, 1]])
    writer.write(tmp_path / "birds.mote", writer.integer_parts(["penguin", "auk", "oak"], table, 1))
    user.drop(tmp_path / "birds.mote")
    assert [bar.name for bar in user.bars(user.ids.nearest)] == ["auk", "oak"]
    assert user.classify("wonderful") == "positive"
