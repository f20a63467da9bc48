"""From a text's pieces to tokens, for training and the device alike: GloVe's, in lower case.

Where a word has several spellings, the vocabulary chooses.
"""

import re
import unicodedata
from itertools import product
from typing import Protocol

from .scanner import APOSTROPHES, CLITICS, pieces

PLACEHOLDERS = {"url": "@url", "email": "@email", "mention": "@user"}
_NEGATED = "do does did is was were are has have had ca wo ai could would should need must"
RUN_TOGETHER = {
    **{f"{verb}nt": (verb, "n't") for verb in _NEGATED.split()},
    **{f"{word}s": (word, "'s") for word in ("that", "what", "there", "she", "he")},
    **{f"{word}re": (word, "'re") for word in ("you", "they")},
    **{f"{word}ve": (word, "'ve") for word in ("i", "you", "we", "they")},
    "im": ("i", "'m"),
    "cannot": ("ca", "n't"),
}
_ENDINGS = ("n't", *["'" + clitic for clitic in CLITICS])
_MARKS = {"``": '"', "''": '"', "“": '"', "”": '"', "‘": "'", "’": "'", "`": "'"}
_MARKS |= {"–": "--", "—": "--"}
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # Thai, Lao, kana and Chinese characters
_MOST_STRETCHED = 4  # runs in a word, each of which doubles the spellings to try


class Known(Protocol):
    """A vocabulary, as far as these rules need one."""

    def __contains__(self, word: str, /) -> bool: ...


def tokens(text: str, known: Known) -> list[str]:
    return [token for kind, _, _, typed in pieces(text) for token in of_piece(kind, typed, known)]


def of_piece(kind: str, typed: str, known: Known) -> tuple[str, ...]:
    if kind == "word":
        return _stem(typed, known) if typed.isascii() and typed.isalnum() else _word(typed, known)
    if kind == "mark":
        return (typed,) if typed in (",", ".", "!", "?") else _mark(typed)
    if kind == "face":
        face = typed.lower().replace("-", "").replace("=", ":").replace("&lt;", "<")
        return (face.rstrip(face[-1]) + face[-1],)
    return (PLACEHOLDERS[kind],) if kind in PLACEHOLDERS else ()


def own_words(token: str) -> list[str]:
    """What training may learn of a token that the word list lacks, and so what is looked up.

    A number gives only its rough length, and a script without spaces gives its characters.
    """
    if token.isalpha() and is_latin(token):
        return [token]
    if not is_word(token):
        return []
    if (digits := _digits(token, ".,:/")) >= 0:
        return [f"@{min((digits + 1) // 2, 4)}"]
    masked = re.sub(r"\d{3,}", "@", token)
    return [masked] if masked.isascii() else re.findall(f"[{_UNSPACED}]|[^{_UNSPACED}]+", masked)


def is_word(token: str) -> bool:
    """Whether a token is ground for an answer, as punctuation and an address are not."""
    if token[0] == "@":
        return False
    return token.isalnum() or any(map(str.isalnum, token)) or is_emoji(token)


def is_emoji(token: str) -> bool:
    if len(token) == 1:
        # Cn is for characters that are newer than this Python.
        return not token.isascii() and unicodedata.category(token) in ("So", "Cn")
    return token[0] in ":;<"


def is_latin(text: str) -> bool:
    if not text.isascii():
        plain = text + ""  # a str, whatever subclass the text is of
        for c in plain:
            if c > "\u036f" and not "\u1e00" <= c <= "\u1eff" and c.isalpha():
                return False
    return True


def _digits(token: str, separators: str) -> int:
    """How many it has, or -1 if it has anything but those and the separators."""
    count = 0
    for c in token:
        if c.isdecimal():
            count += 1
        elif c not in separators:
            return -1
    return count


def _mark(typed: str) -> tuple[str, ...]:
    if typed[0] == "&" and len(typed) > 1:
        import html

        typed = html.unescape(typed)
    mark = _MARKS.get(typed) or unicodedata.normalize("NFKC", typed).strip()
    # Joiners, variation selectors and skin tones change how an emoji looks, not what it says.
    if not mark or unicodedata.category(mark[0]) in ("Cc", "Cf", "Cs", "Mn", "Mc", "Me", "Sk"):
        return ()
    if len(mark) > 1 and len(set(mark)) == 1:
        mark = {".": "...", "-": "--"}.get(mark[0], mark[0])
    return (mark.lower(),)


def _word(word: str, known: Known) -> tuple[str, ...]:
    if not word.isalpha() or "ʼ" in word:
        for apostrophe in APOSTROPHES:
            word = word.replace(apostrophe, "'")
    if not word.isascii():
        word = unicodedata.normalize("NFKC", word.replace("\xad", ""))
    if word.startswith("#"):
        word = word[1:] if word[1:].lower() in known else _hyphenated(word[1:])
    if word.isalnum():
        return _stem(word, known)
    if word[-3:].lower() == "'nt" and word.lower() not in known:
        word = word[:-3] + "n't"
    endings: tuple[str, ...] = ()
    while len(endings) < 2 and word[-3:].lower().endswith(_ENDINGS):
        size = 3 if word[-3:].lower() in _ENDINGS else 2
        word, endings = word[:-size], (word[-size:].lower(), *endings)
    if word.isalnum() or word.lower() in known:
        return _stem(word, known) + endings
    if _digits(word, ".,:") > 0:
        return (word,)  # the parts of "3.75" say nothing about it
    for separator in "-'./":
        word = word.replace(separator, " ")
    return (*[token for part in word.split() for token in _stem(part, known)], *endings)


def _hyphenated(hashtag: str) -> str:
    """Between its words, which start with a capital or a digit."""
    parts, start, before = [], 0, " "
    for at, c in enumerate(hashtag):
        if "a" <= before <= "z" and ("A" <= c <= "Z" or c.isdecimal()):
            parts.append(hashtag[start:at])
            start = at
        before = c
    parts.append(hashtag[start:])
    return "-".join(parts)


def _stem(typed: str, known: Known) -> tuple[str, ...]:
    """Tried in lower case, as typed, without accents, and with stretched letters shortened."""
    word = bare = typed.lower()
    if word in RUN_TOGETHER:
        return RUN_TOGETHER[word]
    if word in known:
        return (word,)
    if typed != word and typed in known:
        return (typed,)
    if not word.isascii():
        letters = unicodedata.normalize("NFD", word)
        bare = "".join([c for c in letters if c < "\u0300" or not unicodedata.combining(c)])
        if bare in known:
            return (bare,)
    for spelling in _shortened(bare):
        if spelling in known:
            return (spelling,)
    return (word,)


def _shortened(word: str) -> list[str]:
    """With each run of three or more of a letter cut to two, or to one."""
    choices, done, start, before = [], 0, 0, " "
    for at, c in enumerate(word + " "):
        if c != before:
            if at - start > 2 and "a" <= before <= "z":
                choices.append((word[done : start + 2], word[done : start + 1]))
                done = at
            start, before = at, c
    if not 0 < len(choices) <= _MOST_STRETCHED:
        return []
    return ["".join(parts) + word[done:] for parts in product(*choices)]
