"""Commands, learned from model-written rows: their values, their forms and their splitting."""

import csv
import json
import pickle
import zlib
from datetime import datetime
from itertools import pairwise

import numpy as np
import pytest

import wordmote
from wordmote import BundleError, Entity, InputError
from wordmote.bundle.writer import Parts, deflated, write
from wordmote.cli import main
from wordmote.heads.chain import Weights
from wordmote.heads.token_features import Features
from wordmote.heads.viterbi import best_path
from wordmote.learning import crf
from wordmote_export.cli import main as export

ROWS = {
    "lights_on": "turn on the [kitchen](room) light|lights on|switch the [bedroom](room) lights on"
    "|put the lamp on|turn the lights on in the [lounge](room)|[hall](room) light on",
    "lights_off": "turn off the [kitchen](room) light|lights off|put the lamp out|kill the lights"
    "|switch the [lounge](room) lights off|turn the lights off in the [hall](room)",
    "lock": "lock the front door|lock up|bolt the door|lock all the doors|secure the house",
    "unlock": "unlock the front door|open the door|unbolt the door|unlock all the doors|let me in",
    "warmer": "turn the heating up|make it warmer|i'm cold|raise the temperature|more heat",
    "cooler": "turn the heating down|make it cooler|i'm hot|lower the temperature|less heat",
    "timer": "set a timer for [ten minutes](duration)|timer [five minutes](duration)|start a timer"
    "|start a [thirty second](duration) timer|count down [one hour](duration)",
    "alarm": "wake me at [seven](time)|set an alarm for [six thirty am](time) [tomorrow](date)"
    "|alarm at [5:45](time) on [monday](date)|wake me up at [noon](time)",
    "dim": "set the lights to [fifty](percent) percent|brightness [20](percent)"
    "|dim the [bedroom](room) to [ten](percent) percent|lights at [eighty](percent) percent",
    "add": "add [milk](item) to the list|put [brown bread](item) on the shopping list"
    "|we need [dish soap](item)|add [rice](item) to my shopping list|add [two lemons](item)",
    "play": "play [nina simone](artist)|play something by [the kinks](artist)|play some music"
    "|put on [abba](artist)|i want to hear [johnny cash](artist)|play [the who](artist)",
    "weather": "what's the weather like|will it rain [tomorrow](date)|is it sunny outside"
    "|how cold is it today|forecast for [saturday](date)",
}
TEXTS, LABELS = zip(*((x, label) for label in ROWS for x in ROWS[label].split("|")), strict=True)
ROOMS = {"living_room": ["lounge", "sitting room"], "kitchen": [], "hall": [], "boot room": []}
NOW = datetime(2022, 3, 15, 9)


@pytest.fixture(scope="module")
def home():
    return wordmote.learn(TEXTS, LABELS, lists={"room": ROOMS})


@pytest.fixture(scope="module")
def saved(home, tmp_path_factory):
    home.save(path := tmp_path_factory.mktemp("home") / "home.mote")
    return str(path)


@pytest.mark.parametrize(
    ("text", "label", "slots"),
    [
        ("Turn on the sitting room light.", "lights_on", {"room": "living_room"}),
        ("switch off the boot room lights", "lights_off", {"room": "boot room"}),
        ("turn on the garage light", "lights_on", {"room": "garage"}),
        ("turn off the kitchen and hall lights", "lights_off", {"room": ["kitchen", "hall"]}),
        ("set a timer for an hour and a half", "timer", {"duration": 5400}),
        ("wake me at quarter to eight on friday", "alarm", {"time": "07:45", "date": "2022-03-18"}),
        ("wake me at 27:90", "alarm", {"time": "27:90"}),
        ("wake me at half six", "alarm", {"time": "half six"}),
        ("set the lights to seventy five percent", "dim", {"percent": 75}),
        ("play the doors", "play", {"artist": "the doors"}),
        ("play dua lipa", "play", {"artist": "dua lipa"}),
        ("add a door lock to the list", "add", {"item": "a door lock"}),
        ("add mac and cheese to the list", "add", {"item": "mac and cheese"}),
        ("lock the back door", "lock", {}),
        ("play lights out", "play", {"artist": "lights out"}),
        ("start a 25-minute timer", "timer", {"duration": 1500}),
    ],
)
def test_a_command_comes_with_its_values(home, text, label, slots):
    (found,) = home.parse(text, now=NOW)
    assert (found.label, found.slots) == (label, slots)
    assert found == home.classify(text, now=NOW)
    assert all(text[entity.start : entity.end] == entity.text for entity in found.entities)


