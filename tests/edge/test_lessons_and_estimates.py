"""What `learn` promises: lessons hold, its estimate is fair, and doubt shows."""

import csv
from pathlib import Path

import numpy as np
import pytest

import wordmote
from wordmote import InputError
from wordmote.cli import main
from wordmote.learning import fit

RELEASED = Path(__file__).parents[1] / "released" / "format-2"


@pytest.fixture(scope="module")
def rows(sample):
    with sample.open(encoding="utf-8", newline="") as file:
        return [(row["text"], row["label"]) for row in csv.DictReader(file)]


@pytest.fixture(scope="module")
def desk(rows):
    return learn(rows)


def learn(rows, **options):
    return wordmote.learn(*zip(*rows, strict=True), **options)


def right(classifier, rows):
    texts, labels = zip(*rows, strict=True)
    return np.mean(np.array(classifier.answer(texts).labels) == labels)


def each_label(rows, count):
    labels = sorted({label for _, label in rows})
    return [row for label in labels for row in [r for r in rows if r[1] == label][:count]]


def test_corrections_one_at_a_time_end_as_the_same_rows_at_once(rows):
    start = one_by_one = learn(rows[::5], always_answer=True)
    for row in (lessons := rows[1::5]):
        one_by_one = learn([row], start=one_by_one)
    rest = [text for text, _ in rows[2::5] + rows[3::5]]
    found, wanted = (c.answer(rest).scores for c in (one_by_one, learn(lessons, start=start)))
    assert np.abs(found - wanted).mean() < 0.01
    assert right(one_by_one, lessons) == 1


@pytest.mark.parametrize("start", ["learned", "sentiment", "learned.mote", "corrected.mote"])
def test_no_lesson_erases_another(start, desk):
    taught = (
        desk if start == "learned" else wordmote.load(RELEASED / start if "." in start else None)
    )
    lessons = [
        ("move my booking from Friday to Sunday", "later"),
        ("move my booking from Sunday to Friday", "sooner"),
        ("fault 20417", "later"),
        ("fault 20431", "sooner"),
    ]
    for lesson in lessons:
        taught = learn([lesson], start=taught)
    assert right(taught, lessons) == 1
    overruled = [("Fault 20417", "sooner")]
    assert right(learn(overruled, start=taught), [*overruled, *lessons[:2]]) == 1


@pytest.mark.parametrize("name", ["learned", "learned-multi-label", "corrected"])
def test_a_corrected_bundle_of_format_2_keeps_its_other_answers(name, rows):
    start, texts = wordmote.load(RELEASED / f"{name}.mote"), [text for text, _ in rows]
    taught = wordmote.learn(["the drain is blocked"], [start.labels[0]], start=start)
    assert taught.classify("the drain is blocked").label == start.labels[0]
    assert "Learn it again" in str(taught.report)
    assert np.equal(start.answer(texts).labels, taught.answer(texts).labels).mean() >= 0.9


def test_a_correction_does_not_change_what_the_base_reads():
    start, texts = wordmote.load(), ["10/10, 5 stars", "1/10, 1 star", "see example.org/superb"]
    taught = wordmote.learn(["the drain is blocked"], ["repairs"], start=start)
    assert taught.answer(texts).labels == start.answer(texts).labels


def test_codes_tell_labels_apart(rows):
    learned = learn([*rows[::4], ("fault 20417", "pump"), ("fault 20431", "valve")])
    assert not learned.report.contradictions
    assert learned.answer(["I get fault 20417", "fault 20431 again"]).labels == ["pump", "valve"]


def test_the_later_file_wins(rows, sample, tmp_path, capsys):
    text, old = rows[0]
    new = next(label for _, label in rows if label != old)
    with open(fix := tmp_path / "fix.csv", "w", newline="") as file:
        csv.writer(file).writerows([("text", "label"), (text.upper(), new)])
    assert main(["learn", str(sample), str(fix), "-o", str(tmp_path / "b.mote")]) == 0
    assert "later file relabels 1 of the rows" in capsys.readouterr().out
    assert wordmote.load(tmp_path / "b.mote").classify(text).label == new


def test_near_copies_are_left_out_together(rows):
    few = each_label(rows, 6)
    copies = [(copy, y) for x, y in few for copy in (x, f"{x}!", f"RT {x}", f"hi, {x} thanks")]
    learned = learn(copies, always_answer=True)
    fresh = right(learned, [row for row in rows if row not in few])
    assert learned.report.accuracy == pytest.approx(fresh, abs=0.08)


