import pytest

from wordmote.bundle import Bundle

BACK = 27


@pytest.mark.parametrize("size", [(360, 640), (800, 480), (920, 600)])
def test_every_screen_fits_and_has_touch_targets_of_48_dp(launch, topics, tmp_path, size):
    from kivy.uix.behaviors import ButtonBehavior, FocusBehavior
    from kivy.uix.label import Label

    def check():
        for widget in user.widgets((Label, ButtonBehavior, FocusBehavior)):
            left = widget.to_window(*widget.pos)[0]
            assert 0 <= left <= left + widget.width <= size[0], widget
            if isinstance(widget, ButtonBehavior | FocusBehavior):
                assert min(widget.size) >= 48, widget
            if isinstance(widget, Label):
                assert widget.texture_size[0] <= widget.width + 1, widget.text
                assert not (widget.is_shortened and len(widget.text) < 20), widget.text

    (tmp_path / "texts.txt").write_text("bala\nbani\nkuvi\n")
    user = launch(size, bundle=Bundle(topics))
    check()
    user.classify("bani")
    check()
    for screen in ("words", "bundles", "files"):
        user.go(screen)
        check()
    user.tap("Choose a file")
    check()
    user.tap("texts.txt")
    check()


def test_text_has_enough_contrast_in_both_themes(window):
    from kivy.utils import rgba

    from wordmote_app.theme import PALETTE

    def luminance(colour):
        linear = [((value + 0.055) / 1.055) ** 2.4 for value in rgba(colour)]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    for text in ("ink", "muted", "accent", "against"):
        for ground in ("page", "card", "wash"):
            for pair in zip(PALETTE[text], PALETTE[ground], strict=True):
                darker, lighter = sorted(map(luminance, pair))
                assert lighter / darker >= 4.5, pair


def test_the_theme_is_switched_and_remembered(launch):
    user = launch()
    light = user.ids.text.foreground_color[:]
    user.tap(user.app.root.ids.switch_theme)
    dark = user.ids.text.foreground_color[:]
    assert sum(dark) > sum(light)
    assert launch().ids.text.foreground_color == dark


@pytest.mark.parametrize("saved", [b"\xff{", b"[1]", b'{"dark": 3, "in_use": [], "opened": 1}'])
def test_damaged_settings_are_set_aside(launch, tmp_path, saved):
    folder = tmp_path / "home" / ".config" / "wordmote"
    folder.mkdir(parents=True)
    (folder / "settings.json").write_bytes(saved)
    assert launch().classify("wonderful") == "positive"


def test_settings_that_cannot_be_written_give_a_notice(launch, tmp_path):
    (tmp_path / "home").write_text("a file where the folder should be")
    user = launch()
    user.tap(user.app.root.ids.switch_theme)
    assert user.sees("won't be remembered")


def test_back_leaves_the_box_then_the_picker_then_the_screen(user):
    user.go("files")
    user.tap("Choose a file")
    user.tap(user.ids.name.field)
    steps = [(user.press(BACK), user.app.page.title) for _ in range(4)]
    assert steps == [(True, "Open"), (True, "Files"), (True, "Classify"), (False, "Classify")]


def test_the_on_screen_keyboard_types_and_leaves_the_answer_in_view(launch):
    from wordmote_app.keyboard import Key, Keyboard

    def press(*names):
        for name in names:
            user.tap(next(key for key in user.widgets(Key) if key.name == name), settle=False)
            user.frames(2)
        user.settle()

    user = launch((800, 480), touch_screen=True)
    assert not user.widgets(Keyboard)
    user.tap(user.ids.text)
    press("shift", *"Goox", "backspace", "d", "space", "123", "😍")
    assert (user.ids.text.text, user.ids.headline.text) == ("Good 😍", "positive")
    (keyboard,) = user.widgets(Keyboard)
    assert all(min(key.size) >= 48 for key in user.widgets(Key))
    for widget in (user.ids.text, user.ids.bars):
        assert widget.to_window(*widget.pos)[1] >= keyboard.top
    press("hide")
    assert not user.widgets(Keyboard)