@pytest.mark.parametrize(
    "text",
    [
        "never unlock the back door",
        "please don't turn on the kitchen light",
        "is the door unlocked",
        "who unlocked the front door",
        "i locked the door last night",
        "unlock my phone",
        "turn off the tv",
        "cancel the timer",
        "don't turn off the lights and unlock the door",
    ],
)
def test_what_is_no_command_gets_no_label(home, text):
    assert [(p.label, p.slots) for p in home.parse(text)] == [(None, {})]


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("turn the light of", "lights_off"),
        ("lightsoff", "lights_off"),
        ("un lock the door", "unlock"),
        ("luck the door", "lock"),
        ("make it colder", "cooler"),
        ("it's too warm", "cooler"),
    ],
)
def test_a_mishearing_or_a_complaint_is_never_the_opposite_action(home, text, right):
    assert home.classify(text).label in (right, None)


def test_an_untaught_opposite_is_no_action():
    rows = {
        "unlock": "unlock the shed|unlock the shed door|shed unlocked please|unlock the big shed",
        "pump": "pump on|turn the pond pump on|switch on the pump|put the pump on",
        "steam": "more steam|increase the steam|a bit more steam please|give me more steam",
        "fan": "fan on|fan off|turn on the fan|switch the fan off",
    }
    pairs = [(text, label) for label in rows for text in rows[label].split("|")]
    learned = wordmote.learn(*zip(*pairs, strict=True))
    untaught = ["lock the shed door", "pump off", "turn off the pond pump", "less steam please"]
    assert learned.answer(untaught).labels == [None] * 4
    taught = ["unlock my shed", "turn on the pond pump", "more steam please", "turn the fan off"]
    assert learned.answer(taught).labels == list(rows)


