"""Messages to help desks and assistants, which public text has few of, all model-written."""

import random
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

_CHOICE = re.compile(r"\(([^()]*)\)")


def requests() -> list[str]:
    return Path(__file__).with_name("requests.txt").read_text("utf-8").splitlines()


def messages(chance: random.Random) -> Iterator[str]:
    """Without end, from `desks.toml`: one or two parts about one desk, and perhaps courtesies."""
    written = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    desks = {
        name: {kind: re.split(r"; |\n", entries) for kind, entries in lists.items()}
        for name, lists in written.items()
    }
    common = desks.pop("everywhere")
    sizes = [sum(map(len, desk.values())) for desk in desks.values()]
    while True:
        [desk] = chance.choices([*desks.values()], sizes)
        lists = [desk["says"] if chance.random() < 0.25 else common["asks"] for _ in range(2)]
        lists = lists[: 1 + (chance.random() < 0.3)]
        lists = [common["openings"]] * (chance.random() < 0.12) + lists
        lists += [common["closings"]] * (chance.random() < 0.2)
        text = chance.choice([", ", ". ", " "]).join(map(chance.choice, lists))
        while "THING" in text or "DO" in text:
            text = text.replace("THING", chance.choice(desk["things"]), 1)
            text = text.replace("DO", chance.choice(desk["actions"]), 1)
        while "(" in text:
            text = _CHOICE.sub(lambda choice: chance.choice(choice[1].split("|")), text)
        yield " ".join(text.split()).replace(" '", "'")
