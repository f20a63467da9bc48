"""What the page does. It runs in the browser's worker, and imports only the device package.

Each action gives a view: the new children of some of the page's elements, by id. A child is a
string or `[tag, attributes, *children]`. A string is never read as markup.
"""

import re
import warnings
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from wordmote import Classifier, InputError, Prediction, Vectors, WordmoteError
from wordmote.bundle.reader import Bundle

if TYPE_CHECKING:
    from wordmote.tables import Reading

OWN = Path(__file__).with_name("page-bundle")  # in the browser, it holds the page's own bundle
Node = str | list[Any]
View = dict[str, Any]

_UNHELPFUL = re.compile(r"\S*/dropped-\w+/|(?<=[.?]) [A-Z][^.?]* --[a-z][^.?]*\.")


def opened(bundle: Bundle) -> Classifier | Vectors:
    bundle.verify()
    return Classifier(bundle, "numpy") if bundle.manifest.labels else Vectors(bundle)


class Page:
    """`kept` is a folder that the browser stores. It holds the bundle that the user last made."""

    def __init__(self, kept: str, own: Path = OWN) -> None:
        self._kept, self._own = Path(kept), next(own.iterdir())
        self._files: dict[str, bytes] = {}  # to learn from, while a question about them is open
        self._choices: list[tuple[Reading, bool]] = []  # how each answer would have them read
        self._open(self._own.name, self._own.read_bytes())

    def handle(self, action: str, value: Any, text: str) -> View:
        """`text` is what the user has typed, which every action answers anew."""
        view: View = {}
        if action == "save":
            view["download"] = [self._name, bytes(self._model.bundle.verify())]
        elif action != "type":
            act = getattr(self, f"_on_{action}")
            with warnings.catch_warnings(record=True) as caught:
                try:
                    report = act(value)
                except (WordmoteError, MemoryError) as error:
                    report = _fault(error)
            notes = _lines(str(note.message) for note in caught if note.category is UserWarning)
            view = {"report": report + notes, "about": self._about()}
        try:
            return view | {"answer": self._answer(text) if text.strip() else []}
        except (WordmoteError, MemoryError) as error:
            return view | {"answer": _fault(error)}

    def _on_start(self, _: None) -> list[Node]:
        for path in self._kept.glob("*.mote"):
            self._open(path.name, path.read_bytes())
        return []

    def _on_close(self, _: str) -> list[Node]:
        self._open(self._own.name, self._own.read_bytes())
        self._forget()
        return []

    def _on_drop(self, files: list[tuple[str, Any]]) -> list[Node]:
        from wordmote.tables import Reading

        self._files = {}
        for name, data in files:
            self._files[f"{len(self._files)}-" * (name in self._files) + name] = bytes(data)
        if not any(".mote" in name.lower() for name in self._files):  # a phone may add a suffix
            return self._learn(Reading(), False)
        (name, data), *others = self._files.items()
        if others:
            raise InputError("Give one bundle, or files to learn from.")
        self._keep(name[: name.lower().index(".mote")], data)
        return []

    def _on_choose(self, number: str) -> list[Node]:
        return self._learn(*self._choices[int(number)])

    def _learn(self, reading: "Reading", multi_label: bool) -> list[Node]:
        from wordmote.learning.teach import learn_examples
        from wordmote.tables import Question
        from wordmote.tables.labelled import read_examples

        try:
            with TemporaryDirectory(prefix="dropped-") as folder:
                paths = [Path(folder, name) for name in self._files]
                for path, data in zip(paths, self._files.values(), strict=True):
                    path.write_bytes(data)
                examples = read_examples(paths, reading, multi_label=multi_label)
        except Question as question:
            self._choices = [(reading.answered(question, x), multi_label) for x in question.choices]
            captions = (f"{x.name}: {x.sample}" for x in question.choices)
            return _asking(f"{question.problem} Choose one:", captions)
        except InputError as error:
            if "--multi-label" not in str(error):
                raise
            self._choices = [(reading, True)]
            return _asking(str(error), ["Learn several labels a text"])
        learned = learn_examples(examples)
        self._keep(paths[0].stem, bytes(learned.bundle.verify()))
        return _lines(learned.report.lines())

    def _open(self, name: str, data: bytes) -> None:
        self._model, self._name = opened(Bundle(data)), name

    def _keep(self, stem: str, data: bytes) -> None:
        self._open(f"{stem[:60] or 'bundle'}.mote", data)
        self._forget()
        (self._kept / self._name).write_bytes(data)

    def _forget(self) -> None:
        self._files = {}
        for path in self._kept.iterdir():
            path.unlink()

    def _about(self) -> list[Node]:
        if isinstance(self._model, Vectors):
            holds = f"{len(self._model):,} word vectors. Type a word, or king - man + woman."
        else:
            labels = self._model.labels
            holds = ", ".join(labels[:12]) + f" and {len(labels) - 12:,} more" * (len(labels) > 12)
        buttons = [_button("save", "Save")]
        buttons += [_button("close", "Remove from this device")] * any(self._kept.iterdir())
        return [_node("h2", self._name), _node("p", holds), *buttons]

    def _answer(self, text: str) -> list[Node]:
        model = self._model
        if isinstance(model, Classifier):
            return list(map(_card, model.parse(text) if model.tagger else [model.classify(text)]))
        try:
            return [_node("article", *(_score(*pair) for pair in model.nearest(text)))]
        except KeyError as error:
            raise InputError(f'This bundle lacks the word "{error.args[0]}".') from None


def _card(prediction: Prediction) -> Node:
    if prediction.reason:
        return _node("article", _node("b", "No label"), _node("p", prediction.reason.message))
    scores = [_score(label, prediction.scores[label]) for label in prediction.labels]
    values = [(_node("dt", x.name), _node("dd", str(x.value))) for x in prediction.entities]
    return _node("article", *scores, _node("dl", *chain(*values)))


def _score(name: str, score: float) -> Node:
    return _node("div", _node("b", name), ["meter", {"value": score}], f"{score:.2f}")


def _asking(problem: str, choices: Iterable[str]) -> list[Node]:
    return _lines([problem]) + [_button("choose", x, i) for i, x in enumerate(choices)]


def _fault(error: Exception) -> list[Node]:
    return _lines(["There is not enough memory." if isinstance(error, MemoryError) else str(error)])


def _lines(lines: Iterable[str]) -> list[Node]:
    """Without the folder of the dropped files, or advice for the command line."""
    return [_node("p", _UNHELPFUL.sub("", line)) for line in lines]


def _button(action: str, caption: str, value: int = 0) -> Node:
    return ["button", {"name": action, "value": value}, caption]


def _node(tag: str, *children: Node) -> Node:
    return [tag, {}, *children]
