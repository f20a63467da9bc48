"""Pages that ask one thing: a name, or a choice from a list."""

from collections.abc import Callable, Sequence
from typing import Any

from kivy.properties import BooleanProperty, StringProperty

from wordmote.tables import Choice, Question, Reading
from wordmote_app.context import Context
from wordmote_app.screens.page import Page
from wordmote_app.state.navigator import Navigator
from wordmote_app.state.training_set import TrainingSet, spelling
from wordmote_app.widgets.parts import load_layout
from wordmote_app.widgets.rows import Item
from wordmote_app.wording import NO_LABEL, brief, plain_message, quoted

# A list of more than this gets a box that narrows it.
FEW = 8
QUESTIONS = {
    "column": "Which is the text?",
    "label_column": "Which is the label?",
    "sheet": "Which sheet?",
    "header": "Which row has names?",
    "commas": "One label, or several?",
    "encoding": "Which reads right?",
    "date_column": "Which is the date?",
    "date_order": "Day or month first?",
}


class NamePage(Page):
    hint = StringProperty()
    asks = True

    def __init__(
        self, navigator: Navigator, title: str, hint: str, old: str, named: Callable[[str], None]
    ) -> None:
        self.navigator, self._named = navigator, named
        super().__init__(title=title, hint=hint)
        self.ids.name.text = old[:200]

    def finish(self, name: str) -> None:
        self.navigator.back()
        self._named(" ".join(name.split()))


class ChoicePage(Page):
    question = StringProperty()
    hint = StringProperty()
    narrowable = BooleanProperty(False)

    def __init__(
        self,
        navigator: Navigator,
        title: str,
        choices: Sequence[tuple[Item, Any]],
        chosen: Callable[[Any], None],
        question: str = "",
    ) -> None:
        self.navigator, self._choices, self._chosen = navigator, choices, chosen
        super().__init__(title=title, question=question, hint="Find", narrowable=len(choices) > FEW)

    def listed(self, typed: str) -> list[tuple[Item, Any]]:
        return [pair for pair in self._choices if typed.casefold() in pair[0].title.casefold()]

    def refresh(self) -> None:
        self._listed = listed = self.listed(self.ids.find.text.strip())
        self.ids.rows.show(len(listed), lambda index: listed[index][0], from_top=True)

    def first_focus(self) -> Any:
        return self.ids.find.field if self.narrowable else self.ids.rows.__self__

    def finish(self, index: int) -> None:
        if index < len(self._listed):
            self.navigator.back()
            self._chosen(self._listed[index][1])


class LabelChoicePage(ChoicePage):
    """Any of the classifier's labels, a new one, or with None, none of them."""

    def __init__(
        self, context: Context, likely: Sequence[str], chosen: Callable[[str | None], None]
    ) -> None:
        known = context.library.predictor.labels
        self._labels = list(dict.fromkeys([*(x for x in likely if x in known), *known]))
        choices: list[tuple[Item, str | None]] = [(Item(label), label) for label in self._labels]
        choices.insert(min(len(choices), 3), (Item(NO_LABEL, "It fits no label"), None))
        super().__init__(context.navigator, "The right label", choices, chosen)
        self.narrowable, self.hint = True, "Find a label, or name a new one"
        self.ids.rows.lines = 2

    def listed(self, typed: str) -> list[tuple[Item, Any]]:
        found, label = super().listed(typed), spelling(typed, self._labels)
        if label in self._labels:  # Enter takes the first.
            found.sort(key=lambda pair: pair[1] != label)
        elif typed and label.casefold() != NO_LABEL.casefold():
            found.append((Item(f"New label {quoted(label)}", icon="add", tone="accent"), label))
        return found


def with_a_classifier(context: Context, name: str, then: Callable[[], None]) -> None:
    """Before rows are labelled, asks whether that is meant to correct a ready-made classifier."""
    in_use, navigator = context.library.predictor.training_set, context.navigator

    def chosen(is_new: bool) -> None:
        if is_new:
            context.teacher.create(TrainingSet(name), then)
        else:
            then()

    if in_use.start is None or in_use.examples:
        then()
    else:
        choices = [
            (Item("My own labels", f"Make a classifier called {quoted(name)}", "add"), True),
            (Item(f"The labels of {quoted(in_use.name)}", "Correct its answers", "edit"), False),
        ]
        navigator.open(ChoicePage(navigator, "Which labels?", choices, chosen))


def confirm(
    navigator: Navigator, verb: str, question: str, act: Callable[[], None], note: str = ""
) -> None:
    """Asks before something is taken away. The harmless answer comes first."""
    choices = [(Item("Cancel", icon="close"), False), (Item(verb, note, "check", "against"), True)]
    navigator.open(
        ChoicePage(navigator, verb, choices, lambda sure: act() if sure else None, question)
    )


def ask_encoding(
    navigator: Navigator, choices: list[Choice], reading: Reading, again: Callable[[Reading], None]
) -> None:
    problem = "The file does not say how its letters are stored. Choose the line that reads right."
    ask(navigator, Question(problem, "encoding", choices), reading, again)


def ask(
    navigator: Navigator, question: Question, reading: Reading, again: Callable[[Reading], None]
) -> None:
    """Puts the table reader's question on screen, with a sample of each choice."""
    title = QUESTIONS.get(question.setting, "Which is right?")
    problem = brief(plain_message(question.problem), 300)
    choices = [(Item(choice.name, choice.sample), choice) for choice in question.choices]
    if question.setting == "encoding":  # The sample is what tells them apart.
        choices = [(Item(choice.sample, choice.name), choice) for choice in question.choices]

    def chosen(choice: Choice) -> None:
        again(reading.answered(question, choice))

    navigator.open(ChoicePage(navigator, title, choices, chosen, problem))


load_layout(__file__)
