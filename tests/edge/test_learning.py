import csv
import json
import pickle

import numpy as np
import pytest

import wordmote
from wordmote import BundleError, InputError, Reason
from wordmote.bundle import writer
from wordmote.cli import main
from wordmote.learning import corrections, fit, ridge
from wordmote.models import product
from wordmote.text import ngrams

DESK = {
    "door_open": "open the gate|unlock the front door|open the garage|let me in, open the door|"
    "can you open the back door|door open please|open up the shed|unlock the side gate",
    "door_shut": "close the gate|lock the front door|shut the garage|close the door behind me|"
    "can you close the back door|door shut please|close up the shed|lock the side gate",
    "music": "play some jazz|put on a song|I want to hear the new album|play my running playlist|"
    "some piano music please|next track|play something by Abba|start the radio",
    "taxi": "call me a cab|book a taxi to the airport|I need a ride home|get me a car for six|"
    "order a minicab|find a driver to take me downtown|taxi to the station|arrange a lift to work",
}
TEXTS = [text for texts in DESK.values() for text in texts.split("|")]
LABELS = [label for label, texts in DESK.items() for _ in texts.split("|")]
NEW = {
    "please open the cellar door": "door_open",
    "close the cellar door": "door_shut",
    "play a bit of country music": "music",
    "could you get me a cab to the hotel": "taxi",
}
OFF_TOPIC = ["the soup needs more pepper", "who invented algebra", "my tooth hurts", "vvkp"]


@pytest.fixture(scope="module")
def desk():
    return wordmote.learn(TEXTS, LABELS)


@pytest.fixture(scope="module")
def queries(sample):
    rows = list(csv.DictReader(sample.open(encoding="utf-8")))
    return [row["text"] for row in rows], [row["label"] for row in rows]


def answers(classifier, texts):
    return classifier.answer(list(texts)).labels


def scores(classifier, texts):
    return classifier.answer(list(texts)).scores


def test_it_answers_new_texts_and_turns_away_the_rest(desk):
    assert answers(desk, NEW) == list(NEW.values())
    assert answers(desk, TEXTS) == LABELS
    assert answers(desk, OFF_TOPIC) == [None] * 4
    assert desk.classify(OFF_TOPIC[0]).reason == Reason.OUT_OF_SCOPE
    assert desk.classify(" ").reason == Reason.EMPTY


def test_a_particle_or_a_number_is_not_enough(switches):
    learned = wordmote.learn(*zip(*switches.rows, strict=True))
    assert answers(learned, switches.like) == list(switches.like.values())
    assert answers(learned, switches.off_topic) == [None] * len(switches.off_topic)


def test_always_answer_turns_nothing_readable_away(desk):
    assert None not in answers(wordmote.learn(TEXTS, LABELS, always_answer=True), OFF_TOPIC[:3])
    again = wordmote.learn(["play a waltz"], ["music"], start=desk, always_answer=True)
    assert None not in answers(again, OFF_TOPIC[:3])


def test_labels_that_cover_all_text_turn_nothing_away():
    things = [
        "film",
        "soup",
        "hotel",
        "kettle",
        "lecture",
        "haircut",
        "novel",
        "bus",
        "coat",
        "gym",
    ]
    good = ["loved the", "what a fine", "happy with my", "a superb", "really enjoyed that"] * 2
    bad = ["hated the", "what a poor", "upset about my", "a dreadful", "really regret that"] * 2
    texts = [f"{a} {b}" for start in (good, bad) for a, b in zip(start, things, strict=True)]
    learned = wordmote.learn(texts, ["up"] * 10 + ["down"] * 10)
    assert not learned.report.turns_away
    assert None not in answers(learned, OFF_TOPIC[:3])
    assert answers(learned, ["an excellent museum", "an awful museum"]) == ["up", "down"]


def test_one_broad_label_among_topics_does_not_cover_all_text(queries):
    learned = wordmote.learn(*queries)
    assert learned.report.turns_away
    assert answers(learned, OFF_TOPIC) == [None] * 4


def test_out_of_scope_rows_are_no_label():
    near = ["open a bank account", "open a savings account", "close my bank account"]
    learned = wordmote.learn(TEXTS + near, LABELS + ["Other"] * 3, out_of_scope="other")
    assert learned.labels == list(DESK) and learned.out_of_scope == "Other"
    assert answers(learned, ["open another account", "open the gate"]) == [None, "door_open"]


@pytest.mark.parametrize("backend", ["numpy", "onnx", "tflite"])
def test_a_saved_or_pickled_bundle_answers_alike(desk, backend, tmp_path):
    desk.save(path := tmp_path / "desk.mote")
    assert path.read_bytes() == bytes(wordmote.learn(TEXTS, LABELS).bundle.verify())
    assert wordmote.describe(path)["labels"] == list(DESK)
    for other in [wordmote.load(path, backend), pickle.loads(pickle.dumps(desk))]:
        assert scores(other, NEW) == pytest.approx(scores(desk, NEW), abs=1e-3)


