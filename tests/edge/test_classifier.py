import csv
import multiprocessing
import pickle
import random
import shutil
import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from math import log

import numpy as np
import pytest

import wordmote
from wordmote import Reason, limits

FILLER = "The parcel was sent on Monday and the box is on the table in the kitchen. "


@pytest.fixture(scope="module", params=["sum", "cnn", "lstm"])
def classifier(request, bundles):
    return wordmote.load(bundles[request.param], "numpy")


@pytest.fixture(scope="module")
def sentiment():
    return wordmote.load()


@pytest.fixture(scope="module")
def texts(sample):
    with sample.open(encoding="utf-8", newline="") as file:
        return [row["text"] for row in csv.DictReader(file)]


def assert_same(found, expected):
    assert [(p.label, p.reason, p.unknown) for p in found] == [
        (p.label, p.reason, p.unknown) for p in expected
    ]
    for a, b in zip(found, expected, strict=True):
        assert a.scores == pytest.approx(b.scores, abs=1e-4)


def test_a_batch_gives_the_answers_of_single_calls(classifier, texts):
    mixed = ["", *texts[:40], "zzqx vvkp", "my order zzqx", " ".join(texts), "?"]
    assert_same(classifier.classify_many(iter(mixed)), list(map(classifier.classify, mixed)))


def test_trained_bundles_agree_on_every_back_end(classifier, texts):
    for backend in ("onnx", "tflite"):
        other = wordmote.load(classifier.bundle.path, backend)
        assert other.backend == backend
        assert_same(other.classify_many(texts), classifier.classify_many(texts))


@pytest.mark.parametrize("repeats", [1, 100_000])
def test_the_sum_model_reads_the_exact_sum_of_the_words(bundles, repeats):
    classifier, text = wordmote.load(bundles["sum"]), "my order refund " * repeats
    mean = classifier.vectors.compose(text).decode() / (3 * repeats)
    outputs = classifier.encoder.model.run(mean[None].astype(np.float32), None)[1][0]
    for prediction in (classifier.classify(text), *classifier.classify_many([text])):
        expected = (np.exp(outputs) / np.exp(outputs).sum())[: len(classifier.labels)]
        assert list(prediction.scores.values()) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("text", "reason", "unknown"),
    [
        ("", Reason.EMPTY, []),
        (" \n\t", Reason.EMPTY, []),
        ("... ?!", Reason.EMPTY, []),
        ("zzqx vvkp", Reason.UNKNOWN_WORDS, ["zzqx", "vvkp"]),
        ("Zzqx Vvkp", Reason.UNKNOWN_WORDS, ["zzqx", "vvkp"]),
        ("the zzqx vvkp qqzv", Reason.UNKNOWN_WORDS, ["zzqx", "vvkp", "qqzv"]),
        ("очень плохо", Reason.OTHER_SCRIPT, ["очень", "плохо"]),
        ("这部电影真的很糟糕 ok", Reason.OTHER_SCRIPT, ["这部电影真的很糟糕"]),
    ],
)
def test_text_that_cannot_be_judged_abstains(sentiment, text, reason, unknown):
    p = sentiment.classify(text)
    assert (p.label, p.reason, p.unknown, p.scores) == (None, reason, unknown, {})
    assert sentiment.explain(text) == []


def test_unknown_names_are_listed_but_do_not_stop_an_answer(sentiment):
    p = sentiment.classify("Zzqx Vvkp rocks")
    assert p.label is not None and p.unknown == ["zzqx", "vvkp"]


def test_a_confidence_below_the_minimum_abstains_and_keeps_the_scores(bundles):
    text = "Where is my order?"
    plain = wordmote.load(bundles["cnn"]).classify(text)
    strict = wordmote.load(bundles["cnn"], min_confidence=(plain.confidence + 1) / 2)
    for p in (strict.classify(text), *strict.classify_many([text])):
        assert (p.label, p.reason) == (None, Reason.LOW_CONFIDENCE)
        assert p.scores == pytest.approx(plain.scores, abs=1e-5)


def test_ways_of_typing_the_same_text_score_the_same(sentiment):
    typed = ["I don\u2019t like it", "I don't like it", "I do n't like it", "i dont\nlike it"]
    assert all(sentiment.classify(text) == sentiment.classify(typed[0]) for text in typed)
    for text in ("awesome!!!!", "#scary", "GREAT", "soooo goooood"):
        assert sentiment.classify(text).unknown == []


@pytest.mark.parametrize("sentences", [40, 400])
def test_a_verdict_at_the_end_of_a_long_text_counts(sentiment, sentences):
    verdicts = ["It is terrible and I hate it.", "It is wonderful and I love it."]
    found = sentiment.classify_many([FILLER * sentences + verdict for verdict in verdicts])
    assert [p.label for p in found] == ["negative", "positive"]


def test_floods_of_emoji_and_letters_are_answered(sentiment):
    assert sentiment.classify("\U0001f621" * 10_000).label == "negative"
    assert sentiment.classify("qz" * 50_000).reason == Reason.UNKNOWN_WORDS


