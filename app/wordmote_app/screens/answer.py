"""One text's answer, with the ways to correct it and take it away, and the words behind it."""

from functools import partial

from kivy.core.clipboard import Clipboard
from kivy.properties import BooleanProperty, StringProperty

from wordmote_app.context import Context
from wordmote_app.screens.asking import LabelChoicePage
from wordmote_app.state.predictor import SHOWN_LABELS, Answer, Mark, Predictor, offered, opening
from wordmote_app.state.worker import Worker
from wordmote_app.theme import tone_of
from wordmote_app.widgets.parts import Bar, Column, load_layout
from wordmote_app.widgets.wordmap import FAINT
from wordmote_app.wording import NO_ANSWER, brief, percent


def correct(context: Context, text: str, answer: Answer, label: str | None) -> None:
    context.teacher.teach(text, context.library.predictor.after_tap(answer.labels, label))


def correct_from_list(context: Context, text: str, answer: Answer) -> None:
    chosen = partial(correct, context, text, answer)
    context.navigator.open(LabelChoicePage(context, answer.likely, chosen))


def bars(answer: Answer, scores: dict[str, float], predictor: Predictor) -> list[Bar]:
    found, most = [], max(SHOWN_LABELS, min(len(answer.labels) + 1, 8))
    for label in offered(answer, predictor.labels, most):
        chosen = label in answer.labels
        share = float(chosen) if answer.taught else scores.get(label, 0.0)
        figure = percent(share) if scores and not answer.taught else ""
        tone, icon = (tone_of(label), "chosen") if chosen else ("muted", "unchosen")
        found.append(Bar(label, share, figure, tone, icon, key=label))
    return found


class AnswerView(Column):
    headline = StringProperty()
    figure = StringProperty()
    tone = StringProperty("accent")
    sentence = StringProperty()
    excerpted = BooleanProperty(False)
    can_share = BooleanProperty(False)

    def attach(self, context: Context) -> None:
        self._context, self.can_share = context, context.host.can_share
        self._answerer, self._explainer = Worker(self._fail), Worker(context.navigator.notify)
        self._explained: object = None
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
        self.answer, self._text, self.headline = answer, text, answer.name
        self.tone = tone_of(answer.labels[0] if answer.labels else None)
        self.sentence = answer.sentence
        sure = f"{percent(answer.confidence)} sure" if answer.labels else ""
        self.figure = "as you taught" if answer.taught else sure
        self.ids.bars.show(bars(answer, scores, predictor))

    def _show_marks(self, found: tuple[str, list[Mark]]) -> None:
        label, marks = found
        keys = {
            Mark(f"for {brief(label, 20)}", 0.7): any(mark.strength >= FAINT for mark in marks),
            Mark("against it", -0.5): any(mark.strength <= -FAINT for mark in marks),
            Mark("unknown word", known=False): not all(mark.known for mark in marks),
        }
        self.ids.words.tone, self.ids.words.marks = tone_of(label), marks
        self.ids.legend.marks = [key for key, used in keys.items() if used]


load_layout(__file__)
