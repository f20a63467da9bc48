"""Examples: those of one label, those that look wrong, and one to edit."""

from typing import Any

from kivy.clock import Clock
from kivy.properties import BooleanProperty, StringProperty

from wordmote_app.context import Context
from wordmote_app.screens.asking import LabelChoicePage, NamePage
from wordmote_app.screens.page import Page
from wordmote_app.state.training_set import Example, Labels, TrainingSet, spelling
from wordmote_app.widgets.parts import load_layout
from wordmote_app.widgets.rows import Item, Option
from wordmote_app.wording import NO_LABEL, counted, named, quoted


class LabelPage(Page):
    teaches = True
    count = StringProperty()
    owned = BooleanProperty(False)

    def __init__(self, context: Context, label: str | None) -> None:
        """None stands for the examples that fit no label."""
        self.context, self._label = context, label
        self._path = context.library.in_use["classifier"]
        super().__init__(context.library, title=label or NO_LABEL)
        self._labels = () if label is None else (label,)
        self.ids.text.hint = f"Type an example of {quoted(self.title)}"
        self.ids.text.bind(on_overflow=self._add_long)

    def refresh(self) -> None:
        library, label = self.context.library, self._label
        predictor, doubts = library.predictor, library.review.doubts
        if library.in_use["classifier"] != self._path or label not in (None, *predictor.labels):
            self.context.navigator.back()  # The label was deleted or renamed, or its making undone.
            return
        self._examples = examples = predictor.training_set.under(label)
        self.count = counted(len(examples), "example")
        self.owned = label is not None and predictor.owns(label)

        def item(index: int) -> Item:
            doubt = doubts.get(examples[index])
            return Item(examples[index].text, doubt.why if doubt else "", tone="against")

        self.ids.rows.show(len(examples), item)

    def first_focus(self) -> Any:
        return self.ids.text.field

    def add(self, text: str) -> None:
        self.ids.text.text = ""
        self.ids.rows.scroll_to(0)
        self.context.teacher.add(Example(text, self._labels), lambda: self._give_back(text))

    def open(self, index: int) -> None:
        self.context.navigator.open(ExamplePage(self.context, self._examples[index]))

    def rename(self) -> None:
        context, old = self.context, self._label or ""

        def renamed(typed: str) -> None:
            others = [label for label in context.library.predictor.labels if label != old]
            new = spelling(typed, others)
            verb = "Joined {} with {}." if new in others else "Renamed {} to {}."
            message = verb.format(quoted(old), quoted(new))
            context.teacher.change(lambda x: x.with_label_renamed(old, new), message)

        hint = "Give it another label's name to join the two."
        context.navigator.open(NamePage(context.navigator, "Rename the label", hint, old, renamed))

    def delete(self) -> None:
        label = self._label or ""
        self.context.navigator.back()
        message = f"Deleted {quoted(label)} and its {self.count}."
        self.context.teacher.change(lambda training_set: training_set.without_label(label), message)

    def _add_long(self, _: Any, text: str) -> bool:
        """A text that outgrows its line moves to a larger box."""
        self.context.navigator.open(ExamplePage(self.context, Example(text, self._labels)))
        Clock.schedule_once(lambda _: setattr(self.ids.text, "text", ""))
        return True

    def _give_back(self, text: str) -> None:
        self.ids.text.text = self.ids.text.text or text


class DoubtsPage(Page):
    teaches = True

    def __init__(self, context: Context) -> None:
        self.context = context
        super().__init__(context.library, title="These look wrong")

    def refresh(self) -> None:
        self._doubts = doubts = self.context.library.doubts()

        def item(index: int) -> Item:
            example, doubt = doubts[index]
            given = Option(named(example.labels), example.labels, chosen=True)
            return Item(
                example.text, doubt.why, options=(given, Option(named(doubt.rival), doubt.rival))
            )

        self.ids.rows.show(len(doubts), item)

    def open(self, index: int) -> None:
        self.context.navigator.open(ExamplePage(self.context, self._doubts[index][0]))

    def settle(self, index: int, labels: Labels) -> None:
        self.context.teacher.teach(self._doubts[index][0].text, labels)


class ExamplePage(Page):
    label = StringProperty()

    def __init__(self, context: Context, example: Example) -> None:
        self.context, self._example, self._labels = context, example, example.labels
        super().__init__(title="Example", label=named(example.labels, 30))
        self.ids.text.replace(example.text)
        self.ids.text.field.cursor = self.ids.text.field.get_cursor_from_index(len(example.text))

    def shortcuts(self) -> dict[str, Any]:
        return {"s": self.save}

    def choose_label(self) -> None:
        def chosen(label: str | None) -> None:
            self._labels = self.context.library.predictor.after_tap(self._labels, label)
            self.save()

        self.context.navigator.open(LabelChoicePage(self.context, self._labels, chosen))

    def save(self) -> None:
        def edit(training_set: TrainingSet) -> TrainingSet:
            return training_set.without(self._example).teaching(new)

        new = Example(self.ids.text.text.strip(), self._labels)
        if new.text:
            self.context.navigator.back()
            self.context.teacher.change(edit, f"{quoted(new.text)} is {named(new.labels, 40)}.")

    def delete(self) -> None:
        self.context.navigator.back()
        message = f"Deleted {quoted(self._example.text)}."
        self.context.teacher.change(
            lambda training_set: training_set.without(self._example), message
        )


load_layout(__file__)
