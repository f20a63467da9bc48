from datetime import datetime

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from wordmote import Entity, InputError
from wordmote.commands.markup import marked, unmarked
from wordmote.commands.values import KINDS, kind_of, part, resolve

NOW = datetime(2022, 3, 15, 9)  # a Tuesday
VALUES = {
    "number": {
        "twenty-one": 21,
        "a hundred and ten": 110,
        "two thousand and five": 2005,
        "1,200": 1200,
        "minus three": -3,
        "nineteen and a half": 19.5,
        "three point one four": 3.14,
        "75%": 75,
        "twenty second": 22,
        "zero": 0,
        **dict.fromkeys(["one two", "a few", "007", "1,5", "", "9" * 40]),
    },
    "duration": {
        "half an hour": 1800,
        "an hour and a half": 5400,
        "two and a half minutes": 150,
        "three quarters of an hour": 2700,
        "1h30m": 5400,
        "twenty second": 20,
        "2 minutes and 30 seconds": 150,
        "one hour twenty": 4800,
        **dict.fromkeys(["a while", "ten", "a month", "5 minutes 2 hours"]),
    },
    "time": {
        "quarter to eight in the evening": "19:45",
        "half past six": "06:30",
        "nine oh five": "09:05",
        "7.45 P.M.": "19:45",
        "twelve am": "00:00",
        "quarter to one": "12:45",
        "ten to midnight": "23:50",
        "11:15 at night": "23:15",
        "in half an hour": "09:30",
        **dict.fromkeys(["25:00", "7:75", "15 am", "half six", "teatime"]),
    },
    "date": {
        "tomorrow": "2022-03-16",
        "friday": "2022-03-18",
        "tuesday": "2022-03-22",
        "next friday": "2022-03-25",
        "last monday": "2022-03-14",
        "the twenty second of May": "2022-05-22",
        "Jan 3rd": "2023-01-03",
        "29 february": "2024-02-29",
        "13/4/2022": "2022-04-13",
        "in two weeks": "2022-03-29",
        "a month ago": "2022-02-15",
        **dict.fromkeys(["3/4/2022", "feb 30", "april", "friday 16 march", "in 9999999 days"]),
    },
}


@pytest.mark.parametrize("kind", VALUES)
def test_values_resolve_and_unclear_ones_do_not(kind):
    found = {text: resolve(kind, text, NOW) for text in VALUES[kind]}
    assert found == VALUES[kind]
    assert list(map(type, found.values())) == list(map(type, VALUES[kind].values()))


@pytest.mark.parametrize(
    ("name", "examples", "kind"),
    [
        ("level", ["seven", "20"], "number"),
        ("start_time", ["seven", "20"], "time"),
        ("when", ["seven", "half past six"], "time"),
        ("wait", ["ten minutes", "an hour"], "duration"),
        ("day", ["monday", "3 june"], "date"),
        ("artist", ["adele", "blink 182", "ten"], None),
        ("code", ["0042", "0071"], None),
    ],
)
def test_a_slot_is_built_in_if_its_examples_are(name, examples, kind):
    assert kind_of(name, examples) == kind


WORDS = "a and half of the to past in ago point hundred million second 0 12 31st 1.5 7:30 99999 pm"
WORDS += " minutes days month may friday next last - ٣ ² noon"


@seed(0)
@settings(max_examples=400, deadline=None, database=None)
@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=3), max_size=6).map(" ".join))
def test_any_words_give_a_value_or_none(text):
    assert isinstance(part(text), str)
    assert all(isinstance(resolve(kind, text, NOW), int | float | str | None) for kind in KINDS)


def test_marks_are_read_as_rasa_writes_them():
    row = 'from [NYC]{"entity": "city", "role": "from", "value": "New York"} at [six](time)'
    assert unmarked(row) == (
        "from NYC at six",
        [Entity("city.from", "New York", "NYC", 5, 8), Entity("time", None, "six", 12, 15)],
    )
    assert unmarked("[den](room:study)")[1] == [Entity("room", "study", "den", 0, 3)]
    with pytest.raises(InputError, match="is not like"):
        unmarked('[den]{"entity": room}')


def test_marks_are_written_as_they_are_read():
    text, entities = unmarked('[NYC]{"entity": "city.from", "value": 5} at [six](time) [x]')
    fixed = Entity("domain", "light", "", len(text), len(text))
    assert unmarked(marked(text, [*entities, fixed])) == (text, entities)
    assert marked("at six", [Entity("time", None, "six", 3, 6)]) == "at [six](time)"


@pytest.mark.parametrize(
    "text",
    [
        "see [the docs](https://example.com/a)",
        "see [this](/help), [that](#top), [it](faq.md) or [us](www.example.com)",
        "write to [me](mailto:a@example.com) or [ring](tel:123)",
        "![screenshot](image) shows that handlers[i](event) fails [twice] (today)",
    ],
)
def test_a_markdown_link_is_no_slot(text):
    assert unmarked(text) == (text, [])
