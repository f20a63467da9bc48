"""Keeps the texts that measure the model out of the texts that train it."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import corpus
import written

Words = tuple[str, ...]

SUITE = Path(__file__).parents[2] / "tests" / "behaviour" / "suite.tsv"
MEASURED = (
    *("sst5/test", "sst2/test", "tweeteval/test", "semeval14-restaurants/test"),
    *("dynasent-r1/dev", "dynasent-r2/dev"),
)
INTENTS = ("clinc150", "banking77", "hint3-sofmattress", "hint3-powerplay11", "nlupp-banking")
SLOTS = ("snips", "xsid-en-slots")
SHORTEST_RUN = 3  # words: "not good" is a piece of the language, and can't be barred from it
_WORD = re.compile(r"[^\W_]+|[:;<=][-']?[()\[\]/3d](?!\w)|[\u2600-\u2bff\U0001f000-\U0001faff]")
_CLAUSE_END = re.compile(r"[.,!?;:]+\s+|\s-\s")


class Barred:
    """`text in barred` if it overlaps one of `texts`, whatever their case and punctuation.

    To overlap is to share `run` words in a row with one, or to hold the whole of a shorter one.
    A text of one or two words is barred only as a whole row, sentence or clause.
    """

    def __init__(self, texts: Iterable[str], run: int) -> None:
        self._runs: set[Words] = set()
        for words in filter(None, map(_words, texts)):
            self._runs.update(_runs(words, min(run, len(words))))
        self._lengths: dict[Words, set[int]] = {}
        for words in self._runs:
            self._lengths.setdefault(words[:SHORTEST_RUN], set()).add(len(words))

    def __contains__(self, text: str) -> bool:
        words = _words(text)
        return (
            words in self._runs
            or any(
                words[i : i + length] in self._runs
                for i, start in enumerate(_runs(words, SHORTEST_RUN))
                for length in self._lengths.get(start, ())
            )
            or any(_words(clause) in self._runs for clause in _CLAUSE_END.split(text))
        )


class Sieve:
    """Bars the texts that overlap the behaviour suite, a measured split, or a text in `more`."""

    def __init__(self, data: Path, more: list[str]) -> None:
        measured = (text for name in MEASURED for _, text in corpus.pairs(data, name))
        # So many reviews share stock phrases with any other that only a whole one can count.
        reviews = {text for _, text in corpus.pairs(data, "imdb/test")}
        self._barred = cases_barred(more), Barred(measured, run=10), reviews

    def bars(self, text: str) -> bool:
        return any(text in texts for texts in self._barred)


def intents(data: Path) -> Callable[[str], bool]:
    """Whether a text is a row, in any split, of a set that the encoder is measured on."""
    files = (file for name in INTENTS + SLOTS for file in (data / name).glob("*.tsv.gz"))
    names = (f"{file.parent.name}/{file.name.partition('.')[0]}" for file in files)
    texts = (text for name in names for _, text in corpus.pairs(data, name))
    barred = {_words(re.sub(r"\]\([^)]*\)", "", text)) for text in texts}  # less the slots' names
    return lambda text: _words(text) in barred


def cases_barred(more: Iterable[str] = ()) -> Barred:
    """The model-written texts that judge the model: the suite's, and those of the dev file."""
    suite = [line.split("\t")[2] for line in SUITE.read_text("utf-8").splitlines()[1:]]
    return Barred([*suite, *(row.text for row in written.read(written.DEV)), *more], run=6)


def _words(text: str) -> Words:
    return tuple(_WORD.findall(re.sub(r"['’]| (?=n['’]t)", "", text.casefold())))


def _runs(words: Words, length: int) -> Iterator[Words]:
    return (words[i : i + length] for i in range(len(words) - length + 1))