@pytest.mark.parametrize("cell", [3, 2.5, b"good"])
def test_a_cell_that_is_no_text_is_named_by_position(sentiment, cell):
    with pytest.raises(wordmote.InputError, match="position 3000"):
        sentiment.classify_many([""] * 3000 + [cell])
    with pytest.raises(wordmote.InputError):
        sentiment.classify(cell)


def test_a_missing_value_keeps_its_place_as_an_empty_text(sentiment):
    found = sentiment.classify_many(["great", None, float("nan"), np.float32("nan"), "awful"])
    assert [p.label or p.reason for p in found] == ["positive", *[Reason.EMPTY] * 3, "negative"]


def test_columns_hold_the_same_answers(classifier, texts):
    mixed = ["", *texts * 12, "my order zzqx"]
    answers, expected = classifier.answer(mixed), classifier.classify_many(mixed)
    assert_same(list(answers), expected)
    assert answers.columns()["label"] == [p.label for p in expected]
    assert answers.scores.max(1).tolist() == answers.confidences
    assert [p.labels for p in expected[:2]] == [[], [expected[1].label]]
    assert len(classifier.answer([])) == 0 and classifier.classify_many([]) == []


def test_one_string_is_not_taken_for_a_batch_of_letters(sentiment):
    with pytest.raises(wordmote.InputError, match="use classify"):
        sentiment.classify_many("good")


def test_a_text_past_the_limit_is_refused_and_its_neighbours_are_answered(sentiment):
    huge = "a" * (limits.TEXT_CHARACTERS + 1)
    with pytest.raises(wordmote.LimitError, match=f"{limits.TEXT_CHARACTERS:,}"):
        sentiment.classify(huge)
    found = sentiment.classify_many(["great", huge, "awful"])
    assert [p.label or p.reason for p in found] == ["positive", Reason.TOO_LONG, "negative"]


def test_a_million_characters_among_short_texts_take_bounded_memory(classifier):
    batch = ["my order"] * 500 + ["where is my order " * 56_000] + ["refund"] * 500
    tracemalloc.start()
    found = classifier.classify_many(batch)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert all(p.label for p in found) and peak < 150e6


def test_an_effect_is_the_change_in_log_odds_without_the_word(classifier):
    text = "Where's my  zzqx order?"
    label = classifier.classify(text).top(1)[0][0]

    def odds(text):
        p = classifier.classify(text).scores[label]
        return log(p / (1 - p))

    effects = classifier.explain(text)
    assert [(e.word, e.known) for e in effects if e.word == text[e.start : e.end]] == [
        ("Where's", True), ("my", True), ("zzqx", False), ("order", True), ("?", True)
    ]  # fmt: skip
    for e in effects:
        expected = odds(text) - odds(text[: e.start] + text[e.end :])
        assert e.effect == pytest.approx(expected, abs=2e-3)


def test_removing_the_top_words_lowers_the_score_more_than_removing_random_ones(classifier, texts):
    chance, top_left, random_left = random.Random(0), 0.0, 0.0
    long_enough = [text for text in texts if len(text.split()) > 5][:50]
    for text in long_enough:
        label, effects = classifier.classify(text).top(1)[0][0], classifier.explain(text)
        top, others = sorted(effects, key=lambda e: e.effect)[-2:], chance.sample(effects, 2)
        shorter = [" ".join(e.word for e in effects if e not in gone) for gone in (top, others)]
        a, b = classifier.classify_many(shorter)
        top_left, random_left = top_left + a.scores[label], random_left + b.scores[label]
    assert top_left < random_left - 0.1 * len(long_enough)


def test_a_long_text_is_explained_to_its_end(sentiment):
    effects = sentiment.explain(FILLER * 20 + "It is terrible.")
    assert max(effects, key=lambda e: e.effect).word == "terrible"


def test_threads_share_one_classifier(classifier, texts):
    fresh = wordmote.load(classifier.bundle.path)
    with ThreadPoolExecutor(8) as pool:
        assert_same(list(pool.map(fresh.classify, texts * 3)), classifier.classify_many(texts * 3))


def test_a_classifier_pickles_small_and_runs_in_a_process_pool(sentiment, texts):
    assert len(pickle.dumps(sentiment)) < 500
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        found = list(pool.map(sentiment.classify, texts[:20]))
    assert_same(found, sentiment.classify_many(texts[:20]))


def test_unpickling_refuses_a_bundle_that_has_changed(bundles, tmp_path):
    pickled = pickle.dumps(wordmote.load(shutil.copy(bundles["sum"], tmp_path / "a.mote")))
    shutil.copy(bundles["cnn"], tmp_path / "a.mote")
    with pytest.raises(wordmote.BundleError, match="has changed"):
        pickle.loads(pickled)


def test_a_bundle_that_cannot_classify_says_why(bundles, tmp_path):
    with pytest.raises(wordmote.BundleError, match="no classifier"):
        wordmote.load(bundles["codes"])
    with pytest.raises(wordmote.BundleError, match="gone.mote"):
        wordmote.load(tmp_path / "gone.mote")
