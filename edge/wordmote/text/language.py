"""Tells text in another language from English, by adding up what each word says."""

import re
from collections.abc import Hashable, Sequence
from itertools import compress
from operator import itemgetter

from ..arrays import Cache
from . import lexicon, spelling
from .rules import is_latin

# In nats. No one word settles it, since English quotes other languages and they quote English.
ENOUGH = 4.1
MOST_FOREIGN, MOST_FOREIGN_IF_SHORT, MOST_ENGLISH = 4.0, 1.5, -2.5
# A language that the lexicon never saw looks more English to it than those that it did.
DOUBT, DOUBT_IF_LISTED, DOUBT_IF_MISSPELT = 2.0, 0.5, -2.0
NAME_WEIGHT = 0.6  # for a capital inside a text: names and titles cross languages
MOST_ROWS = 2000  # that are looked at one by one
STRAY_ROWS = 0.02  # the share of English rows that may seem foreign
LONGEST = 2000  # characters: the start of a longer text is evidence enough

_WORD = re.compile(r"@\w+|https?:\S+|www\.\S+|\w+(?:['’](?:t|d|m|ll|re|ve)\b)?")
_COMMONEST = """the and that this with you your it its but not are have has they from what
been were would there their about very just like when how who our out"""
_PLAINLY_ENGLISH = frozenset(_COMMONEST.split())
_VOWELS = frozenset("aeiouy")
_STRETCHED = re.compile(r"(.)\1\1+")


def is_foreign(text: str) -> bool:
    words = _WORD.findall(text, 0, LONGEST)
    if words:
        words[0] = words[0].lower()
    if 5 * sum(map(_PLAINLY_ENGLISH.__contains__, words)) > len(words):
        return False  # most English texts end here, and no word of theirs need be weighed
    evidence = list(map(_EVIDENCE.__getitem__, words))
    total, doubts = sum(map(itemgetter(0), evidence)), list(map(itemgetter(1), evidence))
    if total > ENOUGH >= total - sum(doubts):  # only then is it worth looking for slips
        doubtful = list(compress(words, doubts))
        spelling.prepare(map(str.lower, doubtful))
        total -= sum(compress(filter(None, doubts), map(spelling.is_likely_slip, doubtful)))
    return total > ENOUGH


def of_rows(texts: Sequence[str], labels: Sequence[Hashable]) -> str | None:
    """What a bundle that learns these rows should record as its `language`."""
    by_label: dict[Hashable, list[str]] = {}
    for text, label in zip(texts, labels, strict=True):
        by_label.setdefault(label, []).append(text)
    # Together, a label's rows show their language even if each is too short to.
    foreign = [is_foreign(" ".join(rows[:: len(rows) // 50 + 1])) for rows in by_label.values()]
    if 2 * sum(foreign) > len(foreign):
        return "other"
    sample = texts[:: len(texts) // MOST_ROWS + 1]
    is_mixed = any(foreign) or sum(map(is_foreign, sample)) > STRAY_ROWS * len(sample)
    return None if is_mixed else "english"


def _evidence(typed: str) -> tuple[float, float]:
    """What a word says, and how much less if it is a misspelling."""
    word = _STRETCHED.sub(itemgetter(1), typed.lower())
    if not word.isalpha():
        return MOST_ENGLISH if "'" in word or "’" in word else 0.0, 0.0
    if not is_latin(word):
        return MOST_FOREIGN, 0.0
    if word.isascii() and _VOWELS.isdisjoint(word):
        return 0.0, 0.0  # initials, or keys hit at random
    entry = lexicon.entry(encoded := word.encode("utf-8", "replace"))
    odds = lexicon.foreignness(encoded, entry)
    most = MOST_FOREIGN if len(word) > 2 else MOST_FOREIGN_IF_SHORT
    weight = NAME_WEIGHT if typed.istitle() or len(word) == 1 else 1
    doubt, less = (DOUBT_IF_LISTED,) * 2 if lexicon.level(entry) else (DOUBT, DOUBT_IF_MISSPELT)
    plain = max(MOST_ENGLISH, min(odds + doubt, most))
    return weight * plain, weight * (plain - max(MOST_ENGLISH, min(odds + less, most)))


_EVIDENCE = Cache(_evidence, capacity=50_000)
