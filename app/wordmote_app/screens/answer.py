"""One text's answer, with the ways to correct it and take it away, and the words behind it."""

from functools import partial

from kivy.clock import Clock
from kivy.core.clipboard import Clipboard
from kivy.properties import BooleanProperty, StringProperty

from wordmote_app.context import Context
from wordmote_app.screens.asking import LabelChoicePage
from wordmote_app.screens.examples import ExamplePage
from wordmote_app.state.predictor import (
    SHOWN_LABELS,
    Answer,
    Command,
    Mark,
    Predictor,
    marked_words,
    offered,
    opening,
)
from wordmote_app.state.training_set import Example, Labels
from wordmote_app.state.values import as_marks, described, moved
from wordmote_app.state.worker import Worker
from wordmote_app.theme import tone_of
from wordmote_app.widgets.parts import Bar, Column, Surface, load_layout
from wordmote_app.widgets.wordmap import FAINT
from wordmote_app.wording import NO_ANSWER, percent, quoted

NEW_CARDS = 2  # They are slow to make, so they come a few a frame.


def correct(context: Context, text: str, answer: Answer, label: str | None) -> None:
    context.teacher.teach([text], context.library.predictor.after_tap(answer.labels, label))


def correct_from_list(context: Context, text: str, answer: Answer) -> None:
    chosen = partial(correct, context, text, answer)
    context.navigator.open(LabelChoicePage(context, answer.likely, chosen))


def bars(answer: Answer, scores: dict[str, float], shown: Labels) -> list[Bar]:
    found = []
    for label in shown:
        chosen = label in answer.labels
        share = float(chosen) if answer.taught else scores.get(label, 0.0)
        figure = percent(share) if scores and not answer.taught else ""
        tone, icon = (tone_of(label), "chosen") if chosen else ("muted", "unchosen")
        found.append(
            Bar(label, share if scores or answer.taught else None, figure, tone, icon, key=label)
        )
    return found


def figure(answer: Answer) -> str:
    sure = f"{percent(answer.confidence)} sure" if answer.labels else ""
    return "as you taught" if answer.taught else sure


class Values(Column):
    """A command with its values marked, and what each comes to. Its button makes it an example."""

    summary = StringProperty()
    action = StringProperty("Mark values")

    def show(self, context: Context, command: Command) -> None:
        self._context, self._command, entities = context, command, command.answer.entities
        self.ids.words.marks = marked_words(command.text, entities)
        self.summary = described(entities, context.library.predictor.classifier)

    def mark(self) -> None:
        text, answer = self._command.text.strip(), self._command.answer
        classifier = self._context.library.predictor.classifier
        marks = moved(as_marks(classifier, text, answer.labels, answer.entities), text)
        page = ExamplePage(self._context, Example(text, answer.labels), proposed=marks)
        self._context.navigator.open(page)


class CommandCard(Surface, Column):
    """One of a text's several commands."""

    def show(self, context: Context, command: Command) -> None:
        verdict, answer = self.ids.verdict, command.answer
        verdict.headline, verdict.figure = answer.name, figure(answer)
        self.ids.said.show(context, command)


class AnswerView(Column):
    headline = StringProperty()
    figure = StringProperty()
    tone = StringProperty("accent")
    sentence = StringProperty()
    legend = StringProperty()
    excerpted = BooleanProperty(False)
    can_share = BooleanProperty(False)
    has_values = BooleanProperty(False)
    is_several = BooleanProperty(False)  # Whether the text has several commands.

    def attach(self, context: Context) -> None:
        self._context, self.can_share = context, context.host.can_share
        self._answerer, self._explainer = Worker(self._fail), Worker(context.navigator.notify)
        self._explained: object = None
        self._text = ""
        self._offered: Labels = ()
        self._clear()

    def show(self, text: str) -> None:
        predictor = self._context.library.predictor
        if predictor.classifier is None or not text.strip():
            self._clear()
            return
        self._answerer.submit(
            partial(predictor.commands, text), partial(self._show_commands, predictor, text)
        )
        excerpt = opening(text)
        self.excerpted = excerpt != text
        if self._explained != (predictor.classifier, excerpt):
            self._explained = predictor.classifier, excerpt
            self._explainer.submit(partial(predictor.marks, excerpt), self._show_marks)

    def correct(self, label: str) -> None:
        if self.answer:
            correct(self._context, self._text, self.answer, label)

    def correct_from_list(self) -> None:
        if self.answer:
            correct_from_list(self._context, self._text, self.answer)

    def copy(self) -> None:
        if self.answer:
            Clipboard.copy(self._as_text())
            self._context.navigator.notify("The answer is copied.")

    def share(self) -> None:
        if self.answer:
            self._context.host.share(self._as_text())

    def _as_text(self) -> str:
        return "\n\n".join(answer.as_text(text) for text, answer, _ in self._commands)

    def _clear(self) -> None:
        self._answerer.cancel()
        self._explainer.cancel()
        self.answer: Answer | None = None
        self._explained = None
        self.headline = self.sentence = self.figure = ""
        self.has_values = self.is_several = False
        self.ids.bars.show([])
        self.ids.words.marks = []

    def _fail(self, message: str) -> None:
        self._clear()
        self.headline, self.sentence = NO_ANSWER, message

    def _show_commands(self, predictor: Predictor, text: str, commands: list[Command]) -> None:
        self._commands, self.is_several = commands, len(commands) > 1
        if not self.is_several:
            self._show_answer(predictor, commands[0])
            return
        likely = tuple(label for command in commands for label in command.answer.labels)
        self.answer, self._text = Answer((), 0.0, likely), text
        self.headline, self._offered = f"{len(commands)} commands", ()
        self._show_cards()

    def _show_cards(self, *_: object) -> None:
        cards, commands = self.ids.commands, self._commands
        for card in cards.children[: max(len(cards.children) - len(commands), 0)]:
            cards.remove_widget(card)
        for _index in range(min(len(commands) - len(cards.children), NEW_CARDS)):
            cards.add_widget(CommandCard())
        if len(cards.children) < len(commands):
            Clock.schedule_once(self._show_cards)
        for card, command in zip(reversed(cards.children), commands, strict=False):
            card.show(self._context, command)

    def _show_answer(self, predictor: Predictor, command: Command) -> None:
        text, answer, scores = command
        most = max(SHOWN_LABELS, min(len(answer.labels) + 1, 8))
        before = self._offered if self.answer and text == self._text else ()
        self._offered = offered(answer, predictor.labels, most, before)
        self.answer, self._text, self.headline = answer, text, answer.name
        self.tone = tone_of(answer.labels[0] if answer.labels else None)
        self.sentence = answer.sentence
        # Bars under no answer would say that there is one. The labels stay, to teach it with.
        scores = scores if answer.labels else {}
        self.figure, self.has_values = figure(answer), predictor.has_slots and bool(answer.labels)
        if self.has_values:
            self.ids.said.show(self._context, command)
        self.ids.bars.show(bars(answer, scores, self._offered))

    def _show_marks(self, found: tuple[str, list[Mark]]) -> None:
        label, marks = found
        name = quoted(label)
        keys = {
            f"Shaded words point to {name}.": any(mark.strength >= FAINT for mark in marks),
            f"Underlined words point away from {name}.": any(x.strength <= -FAINT for x in marks),
            "It does not know the words in a dashed box.": not all(mark.known for mark in marks),
        }
        self.ids.words.tone, self.ids.words.marks = tone_of(label), marks
        self.legend = " ".join(key for key, used in keys.items() if used)


load_layout(__file__)
