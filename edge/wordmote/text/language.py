# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""Tells text in another language from English, by adding up what each word says."""

from collections.abc import Hashable, Sequence

from . import lexicon, spelling
from .rules import is_latin
from .scanner import LINK_STARTS

# In nats. No one word settles it, since English quotes other languages and they quote English.
ENOUGH = 4.1
MOST_FOREIGN, MOST_FOREIGN_IF_SHORT, MOST_ENGLISH = 4.0, 1.5, -2.5
# A language that the lexicon never saw looks more English to it than those that it did.
DOUBT, DOUBT_IF_LISTED, DOUBT_IF_MISSPELT = 2.0, 0.5, -2.0
NAME_WEIGHT = 0.6  # for a capital inside a text: names and titles cross languages
MOST_ROWS = 2000  # that are looked at one by one
STRAY_ROWS = 0.02  # the share of English rows that may seem foreign
LONGEST = 2000  # characters: the start of a longer text is evidence enough
REMEMBERED, LONGEST_REMEMBERED = 50_000, 48

_COMMONEST = """the and that this with you your it its but not are have has they from what
been were would there their about very just like when how who our out"""
_PLAINLY_ENGLISH = set(_COMMONEST.split())
_LINK_STARTS = [start.rstrip("/") for start in LINK_STARTS]  # a tweet may be cut short there
_LEXICON = lexicon.LEXICON
EVIDENCE: dict[str, tuple[float, float]] = {}


def is_foreign(text: str) -> bool:
    words, plain = _words(text[:LONGEST] + " "), 0
    for word in words:
        plain += word in _PLAINLY_ENGLISH
    if 5 * plain > len(words):
        return False  # most English texts end here, and no word of theirs need be weighed
    total = doubts = 0.0
    for word in words:
        odds, doubt = EVIDENCE.get(word) or _weighed(word)
        total, doubts = total + odds, doubts + doubt
    if total > ENOUGH >= total - doubts:  # only then is it worth looking for typos
        for word in words:
            odds, doubt = EVIDENCE.get(word) or _weighed(word)
            if doubt and spelling.is_likely_typo(word):
                total -= doubt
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


def _words(text: str) -> list[str]:
    """Of a text that ends in a space. An address is one word, and the first loses its capital."""
    words: list[str] = []
    at, size = 0, len(text)
    while at < size:
        start, end = at, _word_end(text, at + (text[at] == "@"))
        if end == at + (text[at] == "@"):
            at += 1
            continue
        if text[end] in ":." and text[at : end + 1] in _LINK_STARTS:
            while not text[end].isspace():
                end += 1
        elif text[end] in "'’" and text[at] != "@":
            further = _word_end(text, end + 1)
            if text[end + 1 : further] in ("t", "d", "m", "ll", "re", "ve"):
                end = further
        words.append(text[start:end] if words else text[start:end].lower())
        at = end
    return words


def _word_end(text: str, at: int) -> int:
    while "a" <= (c := text[at]) <= "z" or (c != " " and (c.isalnum() or c == "_")):
        at += 1
    return at


def _weighed(typed: str) -> tuple[float, float]:
    evidence = _evidence(typed)
    if len(EVIDENCE) >= REMEMBERED:
        EVIDENCE.clear()
    if len(typed) <= LONGEST_REMEMBERED:
        EVIDENCE[typed] = evidence
    return evidence


def _evidence(typed: str) -> tuple[float, float]:
    """What a word says, and how much less if it is a misspelling."""
    word = _unstretched(typed.lower())
    if not word.isalpha():
        return MOST_ENGLISH if "'" in word or "’" in word else 0.0, 0.0
    if not word.isascii() and not is_latin(word):
        return MOST_FOREIGN, 0.0
    if word.isascii() and not _has_vowel(word):
        return 0.0, 0.0  # initials, or keys hit at random
    encoded = word.encode()
    entry = _LEXICON.entry(encoded)
    odds = _LEXICON.foreignness(encoded, entry)
    most = MOST_FOREIGN if len(word) > 2 else MOST_FOREIGN_IF_SHORT
    weight = NAME_WEIGHT if typed.istitle() or len(word) == 1 else 1.0
    doubt = less = DOUBT_IF_LISTED
    if entry in (0, lexicon.FOREIGN):
        doubt, less = DOUBT, DOUBT_IF_MISSPELT
    plain = max(MOST_ENGLISH, min(odds + doubt, most))
    return weight * plain, weight * (plain - max(MOST_ENGLISH, min(odds + less, most)))


def _unstretched(word: str) -> str:
    """With one letter for each run of three or more."""
    parts, done, start, before = [], 0, 0, " "
    for at, c in enumerate(word + " "):
        if c != before:
            if at - start > 2:
                parts.append(word[done : start + 1])
                done = at
            start, before = at, c
    return "".join(parts) + word[done:] if parts else word


def _has_vowel(word: str) -> bool:
    for c in word:  # noqa: SIM110  (compiled, a generator is slow)
        if c in "aeiouy":
            return True
    return False
