"""`learn` and `encode` as scikit-learn estimators. X is a sequence of texts, or one column."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

import wordmote

from .errors import InputError, extra
from .learning.examples import label_key
from .text.batches import is_missing

with extra("sklearn"):
    from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, column_or_1d


class _OnTexts(BaseEstimator):
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = tags.input_tags.allow_nan = True
        tags.input_tags.two_d_array = False
        tags.requires_fit = hasattr(self, "predict")
        if tags.classifier_tags:
            tags.classifier_tags.multi_label = True
        return tags


class TextClassifier(ClassifierMixin, _OnTexts):
    """`y` is a label for each text, or a 0/1 matrix with a column for each label.

    Every text gets one of `classes_`. Give `out_of_scope` a label, whether or not `y` has it, and
    off-topic and unreadable texts get that one. Otherwise an unreadable text gets the commonest.
    After `fit`, `classifier_` is the wordmote classifier, which can be saved.
    """

    def __init__(self, out_of_scope: Any = None) -> None:
        self.out_of_scope = out_of_scope

    def fit(self, X: Any, y: Any) -> Self:
        texts, headings = _texts(X), getattr(y, "columns", None)
        y = y.toarray() if hasattr(y, "toarray") else y
        if len(texts) != len(y):
            raise InputError(f"There are {len(texts):,} texts, but {len(y):,} labels.")
        if np.ndim(y) == 2 and np.shape(y)[1] > 1:
            return self._fit_several(texts, np.asarray(y), headings)
        cells = column_or_1d(np.asarray(y, object), warn=True)
        present = [i for i, cell in enumerate(cells) if not is_missing(cell)]
        # A column of objects would hide what type its labels have.
        y = np.array(cells[present].tolist(), y.dtype if _is_typed(y) else None)
        check_classification_targets(y)
        extra_label = [] if self.out_of_scope is None else [self.out_of_scope]
        if extra_label and isinstance(self.out_of_scope, str) != (y.dtype.kind == "U"):
            raise InputError(f"out_of_scope is {self.out_of_scope!r}: give it the labels' type.")
        self.classes_ = np.union1d(y, extra_label) if extra_label else np.unique(y)
        numbers, self._names = self.classes_.searchsorted(y), _names(self.classes_.tolist())
        self._fallback = np.bincount(numbers, minlength=len(self.classes_)) / len(y)
        outside = None
        if extra_label:
            at = int(self.classes_.searchsorted(self.out_of_scope))
            outside = self._names[at] if self._fallback[at] else None
            self._fallback = np.eye(1, len(self.classes_), at)[0]
        names = [self._names[number] for number in numbers.tolist()]
        texts = [texts[i] for i in present]
        self.classifier_ = wordmote.learn(texts, names, None, outside, not extra_label)
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        return self._answers(X)[0]

    def predict(self, X: Any) -> NDArray[Any]:
        chances, answers = self._answers(X)
        if not self.classifier_.multi_label:
            return self.classes_[chances.argmax(axis=1)]
        marks = [[name in found for name in self._names] for found in (p.labels for p in answers)]
        return np.array(marks, self._marks).reshape(chances.shape)

    def _fit_several(self, texts: list[Any], y: NDArray[Any], headings: Any) -> Self:
        if not np.isin(y, (0, 1)).all():
            raise InputError("With several labels a text, y must hold only 0 and 1.")
        self.classes_, self._marks = np.arange(y.shape[1]), y.dtype
        self._names = _names(self.classes_.tolist() if headings is None else list(headings))
        labels = [[self._names[i] for i in np.flatnonzero(row)] for row in y]
        self.classifier_ = wordmote.learn(texts, labels)
        return self

    def _answers(self, X: Any) -> tuple[NDArray[np.float64], wordmote.Answers]:
        check_is_fitted(self)
        answers = self.classifier_.answer(_texts(X))
        chances = np.zeros((len(answers), len(self._names)), np.float64)
        chances[:, [self._names.index(name) for name in answers.names]] = answers.scores
        if not self.classifier_.multi_label:
            chances[np.array([label is None for label in answers.labels], np.bool_)] = (
                self._fallback
            )
            chances /= chances.sum(axis=1, keepdims=True)
        return chances, answers


class TextEncoder(TransformerMixin, _OnTexts):
    """Each text's meaning as a row of numbers, from `wordmote.encode`. It learns nothing."""

    def fit(self, X: Any, y: Any = None) -> Self:
        return self

    def transform(self, X: Any) -> NDArray[np.float32]:
        return wordmote.encode(_texts(X))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        return np.array([f"meaning{i}" for i in range(wordmote.encode([""]).shape[1])], object)


def _texts(X: Any) -> list[Any]:
    if isinstance(X, str) or getattr(X, "shape", ())[1:] not in ((), (1,)):
        raise InputError("Give X as a sequence of texts, or as a table with one column.")
    return np.asarray(X, object).ravel().tolist() if hasattr(X, "shape") else list(X)


def _is_typed(y: Any) -> bool:
    return isinstance(getattr(y, "dtype", None), np.dtype) and y.dtype != object


def _names(classes: list[Any]) -> list[str]:
    """What the bundle calls each class. It would merge "A" with "a", so those are numbered."""
    names = [" ".join(str(label).split()) for label in classes]
    is_clear = all(names) and len(set(map(label_key, names))) == len(names)
    return names if is_clear else [f"{name} #{i}".strip() for i, name in enumerate(names)]
