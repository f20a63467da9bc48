"""Marks the values in an example: tap its words, and then the name of their slot."""

from collections.abc import Callable
from typing import Any

from kivy.clock import Clock
from kivy.properties import BooleanProperty, ObjectProperty, StringProperty

from wordmote_app.screens.asking import ChoicePage, NamePage
from wordmote_app.state import values
from wordmote_app.state.navigator import Navigator
from wordmote_app.state.values import Entities, Span
from wordmote_app.widgets.parts import Column, Surface, Tappable, load_layout
from wordmote_app.widgets.rows import Item, clipped
from wordmote_app.wording import brief, quoted

MOST_WORDS = 50
NEW_WORDS = 8  # Their buttons are slow to make, so they come a few a frame.
SHOWN_SLOTS = 6


class WordButton(Tappable, Surface):
    fitted = staticmethod(clipped)
    text = StringProperty()
    slot = StringProperty()
    selected = BooleanProperty(False)
    span: Span


class Marker(Surface, Column):
    """A word's button keeps its size and place when it is marked."""

    selection = ObjectProperty(None, allownone=True)  # A span of the text.
    hint = StringProperty()
    summary = StringProperty()
    can_unmark = BooleanProperty(False)
    has_more = BooleanProperty(False)  # Slots, than have a button.

    def attach(
        self, navigator: Navigator, text: str, entities: Entities, slots: Callable[[], list[str]]
    ) -> None:
        self._navigator, self._known = navigator, slots
        self._text, self._marks, self._slots = text, entities, list[str]()
        self._draw = Clock.create_trigger(self._show)
        self._show()

    @property
    def entities(self) -> Entities:
        """The marks of words that have been deleted are held back, in case they are typed again."""
        return values.moved(self._marks, self._text)

    def edit(self, text: str) -> None:
        if text != self._text:
            self._text, self.selection = text, None
            self._draw()

    def select(self, word: Span) -> None:
        """A second word extends the selection to it. One within the selection ends it."""
        value, old = values.value_at(self.entities, word), self.selection
        start, end = (value.start, value.end) if value else word
        if old and old[0] < word[1] and word[0] < old[1]:
            self.selection = None
        else:
            self.selection = (min(start, old[0]), max(end, old[1])) if old else (start, end)
        self._show()

    def mark(self, slot: str | None) -> None:
        if self.selection:
            self._marks = values.with_value(self.entities, self._text, self.selection, slot)
            self.selection = None
            self._show()

    def name_slot(self) -> None:
        def named(typed: str) -> None:
            self.mark(values.slot_name(typed, self._slots))

        said = quoted(self._text[slice(*self.selection)])
        hint = f"What kind of value is {said}? Such as room, item or duration."
        self._navigator.open(NamePage(self._navigator, "New slot", hint, "", named))

    def choose_slot(self) -> None:
        choices = [(Item(slot), slot) for slot in self._slots]
        self._navigator.open(ChoicePage(self._navigator, "Which slot?", choices, self.mark))

    def _show(self, *_: Any) -> None:
        entities, selection, box = self.entities, self.selection, self.ids.words
        spans = values.words(self._text[: 100 * MOST_WORDS])[:MOST_WORDS]
        for button in box.children[: max(len(box.children) - len(spans), 0)]:
            box.remove_widget(button)
        for _index in range(min(len(spans) - len(box.children), NEW_WORDS)):
            box.add_widget(WordButton(on_release=lambda button: self.select(button.span)))
        if len(box.children) < len(spans):
            self._draw()
        for button, span in zip(reversed(box.children), spans, strict=False):
            value = values.value_at(entities, span)
            button.span, button.text = span, brief(self._text[slice(*span)], 20)
            button.slot = brief(value.name, 30) if value else ""
            button.selected = bool(selection and selection[0] < span[1] and span[0] < selection[1])
        own = (entity.name for entity in entities if entity.text)
        self._slots = list(dict.fromkeys([*self._slots, *self._known(), *own]))
        self.ids.slots.choices = self._slots[:SHOWN_SLOTS]
        self.has_more = len(self._slots) > SHOWN_SLOTS
        self.can_unmark = bool(selection and values.value_at(entities, selection))
        self.summary = values.described(entities)
        self.hint = "Then tap its slot: the kind of value that it is"
        if selection:
            self.hint = f"Mark {quoted(self._text[slice(*selection)])} as"


load_layout(__file__)
