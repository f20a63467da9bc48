import csv
import pickle

import numpy as np
import pytest

import wordmote

pytest.importorskip("sklearn")
pd, pl = pytest.importorskip("pandas"), pytest.importorskip("polars")

from sklearn.base import clone  # noqa: E402
from sklearn.compose import make_column_transformer  # noqa: E402
from sklearn.exceptions import NotFittedError  # noqa: E402
from sklearn.linear_model import LogisticRegression  # noqa: E402
from sklearn.model_selection import GridSearchCV, cross_val_score  # noqa: E402
from sklearn.pipeline import make_pipeline  # noqa: E402

from wordmote.sklearn import TextClassifier, TextEncoder  # noqa: E402

TWO = ["I was charged twice", "send me the invoice", "my parcel is late", "where is the courier"]


@pytest.fixture(scope="module")
def rows(sample):
    with sample.open(encoding="utf-8", newline="") as file:
        found = list(csv.DictReader(file))
    return [row["text"] for row in found], [row["label"] for row in found]


def test_the_classifier_is_cross_validated_and_searched_in_several_jobs(rows):
    assert cross_val_score(TextClassifier(), *rows, cv=3, n_jobs=2).mean() > 0.75
    grid = {"textclassifier__out_of_scope": [None, "other"]}
    search = GridSearchCV(
        make_pipeline(TextClassifier()), grid, cv=2, n_jobs=2, error_score="raise"
    )
    assert search.fit(*rows).score(*rows) > 0.95


def test_the_encoder_feeds_another_model_from_a_frame(rows):
    frame = pd.DataFrame({"text": rows[0], "length": map(len, rows[0])})
    columns = make_column_transformer((TextEncoder(), ["text"])).set_output(transform="pandas")
    model = make_pipeline(columns, LogisticRegression(C=30))
    assert cross_val_score(model, frame, rows[1], cv=3, n_jobs=2).mean() > 0.75
    assert np.array_equal(clone(TextEncoder()).transform(TWO), wordmote.encode(TWO))


@pytest.mark.parametrize(
    "y",
    [
        [10, 10, 2, 2],
        np.array([7, 7, -1, -1], np.int8),
        [True, True, False, False],
        [1.0, 1.0, 2.0, 2.0],
        ["a", "a", "A", "A"],
        ["nan", "nan", "", ""],
        pd.Series(["x", "x", "y", "y"], dtype="category"),
        pl.Series([3, 3, 1, 1]),
    ],
)
def test_labels_come_back_as_given_and_in_the_order_of_the_probabilities(y):
    model = pickle.loads(pickle.dumps(TextClassifier().fit(TWO, y)))
    found, chances = model.predict(TWO), model.predict_proba([*TWO, "", None])
    assert [(x, type(x)) for x in found.tolist()] == [(x, type(x)) for x in np.asarray(y).tolist()]
    assert model.classes_.tolist() == sorted(set(found.tolist()))
    assert model.classes_[chances.argmax(1)][:4].tolist() == found.tolist()
    assert chances.sum(1) == pytest.approx(np.ones(6)) and chances[-1].tolist() == [0.5, 0.5]


def test_an_out_of_scope_label_is_given_to_what_would_be_turned_away(rows):
    model = TextClassifier(out_of_scope="other").fit(*rows)
    assert model.predict(["the volcano erupted in 1883", "", rows[0][0]]).tolist() == [
        "other", "other", rows[1][0]
    ]  # fmt: skip
    with pytest.raises(wordmote.InputError, match="type"):
        TextClassifier(out_of_scope=-1).fit(*rows)


def test_several_labels_come_back_as_a_matrix_with_a_column_for_each(rows):
    names = sorted(set(rows[1]))
    y = np.array(
        [[*(label == n for n in names), "?" in text, 0] for text, label in zip(*rows, strict=True)]
    )
    model = TextClassifier().fit(rows[0], y)
    found = model.predict(rows[0])
    assert found.shape == model.predict_proba(rows[0]).shape == y.shape and found.dtype == y.dtype
    assert (found == y).mean() > 0.95 and model.classes_.tolist() == list(range(y.shape[1]))


def test_misuse_is_named():
    with pytest.raises(NotFittedError):
        TextClassifier().predict(TWO)
    with pytest.raises(wordmote.InputError, match="one column"):
        TextClassifier().fit(pd.DataFrame({"a": TWO, "b": TWO}), [0, 0, 1, 1])
    with pytest.raises(wordmote.InputError, match="one column"):
        wordmote.load().classify_many(pd.DataFrame({"text": TWO}))


@pytest.mark.parametrize(
    ("column", "frame"),
    [
        (pd.Series, pd.DataFrame),
        (
            lambda cells: pd.Series(cells, dtype="string", index=range(9, 9 + len(cells))),
            pd.DataFrame,
        ),
        (pl.Series, pl.DataFrame),
    ],
)
def test_a_column_with_missing_values_goes_straight_in(column, frame):
    texts, labels = (
        column([*TWO, None, "hello"]),
        column(["pay", "pay", "post", "post", "pay", None]),
    )
    learned = wordmote.learn(texts, labels)
    assert [p.label for p in learned.classify_many(texts)][:5] == [
        "pay",
        "pay",
        "post",
        "post",
        None,
    ]
    answers = frame(learned.answer(texts).columns())
    assert answers.shape == (6, 3) and answers["reason"][4] == "empty"
    assert np.linalg.norm(wordmote.encode(texts), axis=1) == pytest.approx([1, 1, 1, 1, 0, 1])
    assert TextClassifier().fit(texts, labels).classes_.tolist() == ["pay", "post"]
