"""Looks up a word, works out a sum of words, or compares two sentences."""

from functools import partial
from typing import Any

from kivy.clock import Clock
from kivy.properties import BooleanProperty, NumericProperty, ObjectProperty, StringProperty

from wordmote_app.context import Context
from wordmote_app.screens.page import Page
from wordmote_app.state.words import Finding, compare, find, nearest
from wordmote_app.state.worker import Worker
from wordmote_app.widgets.parts import Bar, load_layout
from wordmote_app.wording import brief

# What the boxes of each mode hold at first.
OPENINGS = {
    "Look up": ("penguin", ""),
    "Add up": ("king - man + woman", ""),
    "Compare": ("I want my money back", "can I get a refund?"),
}


class WordsPage(Page):
    waits = True
    mode = StringProperty()
    finding = ObjectProperty(Finding(), rebind=True)
    headline = StringProperty()
    cosine = NumericProperty()
    problem = StringProperty()
    # The neighbours on show are those of an earlier question, and are dimmed.
    scanning = BooleanProperty(False)

    def __init__(self, context: Context) -> None:
        super().__init__(context.library, title="Words")
        self._library = context.library
        self._finder, self._scanner = Worker(self._clear), Worker(self._clear)
        self._texts = dict(OPENINGS)
        self._entries = self.ids.first, self.ids.second
        self._ask = Clock.create_trigger(lambda _: self.refresh(), -1)
        for entry in self._entries:
            entry.bind(text=self._ask)
        self.ids.modes.choices = list(OPENINGS)
        self.switch("Look up")

    def first_focus(self) -> Any:
        return self.ids.first.field

    def switch(self, mode: str) -> None:
        if self.mode:
            self._texts[self.mode] = self._entries[0].text, self._entries[1].text
        self.mode, self.role = mode, "" if mode == "Compare" else "vectors"
        self._entries[0].text, self._entries[1].text = self._texts[mode]
        self._clear()
        self._ask()

    def look_up(self, word: str) -> None:
        self.switch("Look up")
        self.ids.first.text = brief(word, 100)

    def refresh(self) -> None:
        first, second = (entry.text.strip() for entry in self._entries)
        asked = self.mode, self._library.in_use["vectors"], first, second
        if not first or self.mode == "Compare" and not second:
            self._clear()
        elif asked != self._asked and self.mode == "Compare":
            self._finder.submit(partial(compare, first, second), self._show_likeness)
        elif asked != self._asked:
            self.scanning = True
            self._finder.submit(partial(find, asked[1], first), self._show_finding)
            self._scanner.submit(partial(nearest, asked[1], first), self._show_nearest)
        self._asked: object = asked

    def _clear(self, problem: str = "") -> None:
        self._finder.cancel()
        self._scanner.cancel()
        self.finding, self.headline, self.problem = Finding(), "", problem
        self.scanning, self._asked = False, None
        self.ids.nearest.show([])

    def _show_likeness(self, found: tuple[str, float]) -> None:
        (self.headline, self.cosine), self.problem = found, ""

    def _show_finding(self, finding: Finding) -> None:
        self.finding, self.problem = finding, ""

    def _show_nearest(self, found: list[tuple[str, float]]) -> None:
        self.scanning = False
        if self.mode == "Add up" and found:
            self.headline = brief(found[0][0])
        self.ids.nearest.show([Bar(x, cosine, f"{cosine:.0%}", key=x) for x, cosine in found])


load_layout(__file__)
