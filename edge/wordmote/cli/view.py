"""A batch of answers as lines, as JSON or as columns of cells, worked out a column at a time."""

import json
from collections.abc import Sequence
from json.encoder import encode_basestring_ascii as quoted
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..classifier import Classifier
from ..prediction import Answers, Prediction
from ..tables.columns import ADDED_COLUMNS
from . import shell

JSON_PLACES = 6


class View:
    """Shows answers, with the `top` likeliest labels, and each word's effect if `explain`."""

    def __init__(self, classifier: Classifier, top: int | None, explain: bool) -> None:
        self._classifier, self._top, self._explain = classifier, top, explain
        details = {"slots": classifier.tagger, "top": top, "explanation": explain}
        self.names = [*ADDED_COLUMNS, *filter(details.get, details)]
        self._quoted = {None: "null"} | {label: quoted(label) for label in classifier.labels}
        self._is_printable = "".join(classifier.labels).isprintable()

    def columns(self, texts: list[str], answers: Answers) -> list[list[str]]:
        """A list of cells for each of `names`."""
        confidences = list(map("{:.4f}".format, answers.confidences))
        reasons = [""] * len(texts)
        for i in _abstaining(answers):
            reasons[i] = str(answers.reasons[i])
            confidences[i] *= answers.confidences[i] > 0
        return [self._labels(answers), confidences, reasons, *self._details(texts, answers)]

    def lines(self, texts: list[str], answers: Answers) -> list[str]:
        labels = self._labels(answers)
        if not self._is_printable:
            labels = list(map(shell.printable, labels))
        lines = list(map("{}\t{:.2f}".format, labels, answers.confidences))
        for i in _abstaining(answers):
            lines[i] = f"{shell.ABSTAINS}{lines[i]}\t{answers.reasons[i]}"
            if not answers.confidences[i] and (unknown := answers.unknown(i)):
                lines[i] += ": " + shell.printable(" ".join(unknown)[:200])
        for cells in self._details(texts, answers):
            lines = list(map("\t".join, zip(lines, map(shell.printable, cells), strict=True)))
        return lines

    def records(self, texts: list[str], answers: Answers) -> list[str]:
        """For each text, its `Prediction.as_dict()` as JSON.

        `json.dumps` takes 4 to 9 µs a record, which is longer than a `sum` model takes to answer.
        """
        positions = range(len(texts))
        labels = list(map(self._quoted.__getitem__, answers.labels))
        if self._classifier.multi_label:
            labels = [f'{labels[i]}, "labels": {_listed(answers.applying(i))}' for i in positions]
        if self._top:
            pairs = (dict(p.top(self._top)) for p in answers)
            scores = [json.dumps({k: round(v, JSON_PLACES) for k, v in x.items()}) for x in pairs]
        else:
            keys = [f", {quoted(name)}: " for name in answers.names]
            scores = _decimals(answers.scores, JSON_PLACES, ["{" + keys[0][2:], *keys[1:], "}"])
        reasons = ["null"] * len(texts)
        for i in _abstaining(answers):
            reasons[i] = quoted(str(answers.reasons[i]))
            scores[i] = scores[i] if answers.confidences[i] else "{}"
        for i, prediction in enumerate(answers if self._classifier.tagger else ()):
            entities = json.dumps([entity._asdict() for entity in prediction.entities])
            reasons[i] += f', "slots": {json.dumps(prediction.slots)}, "entities": {entities}'
        for i, prediction in enumerate(answers if self._explain else ()):
            effects = self._classifier.explain(texts[i], prediction)
            reasons[i] += f', "explanation": {json.dumps([e._asdict() for e in effects])}'
        confidences = _decimals(answers.confidences, JSON_PLACES)
        columns = map(quoted, texts), labels, confidences, scores, map(answers.unknown, positions)
        return [
            f'{{"text": {text}, "label": {label}, "confidence": {confidence}, "scores": {odds}, '
            f'"unknown": {_listed(unknown) if unknown else "[]"}, "reason": {reason}}}'
            for text, label, confidence, odds, unknown, reason in zip(
                *columns, reasons, strict=True
            )
        ]

    def _labels(self, answers: Answers) -> list[str]:
        if self._classifier.multi_label:
            return ["|".join(answers.applying(i)) for i in range(len(answers))]
        return [label or "" for label in answers.labels]

    def _details(self, texts: list[str], answers: Answers) -> list[list[str]]:
        details = []
        if self._classifier.tagger:
            found = (prediction.slots for prediction in answers)
            details.append([json.dumps(x, ensure_ascii=False) if x else "" for x in found])
        if self._top:
            tops = (prediction.top(self._top) for prediction in answers)
            details.append([", ".join(f"{label} {p:.2f}" for label, p in top) for top in tops])
        if self._explain:
            details.append(list(map(self._effects, texts, answers)))
        return details

    def _effects(self, text: str, prediction: Prediction) -> str:
        effects = self._classifier.explain(text, prediction)
        words = (f"{e.word} [{e.read_as}]" if e.read_as else e.word for e in effects)
        sizes = (f"{e.effect:+.2f}" if e.known else "?" for e in effects)
        return "  ".join(map("{} {}".format, words, sizes))


def _abstaining(answers: Answers) -> list[int]:
    return [i for i, reason in enumerate(answers.reasons) if reason]


def _listed(words: list[str]) -> str:
    return f"[{', '.join(map(quoted, words))}]"


def _decimals(
    probabilities: Sequence[float] | NDArray[Any], places: int, around: Sequence[str] = ("", "")
) -> list[str]:
    """Each row of probabilities, written between the ASCII pieces of `around`.

    Python takes longer to write one float than a `sum` model takes to read a word or two.
    """
    number = "0." + "0" * places
    template = np.frombuffer((number.join(around) + "\n").encode(), np.uint8)
    starts = np.cumsum([len(piece) + len(number) for piece in around[:-1]], dtype=np.intp)
    values = np.asarray(probabilities, np.float64).reshape(-1, len(starts))
    rest = np.rint(values * 10**places).astype(np.uint32)
    text = np.tile(template, (len(rest), 1))
    for back in [*range(1, places + 1), places + 2]:
        text[:, starts - back] = rest - (rest := rest // 10) * 10 + ord("0")
    return text.tobytes().decode().split("\n")[:-1]
