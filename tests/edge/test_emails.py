"""Of a whole email, every part of wordmote reads the writer's own words."""

import csv
import json
import pickle
from random import Random

import numpy as np
import pytest

import wordmote
from benchmarks.emails import whole_email
from wordmote.cli import main
from wordmote.text.messages import own_words

OWN = "You took the same payment from my card twice."
OTHER = "Your parcel has shipped, and you can track its delivery with the link below."
WROTE = "On Tue, 4 Mar 2025 at 10:02, Shop <help@shop.example> wrote:"
FIELDS = "From: Shop <help@shop.example>\nSent: 04 March 2025 10:02\nTo: Ann\nSubject: Your order"
LEGAL = (
    "This email is confidential and intended solely for the addressee. We accept no liability for "
    "any damage caused by viruses."
)
REPLY = (
    f"Hi,\n\n{OWN} Thanks in advance!\n\nKind regards,\nAnn Lee\n\n{WROTE}\n> {OTHER}\n> {OTHER}"
)


def said(text):
    (own,) = own_words([text])
    assert all(kept in (typed, " ", "\n") for kept, typed in zip(own, text, strict=False))
    return " ".join(own.split())


@pytest.fixture(scope="module")
def rows(sample):
    with open(sample, encoding="utf-8", newline="") as file:
        found = list(csv.DictReader(file))
    return [row["text"] for row in found], [row["label"] for row in found]


@pytest.fixture(scope="module")
def sorter(rows):
    return wordmote.learn(*rows)


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "email",
    [
        REPLY,
        f"{OWN}\n\n{WROTE}\n{OTHER}",
        f"{OWN}\n\n{WROTE.replace(' <', chr(10) + '<')}\n\n> {OTHER}",
        f"{OWN}\n\n________________________________\n{FIELDS}\n\n{OTHER}",
        f"{OWN}\n-----Original Message-----\n{FIELDS}\n\n{OTHER}",
        f"{OWN}\n\nAm 04.03.2025 um 10:02 schrieb Shop <help@shop.example>:\n{OTHER}",
        f"{WROTE}\n> {OTHER}\n\n{OWN}",
        f"{OWN}\n\n{LEGAL}",
        f"{OWN}\n-- \nAnn Lee\nHead of Deliveries",
        f"{OWN}\n\nSent from my iPhone",
        f"---------- Forwarded message ---------\n{FIELDS}\n\n{OWN}\n\nBest wishes,\nAnn",
        f"Begin forwarded message:\n\n> {FIELDS.replace(chr(10), chr(10) + '> ')}\n>\n> {OWN}",
        f"{FIELDS}\n\n{OWN}",
        f"> {OWN}\n>\n> {WROTE}\n",
        f"{OWN}\n\nEl 4 mar 2025 a las 10:02, Shop (<help@shop.example>) escribió:\n{OTHER}",
        f"{OWN}\n\n##- Please type your reply above this line -##\n{OTHER}",
        f"{OWN}\n\nAnn Lee\nHead of Deliveries\nTel: 0113 496 0000",
        f"Regards,\nBo\nDeliveries\n\n--- Forwarded message ---\n{FIELDS}\n\n{OWN}",
        f"{OWN}\r\r{WROTE}\r{OTHER}",
        f"{OWN} {WROTE} > {OTHER}",
        f"{OWN} {' '.join(FIELDS.split())} {OTHER}",
        f"{OWN} {LEGAL}",
        f"<style>p {{ margin: 0 }}</style><p>{OWN}</p>{WROTE}<br><blockquote>{OTHER}</blockquote>",
    ],
)
def test_only_the_writers_words_are_left_in_their_places(email, end):
    assert said(email.replace("\n", end)) == OWN


def test_what_is_handed_on_is_read_unless_the_note_says_something():
    forwarded = f"---------- Forwarded message ---------\n{FIELDS}\n\n{OWN}"
    for note in "FYI", "Fwd: payment", "Can somebody take a look at this one for me?":
        assert said(f"{note}\n\n{forwarded}") == f"{note} {OWN}"
    assert said(f"A subject\n{forwarded}") == f"A subject {OWN}"
    assert said(f"See below\n\n{FIELDS}\n\n{OWN}") == f"See below {OWN}"
    assert said(f"It never came.\n\n{forwarded}") == "It never came."


def test_a_complaint_in_legal_words_is_no_disclaimer():
    complaint = "Your staff sent confidential papers to the wrong addressee."
    assert said(f"Hello,\n\n{complaint}\n\nRegards,\nAnn") == complaint


