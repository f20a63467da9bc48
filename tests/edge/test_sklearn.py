import csv
import pickle

import numpy as np
import pytest

import wordmote

pytest.importorskip("sklearn")
pd, pl = pytest.importorskip("pandas"), pytest.importorskip("polars")

from sklearn.base import clone  # noqa: E402
from sklearn.calibration import CalibratedClassifierCV  # noqa: E402
from sklearn.compose import make_column_transformer  # noqa: E402
from sklearn.ensemble import StackingClassifier, VotingClassifier  # noqa: E402
from sklearn.exceptions import NotFittedError  # noqa: E402
from sklearn.linear_model import LogisticRegression  # noqa: E402
from sklearn.metrics import get_scorer  # noqa: E402
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score  # noqa: E402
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


OFF_TOPIC = ["who built the pyramids", "nice weather today", "sing a song", "my cat is asleep"]
SCORERS = ["accuracy", "balanced_accuracy", "f1_macro", "roc_auc_ovr", "neg_log_loss"]


@pytest.fixture(scope="module")
def few(rows):
    """Four rows for each of three labels, the first of which is billing."""
    names = ["billing", "account access", "track order"]
    texts = [[text for text, label in zip(*rows, strict=True) if label == x][:4] for x in names]
    return sum(texts, []), [name for name in names for _ in range(4)]


@pytest.mark.parametrize("given", [False, True], ids=["absent from y", "in y"])
@pytest.mark.filterwarnings("ignore:y_pred contains classes not in y_true", "ignore:The labels are")
def test_an_out_of_scope_label_works_in_wrappers_and_scorers(few, given):
    X, y = few[0] + OFF_TOPIC * given, few[1] + ["other"] * 4 * given
    model, rival = TextClassifier("other"), make_pipeline(TextEncoder(), LogisticRegression(C=30))
    pair, new = [("own", model), ("rival", rival)], ["I was billed twice", "where is my parcel"]
    search = GridSearchCV(model, {}, scoring=SCORERS, refit="accuracy", cv=2, error_score="raise")
    for wrapper in (
        search,
        CalibratedClassifierCV(model, cv=2),
        VotingClassifier(pair),
        VotingClassifier(pair, voting="soft"),
        StackingClassifier(pair, cv=2),
    ):
        assert wrapper.fit(X, y).predict(new).tolist() == ["billing", "track order"], wrapper
        assert wrapper.classes_.tolist() == sorted(set(y))
    assert all(np.isfinite(search.cv_results_[f"mean_test_{name}"]) for name in SCORERS)
    assert search.predict(["the volcano erupted in 1883"]).tolist() == ["other"]
    chances = cross_val_predict(model, X, y, cv=2, method="predict_proba")
    assert chances.sum(1) == pytest.approx(np.ones(len(y)))
    assert (search.classes_[chances.argmax(1)] == y).mean() > 0.6


@pytest.mark.parametrize("n", [4, 12], ids=["one label in scope", "three"])
def test_an_out_of_scope_class_has_a_probability_that_agrees_with_predict(few, n):
    model = TextClassifier("other").fit(few[0][:n] + OFF_TOPIC, few[1][:n] + ["other"] * 4)
    new = ["I was billed twice", "the volcano erupted in 1883", ""]
    chances = model.predict_proba(new)
    assert model.predict(new).tolist() == ["billing", "other", "other"]
    assert model.classes_[chances.argmax(1)].tolist() == ["billing", "other", "other"]
    assert chances[:2].min() > 0  # or one mistake would be all of the log loss


def test_it_says_when_numbered_labels_leave_no_way_to_turn_a_text_away():
    with pytest.warns(UserWarning, match="out_of_scope='other'"):
        assert TextClassifier("other").fit(TWO, [0, 0, 1, 1]).predict([""]).tolist() == [0]
    assert TextClassifier(-1).fit(TWO, [0, 0, 1, 1]).predict(["", TWO[2]]).tolist() == [-1, 1]


def test_two_labels_a_text_are_scored_as_two_labels(few):
    X = [*few[0], "I was charged twice and my parcel is late", "where are my parcel and invoice"]
    y = np.array([[x == "billing", x == "track order"] for x in few[1]] + [[1, 1]] * 2, int)
    model = TextClassifier().fit(X, y)
    for name in [
        "accuracy",
        "f1_micro",
        "f1_macro",
        "jaccard_micro",
        "roc_auc",
        "average_precision",
    ]:
        assert get_scorer(name)(model, X, y) > 0.9, name
    folds = [(np.arange(i, len(X), 2), np.arange(1 - i, len(X), 2)) for i in (0, 1)]
    search = GridSearchCV(model, {}, scoring="roc_auc", cv=folds, error_score="raise")
    assert search.fit(X, y).best_score_ > 0.7
    for method in "predict", "predict_proba":
        assert cross_val_predict(model, X, y, cv=folds, method=method).shape == y.shape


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
