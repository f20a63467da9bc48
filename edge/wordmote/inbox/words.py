"""The words that topics are told apart and named by."""
# ruff: noqa: SIM905

import re

from ..text.masking import without_addresses

_WORD = re.compile(r"(?<![\w@])[^\W\d_]+(?:'[^\W\d_]+)?(?![\w@])")

STOP_WORDS = frozenset(
    """a about after again all already also always am an and another any anyone anything are around
    as at be because been before being both but by can could dear did do does doing done each else
    even ever every for from get gets getting give go going got had has have having he hello help
    her here hey hi him his how i if in into is it its just know let like long made make many may me
    might more most much must my need needed needs now of ok okay on one only or other our over
    own please pls possible quite really right said same say see seem seems she should since so
    some someone something still such sure tell than thank thanks that the their them then there
    these they thing things think this those though through to too tried try trying u us use
    used using very want wanted wants was way we well were what when where whether which while who
    whom whose why will with would yes yet you your im ive able
    usually absolutely actually plz""".split()
)
NEGATIONS = frozenset("no not never cannot cant dont didnt doesnt isnt wont".split())
OPINIONS = frozenset(
    """amazing awesome awful bad best better brilliant cool disappointed disappointing excellent
    fantastic good great happy hate hated horrible love loved lovely loves nice pathetic perfect
    poor rubbish sucks super superb terrible useless wonderful worse worst""".split()
)


def words(text: str) -> list[str]:
    """In lower case, without numbers, codes and addresses."""
    return _WORD.findall(without_addresses(text.lower()).replace("’", "'"))


def stem(word: str) -> str:
    """Crude, but "cancel" and "cancelled" are one term, and so are "card" and "cards"."""
    return word[:5].removesuffix("s")
