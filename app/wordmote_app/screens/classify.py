"""Answers as you type."""

from typing import TYPE_CHECKING, Any

from kivy.clock import Clock
from kivy.properties import BooleanProperty, ObjectProperty, StringProperty

from wordmote import Classifier, Prediction
from wordmote_app.widgets import Bar, Page, load_layout
from wordmote_app.wording import brief, percent
from wordmote_app.wordmap import Tile
from wordmote_app.worker import Worker

if TYPE_CHECKING:
    from wordmote_app.app import WordmoteApp

SENTIMENT_EXAMPLES = [
    "a warm, funny and moving film",
    "not bad at all",
    "never again 😡",
    "slow, but worth it",
    "it opens at nine",
]
TOP_LABELS = 4
# The label comes from the whole text. Effects cost a run for each word, so they stop here.
EXPLAINED_CHARACTERS = 1000


def examples(classifier: Classifier) -> list[str]:
    """A bundle keeps none of its training texts, so its labels' names stand in for them."""
    labels = classifier.labels
    if {"negative", "positive"} <= {label.lower() for label in labels}:
        return SENTIMENT_EXAMPLES
    names = [label.replace("_", " ") for label in labels[:: max(len(labels) // 40, 1)]]
    answers = classifier.classify_many(names)
    ranked = sorted(zip(names, answers, strict=True), key=lambda pair: -pair[1].confidence)
    return [name for name, answer in ranked if answer.label][:4] or ["what can you do for me?"]


def tiles(classifier: Classifier, text: str) -> tuple[str, list[Tile]]:
    """The likeliest label, and each word's pull on it."""
    prediction = classifier.classify(text)
    if not prediction.scores:
        return "", [Tile(word, known=False) for word in prediction.unknown]
    effects = classifier.explain(text)
    strongest = max([1.0, *(abs(word.effect) for word in effects)])
    return prediction.top(1)[0][0], [Tile(e.word, e.effect / strongest, e.known) for e in effects]


class ClassifyScreen(Page):
    prediction = ObjectProperty(None, allownone=True)
    headline = StringProperty()
    sentence = StringProperty()
    legend = StringProperty()
    excerpted = BooleanProperty(False)

    def __init__(self, app: "WordmoteApp") -> None:
        super().__init__()
        self._library = app.library
        self._answerer = Worker(self._fail)
        self._explainer, self._suggester = Worker(app.notify), Worker(app.notify)
        self._explained: tuple[Classifier, str] | None = None
        # One edit changes a box's text several times; the trigger joins them.
        self._refresh = Clock.create_trigger(self._ask, -1)
        self.ids.text.bind(text=self._refresh)
        self._library.bind(classifier=self._adopt)
        self._adopt()

    def _adopt(self, *_: Any) -> None:
        if classifier := self._library.classifier:
            self._suggester.submit(
                lambda: examples(classifier),
                lambda found: setattr(self.ids.examples, "choices", found),
            )
            self._clear()
            self._refresh()

    def _ask(self, *_: Any) -> None:
        classifier, text = self._library.classifier, self.ids.text.text
        if classifier is None or not text.strip():
            self._clear()
            return
        self._answerer.submit(lambda: classifier.classify(text), self._show_answer)
        self.excerpted = len(text) > EXPLAINED_CHARACTERS
        excerpt = text[:EXPLAINED_CHARACTERS].rsplit(" ", 1)[0] if self.excerpted else text
        if self._explained != (classifier, excerpt):
            self._explained = classifier, excerpt
            self._explainer.submit(lambda: tiles(classifier, excerpt), self._show_tiles)

    def _clear(self) -> None:
        self._answerer.cancel()
        self._explainer.cancel()
        self.prediction = self._explained = None
        self.headline = self.sentence = ""
        self.ids.bars.show([])
        self.ids.words.tiles = []

    def _fail(self, message: str) -> None:
        self._clear()
        self.headline, self.sentence = "No answer", message

    def _show_answer(self, prediction: Prediction) -> None:
        self.prediction = prediction
        self.headline = "No answer" if prediction.label is None else brief(prediction.label)
        self.sentence = prediction.reason.message if prediction.reason else ""
        self.ids.bars.show([Bar(name, p, percent(p)) for name, p in prediction.top(TOP_LABELS)])

    def _show_tiles(self, found: tuple[str, list[Tile]]) -> None:
        label, self.ids.words.tiles = found
        keys = [f"+ for {brief(label, 30)}", "− against"] if label else []
        keys += ["? unknown word"] * any(not tile.known for tile in self.ids.words.tiles)
        self.legend = "     ".join(key.replace(" ", "\u00a0") for key in keys)


load_layout(__file__)
