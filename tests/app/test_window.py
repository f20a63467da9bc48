import ast
import gc
import time
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TABS = ("Classify", "Teach", "Files", "Words", "Help")


@pytest.mark.parametrize("size", [(360, 640), (800, 480)])
def test_every_screen_fits_and_has_touch_targets_of_48_dp(launch, topics, mail_file, size):
    from kivy.uix.behaviors import ButtonBehavior, FocusBehavior
    from kivy.uix.label import Label

    def check():
        user.draw()
        for widget in user.widgets((Label, ButtonBehavior, FocusBehavior)):
            left = widget.to_window(*widget.pos)[0]
            assert 0 <= left <= left + widget.width <= size[0] + 1, (user.page, widget)
            if isinstance(widget, ButtonBehavior | FocusBehavior):
                assert min(widget.size) >= 48, (user.page, widget)
            if isinstance(widget, Label):
                assert widget.texture_size[0] <= widget.width + 1, widget.text
                assert not (widget.is_shortened and len(widget.text) < 20), widget.text

    (mail_file.parent / "texts.csv").write_text("text,label\nbala,kuvi_topic\nbani,x\nkuvi,x\n")
    user = launch(size, bundle=str(topics), touch_screen=size[0] == 800)
    user.app.receive_text("bani")
    user.settle()
    for steps in (
        ["Classify", "Another label", "Classify", "topics"],
        ["Files", "Choose a file", "texts.csv", "See rows", "Row 3"],
        ["Files", "See rows", "Label several", "Files", "Find topics"],
        ["Files", "Label next", "The labels of", "Files", "Save a report"],
        ["Teach", "Start from a spreadsheet", "mail.csv", "login", "I cannot log in", "cannot"],
        ["Words", "Compare", "Help"],
    ):
        for step in steps:
            user.go(step.lower()) if step in TABS else user.tap(step)
            check()


def test_a_page_that_outgrows_the_window_starts_at_its_top(launch):
    user = launch((360, 780))
    view = user.ids.scroller
    assert view.viewport_size[1] <= view.height
    view.scroll_y = 0
    user.ids.text.replace("a lovely room, but the staff were rude " * 8)
    user.until(lambda: user.answer.headline)
    user.settle()
    assert view.viewport_size[1] > view.height and view.scroll_y == 1


def test_a_shared_text_is_shown_from_the_top_of_a_scrolled_page(launch):
    user = launch((360, 640))
    view = user.ids.scroller
    for text in ("a lovely room, but the staff were rude " * 8, "a rude guest, but fine food " * 9):
        assert view.viewport_size[1] > view.height
        view.scroll_y = 0
        user.app.receive_text(text)
        user.settle()
        assert view.viewport_size[1] > view.height and view.scroll_y == 1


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


def test_help_has_the_version_the_promise_and_the_theme_which_is_remembered(launch):
    user = launch()
    light = user.ids.text.field.foreground_color[:]
    user.press("f1")
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert user.sees(f"wordmote {version}") and user.sees("never leaves") and user.sees("GloVe")
    user.tap("Use the dark theme")
    assert sum(launch().ids.text.field.foreground_color) > sum(light)


@pytest.mark.parametrize("saved", [b"\xff{", b"[1]", b'{"dark": 3, "in_use": [], "opened": 1}'])
def test_damaged_settings_are_set_aside(launch, tmp_path, saved):
    folder = tmp_path / "home" / ".config" / "wordmote"
    folder.mkdir(parents=True)
    (folder / "settings.json").write_bytes(saved)
    assert launch().classify("wonderful") == "positive"


def test_settings_that_cannot_be_written_give_a_notice(user, tmp_path):
    (tmp_path / "home").write_text("a file where the folder should be")
    user.go("help")
    user.tap("Use the dark theme")
    assert user.sees("won't be remembered")


def test_escape_leaves_the_picker_then_the_tab(user):
    user.press("ctrl+3", "ctrl+o")
    steps = [(user.press("escape"), user.page.title) for _ in range(4)]
    # The third takes the cursor out of the box.
    assert steps == [(True, "Files"), (True, "Classify"), (True, "Classify"), (False, "Classify")]