def test_it_learns_the_same_without_blas(desk, monkeypatch):
    monkeypatch.setattr(product, "has_blas", lambda: False)
    assert scores(wordmote.learn(TEXTS, LABELS), NEW) == pytest.approx(scores(desk, NEW), abs=0.02)


def test_explain_finds_the_word_that_matters(desk):
    effects = desk.explain("I would like a taxi")
    assert max(effects, key=lambda effect: effect.effect).word == "taxi"


def test_own_words_shapes_and_scripts_count_from_one_row():
    own = {"wake the zorblax": "robot", "quuxify": "printer", "0161 496 0000": "phone"}
    own |= {"вызови лифт": "lift", "打开窗帘": "curtains"}
    learned = wordmote.learn(TEXTS + list(own), LABELS + list(own.values()))
    assert answers(learned, own) == list(own.values())
    like = ["zorblax", "quuxify it", "0113 496 0123", "вызови мне лифт", "请打开窗帘"]
    assert answers(learned, like) == list(own.values())


def test_a_rare_label_is_not_drowned(queries):
    texts = [*queries[0], "is there a student discount", "do you have a voucher code"]
    learned = wordmote.learn(texts, ["usual"] * len(queries[0]) + ["offers"] * 2)
    assert answers(learned, ["any discount codes?", "where is my order"]) == ["offers", "usual"]


def test_several_labels_a_row():
    both = ["open the gate and play some rock", "play the radio and call a cab", "thanks"]
    tags = [[label] for label in LABELS] + [["door_open", "music"], ["music", "taxi"], []]
    learned = wordmote.learn(TEXTS + both, tags)
    assert sorted(learned.classify("book a taxi and play some music").labels) == ["music", "taxi"]
    assert learned.classify(OFF_TOPIC[0]).labels == []
    more = wordmote.learn(["rickshaw with a tune"], [["taxi", "music"]], start=learned)
    assert sorted(more.classify("rickshaw with a tune").labels) == ["music", "taxi"]


@pytest.mark.parametrize("kind", ["shipped", "learned", "sum", "cnn"])
def test_corrections_hold_and_the_rest_stays(kind, desk, bundles, queries):
    start = desk if kind == "learned" else wordmote.load(bundles.get(kind))
    others = [*queries[0][::3], *TEXTS[16:]]
    taught = {"do not open the gate": start.labels[1], "the drain is blocked": "plumbing"}
    taught |= {"труба течёт": "plumbing"}
    once = wordmote.learn(taught, taught.values(), start=start)
    twice = wordmote.learn(["the boiler is blocked"], ["none"], start=once, out_of_scope="none")
    assert once.labels == [*start.labels, "plumbing"] == twice.labels
    assert answers(once, taught) == answers(twice, taught) == list(taught.values())
    assert twice.classify("the boiler is blocked").reason == Reason.OUT_OF_SCOPE
    assert answers(once, ["the drain is blocked again"]) == ["plumbing"]
    kept = np.equal(answers(start, others), answers(twice, others))
    assert kept.mean() >= 0.95


def test_a_later_lesson_overrules_an_earlier_one(desk):
    changed = wordmote.learn(["start the radio"], ["TAXI"], start=desk)
    assert changed.labels == desk.labels
    assert answers(changed, ["start the radio", "play some jazz"]) == ["taxi", "music"]


def test_one_correction_for_each_of_many_labels_is_no_column_of_ids():
    names = [f"class {i}" for i in range(len(TEXTS))]
    start = wordmote.learn(TEXTS + [f"{text} now" for text in TEXTS], names * 2)
    taught = [f"{text} at once" for text in TEXTS]
    assert answers(wordmote.learn(taught, names, start=start), taught) == names


def test_many_rows_keep_a_bounded_number_of_anchors(queries, monkeypatch):
    exact = wordmote.learn(*queries, always_answer=True)
    monkeypatch.setattr(fit, "MOST_ANCHORS", 90)
    estimates = []
    for turn in range(10):  # each holds out 21 rows, of which one is worth 0.05
        learned = wordmote.learn(*(x[turn:] + x[:turn] for x in queries), always_answer=True)
        assert 80 < len(learned.head.anchors) <= 90
        estimates.append(learned.report.accuracy)
    assert np.mean(estimates) == pytest.approx(exact.report.accuracy, abs=0.04)


def test_many_corrections_are_taught_in_turns(queries, monkeypatch):
    monkeypatch.setattr(corrections, "ROWS_AT_ONCE", 80)
    corrected = wordmote.learn(*queries, start=wordmote.load())
    assert answers(corrected, queries[0]) == queries[1]


@pytest.mark.parametrize("group", [[7], [0, 40, 209], list(range(100, 205))])
def test_left_out_scores_are_those_of_solving_without_the_group(group):
    chance = np.random.default_rng(0)
    features, targets = (chance.normal(0, 0.3, (213, n)).astype(np.float32) for n in (30, 2))
    kernel, texts = features[:210] @ features[:210].T, features[210:] @ features[:210].T
    rest = np.setdiff1d(range(210), group)
    square = kernel[rest][:, rest] + 0.5 * np.eye(len(rest))
    wanted = texts[:, rest] @ np.linalg.solve(square, targets[rest])
    root = ridge.root(kernel, np.full(210, 0.5, "f4"))
    inverse = root.T @ root
    weights = inverse @ targets[:210]
    found = texts @ weights - ridge.left_out(inverse, weights, texts, np.array(group))
    assert found == pytest.approx(wanted, abs=1e-3)


