"""Rasa's files and Home Assistant's templates, as training data."""

import json
import random

import hassil
import pytest
from hassil.sample import sample_intents

from wordmote import InputError
from wordmote.cli import main
from wordmote.learning.teach import learn_examples
from wordmote.tables.labelled import read_examples

NLU = """version: "3.1"
nlu:
- intent: on
  examples: |
    - turn on the [lounge](room) light

    - [café]{"entity": "room", "value": "bar"} lights on
- intent: no
  examples:
  - text: |
      not now
    metadata: {sentiment: negative}
- synonym: living room
  examples: |
    - lounge
    - sitting room
- lookup: room
  examples: |
    - attic
- regex: code
  examples: |
    - \\d{4}
"""
TEMPLATES = """language: en
skip_words: [please]
intents:
  HassTurnOn:
    data:
      - sentences: ["<turn> on [the] {area} light[s]"]
        slots: {domain: light}
      - sentences: ["<turn> (on;[the] {area} fan)"]
        slots: {domain: fan}
  Quieter:
    data:
      - sentences: ["volume down by {step}", "volume to [the] {level:step}"]
  Add:
    data:
      - sentences: ["add {item} to [the|my] list"]
"""
COMMON = """expansion_rules:
  turn: (turn|switch)
lists:
  area:
    values: [kitchen, snug, guest room, {in: "(lounge|(living|sitting) room)", out: living_room}]
  level:
    values: [{in: "min[imum]", out: 0}]
  step: {range: {from: 1, to: 40, multiplier: -1}}
  item: {wildcard: true}
"""


def written(folder, name, text, encoding="utf-8"):
    (folder / name).write_text(text, encoding, newline="")
    return folder / name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_rasa_yaml_gives_rows_lists_and_synonyms(tmp_path, encoding):
    found = read_examples(written(tmp_path, "nlu.yml", NLU.replace("\n", "\r\n"), encoding))
    assert found.texts == ["turn on the lounge light", "café lights on", "not now"]
    assert found.labels == ["on", "on", "no"]
    assert [place.row for place in found.places] == [5, 7, 11]
    rooms = {"attic": "attic", "lounge": "living room", "sitting room": "living room"}
    assert found.lists == {"room": rooms}
    assert found.entities[1][0][:3] == ("room", "bar", "café")
    assert 'the regex "code" is not used' in found.notes[0]


def test_a_lookup_for_no_slot_is_named(tmp_path):
    found = read_examples(written(tmp_path, "nlu.yml", NLU.replace("lookup: room", "lookup: Room")))
    assert any('The lookup "Room" names no slot' in note for note in found.notes)


def test_a_rasa_folder_is_read_without_its_stories(tmp_path):
    written(tmp_path, "nlu.yml", NLU)
    written(tmp_path, "stories.yml", "stories:\n- story: one\n")
    written(tmp_path, "domain.yml", "intents:\n- greet\n")
    learned = learn_examples(read_examples(tmp_path))
    assert learned.classify("turn on the sitting room light").slots == {"room": "living room"}


def test_rasa_json(tmp_path):
    entities = [{"start": 7, "end": 10, "value": "New York", "entity": "city"}]
    data = {
        "common_examples": [{"text": "fly to NYC", "intent": "fly", "entities": entities}],
        "entity_synonyms": [{"value": "New York", "synonyms": ["the big apple"]}],
        "lookup_tables": [{"name": "city", "elements": ["Oslo"]}],
    }
    found = read_examples(written(tmp_path, "nlu.json", json.dumps({"rasa_nlu_data": data})))
    assert found.entities == [[("city", "New York", "NYC", 7, 10)]]
    assert found.lists == {"city": {"Oslo": "Oslo", "the big apple": "New York"}}


def test_a_sentence_that_a_template_covers_gets_its_intent_and_values(tmp_path):
    paths = [written(tmp_path, "a.yaml", TEMPLATES), written(tmp_path, "common.yaml", COMMON)]
    learned, intents = learn_examples(read_examples(paths)), hassil.Intents.from_files(paths)
    covered = sorted(text for _, text in sample_intents(intents, language="en"))
    for text in [*random.Random(0).sample(covered, 150), "please add fan oil to my list"]:
        if right := hassil.recognize(text, intents, language="en"):
            found = learned.classify(text)
            values = {name: entity.value for name, entity in right.entities.items()}
            assert (found.label, found.slots) == (right.intent.name, values), text


def test_a_number_may_be_joined_to_its_unit_and_two_lists_may_fill_one_slot(tmp_path):
    templates = """
    intents:
      Timer: {data: [sentences: ["[a] {1..90:m}( |-)minute[s] [and {1..90:s} second[s]] timer"]]}
      Fan: {data: [sentences: ["[set] [the] fan [to] {speed:level}"]]}
      Lamp: {data: [sentences: ["[set] [the] lamp [to] {glow:level}"]]}
    lists:
      speed: {values: [{in: low, out: 1}, {in: high, out: 3}]}
      glow: {values: [{in: low, out: 10}, {in: high, out: 100}]}
    """
    learned = learn_examples(read_examples(written(tmp_path, "a.yaml", templates)))
    for text, slots in {
        "a 25-minute timer": {"m": 25},
        "forty-two minutes and ninety second timer": {"m": 42, "s": 90},
        "set the fan to high": {"level": 3},
        "set the lamp to high": {"level": 100},
    }.items():
        assert [p.slots for p in learned.parse(text)] == [slots]


def test_a_template_of_millions_is_sampled_and_home_assistants_own_lists_may_lack(tmp_path):
    sentence = "(a|b|c|d) " * 20 + "{area} {1..100:level}"
    document = {"intents": {"Many": {"data": [{"sentences": [sentence]}]}}}
    found = read_examples(written(tmp_path, "many.yaml", json.dumps(document)))
    assert len(found.texts) == 80
    assert "{area} is not given" in found.notes[1]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.yml", "nlu:\n- intent: a\n examples: [", "line 3 is not valid YAML"),
        ("a.yml", "nlu: 3", "is not Rasa's YAML"),
        ("a.yml", "stories: []", "has neither"),
        ("a.yml", "nlu:\n- intent: a\n  examples: ['[a]{entity}']", "row 3: .* is not like"),
        ("a.json", '{"rasa_nlu_data": {"common_examples": [{}]}}', "lacks 'text'"),
        ("a.yaml", "intents: {A: {data: [{sentences: ['<nope>']}]}}", "the rule <nope>"),
        ("a.yaml", "intents: {A: {data: [{sentences: ['{nope}']}]}}", "the list {nope}"),
        ("a.yaml", "intents: {A: {data: [{sentences: ['(a|b']}]}}", "hassil"),
        ("a.yaml", "intents: {A: {}}", "lacks 'data'"),
        (
            "a.yaml",
            "{intents: {A: {data: [sentences: [<a>]]}}, expansion_rules: {a: <a>}}",
            "itself",
        ),
        ("a.yaml", "intents: !!python/object/apply:os.getcwd {}", "not valid YAML"),
    ],
)
def test_a_bad_file_gets_a_message_that_names_the_cause(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        read_examples(written(tmp_path, name, text))


def test_learn_takes_marks_in_a_table(tmp_path, capsys):
    rows = "text,label\nwait [ten minutes](for),wait\nsee [help](https://example.com),link\n"
    assert main(["learn", str(written(tmp_path, "a.csv", rows)), "-o", f"{tmp_path}/a.mote"]) == 0
    assert "Slots: for (duration, marked once)." in capsys.readouterr().out
