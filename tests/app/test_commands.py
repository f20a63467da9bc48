"""Values in answers and examples, and sentences with several commands."""

import csv
import json
from pathlib import Path

import pytest

import wordmote
from wordmote.commands.markup import Entity
from wordmote.tables import Reading
from wordmote_app.state import values
from wordmote_app.state.predictor import Predictor
from wordmote_app.state.sheet import example_rows, read_examples
from wordmote_app.state.store import as_json, from_json
from wordmote_app.state.training import train
from wordmote_app.state.training_set import Example, TrainingSet

NLU = """nlu:
- intent: lights_on
  examples: |
    - turn on the [kitchen](room) light
    - switch the [lounge](room) lights on
    - [hall](room) light on
    - lights on
- intent: timer
  examples: |
    - set a timer for [ten minutes](duration)
    - timer [one hour](duration)
    - start a timer
- intent: lock
  examples: |
    - lock the door
    - lock up
    - bolt the front door
- synonym: living_room
  examples: |
    - lounge
    - sitting room
"""
TEMPLATES = """language: en
intents:
  Dim:
    data:
      - sentences: ["dim the {area} to {level} percent"]
        slots: {domain: light}
  Lock:
    data:
      - sentences: ["lock the (front|back) door"]
lists:
  area: {values: [{in: lounge, out: living_room}, kitchen]}
  level: {range: {from: 1, to: 3, multiplier: 0.01}}
"""


@pytest.fixture
def home(launch, tmp_path):
    (tmp_path / "nlu.yml").write_text(NLU)
    user = launch((360, 640))
    user.go("teach")
    user.tap("Start from a spreadsheet")
    user.tap("nlu.yml")
    return user


def marks(user, text):
    return [e[::2][:2] for e in user.library.predictor.training_set.entities.get(text, ())]


def shown(view):
    return [(mark.word, mark.slot) for mark in view.ids.said.ids.words.marks if mark.slot]


def test_an_answer_marks_its_values_and_two_commands_are_both_shown(home):
    from kivy.core.clipboard import Clipboard

    assert home.sees("It finds these values: duration, room (a list")
    assert home.classify("set a timer for half an hour") == "timer"
    assert shown(home.answer) == [("half an hour", "duration")]
    assert home.sees("duration: 1800 seconds")
    home.tap("Mark values")
    home.tap(home.shell.ids.back)
    assert len(home.library.predictor.training_set.examples) == 10, "looking taught it"

    text = "turn on the sitting room light and lock the door"
    assert home.classify(text) == "2 commands"
    first, second = reversed(home.answer.ids.commands.children)
    assert (first.ids.verdict.headline, second.ids.verdict.headline) == ("lights_on", "lock")
    assert shown(first) == [("sitting room", "room")]
    home.press("tab", "ctrl+c")
    assert "room: living_room" in Clipboard.paste() and "“lock the door”" in Clipboard.paste()
    home.tap(home.find("Correct it", first))
    home.tap("Save")
    assert marks(home, "turn on the sitting room light") == [("room", "sitting room")]
    assert first.ids.verdict.figure == "as you taught" and home.sees("room: living_room")

    # Taught by its label alone, a text must not say that its room is no value.
    home.tap("It is one command")
    home.tap("lights_on")
    assert home.answer.headline == "lights_on" and ("room", "sitting room") in marks(home, text)


