"""A classifier's labels, how good it is, and the ways to add to it and take it away."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from kivy.properties import BooleanProperty, NumericProperty, StringProperty

from wordmote.tables import Question, Reading
from wordmote.tables.spreadsheet import write_rows
from wordmote_app.context import Context
from wordmote_app.host import Document
from wordmote_app.screens.asking import ChoicePage, NamePage, ask
from wordmote_app.screens.examples import DoubtsPage, LabelPage
from wordmote_app.screens.page import Page
from wordmote_app.state.sheet import SUFFIXES, example_rows, read_examples
from wordmote_app.state.training import Standing, missing, need, verdict
from wordmote_app.state.training_set import Example, spelling
from wordmote_app.state.worker import Worker
from wordmote_app.widgets.parts import Bar, load_layout
from wordmote_app.widgets.rows import Item
from wordmote_app.wording import NO_LABEL, counted, percent, plain_message, quoted

LISTED_LABELS = 8


def name_new_classifier(context: Context) -> None:
    def named(name: str) -> None:
        context.navigator.show("teach")
        context.teacher.create(name)

    hint = "Give it a name, such as Support mail."
    context.navigator.open(NamePage(context.navigator, "New classifier", hint, "", named))


class TeachPage(Page):
    waits = teaches = True
    own = BooleanProperty(False)  # It is made from examples alone, and corrects no other.
    headline = StringProperty()
    sentence = StringProperty()
    busy = BooleanProperty(False)
    ready = BooleanProperty(False)
    examples = NumericProperty()
    doubts = NumericProperty()
    labels = NumericProperty()
    deletable = BooleanProperty(False)

    def __init__(self, context: Context) -> None:
        self.context, self._reader = context, Worker(context.navigator.notify, dutiful=True)
        self._shown = ""
        super().__init__(context.library, title="Teach", role="classifier")

    def refresh(self) -> None:
        library = self.context.library
        library.ensure_review()
        training_set, self.busy = library.predictor.training_set, library.busy
        self.own, self.examples = training_set.start is None, len(training_set.examples)
        self.deletable = bool(self.own or training_set.labels or training_set.examples)
        self.headline, self.sentence = verdict(training_set, library.review)
        if library.problem:
            self.headline, self.sentence = "It can't learn", library.problem
        elif library.busy and self.own and not (missing(training_set) or library.review.standings):
            self.headline, self.sentence = "Learning…", counted(self.examples, "example")
        self.ready = library.predictor.classifier is not None and not library.problem
        self.doubts = len(library.doubts())
        bars = self._bars()
        if self._shown != library.in_use["classifier"]:
            self.ids.scroller.scroll_y = 1
            if self.own and not bars:  # A new classifier needs labels first.
                self.ids.label.field.focus = True
        self.labels, self._shown = len(bars), library.in_use["classifier"]
        self.ids.labels.show(bars[:LISTED_LABELS])

    def shortcuts(self) -> dict[str, Any]:
        return {"n": self.create, "o": self.choose_file, "s": self.save}

    def create(self) -> None:
        name_new_classifier(self.context)

    def add_label(self, typed: str) -> None:
        known = self.context.library.predictor.labels
        label, self.ids.label.text = spelling(typed, known), ""
        if label in known or label.casefold() == NO_LABEL.casefold():
            self.open_label(label if label in known else None)
        else:
            self.context.teacher.change(lambda x: x.with_label(label), f"Added {quoted(label)}.")

    def open_label(self, label: str | None) -> None:
        self.context.navigator.open(LabelPage(self.context, label))

    def list_labels(self) -> None:
        navigator = self.context.navigator
        choices = [
            (
                Item(
                    b.name,
                    " · ".join(filter(None, [b.figure, b.note])),
                    tone=b.tone if b.note else "muted",
                ),
                b.key,
            )
            for b in self._bars()
        ]
        navigator.open(ChoicePage(navigator, "Labels", choices, self.open_label))

    def open_doubts(self) -> None:
        self.context.navigator.open(DoubtsPage(self.context))

    def choose_file(self, as_new: bool | None = None) -> None:
        """A spreadsheet adds to one's own classifier, and otherwise makes a new one."""
        as_new = not self.own if as_new is None else as_new
        path = None if as_new else self.context.library.in_use["classifier"]
        self.context.host.open_document(SUFFIXES, lambda file: self._read(file, path, Reading()))

    def save(self) -> None:
        predictor = self.context.library.predictor
        if predictor.classifier and self.ready and self.examples and not self.busy:
            bundle = predictor.classifier.bundle
            self.context.saver.save(
                predictor.training_set.name, ".mote", lambda to: to.write(bundle.verify())
            )

    def export(self) -> None:
        training_set = self.context.library.predictor.training_set
        write = partial(write_rows, rows=example_rows(training_set))
        self.context.saver.save(f"{training_set.name}-examples", ".csv", write)

    def rename(self) -> None:
        def named(name: str) -> None:
            self.context.teacher.change(lambda x: replace(x, name=name), f"Named {quoted(name)}.")

        navigator, old = self.context.navigator, self.context.library.predictor.training_set.name
        navigator.open(NamePage(navigator, "Rename", "A new name for the classifier.", old, named))

    def delete(self) -> None:
        """Undo lasts only until the app closes, so the loss of everything is asked about."""
        navigator, name = (
            self.context.navigator,
            quoted(self.context.library.predictor.training_set.name),
        )
        what = name if self.own else f"your corrections to {name}"

        def chosen(sure: bool) -> None:
            if sure:
                self.context.teacher.change(lambda _: None, f"Deleted {what}.")

        loss = Item("Delete", counted(self.examples, "example"), "delete", "against")
        choices = [(Item("Keep", icon="check"), False), (loss, True)]
        navigator.open(ChoicePage(navigator, "Delete", choices, chosen, f"Delete {what}?"))

    def _bars(self) -> list[Bar]:
        """A list too long for the page starts with the labels that need work."""
        predictor, review = self.context.library.predictor, self.context.library.review
        training_set, bars = predictor.training_set, []
        for label in predictor.labels:
            count, note = training_set.counts[label], need(label, training_set, review)
            accuracy = review.standings.get(label, Standing()).accuracy
            figure = counted(count, "example" if self.own else "correction")
            if not self.own or review.accuracy is None or not count:
                accuracy = None
            if accuracy is not None:
                figure = f"{percent(accuracy)} of {count:,}"
            bars.append(
                Bar(label, accuracy, figure, "against" if note else "accent", "next", note, label)
            )
        if len(bars) > LISTED_LABELS:
            bars.sort(key=lambda bar: bar.share or 0 if self.own else -training_set.counts[bar.key])
        if outside := len(training_set.under(None)):
            bars.append(Bar(NO_LABEL, None, counted(outside, "example"), "muted", "next"))
        return bars

    def _read(self, document: Document, path: str | None, reading: Reading) -> None:
        context, known = self.context, self.context.library.predictor.labels if path else ()

        def read() -> tuple[list[Example], list[str]] | Question:
            try:
                with context.settings.scratch() as folder:
                    return read_examples(document.local(folder), reading, known)
            except Question as question:
                return question

        def add(found: tuple[list[Example], list[str]] | Question) -> None:
            if isinstance(found, Question):
                ask(context.navigator, found, reading, partial(self._read, document, path))
                return
            examples, notes = found
            context.saver.imported.append(document)
            message = plain_message(
                " ".join([f"Read {counted(len(examples), 'example')}.", *notes[:3]])
            )
            if path:
                context.teacher.change(
                    lambda training_set: training_set.adding(examples), message, path
                )
            else:
                context.teacher.create(Path(document.name).stem, examples, message)

        context.navigator.notify("Reading…")
        self._reader.submit(read, add)


load_layout(__file__)
