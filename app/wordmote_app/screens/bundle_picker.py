"""Chooses the classifier, or the word list, and opens others."""

from collections.abc import Callable
from typing import Any

from wordmote_app.context import Context
from wordmote_app.host import Document
from wordmote_app.screens.page import Page
from wordmote_app.screens.teach import name_new_classifier
from wordmote_app.state import handover
from wordmote_app.state.training_set import TrainingSet
from wordmote_app.widgets.parts import load_layout
from wordmote_app.widgets.rows import Item, Option


def open_classifier(context: Context, document: Document, opened: Callable[[str], None]) -> None:
    """A bundle, whose role `opened` is told, or a colleague's classifier with its examples."""

    def received(training_set: TrainingSet) -> None:
        context.navigator.show(context.navigator.tab)
        context.navigator.show("teach")
        context.teacher.take_over(training_set)

    if document.name.lower().endswith(handover.SUFFIX):
        context.library.receive(document, received)
    else:
        context.library.open(document, opened)


class BundlePickerPage(Page):
    def __init__(self, context: Context, role: str) -> None:
        self.context, self.kind = context, role
        title = "Classifiers" if role == "classifier" else "Word lists"
        super().__init__(context.library, title=title)

    def refresh(self) -> None:
        self._choices = self.context.library.choices(self.kind)
        self.ids.rows.show(len(self._choices), self._item)

    def first_focus(self) -> Any:
        return self.ids.rows.__self__

    def shortcuts(self) -> dict[str, Any]:
        return {"o": self.browse, "n": self.create}

    def use(self, index: int) -> None:
        self.context.library.use(self._choices[index].path, self.kind)
        self.context.navigator.back()

    def forget(self, index: int) -> None:
        self.context.library.forget(self._choices[index].path)

    def create(self) -> None:
        name_new_classifier(self.context)

    def browse(self) -> None:
        self.context.host.open_document([".mote", handover.SUFFIX], self._open)

    def _open(self, document: Document) -> None:
        def opened(role: str) -> None:
            if self.context.navigator.page is self:
                self.context.navigator.back()
            if role != self.kind:
                self.context.navigator.show("words" if role == "vectors" else "classify")

        open_classifier(self.context, document, opened)

    def _item(self, index: int) -> Item:
        library, choice = self.context.library, self._choices[index]
        chosen = choice.path == library.in_use[self.kind]
        icon, tone = ("chosen", "accent") if chosen else ("unchosen", "muted")
        options = (Option("Remove"),) if library.can_forget(choice.path) else ()
        return Item(choice.name, choice.note, icon, tone, options)


load_layout(__file__)