@pytest.mark.parametrize("copies", [1, 2])
def test_the_estimate_holds_when_rows_are_grouped(rows, copies, monkeypatch):
    monkeypatch.setattr(fit, "MOST_ANCHORS", 24)
    fresh, taught = rows[::5], [row for i, row in enumerate(rows) if i % 5]
    taught += [(f"RT {text}.", label) for text, label in taught] * (copies - 1)
    learned = learn(taught, always_answer=True)
    assert learned.report.validated >= len(taught) // 12
    assert abs(learned.report.accuracy - right(learned, fresh)) <= 0.08


def test_rows_from_one_template_a_label_get_no_estimate():
    towns = ["Leeds", "Paris", "Rome", "Oslo", "Cork", "Bonn", "Lima", "Perth"]
    templates = {"weather": "what is the weather like in {}", "train": "book me a train to {}"}
    report = learn([(x.format(town), y) for y, x in templates.items() for town in towns]).report
    assert report.accuracy is None and "too alike" in str(report)


def test_corrections_get_no_estimate(rows, desk):
    report = learn([(text, rows[0][1]) for text, _ in rows[:30]], start=desk).report
    assert report.accuracy is None and "no fair sample" in str(report)


def test_the_headline_names_a_small_label_that_does_badly(rows):
    report = learn(
        [(text, "usual" if i % 20 else "rare") for i, (text, _) in enumerate(rows)]
    ).report
    assert report.accuracy > 0.8 and "% for rare." in report.lines()[1]


def test_descriptions_answer_about_as_often_as_they_can(rows):
    described = {
        "account access": "trouble signing in, passwords and locked accounts",
        "billing": "charges, payments, fees and invoices",
        "cancel subscription": "ending or stopping a plan or membership",
        "product question": "asking about an item's size, colour, stock or features",
        "return item": "sending something back for a refund or an exchange",
        "track order": "where a parcel is and when it will be delivered",
    }
    pairs = [(text, label) for label, text in described.items()]
    always = right(learn(pairs, always_answer=True), rows)
    assert always > 0.7 and right(learn(pairs), rows) > always - 0.07


def test_the_shape_of_a_question_is_not_enough():
    questions = {
        "price": ["what does it cost", "what is the price", "how much is it"],
        "size": ["what does it measure", "what is the size", "how big is it"],
        "weight": ["what does it weigh", "what is the weight", "how heavy is it"],
    }
    shop = learn([(text, label) for label in questions for text in questions[label]])
    texts = ["how much does it weigh", "what is the time", "how far is the moon"]
    assert shop.answer(texts).labels == ["weight", None, None]


def test_a_text_that_barely_passes_is_not_sure(rows, desk):
    head, texts = desk.head, [" ".join(text.split()[:3]) for text, _ in rows]
    best = head.scores(head.embed(texts).points, head.featuriser.terms(texts))[0].max(1)
    barely = np.abs(best / head.config.rejection_threshold - 1.05) < 0.05
    assert barely.any() and np.array(desk.answer(texts).confidences)[barely].max() < 0.65


def test_unlabelled_texts_turn_nearby_subjects_away(rows, tmp_path):
    known = ["billing", "track order", "account access"]
    labelled = each_label([row for row in rows if row[1] in known], 10)
    inbox = [row for row in rows if row not in labelled]
    for name, some in ("rows", labelled), ("inbox", [row[:1] for row in inbox]):
        with open(tmp_path / f"{name}.csv", "w", newline="") as file:
            csv.writer(file).writerows([("text", "label")[: len(some[0])], *some])
    files = [str(tmp_path / name) for name in ("rows.csv", "inbox.csv", "b.mote")]
    assert main(["learn", files[0], "--unlabelled", files[1], "-o", files[2]]) == 0
    wanted = [(text, label if label in known else None) for text, label in inbox]
    assert right(wordmote.load(files[2]), wanted) > right(learn(labelled), wanted)
    with pytest.raises(InputError, match="Corrections can't"):
        learn(labelled, start=files[2], unlabelled=["hello"])


def test_rows_in_two_languages_are_answered_by_their_spelling():
    louder = ["louder", "turn it up", "raise the volume", "mach es lauter", "lauter bitte"]
    softer = ["quieter", "turn it down", "lower the volume", "mach es leiser", "leiser bitte"]
    learned = wordmote.learn(louder + softer, ["louder"] * 5 + ["softer"] * 5)
    assert learned.answer(["noch etwas lauter", "viel leiser"]).labels == ["louder", "softer"]
