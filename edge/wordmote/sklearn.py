"""`learn` and `encode` as scikit-learn estimators. X is a sequence of texts, or one column."""

import warnings
from itertools import count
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

    Every text gets one of `classes_`, which are the labels of `y`: an unreadable text gets the
    commonest. With `out_of_scope`, `predict` gives off-topic and unreadable texts that label, and
    any rows that have it are learned as off-topic. If `y` lacks it, it is none of `classes_`.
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
        self.classes_, numbers = np.unique(y, return_inverse=True)
        self._names, self._shares = _names(self.classes_.tolist()), np.bincount(numbers) / len(y)
        is_named, is_text = self.out_of_scope is not None, isinstance(self.out_of_scope, str)
        # Wrappers such as VotingClassifier number the labels, and do not say what each number was.
        self._is_renumbered = is_text and y.dtype.kind in "iu"
        if is_named and is_text != (y.dtype.kind == "U") and not self._is_renumbered:
            raise InputError(f"out_of_scope is {self.out_of_scope!r}: give it the labels' type.")
        self._outside = dict(zip(self.classes_.tolist(), count())).get(self.out_of_scope)
        # `learn` needs two labels in scope, so beside one the other is learned as a label too.
        negative = self._outside if len(self._names) > 2 else None
        self.classifier_ = wordmote.learn(
            [texts[i] for i in present],
            [self._names[number] for number in numbers.tolist()],
            out_of_scope=None if negative is None else self._names[negative],
            always_answer=not is_named or self._is_renumbered,
        )
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        return self._answers(X)[0]

    def predict(self, X: Any) -> NDArray[Any]:
        chances, answers = self._answers(X)
        if self.classifier_.multi_label:
            applying = map(answers.applying, range(len(answers)))
            marks = [[name in found for name in self._names] for found in applying]
            return np.array(marks, self._marks).reshape(chances.shape)
        best = chances.argmax(axis=1)
        if self._is_renumbered:
            warnings.warn(
                f"The labels are numbers, so out_of_scope={self.out_of_scope!r} is not used. "
                "Every text gets its likeliest label.",
                stacklevel=2,
            )
        elif self.out_of_scope is not None and self._outside is None:
            best[_abstains(answers)] = -1
            return np.append(self.classes_, self.out_of_scope)[best]
        return self.classes_[best]

    def _fit_several(self, texts: list[Any], y: NDArray[Any], headings: Any) -> Self:
        if not np.isin(y, (0, 1)).all():
            raise InputError("With several labels a text, y must hold only 0 and 1.")
        self.classes_, self._marks = np.arange(y.shape[1]), y.dtype
        self._names = _names(self.classes_.tolist() if headings is None else list(headings))
        if len(self.classes_) == 2:  # scorers would take [0, 1] for the classes of one label
            self.classes_ = np.array([[0, 1], [0, 1]])
        labels = [[self._names[i] for i in np.flatnonzero(row)] for row in y]
        self.classifier_ = wordmote.learn(texts, labels)
        return self

    def _answers(self, X: Any) -> tuple[NDArray[np.float64], wordmote.Answers]:
        check_is_fitted(self)
        answers = self.classifier_.answer(_texts(X))
        chances = np.zeros((len(answers), len(self._names)), np.float64)
        chances[:, [self._names.index(name) for name in answers.names]] = answers.scores
        if self.classifier_.multi_label:
            return chances, answers
        if self._outside is None:
            chances[~chances.any(axis=1)] = self._shares
        else:
            # It has the share that the labels leave, and leads wherever the classifier abstains.
            wins = _abstains(answers) | (chances.argmax(axis=1) == self._outside)
            chances[:, self._outside] = 0
            rest, best = (1 - chances.sum(axis=1)).clip(0), chances.max(axis=1)
            chances[:, self._outside] = np.where(
                wins, np.maximum(rest, best + 1e-6), np.minimum(rest, best * 0.999)
            )
        return chances / chances.sum(axis=1, keepdims=True), answers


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


def _abstains(answers: wordmote.Answers) -> NDArray[np.bool_]:
    return np.array([label is None for label in answers.labels], np.bool_)


def _is_typed(y: Any) -> bool:
    return isinstance(getattr(y, "dtype", None), np.dtype) and y.dtype != object


def _names(classes: list[Any]) -> list[str]:
    """What the bundle calls each class. It would merge "A" with "a", so those are numbered."""
    names = [" ".join(str(label).split()) for label in classes]
    is_clear = all(names) and len(set(map(label_key, names))) == len(names)
    return names if is_clear else [f"{name} #{i}".strip() for i, name in enumerate(names)]
