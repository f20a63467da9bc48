"""One text's answer, with the ways to correct it and take it away, and the words behind it."""

from functools import partial

from kivy.core.clipboard import Clipboard
from kivy.properties import BooleanProperty, StringProperty

from wordmote_app.context import Context
from wordmote_app.screens.asking import LabelChoicePage
from wordmote_app.state.predictor import SHOWN_LABELS, Answer, Mark, Predictor, offered, opening
from wordmote_app.state.training_set import Labels
from wordmote_app.state.worker import Worker
from wordmote_app.theme import tone_of
from wordmote_app.widgets.parts import Bar, Column, load_layout
from wordmote_app.widgets.wordmap import FAINT
from wordmote_app.wording import NO_ANSWER, percent, quoted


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


class AnswerView(Column):
    headline = StringProperty()
    figure = StringProperty()
    tone = StringProperty("accent")
    sentence = StringProperty()
    legend = StringProperty()
    excerpted = BooleanProperty(False)
    can_share = BooleanProperty(False)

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
            partial(predictor.answer, text), partial(self._show_answer, predictor, text)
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
            Clipboard.copy(self.answer.as_text(self._text))
            self._context.navigator.notify("The answer is copied.")

    def share(self) -> None:
        if self.answer:
            self._context.host.share(self.answer.as_text(self._text))

    def _clear(self) -> None:
        self._answerer.cancel()
        self._explainer.cancel()
        self.answer: Answer | None = None
        self._explained = None
        self.headline = self.sentence = self.figure = ""
        self.ids.bars.show([])
        self.ids.words.marks = []

    def _fail(self, message: str) -> None:
        self._clear()
        self.headline, self.sentence = NO_ANSWER, message

    def _show_answer(
        self, predictor: Predictor, text: str, found: tuple[Answer, dict[str, float]]
    ) -> None:
        answer, scores = found
        most = max(SHOWN_LABELS, min(len(answer.labels) + 1, 8))
        before = self._offered if self.answer and text == self._text else ()
        self._offered = offered(answer, predictor.labels, most, before)
        self.answer, self._text, self.headline = answer, text, answer.name
        self.tone = tone_of(answer.labels[0] if answer.labels else None)
        self.sentence = answer.sentence
        # Bars under no answer would say that there is one. The labels stay, to teach it with.
        scores = scores if answer.labels else {}
        sure = f"{percent(answer.confidence)} sure" if answer.labels else ""
        self.figure = "as you taught" if answer.taught else sure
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
