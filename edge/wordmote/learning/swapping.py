"""More rows from marked ones, with other values in their slots."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from ..commands.slots import STAND_IN, TEXT, Slot
from ..encoder import english
from ..prediction import Entity
from ..text.masking import masked, shape
from ..text.vocabulary import Vocabulary
from .anchors import CROWD
from .rejection import negative_sentences

# Ways to say a built-in value that a user's few rows may lack.
SAMPLES = {
    "number": "3|15|250|two|seven|twelve|forty|sixty five|twenty one|a hundred|a hundred and ten",
    "duration": "5 minutes|90 seconds|two hours|a minute|forty five minutes|half an hour|three days"
    "|an hour and a half|two and a half hours|one hour and ten minutes|a quarter of an hour",
    "time": "7 am|6:30|10:15 pm|eight|nine thirty|six forty five pm|half past ten|quarter to nine"
    "|ten past two|noon|midnight|five o'clock|seven in the evening",
    "date": "today|tomorrow|monday|next friday|sunday|the day after tomorrow|march 3rd|12 june"
    "|the first of may|october twenty first|the 14th",
}
KEPT = 3, 1  # words that stay in place at each end: of a stretch between values, and of a value
TITLES = 0.2  # the share of made-up values that begin as a sentence does, as a song's name may
COURTESIES = "please *|can you *|could you *|ok *|now *|* please|* please|* for me|* now|* thanks"
DRESSED = 0.2  # the share of copies that get one
JOINED = 0.12  # the share of values that are two, with "and" between


class Row(NamedTuple):
    text: str
    label: str
    entities: list[Entity]  # those that were said, in text order


@cache
def any_words() -> list[str]:
    """Some of the encoder's words, common and rare."""
    vocabulary = Vocabulary(english().bundle)
    return [word for word in list(vocabulary)[::11] if word.isalpha() and len(word) > 2]


class Swapper:
    """A slot is open if it has no list, and most of its values occur once: then any words may come.

    Made-up values have unknown names, and words of other labels' rows, which mislead the most.
    """

    def __init__(self, rows: Sequence[Row], slots: Iterable[Slot], is_english: bool) -> None:
        self._chance, self._is_english = random.Random(0), is_english
        self._slots = {slot.name: slot for slot in slots}
        self._said = defaultdict[str, list[str]](list)
        self._carriers: dict[str, list[str]] = {}  # the longer words outside values, by label
        for row in rows:
            for entity in row.entities:
                self._said[entity.name].append(entity.text)
            outside = replaced(row, lambda _: []).text.lower()
            for word in re.findall(r"[^\W\d_]{4,}", masked(outside)):
                self._carriers.setdefault(row.label, []).append(word)
        self._listed = {name: list(slot.listed) for name, slot in self._slots.items()}
        self.open = {name for name, said in self._said.items() if self._is_open(name, said)}

    def swapped(self, row: Row, novelty: float) -> Row:
        """`novelty` is the chance that an open slot's value is made up."""
        chance = self._chance

        def new(entity: Entity) -> list[str]:
            slot, said = self._slots[entity.name], chance.choice(self._said[entity.name])
            if slot.name in self.open and chance.random() < novelty:
                return [self._made_up(said, row.label)]
            if slot.kind != TEXT:
                others = SAMPLES[slot.kind].split("|") * self._is_english
                return [chance.choice(others) if others and chance.random() < 0.5 else said]
            pool = self._listed[slot.name] or self._said[slot.name]
            said = chance.choice([said, chance.choice(pool)])
            is_joined = (
                self._is_english and (slot.is_closed or slot.repeats) and slot.name not in self.open
            )
            more = chance.choice([1, 1, 2]) if is_joined and chance.random() < JOINED else 0
            return [said, *chance.choices(pool, k=more)]

        return replaced(row, new)

    def dressed(self, row: Row) -> Row:
        """Now and then with a courtesy before or after it, which is no part of a value."""
        if not self._is_english or self._chance.random() > DRESSED:
            return row
        before, after = self._chance.choice(COURTESIES.split("|")).split("*")
        shift = len(before)
        moved = [x._replace(start=x.start + shift, end=x.end + shift) for x in row.entities]
        return Row(before + row.text + after, row.label, moved)

    def misleading(self, row: Row) -> Row:
        """Half the time, an open slot gets words from the rows of one other label."""
        chance, others = self._chance, [label for label in self._carriers if label != row.label]
        if not others or chance.random() < 0.5:
            return self.swapped(row, 1.0)
        words = chance.choices(self._carriers[chance.choice(others)], k=chance.choice([1, 2, 2]))
        return replaced(row, lambda e: [" ".join(words) if e.name in self.open else e.text])

    def frame(self, row: Row) -> str:
        return replaced(row, lambda x: [STAND_IN if self._slots[x.name].is_open else x.text]).text

    def _is_open(self, name: str, said: list[str]) -> bool:
        slot, counts = self._slots[name], Counter(map(str.lower, said))
        unlisted = sum(n == 1 and slot.value(text, None) is None for text, n in counts.items())
        return slot.kind == TEXT and 2 * unlisted > len(said)

    def _made_up(self, like: str, label: str) -> str:
        """With the capitals and the little words of a real value."""
        chance, words = self._chance, []
        if self._is_english and chance.random() < TITLES:
            words = chance.choice(negative_sentences()).lower().rstrip(".?!").split()
            return " ".join(words[: chance.choice([2, 3, 3, 4, 5])])
        for model in like.split():
            way, owner = chance.random(), chance.choice([*self._carriers, label])
            if way < 0.15:
                word = "".join(chance.choices("aeioubdgklmnrstvz", k=8))  # an unknown name
            elif way < 0.55 or owner == label:
                word = chance.choice(any_words())
            else:
                word = chance.choice(self._carriers[owner])
            is_little = len(model) < 4 and " " in like and model.isalpha()
            words.append(model if is_little else word.title() if model[0].isupper() else word)
        if self._is_english and chance.random() < JOINED:  # as in "mac and cheese"
            words += ["and", chance.choice(any_words())]
        return " ".join(words)


