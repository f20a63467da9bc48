"""Names and keywords for groups of texts, from the words that set each group apart."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from math import log
from typing import NamedTuple

from ..arrays import Floats
from ..encoder import english
from .space import Space
from .words import NEGATIONS, OPINIONS, STOP_WORDS, stem, words

KEYWORDS = 8
CANDIDATES = 12
NAME_WORDS, LONGEST_NAME = 3, 5  # words: without those that only join them, and with those
COMMON = 0.12  # a phrase that is in a smaller share of a group's texts does not stand for it
PARTICLES = ("not", "up", "out", "off")  # they change a word, and are no subject alone
_CLAUSES = frozenset(["but", "that", "because", "when", "if", "i", "you"])  # each starts another
Phrase = tuple[str, ...]


class Text(NamedTuple):
    typed: list[str]
    content: list[str]  # the words that say what it is about, or else those that it has
    places: list[int]  # of those among the typed


class Run(NamedTuple):
    content: Phrase
    wording: str
    goes_on: bool  # whether the next word is a content word too


def name_groups(
    groups: list[list[str]], centres: Floats, space: Space
) -> list[tuple[str, list[str]]]:
    """Each group's name and keywords. An earlier group has the first choice of name."""
    said = [[_content(text) for text in group] for group in groups]
    everywhere = Counter(chain.from_iterable({*map(stem, text.content)} for text in chain(*said)))
    total = sum(map(len, groups))
    keywords, candidates = [], []
    for texts in said:
        shares, wordings = _phrases(texts)
        weights = {
            stem(phrase[0]): share * log(1 + total / everywhere[stem(phrase[0])])
            for phrase, share in shares.items()
            if len(phrase) == 1 and phrase[0] not in PARTICLES
        }
        worth = {
            phrase: share**0.5 * sum(weights.get(stem(word), 0) for word in phrase)
            for phrase, share in shares.items()
            if phrase[-1] != "not" and phrase[0] not in PARTICLES[1:]
        }
        ranked = sorted(worth, key=lambda phrase: -worth[phrase])
        keywords.append([phrase[0] for phrase in ranked if len(phrase) == 1][:KEYWORDS])
        phrases = [x for x in ranked if len(x) > 1 and x in wordings and shares[x] >= COMMON]
        best = keywords[-1][:3]
        options = {wordings[phrase]: worth[phrase] for phrase in phrases[:CANDIDATES]}
        options |= {word: worth[word,] for word in best}
        if best and shares[best[0],] < 0.5:  # no one word covers the group
            options |= {f"{best[0]} and {word}": worth[best[0],] for word in best[1:]}
        candidates.append(options)
    meanings = iter(space.meanings(english().encode(list(chain(*candidates)))))
    names: dict[str, None] = {}
    for options_worth, centre in zip(candidates, centres, strict=True):
        # A name is mostly chosen by how well it stands for the group's meaning.
        fits = {
            name: max(float(next(meanings).dot(centre)), 0.01) * value**0.2
            for name, value in options_worth.items()
        }
        free = [name for name in fits if name not in names]
        names[max(free, key=fits.__getitem__, default=f"topic {len(names) + 1}")] = None
    return list(zip(names, keywords, strict=True))


def _content(text: str) -> Text:
    typed = words(text)
    plain = ["not" if word in NEGATIONS or word.endswith("n't") else word for word in typed]
    plain = [word.partition("'")[0] for word in plain]
    found = [i for i, word in enumerate(plain) if word not in STOP_WORDS and len(word) > 1]
    subjects = [i for i in found if plain[i] not in OPINIONS]
    has_subject = any(plain[i] not in PARTICLES for i in subjects)
    places = subjects if has_subject else found or list(range(len(typed)))
    return Text(typed, [plain[i] for i in places], places)


def _phrases(texts: list[Text]) -> tuple[dict[Phrase, float], dict[Phrase, str]]:
    """Runs of content words, with the share of the texts that have each.

    Also the usual wording of those that mostly end a phrase, as "my credit" before "card" does not.
    """
    forms: dict[Phrase, list[Run]] = defaultdict(list)
    for text in texts:
        for key, run in dict(_runs(text)).items():
            forms[key].append(run)
    least = 2 if len(texts) > 3 and any(len(found) > 1 for found in forms.values()) else 1
    shares, wordings = {}, {}
    for key, found in forms.items():
        if len(found) >= least and len(set(key)) == len(key):
            phrase, wording = Counter(run[:2] for run in found).most_common(1)[0][0]
            shares[phrase] = len(found) / len(texts)
            if 2 * sum(run.goes_on for run in found) <= len(found):
                wordings[phrase] = wording
    return shares, wordings


def _runs(text: Text) -> Iterator[tuple[Phrase, Run]]:
    """Each with its stems."""
    typed, content, places = text
    stems = list(map(stem, content))
    for at, first in enumerate(places):
        for end, last in enumerate(places[at : at + NAME_WORDS], at + 1):
            wording = typed[first : last + 1]
            if len(wording) <= LONGEST_NAME and _CLAUSES.isdisjoint(wording[1:]):
                goes_on = places[end : end + 1] == [last + 1]
                yield tuple(stems[at:end]), Run(tuple(content[at:end]), " ".join(wording), goes_on)
