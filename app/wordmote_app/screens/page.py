"""What every page has in common."""

from typing import Any

from kivy.clock import Clock
from kivy.metrics import dp
from kivy.properties import StringProperty
from kivy.uix.boxlayout import BoxLayout

from wordmote_app.state.changing import Changing
from wordmote_app.widgets.parts import Arranged


class Page(Arranged, BoxLayout):
    """Fills the window under its title. While it is on show, it follows the state it watches."""

    title = StringProperty()
    role = StringProperty()  # "classifier" or "vectors", to offer the choice of one by the title.
    teaches = False  # Whether examples can change on it, and so be undone.
    waits = False  # Whether it is still there after a visit to another tab.
    asks = False  # Whether it is there only to be typed in, and so raises the keyboard.

    def __init__(self, *watched: Changing, **properties: Any) -> None:
        self._watched, self.last_focus = watched, None
        self._changed = Clock.create_trigger(lambda _: self.refresh(), -1)
        super().__init__(orientation="vertical", spacing=dp(8), **properties)

    def enter(self) -> None:
        for state in self._watched:
            state.bind(on_change=self._changed)
        self.refresh()

    def leave(self, focus: Any) -> None:
        self.last_focus = focus
        self._changed.cancel()
        for state in self._watched:
            state.unbind(on_change=self._changed)

    def refresh(self) -> None:
        """Shows the state as it now is."""

    def first_focus(self) -> Any:
        """Where the keys start, if not at the first thing that can be tapped."""

    def shortcut(self, key: str) -> bool:
        """Ctrl and a letter, or Backspace outside a box. Returns whether it was used."""
        action = self.shortcuts().get(key)
        if action:
            action()
        return action is not None

    def shortcuts(self) -> dict[str, Any]:
        return {}
