"""Model-written and model-labelled rows: the texts in texts/, and rows built from phrases."""

import random
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from corpus import LABELS, TARGETS, Row

HERE = Path(__file__).parent
DEV = HERE / "texts" / "dev.txt"

# Each slot is the name of a list of phrases. (rows to make, label, patterns)
_LETTERS = [
    "{greeting} {SIDE.said}. {closing}",
    "{greeting} {SIDE.said}. {closing} {closing}",
    "{greeting} {neutral.said}. {SIDE.said}. {closing}",
    "{greeting} {SIDE.said}. {neutral.said}. {closing}",
    "{greeting} {SIDE.said}",
    "{SIDE.said}. {closing}",
]
PATTERNS = [
    (5000, "positive", ["{positive.verdicts}"] * 3 + ["{positive.slang}", "{positive.events}"] * 2),
    (5000, "negative", ["{negative.verdicts}"] * 3 + ["{negative.slang}", "{negative.events}"] * 2),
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
    (5000, "neutral", ["{neutral.said}"] * 3 + ["{neutral.said}. {neutral.said}"]),
    (3000, "neutral", _LETTERS),
    (3000, "positive", _LETTERS),
    (4500, "negative", [*_LETTERS, "{greeting} {courtesy} {SIDE.said}. {closing}"]),
    (
        1200,
        "positive",
        [
            "{negative.service}{but} {positive.service}",
            "at first {negative.service}{but} now {positive.verdicts}",
            "at my old place {negative.service}. Here {positive.service}",
        ],
    ),
    (
        1200,
        "negative",
        [
            "{things} {is} {good}{but} {negative.said}",
            "{negative.service}. {sarcasm}",
            "{sarcasm} {negative.service}",
            "I was told that {positive.service}{but} {negative.service}",
        ],
    ),
]
FOR_BOTH_SIDES_OF_SERVICES = [
    *["{SIDE.said}"] * 5,
    "{SIDE.said}. {SIDE.said}",
    "{neutral.said}. {SIDE.said}",
    "{SIDE.said}. {neutral.said}",
    "{neutral.said}. {neutral.said}. {SIDE.said}. {neutral.said}",
]
RATINGS = [
    *["{SIDE.rating}"] * 3,
    "{things}: {SIDE.rating}",
    "{I give} {SIDE.rating}",
    "{I give} {SIDE.rating} overall",
    "{SIDE.rating} for {things}",
    "{SIDE.rating} {from me}",
    "{neutral.said}. {SIDE.rating}",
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
    **{f"{side}.said": [f"{{{side}.texts}}"] * 3 + [f"{{{side}.service}}"] * 2 for side in LABELS},
    "I give": ["I give it", "I'd give them", "rating:", "gave it", "this gets", "overall", "score"],
    "from me": ["from me", "from us", "review", "rating", "experience", "service", "is my verdict"],
    "sarcasm": [
        "Great.",
        "Thanks a lot.",
        "Brilliant.",
        "Just perfect.",
        "Well done.",
        "Nice one.",
    ],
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

    sided = [
        (count, side, patterns)
        for count, patterns in (
            (4500, FOR_BOTH_SIDES),
            (8000, FOR_BOTH_SIDES_OF_SERVICES),
            (1500, RATINGS),
        )
        for side in ("negative", "positive")
    ]
    for count, label, patterns in PATTERNS + sided:
        for _ in range(count):
            stop = chance.choice(["", "", ".", "." if label == "neutral" else "!"])
            text = _filled(chance.choice(patterns).replace("SIDE", label), lists, chance) + stop
            yield Row(re.sub(r"(?<=[?!.])[.!]", "", text), TARGETS[label])


def letters(bodies: list[Row]) -> Iterator[Row]:
    """Each row between an opening and a closing, which change nothing of its target."""
    chance, lists = random.Random(0), _lists()
    for row in bodies:
        opening, closing = (
            _filled(f"{{letter.{end}}}", lists, chance) for end in ("opening", "closing")
        )
        body = row.text if row.text[-1] in ".!?" else f"{row.text}."
        parts = chance.choice([(opening, body, closing)] * 4 + [(opening, body), (body, closing)])
        yield Row(" ".join(parts), row.target)


def texts() -> list[Row]:
    """The texts that were written whole, less those that are kept for choosing settings."""
    return [row for path in sorted(DEV.parent.glob("*.txt")) if path != DEV for row in read(path)]


def read(path: Path) -> Iterator[Row]:
    """A file with a text on each line, under headings such as [negative]."""
    parts = re.split(r"(?m)^\[(\w+)\]\n", path.read_text("utf-8"))
    for label, lines in zip(parts[1::2], parts[2::2], strict=True):
        yield from (Row(line, TARGETS[label]) for line in lines.splitlines())


def _filled(pattern: str, lists: dict[str, list[str]], chance: random.Random) -> str:
    return re.sub(
        r"\{(.+?)\}", lambda slot: _filled(chance.choice(lists[slot[1]]), lists, chance), pattern
    )


def _lists() -> dict[str, list[str]]:
    found = dict(GRAMMAR)
    for file in ("phrases.toml", "services.toml"):
        for section, lists in tomllib.loads((HERE / file).read_text("utf-8")).items():
            for name, items in lists.items():
                key = f"{section}.{name}".removeprefix("words.")
                found[key] = items.replace("|\n", "|").split("|")
    whole = texts()
    for label in LABELS:
        found[f"{label}.texts"] = [r.text.rstrip(".") for r in whole if r.target == TARGETS[label]]
    found["negative.rating"] = _ratings(["0", "1", "1", "1.5", "2"], ["0", "1", "2", "3", "4"])
    found["positive.rating"] = _ratings(["4", "4.5", "5", "5"], ["8", "8.5", "9", "10", "11"])
    return found


def _ratings(of_five: list[str], of_ten: list[str]) -> list[str]:
    spelt = dict(zip("012345", ["zero", "one", "two", "three", "four", "five"], strict=True))
    found = [f"{n}{of}10" for n in of_ten for of in ("/", "/", " out of ", " / ")]
    for n in of_five:
        ends = ["/5", "/5", "/5 stars", " out of 5", " out of 5 stars", " star", " stars", "-star"]
        found += [n + end for end in [*ends, "*", "⭐", " ★"]]
        if n in spelt:
            found += [spelt[n] + end for end in (" star", " stars", " out of five")]
            found += [star * int(n) + "☆" * (5 - int(n)) for star in "★★★⭐⭐⭐"]
    return found
