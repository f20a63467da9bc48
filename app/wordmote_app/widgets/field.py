"""Boxes to type in."""

from typing import Any

from kivy.core.clipboard import Clipboard
from kivy.properties import BooleanProperty, StringProperty
from kivy.uix.textinput import TextInput

from wordmote import limits
from wordmote_app.state.typing import typing
from wordmote_app.widgets.parts import Row, Surface, load_layout
from wordmote_app.wording import drawable

# Kivy's box measures and draws every line of its text, seen or not.
EDITABLE_CHARACTERS = 2000
# One line is one texture, and small GPUs stop at 2,048 pixels or so.
LINE_CHARACTERS = 200


class Field(TextInput):
    __events__ = ("on_overflow", "on_lines")
    repeats = True  # A double tap selects a word.

    def paste(self) -> None:
        lines = list(filter(None, map(str.strip, (Clipboard.paste() or "").splitlines())))
        if self.multiline or len(lines) < 2 or not self.dispatch("on_lines", lines):
            super().paste()

    def on_lines(self, lines: list[str]) -> None:
        """Fired when several are pasted into one line. They are joined unless a handler is True."""

    def insert_text(self, substring: str, from_undo: bool = False) -> None:
        limit = EDITABLE_CHARACTERS if self.multiline else LINE_CHARACTERS
        if len(self.text) + len(substring) <= limit:
            super().insert_text(drawable(substring), from_undo)
        else:
            place = self.cursor_index()
            self.dispatch("on_overflow", self.text[:place] + substring + self.text[place:])

    def on_overflow(self, text: str) -> None:
        """Fired with what the text would have become."""

    def on_focus(self, _: Any, focus: bool) -> None:
        if focus or typing.field is self:
            typing.field = self if focus else None


class Entry(Surface, Row):
    """One line. Enter, or the button that `icon` gives it, submits the text."""

    __events__ = ("on_submit", "on_overflow")
    text = StringProperty()
    hint = StringProperty()
    icon = StringProperty()

    @property
    def field(self) -> Field:
        return self.ids.field.__self__

    def submit(self) -> None:
        if self.text.strip():
            self.dispatch("on_submit", self.text.strip())

    def on_submit(self, text: str) -> None:
        """Fired with a text that is not blank."""

    def on_overflow(self, text: str) -> None:
        """Runs unless a handler has found room for the text, and returned True."""
        typing.refuse(LINE_CHARACTERS)


class TextBox(Surface, Row):
    """A text of any length. One that is too long to edit is held whole, and its opening shown."""

    text = StringProperty()
    hint = StringProperty()
    held = BooleanProperty(False)

    @property
    def field(self) -> Field:
        return self.ids.field.__self__

    def replace(self, text: str) -> None:
        if len(text) > limits.TEXT_CHARACTERS:
            typing.refuse(limits.TEXT_CHARACTERS)
            return
        text, field = drawable(text).replace("\r\n", "\n"), self.field
        self.held = len(text) > EDITABLE_CHARACTERS
        field.cancel_selection()
        field.reset_undo()
        field.text, self.text = "" if self.held else text, text
        if self.held:
            field.focus = False
        elif len(field.text) > 100:  # The cursor decides which lines are in view.
            field.cursor = 0, 0

    def paste(self) -> None:
        if text := Clipboard.paste():
            self.replace(text)


load_layout(__file__)