def test_words_are_tapped_to_mark_a_slot_which_outlasts_an_edit_and_a_restart(home, launch):
    def tap_words(*words):
        for word in words:
            home.tap(home.find(word, home.ids.marker.ids.words))

    home.tap("lock")
    home.fill(home.ids.text, "lock the [garage](Which_door) door")
    home.press("enter")
    home.tap("bolt the front door")
    tap_words("bolt", "bolt", "front", "the")
    home.tap(home.find("room", home.ids.marker.ids.slots))
    assert home.sees("room: the front")
    tap_words("the")
    home.tap("No value")
    tap_words("front")
    home.tap("New slot")
    home.enter("which door")
    home.fill(home.ids.text, text := "please bolt the front door")
    home.tap("Save")
    assert marks(home, text) == [("Which_door", "front")] and home.sees("Which_door: front")
    home.tap(home.shell.ids.undo)
    assert not marks(home, text)
    home.tap(home.shell.ids.redo)

    user = launch()
    assert user.classify("lock the back door") == "lock" and user.sees("Which_door: back")
    Path("said.txt").write_text("timer five minutes\nlock the garage door\n")
    user.drop(Path("said.txt").absolute())
    user.tap("See rows")
    assert user.rows()[0].item.note.endswith("duration: 300 seconds")
    user.tap("Save these rows")
    user.tap(user.ids.confirm)
    with open("said-rows.csv", encoding="utf-8-sig") as file:
        slots = [json.loads(row["slots"]) for row in csv.DictReader(file)]
    assert slots == [{"duration": 300}, {"Which_door": "garage"}]


@pytest.mark.parametrize("content", [NLU, TEMPLATES], ids=["rasa", "hassil"])
def test_what_is_stored_of_a_file_learns_as_the_command_does(tmp_path, content):
    from wordmote.cli import main

    (path := tmp_path / "data.yaml").write_text(content)
    read, _ = read_examples(path, Reading(), ())
    stored = from_json(as_json(read), "")
    assert stored == read and json.loads(as_json(read))["format"] == 2
    assert main(["learn", str(path), "-o", str(tmp_path / "data.mote")]) == 0
    texts = ["dim the lounge to 2 percent", "turn on the sitting room light", "lock the back door"]
    expected = wordmote.load(tmp_path / "data.mote", "numpy").classify_many(texts)
    assert train(stored, None)[0].classify_many(texts) == expected
    assert any(
        found.slots.get("area", found.slots.get("room")) == "living_room" for found in expected
    )


def test_a_taught_command_keeps_its_fixed_values_and_its_multiplier(tmp_path):
    (path := tmp_path / "home.yaml").write_text(TEMPLATES)
    classifier, _ = train(read_examples(path, Reading(), ())[0], None)
    marks = values.guessed(classifier, "dim the lounge to 3 percent", ["Dim"])
    slots = {entity.name: entity.value for entity in values.resolved(classifier, marks)}
    assert slots == {"area": "living_room", "level": 0.03, "domain": "light"}


def test_exported_examples_keep_their_marks(tmp_path):
    (tmp_path / "nlu.yml").write_text(NLU)
    read, _ = read_examples(tmp_path / "nlu.yml", Reading(), ())
    with open(tmp_path / "out.csv", "w", newline="") as file:
        csv.writer(file).writerows(example_rows(read))
    again, _ = read_examples(tmp_path / "out.csv", Reading(), ())
    assert (again.examples, again.entities) == (read.examples, read.entities)


def test_brackets_in_a_message_are_no_marks_and_a_message_is_not_cut(mail):
    examples = [Example(text, (label,)) for label in mail for text in mail[label]]
    examples.append(Example('see [this](invoice) and [that]{"entity": broken}', ("billing",)))
    training_set = TrainingSet("Mail").adding(examples)
    predictor = Predictor(training_set, train(training_set, None)[0])
    assert not predictor.has_slots
    assert len(predictor.commands("I was charged twice. Can you look into it?")) == 1


def test_marks_follow_their_words_through_an_edit():
    marks = Entity("a", None, "hall", 0, 4), Entity("b", None, "hall", 9, 13)
    fixed = Entity("domain", "light", "", 13, 13)
    found = values.moved((*marks, fixed), "shall hall and the hall")
    assert [e[3:] for e in found] == [(6, 10), (19, 23), (23, 23)]
    assert values.moved(marks, "porch") == ()
