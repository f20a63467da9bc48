"""A classifier's labels, how good it is, and the ways to add to it and take it away."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, BinaryIO

from kivy.properties import BooleanProperty, NumericProperty, StringProperty

from wordmote.tables import Reading
from wordmote.tables.spreadsheet import write_rows
from wordmote_app.context import Context
from wordmote_app.host import Document
from wordmote_app.screens.asking import ChoicePage, NamePage, ask, ask_encoding, confirm
from wordmote_app.screens.bin import BinPage
from wordmote_app.screens.examples import DoubtsPage, LabelPage
from wordmote_app.screens.page import Page
from wordmote_app.state import handover
from wordmote_app.state.importer import Importer
from wordmote_app.state.predictor import Predictor
from wordmote_app.state.sheet import EXAMPLE_SUFFIXES, example_rows
from wordmote_app.state.training import needs, slots, verdict
from wordmote_app.state.training_set import TrainingSet, spelling
from wordmote_app.widgets.parts import Bar, load_layout
from wordmote_app.widgets.rows import Item
from wordmote_app.wording import NO_LABEL, counted, percent, quoted

LISTED_LABELS = 8


def name_new_classifier(context: Context) -> None:
    def named(name: str) -> None:
        context.navigator.show("teach")
        context.teacher.create(TrainingSet(name))

    hint = "Give it a name, such as Support mail."
    context.navigator.open(NamePage(context.navigator, "New classifier", hint, "", named))


class TeachPage(Page):
    waits = teaches = True
    own = BooleanProperty(False)  # It is made from examples alone, and corrects no other.
    headline = StringProperty()
    sentence = StringProperty()
    slots = StringProperty()
    busy = BooleanProperty(False)
    ready = BooleanProperty(False)
    examples = NumericProperty()
    doubts = NumericProperty()
    labels = NumericProperty()
    deletable = BooleanProperty(False)
    imported = StringProperty()  # The last import's report.
    guessed_encoding = BooleanProperty(False)

    def __init__(self, context: Context) -> None:
        self.context, self._importer = context, Importer(context, partial(ask, context.navigator))
        self._shown = ""
        super().__init__(context.library, self._importer, title="Teach", role="classifier")
        self.ids.label.field.bind(on_lines=self._add_labels)

    def refresh(self) -> None:
        library, path = self.context.library, self.context.library.in_use["classifier"]
        library.ensure_report()
        training_set, self.busy = library.predictor.training_set, library.busy
        self.own, self.examples = training_set.start is None, len(training_set.examples)
        self.deletable = bool(self.own or training_set.labels or training_set.examples)
        self.headline, self.sentence = verdict(training_set, library.report)
        if library.has_unlabelled and library.report and library.report.turns_away:
            self.sentence += " The rows of the open file show it what to leave with no label."
        self.slots = slots(library.predictor.classifier)
        if library.problem:
            self.headline, self.sentence = "It can't learn", library.problem
        has_classifier = library.predictor.classifier is not None and not library.problem
        self.ready = has_classifier and bool(self.own or self.examples)
        self.doubts = len(library.doubts())
        last = self._importer.reports.get(path)
        imported = self._importer.problem or (last.report if last else "")
        if imported and imported != self.imported:  # The button that asked for it is far below.
            self.ids.scroller.scroll_y = 1
        self.imported = imported
        self.guessed_encoding = bool(last and last.encodings and not self._importer.problem)
        bars = self._bars()
        if self._shown != path:
            self.ids.scroller.scroll_y = 1
            if self.own and not bars:  # A new classifier needs labels first.
                self.ids.label.field.focus = True
        self.labels, self._shown = len(bars), path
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
        self.context.host.open_document(EXAMPLE_SUFFIXES, partial(self.read, as_new=as_new))

    def read(self, document: Document, as_new: bool = True) -> None:
        path = None if as_new else self.context.library.in_use["classifier"]
        self._importer.read(document, path, Reading())

    def choose_encoding(self) -> None:
        last = self._importer.reports[self._shown]
        again = partial(self._importer.read, last.document, self._shown, again=True)
        ask_encoding(self.context.navigator, last.encodings, last.reading, again)

    def close_report(self) -> None:
        self._importer.reports.pop(self._shown, None)
        self._importer.problem = ""
        self.refresh()

    def open_bin(self) -> None:
        self.context.navigator.open(BinPage(self.context))

    def save(self) -> None:
        if self.ready:
            choices = [
                (Item("The classifier alone", "A .mote, for programs and devices", "save"), False),
                (Item("With its examples", "A colleague can read them, and go on", "share"), True),
            ]
            navigator = self.context.navigator
            navigator.open(ChoicePage(navigator, "Save as a file", choices, self._ask_about_file))

    def export(self) -> None:
        training_set = self.context.library.predictor.training_set
        write = partial(write_rows, rows=example_rows(training_set))
        is_fixed = any(not e.text for marks in training_set.entities.values() for e in marks)
        note = " A CSV can't hold the slots' lists and fixed values. “Save as file” does."
        note *= bool(training_set.lists or is_fixed)
        self.context.saver.save(f"{training_set.name}-examples", ".csv", write, note)

    def rename(self) -> None:
        def named(name: str) -> None:
            self.context.teacher.change(lambda x: replace(x, name=name), f"Named {quoted(name)}.")

        navigator, old = self.context.navigator, self.context.library.predictor.training_set.name
        navigator.open(NamePage(navigator, "Rename", "A new name for the classifier.", old, named))

    def delete(self) -> None:
        context, name = self.context, quoted(self.context.library.predictor.training_set.name)
        what = name if self.own else f"your corrections to {name}"
        question = f"Delete {what}, with {counted(self.examples, 'example')}?"
        confirm(context.navigator, "Delete", question, context.teacher.delete, "It goes to the bin")

    def _ask_about_file(self, with_examples: bool) -> None:
        """The open file may have nothing to do with whoever gets the classifier."""
        library, navigator = self.context.library, self.context.navigator
        save = partial(self._save, with_examples)
        if not library.has_unlabelled:
            save(library.once_learned())
            return
        choices = [
            (Item("Leave it out", "Only your examples count"), library.without_unlabelled()),
            (Item("Keep it", "It holds averages of the file's rows"), library.once_learned()),
        ]
        question = "The file in Files has shown it what to leave with no label. Save that too?"
        navigator.open(ChoicePage(navigator, "The open file", choices, save, question))

    def _save(self, with_examples: bool, once_learned: Callable[[], Predictor]) -> None:
        name = self.context.library.predictor.training_set.name

        def write_alone(file: BinaryIO) -> None:
            classifier = once_learned().classifier
            assert classifier
            file.write(classifier.bundle.verify())

        if with_examples:
            self.context.saver.save(
                f"{name}-with-examples",
                handover.SUFFIX,
                lambda file: handover.write(file, once_learned()),
                f" It holds your {counted(self.examples, 'example')}, word for word.",
            )
        else:
            self.context.saver.save(name, ".mote", write_alone)

    def _add_labels(self, _: Any, lines: list[str]) -> bool:
        labels = list(self.context.library.predictor.labels)
        known = len(labels)
        for line in lines:
            if (label := spelling(line[:200], [*labels, NO_LABEL])) not in (*labels, NO_LABEL):
                labels.append(label)
        message = f"Added {counted(len(labels) - known, 'label')}."
        self.context.teacher.change(lambda old: old.with_label(*labels[known:]), message)
        return True

    def _bars(self) -> list[Bar]:
        """A list too long for the page starts with the labels that need work."""
        predictor, report = self.context.library.predictor, self.context.library.report
        training_set, bars = predictor.training_set, []
        notes, is_measured = needs(training_set, report), report and report.accuracy is not None
        accuracies = {x.label: x.accuracy for x in report.labels} if report and is_measured else {}
        for label in predictor.labels:
            count, note = training_set.counts[label], notes.get(label, "")
            figure = counted(count, "example" if self.own else "correction")
            if (accuracy := accuracies.get(label) if count else None) is not None:
                figure += f" · {percent(accuracy)} right"
            tone = "against" if note else "accent"
            bars.append(Bar(label, accuracy, figure, tone, "next", note, label))
        if len(bars) > LISTED_LABELS:
            bars.sort(key=lambda bar: bar.share or 0 if self.own else -training_set.counts[bar.key])
        if outside := len(training_set.under(None)):
            bars.append(Bar(NO_LABEL, None, counted(outside, "example"), "muted", "next"))
        return bars


load_layout(__file__)