def test_a_pi_is_worked_by_touch_alone(launch, tmp_path, monkeypatch):
    from wordmote_app.screens import file_picker
    from wordmote_app.widgets.keyboard import Key, Keyboard

    def key(name):
        return next(key for key in user.widgets(Key) if key.name == name)

    user = launch((800, 480), touch_screen=True)
    box = user.ids.text
    assert not user.widgets(Keyboard)
    user.tap(box.field)
    for name in ("shift", *"Goox", "backspace", "d", "space", "123", "😍"):
        user.tap(key(name), settle=False)
    user.settle()
    assert (box.text, user.answer.headline) == ("Good 😍", "positive")
    (keyboard,) = user.widgets(Keyboard)
    assert all(min(found.size) >= 48 for found in user.widgets(Key))
    for widget in (box, user.answer.ids.bars):
        assert widget.to_window(*widget.pos)[1] >= keyboard.top

    user.until(lambda: key("backspace").state == "normal")  # Kivy ends a quick tap late.
    user.touch("down", *(place := user.locate(key("backspace"))))
    user.until(lambda: not box.text)
    user.touch("up", *place)
    user.tap(key("7"))
    released = time.monotonic()
    user.until(lambda: time.monotonic() > released + 0.2)
    assert box.text == "7"
    user.tap(key("hide"))
    assert not user.widgets(Keyboard)

    (stick := tmp_path / "media" / "STICK").mkdir(parents=True)
    (stick / "notes.txt").write_text("wonderful\n")
    monkeypatch.setattr(file_picker, "drives", lambda: [stick])
    user.go("files")
    user.tap("Choose a file")
    user.tap("USB: STICK")
    user.tap("notes.txt")
    assert user.sees("1 row")
    quits = []
    user.shell.quit = lambda: quits.append(True)
    user.go("help")
    user.double_tap(user.shell.ids.quit)
    assert not quits
    user.tap(user.rows()[1])
    assert quits


def test_state_needs_no_widget_no_screen_needs_the_app_and_kivy_keeps_its_private_methods(user):
    from kivy.event import EventDispatcher

    package = ROOT / "app" / "wordmote_app"
    for path in package.rglob("*.py"):
        nodes = ast.walk(ast.parse(path.read_text("utf-8")))
        imported = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
        assert "wordmote_app.app" not in imported or path.name == "cli.py"
        if path.parent.name == "state":
            assert not [x for x in imported if {"uix", "widgets", "screens"} & set(x.split("."))]
    classes = [EventDispatcher]
    for found in classes:
        classes += found.__subclasses__()
        if found.__module__.startswith("wordmote_app"):
            private = {name for name in vars(found) if name[0] == "_" and name[1] != "_"}
            for base in found.__mro__:
                assert not (base.__module__.startswith("kivy") and private & set(vars(base))), found


def test_a_rows_text_keeps_to_its_two_lines(launch, tmp_path):
    from kivy.uix.label import Label

    words = "I, a to if it is we at my of an To We Yo " * 6
    texts = (words[i:] for i in (0, 3, 5, 8))
    (tmp_path / "rows.txt").write_text("\n".join(texts))
    user = launch((360, 640))
    user.drop(tmp_path / "rows.txt")
    user.tap("See rows")
    for view in user.rows():
        title, note = (x for x in view.ids.column.walk(restrict=True) if isinstance(x, Label))
        assert title.height < 2.6 * title.font_size and title.right <= view.width
        assert note.y >= view.ids.options.top - 6  # A button's margin.


def test_a_hidden_part_that_outlives_its_page_breaks_nothing(user):
    from kivy.lang import Builder

    from wordmote_app.state.typing import typing

    page = Builder.load_string(
        "Column:\n    Row:\n        shown: root.disabled or typing.by_touch\n"
    )
    (hidden,) = page._members
    del page
    gc.collect()
    for by_touch in (True, False):
        typing.by_touch = by_touch
        assert hidden.shown == by_touch
