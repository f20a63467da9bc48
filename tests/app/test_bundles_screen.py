import shutil

import numpy as np
import pytest

from wordmote import writer
from wordmote_app.wording import size


@pytest.fixture
def own(topics, tmp_path):
    return shutil.copy(topics, tmp_path / "own.mote")


@pytest.fixture
def opened(user, own):
    user.go("bundles")
    user.tap("Open a .mote file")
    user.tap("own.mote")
    return user


def test_an_opened_bundle_shows_its_facts_and_is_selected_at_the_next_start(opened, own, launch):
    assert {size(own.stat().st_size), "150", "numpy"} <= set(opened.texts())
    opened.tap("Show more labels")
    assert opened.sees("kuvi_topic")
    assert launch().classify("kuvi") == "kuvi_topic"


def test_a_bad_file_gives_a_message_and_changes_nothing(opened, own, launch, tmp_path):
    data = own.read_bytes()
    flipped = data[:-9000] + bytes([data[-9000] ^ 1]) + data[-8999:]
    for content in (b"not a bundle", data[:-1], flipped):
        (tmp_path / "bad.mote").write_bytes(content)
        opened.app.notify("")
        opened.pick("Open a .mote file", "bad.mote")
        assert opened.sees("bad.mote is damaged")
        assert opened.app.library.classifier.bundle.path == str(own)
    assert launch().classify("kuvi") == "kuvi_topic"


def test_a_missing_bundle_is_reported_and_taken_up_again_when_it_returns(opened, own, launch):
    away = own.rename(own.with_name("away"))
    user = launch()
    assert user.sees("own.mote")
    assert user.sees("The built-in bundle is in use")
    assert user.classify("wonderful") == "positive"
    away.rename(own)
    assert launch().classify("kuvi") == "kuvi_topic"


def test_choosing_a_bundle_answers_the_text_again(opened):
    opened.go("classify")
    assert opened.classify("wonderful") == "No answer"
    opened.go("bundles")
    opened.tap("sentiment.mote")
    opened.go("classify")
    assert opened.ids.headline.text == "positive"


def test_a_forgotten_bundle_leaves_the_list_but_not_the_disk(opened, own, launch):
    opened.tap(opened.ids.classifier.ids.rows.children[0].ids.forget)
    assert not opened.sees("own.mote")
    assert own.exists()
    assert launch().classify("wonderful") == "positive"


def test_word_vectors_go_to_the_words_screen_and_leave_the_classifier(user, tmp_path):
    table = np.array([[1, 0], [0.9, 0.1], [0, 1]])
    writer.write(tmp_path / "birds.mote", writer.integer_parts(["penguin", "auk", "oak"], table, 1))
    user.go("bundles")
    user.pick("Open a .mote file", "birds.mote")
    user.go("words")
    assert [word for word, _ in user.bars(user.ids.nearest)] == ["auk", "oak"]
    user.go("classify")
    assert user.classify("wonderful") == "positive"
