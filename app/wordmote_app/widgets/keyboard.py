"""The on-screen keyboard, for a touch screen whose system has none."""

from typing import Any

from kivy.clock import Clock
from kivy.properties import StringProperty
from kivy.uix.behaviors import ButtonBehavior, FocusBehavior
from kivy.uix.boxlayout import BoxLayout

from wordmote_app.icons import ICONS
from wordmote_app.state.typing import typing
from wordmote_app.widgets.parts import Row, Surface, Word, load_layout

LAYOUTS = {
    "letters": [
        "q w e r t y u i o p backspace",
        "a s d f g h j k l ' enter",
        "shift z x c v b n m , . ?",
        "123 - + space ! hide",
    ],
    "symbols": [
        "1 2 3 4 5 6 7 8 9 0 backspace",
        '@ # $ % & * ( ) = " enter',
        "/ _ ~ : ; 🙂 😍 👍 👎 😢 😡",
        "abc - + space ! hide",
    ],
}
# How long backspace is held before it repeats, and then between two repeats.
REPEAT_DELAY, REPEAT_SECONDS = 0.4, 0.06


class Key(ButtonBehavior, Surface, Word):
    name = StringProperty()

    @property
    def repeats(self) -> bool:
        return self.name != "hide"


class Keyboard(BoxLayout):
    def on_kv_post(self, _: Any) -> None:
        self._repeat = Clock.create_trigger(self._erase_again)
        for names in LAYOUTS["letters"]:
            self.add_widget(row := Row(spacing=0))
            for _ in names.split():
                row.add_widget(Key(on_press=self._press, on_release=self._release))
        self._lay_out("letters")

    def _lay_out(self, layout: str, capitals: bool = False) -> None:
        self._capitals = capitals
        for row, names in zip(reversed(self.children), LAYOUTS[layout], strict=True):
            for key, name in zip(reversed(row.children), names.split(), strict=True):
                key.name = name.upper() if capitals and len(name) == 1 else name
                key.text = ICONS.get(name, key.name)

    def on_touch_down(self, touch: Any) -> bool:
        if self.collide_point(*touch.pos):
            FocusBehavior.ignored_touch.append(touch)  # The cursor stays where it is.
        return super().on_touch_down(touch)

    def _press(self, key: Key) -> None:
        if key.name == "backspace":
            self._held = key
            self._send(8, "backspace")
            self._repeat.cancel()
            self._repeat.timeout = REPEAT_DELAY
            self._repeat()

    def _erase_again(self, _: float) -> None:
        if self._held.state == "down" and typing.field:
            self._send(8, "backspace")
            self._repeat.timeout = REPEAT_SECONDS
            self._repeat()

    def _send(self, code: int, name: str) -> None:
        if typing.field:
            typing.field.keyboard_on_key_down(None, (code, name), None, [])

    def _release(self, key: Key) -> None:
        if typing.field is None:
            return
        match key.name:
            case "123":
                self._lay_out("symbols")
            case "abc":
                self._lay_out("letters")
            case "shift":
                self._lay_out("letters", not self._capitals)
            case "hide":
                typing.field.focus = False
            case "enter":
                self._send(13, "enter")
            case "backspace":
                self._repeat.cancel()
            case _:
                typing.field.keyboard_on_textinput(None, " " if key.name == "space" else key.name)
                if self._capitals:
                    self._lay_out("letters")


load_layout(__file__)