def test_the_report_names_doubtful_rows_by_their_places():
    texts = [None, *TEXTS, "play some jazz music", "Call me a cab"]
    report = wordmote.learn(texts, ["taxi", *LABELS, "door_shut", "music"]).report
    assert report.rows == 34 and 0.5 < report.accuracy < 1
    assert report.contradictions == [[25, 34]]
    assert (33, "door_shut", "music") in report.suspects
    assert sum(label.rows for label in report.labels) == 34
    assert "position 25 and 34" in str(report) and "position 0" in str(report)
    assert wordmote.learn(["hello", "pay"], ["a", "b"]).report.accuracy is None


def test_grams_are_as_the_format_says():
    def reference(text):
        data, counts = f" {text} ".encode(), np.zeros(128)
        for run in (data[i : i + n] for n in (3, 4, 5) for i in range(len(data) - n + 1)):
            h = 0
            for byte in run:
                h = (h ^ byte) * 0x9E3779B1 % 2**32
                h ^= h >> 15
            h = h * 0x85EBCA6B % 2**32
            counts[(h >> 8) % 128] += 1 if h >> 31 else -1
        return np.sign(counts) * np.sqrt(abs(counts) / max(abs(counts).sum(), 1))

    found = ngrams.grams(["Café,  NOW", "", "打开 😀"], 128)
    assert found == pytest.approx(np.array([*map(reference, ["café , now", "", "打开 😀"])]))


@pytest.mark.parametrize(
    ("texts", "labels", "message"),
    [
        (["hello", "hi"], ["a", "a"], "only one label"),
        (["hello"], ["a"], "only one label"),
        (["", " "], [1, 2], "no rows"),
        (TEXTS, range(32), "different labels"),
        (TEXTS, LABELS[1:], "32 texts, but 31 labels"),
    ],
)
def test_bad_input_gets_a_clear_error(texts, labels, message):
    with pytest.raises(InputError, match=message):
        wordmote.learn(texts, labels)


@pytest.mark.parametrize(
    "facts",
    [
        {"anchors": 3},
        {"buckets": 100},
        {"kernel": [[1.0, 900.0]]},
        {"base": "softmax"},
        {"rejection_threshold": "x"},
        {"matches": 5},
        {"steps": [1.0, 1.0, 1.0]},
    ],
)
def test_a_forged_head_is_refused(desk, facts, tmp_path):
    parts = writer.Parts.of(desk.bundle)
    parts.declare(taught=parts.manifest.taught._replace(**facts))
    writer.write(tmp_path / "forged.mote", parts)
    with pytest.raises(BundleError):
        wordmote.load(tmp_path / "forged.mote")


def test_the_command_learns_corrects_and_keeps_its_inputs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with open("desk.csv", "w", newline="") as file:
        rows = [("text", "label"), *zip(TEXTS, LABELS, strict=True), ("next track", "taxi")]
        csv.writer(file).writerows(rows)
    (tmp_path / "fix.csv").write_text("text,label\nfetch my chariot,taxi\n")
    assert main(["learn", "desk.csv", "-o", "a.mote"]) == 0
    assert "desk.csv row 23 and 34" in capsys.readouterr().out
    for start in ("a.mote", "sentiment"):
        assert main(["learn", "fix.csv", "--from", start, "-o", "b.mote"]) == 0
        assert wordmote.load("b.mote").classify("fetch my chariot").label == "taxi"
    assert main(["learn", "desk.csv", "-o", "desk.csv"]) == 1


def test_encode_gives_unit_rows_or_zeros():
    found = wordmote.encode(["I need a cab", "get me a taxi", "play jazz", "", None, "vvkp zzqx"])
    assert found.dtype == np.float32
    assert np.linalg.norm(found, axis=1) == pytest.approx([1, 1, 1, 0, 0, 0], abs=1e-5)
    assert found[0] @ found[1] > found[0] @ found[2] + 0.3
    assert wordmote.encode([]).shape == (0, found.shape[1])


def test_search_finds_meanings_and_names_across_batches(tmp_path, capsys):
    rows = [*TEXTS * 300, "the parcel never arrived", "error KX-9921 on zorblax"]
    with open(path := tmp_path / "rows.csv", "w", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(rows)])
    assert main(["search", "my delivery did not come", "--file", str(path), "--top", "2"]) == 0
    first, _ = capsys.readouterr().out.splitlines()
    assert first.split("\t")[1:] == ["9602", "9600", rows[-2]]
    assert main(["search", "zorblax", "--file", str(path), "--top", "1", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["text"] == rows[-1]
    assert main(["search", " ", "--file", str(path)]) == 1
