"""Examples: those of one label, those that look wrong, and one to edit."""

from functools import partial
from typing import Any

from kivy.properties import BooleanProperty, StringProperty

from wordmote.commands.markup import unmarked
from wordmote_app.context import Context
from wordmote_app.screens.asking import LabelChoicePage, NamePage, confirm
from wordmote_app.screens.marking import Marker  # noqa: F401  (examples.kv uses it)
from wordmote_app.screens.page import Page
from wordmote_app.state.training_set import Example, Labels, TrainingSet, spelling
from wordmote_app.state.values import Entities, described, moved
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
        self.ids.text.field.bind(on_lines=self._add_lines)

    def refresh(self) -> None:
        library, label = self.context.library, self._label
        predictor, doubts = library.predictor, library.doubts()
        if library.in_use["classifier"] != self._path or label not in (None, *predictor.labels):
            self.context.navigator.back()  # The label was deleted or renamed, or its making undone.
            return
        self._examples = examples = predictor.training_set.under(label)
        self.count = counted(len(examples), "example")
        self.owned = label is not None and predictor.owns(label)

        def item(index: int) -> Item:
            text = examples[index].text
            if doubt := doubts.get(examples[index]):
                return Item(text, doubt.why, tone="against")
            return Item(
                text, described(predictor.training_set.entities.get(text, ())), tone="accent"
            )

        self.ids.rows.show(len(examples), item)

    def first_focus(self) -> Any:
        return self.ids.text.field

    def leave(self, focus: Any) -> None:
        """What was typed is kept, though Enter was never pressed."""
        super().leave(focus)
        if text := self.ids.text.text.strip():
            self.add(text, quietly=False)

    def add(self, text: str, quietly: bool = True) -> None:
        """By default with no notice, which would cover the list that the example appears in."""
        self.ids.text.text = ""
        self._add([text], f"Added {quoted(text)} to {quoted(self.title)}.", quietly)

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
        def sure() -> None:
            self.context.navigator.back()
            self.context.teacher.delete(self._label)

        question = f"Delete {quoted(self.title)} and its {self.count}?"
        confirm(self.context.navigator, "Delete", question, sure, "It goes to the bin")

    def _add(self, texts: list[str], message: str, quietly: bool) -> None:
        def give_back() -> None:
            self.ids.text.text = self.ids.text.text or (texts[0] if quietly else "")

        def edit(old: TrainingSet) -> TrainingSet:
            """Values may be typed as they are in a file: [kitchen](room)."""
            typed = [unmarked(text) if can_mark else (text, []) for text in texts]
            new = old.adding(Example(text, self._labels) for text, _ in typed)
            return new.marking({text: tuple(entities) for text, entities in typed if entities})

        can_mark = self.context.library.predictor.can_learn_slots
        self.ids.rows.scroll_to(0)
        self.context.teacher.change(edit, message, self._path, quietly=quietly, failed=give_back)

    def _add_lines(self, _: Any, lines: list[str]) -> bool:
        self._add(lines, f"Added {len(lines):,} examples, one for each line.", quietly=False)
        return True

    def _add_long(self, _: Any, text: str) -> bool:
        """A text that outgrows its line moves to a larger box."""
        self.ids.text.text = ""
        page = ExamplePage(self.context, Example(text, self._labels), is_new=True)
        self.context.navigator.open(page)
        return True


class DoubtsPage(Page):
    teaches = True

    def __init__(self, context: Context) -> None:
        self.context = context
        super().__init__(context.library, title="These look wrong")

    def refresh(self) -> None:
        self._doubts = doubts = list(self.context.library.doubts().items())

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
        example = Example(self._doubts[index][0].text, labels)
        message = f"Confirmed {quoted(example.text)} as {named(labels, 40)}."
        self.context.teacher.change(lambda old: old.confirming(example), message)


class ExamplePage(Page):
    label = StringProperty()
    can_mark = BooleanProperty(False)
    # It is an answer, and becomes an example only if it is changed or saved.
    is_proposed = BooleanProperty(False)

    def __init__(
        self,
        context: Context,
        example: Example,
        is_new: bool = False,
        proposed: Entities | None = None,
    ) -> None:
        self.context, self._example, self._labels = context, example, example.labels
        self._path, self._is_new = context.library.in_use["classifier"], is_new
        predictor, text = context.library.predictor, example.text
        self._entities = predictor.training_set.entities.get(text, proposed or ())
        super().__init__(
            title="Example",
            label=named(example.labels, 30),
            can_mark=predictor.can_learn_slots,
            is_proposed=proposed is not None and text not in predictor.training_set.taught,
        )
        box, marker = self.ids.text, self.ids.marker
        box.replace(text)
        box.field.cursor = box.field.get_cursor_from_index(len(text))
        self._shown = box.text.strip()  # A box changes line ends, and that is no edit.
        marker.attach(
            context.navigator, box.text, self._entities, partial(predictor.slots, self._labels)
        )
        box.bind(text=lambda _, edited: marker.edit(edited))

    def shortcuts(self) -> dict[str, Any]:
        return {"s": self.save}

    def save(self) -> None:
        self._is_new |= self.is_proposed
        self.context.navigator.back()

    def leave(self, focus: Any) -> None:
        """However the page is left, the edit is kept."""
        super().leave(focus)
        old, text = self._example, self.ids.text.text.strip()
        new = Example(old.text if text == self._shown else text, self._labels)
        entities = moved(self.ids.marker.entities, new.text)
        if new.text and ((new, entities) != (old, self._entities) or self._is_new):
            self._example, self._entities, self._shown = new, entities, text
            self._is_new = self.is_proposed = False
            self.context.teacher.change(
                lambda x: x.without(old).teaching(new).marking({new.text: entities}),
                f"Saved {quoted(new.text)} as {named(new.labels, 40)}.",
                self._path,
            )

    def choose_label(self) -> None:
        def chosen(label: str | None) -> None:
            self._labels = self.context.library.predictor.after_tap(self._labels, label)
            self.context.navigator.back()

        self.context.navigator.open(LabelChoicePage(self.context, self._labels, chosen))

    def delete(self) -> None:
        self.ids.text.replace("")
        self.context.navigator.back()
        if not self.is_proposed:
            message = f"Deleted {quoted(self._example.text)}."
            self.context.teacher.change(lambda old: old.without(self._example), message)


load_layout(__file__)
