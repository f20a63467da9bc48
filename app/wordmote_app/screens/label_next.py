"""One suggested row at a time, to label with one tap."""

from functools import partial
from typing import Any

from kivy.properties import BooleanProperty, StringProperty

from wordmote_app.context import Context
from wordmote_app.screens.asking import LabelChoicePage
from wordmote_app.screens.page import Page
from wordmote_app.state.labelling import Labelling
from wordmote_app.state.predictor import Answer
from wordmote_app.state.training import verdict
from wordmote_app.state.worker import Worker
from wordmote_app.widgets.parts import load_layout
from wordmote_app.widgets.rows import Item
from wordmote_app.wording import NO_LABEL, brief, counted

IN_SIGHT = 5  # So many labels keep their places. Of more, the likeliest come first.
SHOWN_CHARACTERS = 1500


class LabelNextPage(Page):
    waits = teaches = True
    text = StringProperty()
    status = StringProperty()
    has_row = BooleanProperty(False)

    def __init__(self, context: Context, texts: list[str]) -> None:
        self.context, self._guesser = context, Worker(context.navigator.notify)
        self._labelling = Labelling(context.library, texts, context.navigator.notify)
        self._asked: str | None = None
        self._shown: str | None = None
        self._guess = Answer((), 0.0)
        super().__init__(context.library, self._labelling, title="Label next")

    def refresh(self) -> None:
        library, text = self.context.library, self._labelling.current()
        predictor, training_set = library.predictor, library.predictor.training_set
        self.status = counted(len(training_set.examples), "example")
        if library.report and library.report.accuracy is not None:
            self.status += f" · {verdict(training_set, library.report)[0]}"
        if text is None or predictor.classifier is None:
            self._guesser.cancel()
            self._show(text, Answer((), 0.0))
        elif text != self._asked:  # A later guess would move the labels under a finger.
            self._guesser.submit(lambda: predictor.answer(text)[0], partial(self._show, text))
        self._asked = text

    def first_focus(self) -> Any:
        return self.ids.rows.__self__

    def choose(self, index: int) -> None:
        self._teach(self._shown, self._labels[index])

    def choose_another(self) -> None:
        chosen = partial(self._teach, self._shown)
        self.context.navigator.open(LabelChoicePage(self.context, self._guess.likely, chosen))

    def skip(self) -> None:
        if self._shown:
            self._labelling.skip(self._shown)

    def _teach(self, text: str | None, label: str | None) -> None:
        if text:
            self.context.teacher.teach([text], () if label is None else (label,), quietly=True)

    def _show(self, text: str | None, guess: Answer) -> None:
        is_new, self._shown, self._guess, self.has_row = (
            text != self._shown,
            text,
            guess,
            bool(text),
        )
        waiting = "No row is left to label." if self._labelling.is_exhausted else "Choosing rows…"
        self.text = brief(text, SHOWN_CHARACTERS) if text else waiting
        known = self.context.library.predictor.labels
        likely = [x for x in guess.likely if x in known] if len(known) > IN_SIGHT else []
        labels: list[str | None] = (
            [*dict.fromkeys([*likely, *known]), None] if known and text else []
        )
        self._labels = labels

        def item(index: int) -> Item:
            if (label := labels[index]) in guess.labels:
                return Item(label or "", "Its guess", "chosen", "accent")
            return Item(NO_LABEL if label is None else label, icon="unchosen")

        self.ids.rows.show(len(labels), item, from_top=is_new)
        if is_new:
            self.ids.scroller.scroll_y = 1


load_layout(__file__)
