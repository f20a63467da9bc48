"""Names and keywords for groups of texts, from the words that set each group apart."""

from __future__ import annotations

from collections import Counter, defaultdict
from itertools import chain
from math import log

from ..arrays import Floats
from ..encoder import english
from .space import Space
from .words import NEGATIONS, OPINIONS, STOP_WORDS, stem, words

KEYWORDS = 8
CANDIDATES = 12
NAME_WORDS = 3
COMMON = 0.12  # a phrase that is in a smaller share of a group's texts does not stand for it
PARTICLES = ("not", "up", "out", "off")  # they change a word, and are no subject alone
Phrase = tuple[str, ...]


def name_groups(
    groups: list[list[str]], centres: Floats, space: Space
) -> list[tuple[str, list[str]]]:
    """Each group's name and keywords. An earlier group has the first choice of name."""
    said = [[_content(text) for text in group] for group in groups]
    everywhere = Counter(chain.from_iterable({*map(stem, text)} for text in chain(*said)))
    total = sum(map(len, groups))
    keywords, candidates = [], []
    for texts in said:
        shares = _phrases(texts)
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
        phrases = [phrase for phrase in ranked if len(phrase) > 1 and shares[phrase] >= COMMON]
        best = keywords[-1][:3]
        options = {" ".join(phrase): worth[phrase] for phrase in phrases[:CANDIDATES]}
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


def _content(text: str) -> list[str]:
    """The words that say what a text is about, or else those that it has."""
    typed = words(text)
    found = ["not" if word in NEGATIONS or word.endswith("n't") else word for word in typed]
    found = [word.partition("'")[0] for word in found]
    found = [word for word in found if word not in STOP_WORDS and len(word) > 1]
    subjects = [word for word in found if word not in OPINIONS]
    return subjects if set(subjects).difference(PARTICLES) else found or typed


def _phrases(texts: list[list[str]]) -> dict[Phrase, float]:
    """Runs of words, each in its commonest form, with the share of the texts that have it."""
    forms: dict[Phrase, list[Phrase]] = defaultdict(list)
    for text in texts:
        stems = list(map(stem, text))
        runs = {
            tuple(stems[at : at + length]): tuple(text[at : at + length])
            for length in range(1, NAME_WORDS + 1)
            for at in range(len(text) - length + 1)
        }
        for key, form in runs.items():
            forms[key].append(form)
    least = 2 if len(texts) > 3 and any(len(found) > 1 for found in forms.values()) else 1
    return {
        Counter(found).most_common(1)[0][0]: len(found) / len(texts)
        for key, found in forms.items()
        if len(found) >= least and len(set(key)) == len(key)
    }