def replaced(row: Row, new: Callable[[Entity], list[str]]) -> Row:
    """With the values that `new` gives for each entity."""
    text, entities, at = "", [], 0
    for entity in row.entities:
        text, at = text + row.text[at : entity.start], entity.end
        for i, said in enumerate(several := new(entity)):
            text += "" if not i else ", " if several[i + 1 :] else " and "
            entities.append(Entity(entity.name, None, said, len(text), len(text) + len(said)))
            text += said
    return Row(text + row.text[at:], row.label, entities)


def scrambled(rows: Sequence[Row], slots: Iterable[Slot]) -> list[Row]:
    """With the middle of each long value, and of each long stretch between values, shuffled.

    The tagger's weights would else give their words' order away. What a crowd of rows has is kept.
    """

    def stretches(row: Row) -> list[str]:
        """Every second one is a value."""
        cuts = [0, *(at for x in row.entities for at in (x.start, x.end)), len(row.text)]
        return [row.text[start:end] for start, end in pairwise(cuts)]

    counts = Counter(part for row in rows for part in set(stretches(row)))

    def shuffle(part: str, kept: int) -> str:
        words = list(re.finditer(r"\S+", part))[kept:-kept]
        if len(words) < 2 or counts[part] >= CROWD:
            return part
        middle = sorted((word[0] for word in words), key=_plain)
        random.Random(ascii([*map(_plain, middle)])).shuffle(middle)
        return part[: words[0].start()] + " ".join(middle) + part[words[-1].end() :]

    found, by_name = [], {slot.name: slot for slot in slots}
    for row in rows:
        text, entities, parts = "", [], stretches(row)
        for entity, before, said in zip(row.entities, parts[::2], parts[1::2], strict=False):
            text += shuffle(before, KEPT[0])
            if by_name[entity.name].value(said, None) is None:  # neither listed nor built in
                said = shuffle(said, KEPT[1])
            entities.append(entity._replace(text=said, start=len(text), end=len(text) + len(said)))
            text += said
        found.append(Row(text + shuffle(parts[-1], KEPT[0]), row.label, entities))
    return found


def _plain(word: str) -> str:
    """So that no address or digit has a say in the order."""
    return shape(masked(word))
