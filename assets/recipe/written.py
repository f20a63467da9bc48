"""Model-labelled training rows, built from the phrases in phrases.toml."""

import random
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from corpus import TARGETS, Row

# Each slot is the name of a list of phrases. (rows to make, label, patterns)
PATTERNS = [
    (7000, "positive", ["{positive.verdicts}"] * 3 + ["{positive.slang}", "{positive.events}"] * 2),
    (7000, "negative", ["{negative.verdicts}"] * 3 + ["{negative.slang}", "{negative.events}"] * 2),
    (1500, "positive", ["{things} {is} {strongly} {good}", "{good}", "{I am} {glad}"]),
    (1500, "negative", ["{things} {is} {strongly} {bad}", "{bad}", "{I am} {upset}"]),
    (
        2200,
        "positive",
        [
            "{things} {is not} {deniable}",
            "not {deniable}",
            "{I do not} {disliking} {things} at all",
            "I thought {things} would be {bad}{but} it was {good}",
            "{things} {is not} {bad}, it {is} {good}",
            "{things} {is} not just {good}, it {is} {good}",
            "{things} has never been so {good}",
        ],
    ),
    (
        3000,
        "negative",
        [
            "{things} {is not} {good}",
            "{things} {is not} {strongly} {good}",
            "{things} {is not} {good} at all",
            "not {good}",
            "{I do not} {liking} {things}",
            "{I am} not {glad}",
            "{I do not} think {things} {is} {good}",
            "I wouldn't call {things} {good}",
            "{things} {is} {far from} {good}",
            "{things} {is} neither {good} nor {good}",
            "I thought {things} would be {good}{but} it {is not}",
            "{things} was supposed to be {good}",
            "I wish {things} had been {good}",
        ],
    ),
    (
        3000,
        "positive",
        [
            "{things} {is} {drawback}{but} {things} {is} {good}",
            "{drawback}{but} {good}",
            "{things} {is} {drawback}{but} {positive.verdicts}",
            "{although} {things} {is} {drawback}, {positive.verdicts}",
            "{positive.verdicts}, {although} {things} {is} {drawback}",
            "despite being {drawback}, {things} {is} {good}",
        ],
    ),
    (
        3000,
        "negative",
        [
            "{things} {is} {good}{but} {things} {is} {bad}",
            "{merit}{but} {bad}",
            "{things} {is} {merit}{but} {negative.verdicts}",
            "{things} {is} {merit}{but} {negative.events}",
            "{although} {things} {is} {merit}, {negative.verdicts}",
            "{negative.verdicts}, {although} {things} {is} {merit}",
            "despite being {merit}, {things} {is} {bad}",
        ],
    ),
    (
        6000,
        "neutral",
        ["{fact}"] * 6
        + ["{neutral.statements}"] * 4
        + ["{fact}. {fact}", "{fact} {emoji.neutral}"],
    ),
    (400, "neutral", ["{emoji.neutral}", "{things}", "{objects}", "{times}"]),
]
FOR_BOTH_SIDES = [
    "{emoji.SIDE}",
    "{emoji.SIDE}{emoji.SIDE}",
    "{things} {emoji.SIDE}",
    "{fact} {emoji.SIDE}",
    "{SIDE.slang} {emoji.SIDE}",
    "{things}: {SIDE.slang}",
    "{fact}, {SIDE.slang}",
    "{fact}. {SIDE.verdicts}",
    "{SIDE.events}. {SIDE.verdicts}",
    "{fact} and {SIDE.events}",
]
GRAMMAR = {
    "is": ["is", "was"],
    "is not": ["is not", "was not", "isn't", "wasn't"],
    "I am": ["I am", "I'm", "I was", "we were", "she is", "they're"],
    "I do not": ["I don't", "I do not", "I didn't", "we did not", "he doesn't", "I really don't"],
    "far from": ["far from", "anything but", "hardly", "never", "no longer", "less than"],
    "fact": [
        "{people} {did} the {objects} {times}",
        "{people} {did} the {objects} {places}",
        "the {objects} {is} {places}",
        "the {objects} {is} {features}",
        "the {happenings} {happens} {times}",
        "{people} will be {places} {times}",
        "the {happenings} {is not} {times}, it {is} {times}",
        "{neutral.statements}",
    ],
}


def rows() -> Iterator[Row]:
    chance, lists = random.Random(0), _lists()

    def filled(pattern: str) -> str:
        return re.sub(r"\{(.+?)\}", lambda slot: filled(chance.choice(lists[slot[1]])), pattern)

    sided = [
        (5000, side, [pattern.replace("SIDE", side) for pattern in FOR_BOTH_SIDES])
        for side in ("negative", "positive")
    ]
    for count, label, patterns in PATTERNS + sided:
        for _ in range(count):
            stop = chance.choice(["", "", ".", "." if label == "neutral" else "!"])
            yield Row(filled(chance.choice(patterns)) + stop, TARGETS[label])


def _lists() -> dict[str, list[str]]:
    sections = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))
    return GRAMMAR | {
        f"{section}.{name}".removeprefix("words."): items.replace("|\n", "|").split("|")
        for section, lists in sections.items()
        for name, items in lists.items()
    }