@pytest.mark.parametrize(
    "text",
    [
        "Hi, thanks so much!",
        "Thanks, but it broke again.\nI want a refund.",
        "Please book me a train.\nFrom: Leeds\nTo: York",
        "It took\n>5 days to come",
        "Pros:\n- light\n- cheap\nCons:\n- loud",
        "The form was confidential.\nI received this by mistake, and it has my address.",
        "Great food.\n\nBest pizza in town\nHighly recommended",
    ],
)
def test_what_is_no_email_is_left_alone(text):
    assert own_words([text]) == [text]


def test_a_message_that_only_thanks_is_still_read(sorter):
    assert "Thank you so much" in said(f"Hi,\nThank you so much!\n\nAnn\n\n{WROTE}\n> {OTHER}")


def test_every_method_reads_the_same_words(sorter):
    alone = sorter.classify(OWN)
    assert alone.label == "billing"
    found = sorter.classify(REPLY), *sorter.classify_many([REPLY]), *sorter.answer([REPLY])
    for prediction in *found, *sorter.parse(REPLY):
        assert prediction.scores == pytest.approx(alone.scores, abs=1e-4)
    assert np.allclose(*wordmote.encode([OWN, REPLY]), atol=1e-4)
    effects = sorter.explain(REPLY)
    assert [REPLY[x.start : x.end] for x in effects] == [x.word for x in sorter.explain(OWN)]


def test_whole_texts_can_be_read(sorter, tmp_path, capsys):
    sorter.save(path := str(tmp_path / "sorter.mote"))
    whole = pickle.loads(pickle.dumps(wordmote.load(path, whole_texts=True)))
    assert "parcel" in [effect.word for effect in whole.explain(REPLY)]
    for flags, classifier in ([], sorter), (["--whole-texts"], whole):
        assert main(["classify", "--bundle", path, "--json", REPLY, *flags]) == 0
        found = json.loads(capsys.readouterr().out)
        assert found["text"] == REPLY
        assert found["scores"] == pytest.approx(classifier.classify(REPLY).scores, abs=1e-4)
    assert wordmote.encode([REPLY], whole_texts=True)[0].dot(wordmote.encode([OWN])[0]) < 0.9


def test_quotes_and_signatures_are_not_learned(rows):
    texts, labels = (column[::4] for column in rows)
    quoted = [f"{text}\n\nCheers,\nBea\n\n{WROTE}\n> {OTHER}" for text in texts]
    plain = wordmote.learn(list(map(said, quoted)), labels).bundle
    assert not any("Bea" in text or OTHER in text for text in map(said, quoted))
    assert wordmote.learn(quoted, labels).bundle.verify() == plain.verify()


def test_a_bundle_remembers_that_it_reads_whole_texts():
    texts = [f"See below.\n\n{WROTE}\n> {text}" for text in (OWN, OTHER)]
    learned = wordmote.learn(texts, ["billing", "delivery"], whole_texts=True)
    assert learned.answer(texts).labels == ["billing", "delivery"]
    assert wordmote.learn([OWN], ["refund"], start=learned).whole_texts


def test_an_email_that_is_taught_is_answered_as_taught(sorter):
    taught = wordmote.learn([REPLY], ["return item"], start=sorter)
    assert taught.answer([REPLY, OWN]).labels == ["return item"] * 2


def test_emails_from_many_programs_are_sorted(rows, sorter):
    chance, (texts, labels) = Random(1), rows
    emails = [whole_email(text, chance.choice(texts), chance) for text in texts]
    assert np.mean(np.array(sorter.answer(emails).labels) == labels) > 0.95


def test_a_polite_complaint_is_no_praise():
    letter = (
        "Dear team,\n\nI hope you are all well. {} I would be very grateful for your help. Thank "
        "you so much, and have a lovely weekend.\n\nBest wishes,\nAnn"
    )
    bodies = OWN, "My order has still not come.", "How do I close my account?"
    assert "positive" not in wordmote.load().answer(map(letter.format, bodies)).labels
    assert wordmote.load().classify(letter.format("The new sofa is wonderful.")).label == "positive"


def test_values_keep_their_places_and_come_from_no_quote():
    rooms = "kitchen", "hall", "office", "garage"
    texts = [f"Hi,\nturn on the [{room}](room) light\n\nCheers,\nBea" for room in rooms]
    texts += ["lock the door", "lock up", "lock the front door\n\nCheers,\n[Bea](name)"]
    home = wordmote.learn(texts, ["light"] * 4 + ["lock"] * 3)
    assert any("position 6" in note for note in home.report.lines())
    email = f"Hello,\n\nturn on the hall light\n\n{WROTE}\n> office light on, and lock the door"
    for found in home.classify(email), *home.parse(email):
        assert found.label == "light"
        assert [email[entity.start : entity.end] for entity in found.entities] == ["hall"]
