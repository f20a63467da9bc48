"""The on-screen keyboard, for a touch screen whose system has none."""

from typing import Any

from kivy.factory import Factory
from kivy.properties import ObjectProperty, StringProperty
from kivy.uix.boxlayout import BoxLayout

from wordmote_app.icons import ICONS
from wordmote_app.widgets import Surface, Tappable, Word, load_layout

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


class Key(Tappable, Surface, Word):
    name = StringProperty()


class Keyboard(BoxLayout):
    field = ObjectProperty(None, allownone=True)

    def on_kv_post(self, _: Any) -> None:
        self._lay_out("letters")

    def _lay_out(self, layout: str, capitals: bool = False) -> None:
        self._capitals = capitals
        self.clear_widgets()
        for names in LAYOUTS[layout]:
            row = Factory.Row()
            row.spacing = 0
            for name in names.split():
                name = name.upper() if capitals and len(name) == 1 else name
                row.add_widget(Key(name=name, text=ICONS.get(name, name), on_release=self._press))
            self.add_widget(row)

    def _press(self, key: Key) -> None:
        if self.field is None:
            return
        match key.name:
            case "123":
                self._lay_out("symbols")
            case "abc":
                self._lay_out("letters")
            case "shift":
                self._lay_out("letters", not self._capitals)
            case "hide":
                self.field.focus = False
            case "backspace" | "enter":
                code = 8 if key.name == "backspace" else 13
                self.field.keyboard_on_key_down(None, (code, key.name), None, [])
            case _:
                self.field.keyboard_on_textinput(None, " " if key.name == "space" else key.name)
                if self._capitals:
                    self._lay_out("letters")


load_layout(__file__)
