"""Answers as you type."""

from typing import Any

from kivy.clock import Clock
from kivy.properties import StringProperty

from wordmote_app.context import Context
from wordmote_app.screens.answer import AnswerView  # noqa: F401  (classify.kv uses it)
from wordmote_app.screens.page import Page
from wordmote_app.state.predictor import suggestions
from wordmote_app.state.worker import Worker
from wordmote_app.widgets.parts import load_layout


class ClassifyPage(Page):
    waits = teaches = True
    obstacle = StringProperty()

    def __init__(self, context: Context) -> None:
        self.context = context
        super().__init__(context.library, title="Classify", role="classifier")
        self._suggester = Worker(context.navigator.notify)
        self.ids.answer.attach(context)
        # One edit changes a box's text several times; the trigger joins them.
        self._ask = Clock.create_trigger(lambda _: self.ids.answer.show(self.ids.text.text), -1)
        self.ids.text.bind(text=self._ask)

    def refresh(self) -> None:
        predictor, self.obstacle = self.context.library.predictor, self.context.library.obstacle
        self._suggester.submit(
            lambda: suggestions(predictor),
            lambda found: setattr(self.ids.examples, "choices", found),
        )
        self._ask()

    def take(self, text: str) -> None:
        """A text that was not typed here. The page returns to its top, where the text is."""
        self.ids.scroller.scroll_y = 1
        self.ids.text.replace(text)

    def shortcuts(self) -> dict[str, Any]:
        return {"v": self.ids.text.paste, "c": self.ids.answer.copy, "backspace": self._erase}

    def _erase(self) -> None:
        if self.ids.text.held:
            self.ids.text.replace("")
            self.ids.text.field.focus = True


load_layout(__file__)