def test_a_label_takes_the_forms_that_its_rows_make_plausible(home, sample):
    assert home.classify("is it raining outside").label == "weather"
    with open(sample, encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    desk = wordmote.learn([row["text"] for row in rows], [row["label"] for row in rows])
    assert desk.classify("my parcel hasn't come").label == "track order"
    assert not any(desk.bundle.manifest.taught.refusals)
    assert (
        wordmote.learn(TEXTS[:22], LABELS[:22], always_answer=True).classify("don't lock up").label
    )


def test_ways_to_say_no():
    rows = {"yes": "yes|yeah|sure|correct|of course|ok", "no": "no|nope|no way|never|that's wrong"}
    rows["greet"] = "hello|hi|good morning|hey there"
    answers = wordmote.learn(*zip(*((x, y) for y in rows for x in rows[y].split("|")), strict=True))
    assert answers.answer(["of course not", "incorrect", "👎", "👍"]).labels == [*["no"] * 3, "yes"]


def test_parse_gives_each_command_with_its_place(home):
    text = "Lights off, then set a timer for two and a half minutes and lock the door"
    found = home.parse(text)
    assert [p.label for p in found] == ["lights_off", "timer", "lock"]
    assert found[1].entities == [Entity("duration", 150, "two and a half minutes", 33, 55)]
    assert [p.label for p in home.parse("lights on and don't unlock the door")] == [
        "lights_on",
        None,
    ]
    assert [p.label for p in home.parse("okay, lock the door, please")] == ["lock"]
    assert [p.reason for p in home.parse("")] == ["empty"]
    many = home.parse("lights on and " * 1000 + "lock the door")
    assert [p.label for p in many] == ["lights_on"] * 1000 + ["lock"]


@pytest.mark.parametrize(
    ("text", "commands"),
    [
        (
            "play hall and oates and lock the door",
            [("play", {"artist": "hall and oates"}), ("lock", {})],
        ),
        (
            "turn off the hall light and the kitchen light",
            [("lights_off", {"room": ["hall", "kitchen"]})],
        ),
        ("don't unlock the door but turn off the lights", [(None, {}), ("lights_off", {})]),
        ("turn off the lights but don't lock the door", [("lights_off", {}), (None, {})]),
        ("is anyone home? lock the front door", [(None, {}), ("lock", {})]),
        ("start the dishwasher and lock the door", [(None, {}), ("lock", {})]),
        ("did you lock the door and turn off the lights", [(None, {})]),
        ("turn off all the lights but not the kitchen", [(None, {})]),
        ("turn off every light except the hall", [(None, {})]),
        ("turn the heating up unlock the front door", [("warmer", {}), ("unlock", {})]),
    ],
)
def test_parse_cuts_only_between_commands(home, text, commands):
    assert [(p.label, p.slots) for p in home.parse(text)] == commands
    assert len(home.split(text)) == len(commands)


def test_parse_keeps_a_duration_whole_that_fills_two_slots():
    rows = {
        "start": "timer for [5](minutes) minutes|[10](minutes) minutes|[2](hours) hour timer"
        "|set a timer for [one](hours) hour [20](minutes) minutes|[forty](minutes) minutes",
        "extend": "extend the timer by [3](minutes) minutes|extend it by [2](hours) hours"
        "|extend my timer by [1](hours) hour and [15](minutes) minutes|extend the timer",
    }
    pairs = [(text, label) for label in rows for text in rows[label].split("|")]
    found = wordmote.learn(*zip(*pairs, strict=True)).parse(
        "extend the timer by three hours and twenty five minutes"
    )
    assert [(p.label, p.slots) for p in found] == [("extend", {"hours": 3, "minutes": 25})]


def test_a_help_desks_terse_rows_are_no_actions():
    rows = {
        "track order": "track my order|find my parcel|check the delivery|show me my order status",
        "billing": "invoice|payment problem|card charges|questions about fees",
        "account": "password|login trouble|locked account|help with my profile",
    }
    desk = wordmote.learn(*zip(*((x, y) for y in rows for x in rows[y].split("|")), strict=True))
    texts = ["my parcel hasn't come", "why was my card charged twice", "i can't log in"]
    assert desk.answer(texts).labels == list(rows)


def test_a_text_too_long_for_its_values_gets_no_label(home):
    assert home.classify("turn on the kitchen light " * 500).label is None


def test_few_rows_a_label_still_reach_new_wordings():
    texts = ["play some jazz", "put a song on", "call me a cab", "book a taxi"]
    learned = wordmote.learn(texts, ["music", "music", "taxi", "taxi"])
    assert learned.classify("get me a cab to the airport").label == "taxi"
    assert learned.classify("don't book a taxi").label is None


def test_labels_narrow_the_choice(home):
    assert home.classify("lights on", labels=["lock", "unlock"]).label is None
    assert home.classify("lights on", labels=["lock", "lights_on"]).label == "lights_on"
    with pytest.raises(InputError, match="no label 'lamp'"):
        home.classify("lights on", labels=["lamp"])


def test_every_way_to_ask_gives_the_same_values(home, saved):
    texts = ["timer for two hours", None, "hall light on", "who won the cup"]
    slots = [{"duration": 7200}, {}, {"room": "hall"}, {}]
    assert home.answer(texts).columns()["slots"] == slots
    assert [p.slots for p in wordmote.load(saved).classify_many(texts)] == slots
    assert [pickle.loads(pickle.dumps(p)).slots for p in home.classify_many(texts)] == slots
    assert len(home.answer([])) == 0
    assert wordmote.load().classify("lovely").slots == {}
    assert "duration (duration, marked 4 times)" in str(home.report)
    assert wordmote.describe(saved)["slots"]["item"] == "free text"


def test_the_command_shows_values_in_each_form(saved, tmp_path, capsys):
    classify, text = ["classify", "--bundle", saved], "hall light on and lock the door"
    assert main([*classify, "--parse", text]) == 0
    lines = [line.split("\t")[::2] for line in capsys.readouterr().out.splitlines()]
    assert lines == [["lights_on", '{"room": "hall"}'], ["lock", ""]]
    assert main([*classify, "--json", "hall light on"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert record["entities"] == [Entity("room", "hall", "hall", 0, 4)._asdict()]
    (source := tmp_path / "heard.csv").write_text(f"id,text\n7,{text}\n")
    assert main([*classify, "--parse", "--file", str(source)]) == 0
    rows = csv.DictReader(capsys.readouterr().out.splitlines())
    assert [(x["id"], x["prediction"], x["slots"]) for x in rows] == [
        ("7", "lights_on", '{"room": "hall"}'),
        ("7", "lock", ""),
    ]


def test_evaluate_scores_the_slots(saved, tmp_path, capsys):
    pytest.importorskip("matplotlib")  # which a device lacks
    rows = "text,label\n[hall](room) light on,lights_on\nplay [abba](item),play\n"
    (path := tmp_path / "held.csv").write_text(rows)
    assert export(["evaluate", saved, str(path), "--json", "-o", str(tmp_path / "a.html")]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["accuracy"], found["slot_f1"], found["commands_right"]) == (1, 0.5, 0.5)
    assert "<h2>Slots</h2>" in (tmp_path / "a.html").read_text("utf-8")


def test_a_correction_teaches_a_slot_and_keeps_the_others(home):
    texts = ["lock the [shed](door) door", "lock the [patio](door) door", "hall light on"]
    taught = wordmote.learn(texts, ["lock", "lock", "lights_on"], start=home)
    assert taught.classify("lock the cellar door").slots == {"door": "cellar"}
    assert taught.classify("hall light on").slots == {"room": "hall"}
    assert taught.classify("timer for two hours").slots == {"duration": 7200}
    assert taught.classify("never unlock the back door").label is None
    plain = wordmote.learn(["the door is open"], ["lock"], start=taught)
    assert plain.classify("the door is open").label == "lock"
    assert plain.classify("lock the cellar door").slots == {"door": "cellar"}


def test_a_correction_teaches_a_new_label_with_free_text(home):
    texts = ["order a [pizza](food)", "get me a [curry](food) delivered"]
    taught = wordmote.learn(texts, ["takeaway"] * 2, start=home)
    assert [(p.label, p.slots) for p in taught.parse("order a falafel")] == [
        ("takeaway", {"food": "falafel"})
    ]


def test_only_declared_words_are_stored_as_text(home):
    schema = zlib.decompress(home.bundle.array("slots.schema").tobytes(), -15)
    assert b"sitting room" in schema
    for secret in b"simone", b"bread", b"bedroom":
        assert secret not in schema + bytes(home.bundle.verify())[:20_000]


def test_a_code_in_a_slot_changes_no_byte():
    def learned(code, mail):
        texts = [f"my pin is [{code}](pin)", f"write to [{mail}](address)", "hello there", "hi"]
        return bytes(wordmote.learn(texts, ["pin", "mail", "greet", "greet"]).bundle.verify())

    assert learned("739164", "ann@example.com") == learned("528307", "bob@example.org")


@pytest.mark.parametrize(
    "schema",
    ["[]", '[[],[],{"lock":[[3],[]]}]', '[[["a","colour",{},true,true]],[],{}]', "[" * 5000],
)
def test_a_forged_schema_is_refused(home, tmp_path, schema):
    parts = Parts.of(home.bundle)
    parts.tensors["slots.schema"] = deflated(schema.encode())
    write(tmp_path / "forged.mote", parts)
    with pytest.raises(BundleError, match="slots"):
        wordmote.load(tmp_path / "forged.mote")


def test_bad_lists_are_named():
    with pytest.raises(InputError, match='No row marks the slot "rooms"'):
        wordmote.learn(TEXTS, LABELS, lists={"rooms": ["hall"]})
    with pytest.raises(InputError, match="as a list or a dictionary"):
        wordmote.learn(TEXTS, LABELS, lists={"room": "hall"})


def test_viterbi_finds_the_best_of_all_paths():
    chance = np.random.default_rng(0)
    for _ in range(30):
        scores, moves = chance.normal(0, 4, (4, 5)), chance.normal(0, 1, (5, 5))
        paths = {
            path: scores[range(4), path].sum() + moves[path[:-1], path[1:]].sum()
            for path in np.ndindex(5, 5, 5, 5)
            if all(b % 2 or not b or a in (b - 1, b) for a, b in pairwise(path))
        }
        total, path = best_path(scores.tolist(), moves.tolist(), np.ptp(moves))
        assert (total, tuple(path)) == (
            pytest.approx(max(paths.values())),
            max(paths, key=paths.get),
        )


def test_the_crf_reaches_the_optimum_of_its_exact_likelihood(monkeypatch):
    """Every path is summed here by brute force."""
    chance, lengths, truth = np.random.default_rng(0), [3, 1, 2], [0, 1, 2, 1, 2, 0]
    features = Features(chance.normal(size=(6, 4)).astype("f4"), chance.integers(1, 5, (6, 2)))
    prior = Weights(*(np.zeros(shape, "f4") for shape in [(4, 3), (5, 3), (4, 4)]))
    group = crf.Group(features, np.array(lengths), np.array(truth), np.arange(3), np.ones(3, "f4"))
    monkeypatch.setattr(crf, "TOLERANCE", 0)
    fitted = crf.fit([group], prior, np.eye(3, dtype="f4"), 1.0)

    def loss(weights):
        scores = features.dense @ weights.dense + weights.hashed[features.hashed].sum(1)
        total = sum(np.square(part).sum() for part in weights) / 2
        for start, length in zip(np.cumsum([0, *lengths]), lengths, strict=False):
            paths = {
                path: scores[start + np.arange(length), path].sum()
                + weights.transitions[(-1, *path), (*path, -1)].sum()
                for path in np.ndindex(*[3] * length)
            }
            total += (
                np.logaddexp.reduce([*paths.values()]) - paths[(*truth[start : start + length],)]
            )
        return total

    moves = [[chance.normal(0, 0.01, part.shape) for part in fitted] for _ in range(20)]
    assert all(loss(fitted) < loss(Weights(*map(np.add, fitted, move))) for move in moves)
