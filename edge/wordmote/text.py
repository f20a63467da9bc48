"""The tokeniser, for training and for the device alike. Its tokens are GloVe's, in lower case.

No rule reaches across white space, so a text's tokens are those of its chunks (`text.split()`),
and a chunk's result can be cached. Where a word has several spellings, the vocabulary chooses.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import product
from typing import Protocol

PLACEHOLDERS = {"url": "@url", "email": "@email", "mention": "@user"}

# A stretch of text that a reader sees as one word or mark, such as "don't": start, end, tokens.
Word = tuple[int, int, tuple[str, ...]]

_APOSTROPHE = r"(?:['’‘`´ʼ]|&\#0?39;|&apos;|&\#x27;)"
_CLITIC = rf"(?:n{_APOSTROPHE}t|{_APOSTROPHE}(?:s|re|ve|ll|d|m))"
# An apostrophe that was escaped, decoded wrongly or mistyped. The last kinds count only in "n't".
_DAMAGED = r"""(?xi) (?<=[a-z]) (?:
    (?: â€[™˜] | â\x80\x99 | Ã¢â‚¬â„¢ | ‚Äô | вЂ™ | \ufffd{1,3} | ï¿½ | [\x92′＇] | '' | \\+['’]
      | \\u(?:2019|0027) | &(?:amp;)?(?:rsquo|\#8217|\#x2019); | &amp;\#0?39; | %27
    ) (?=(?:[tsdm]|re|ve|ll)\b)
  | (?<=n) (?: \?{1,3} | [";*_Õ] ) (?=t\b) )
"""
_LETTERS = r"(?:[^\W_]|[\u0300-\u036f\xad])++"
_PIECE = rf"""(?xi)
    (?P<markup> </?(?:br|p|b|i|u|div|span|em|strong|li|ul)/?> | <br$ | ^/> | &nbsp; | _+ )
  | (?P<url> (?:https?://|www\.).+ )
  | (?P<email> [\w.+-]{{1,64}}@[\w-]{{1,64}}\.[\w.-]*\w )
  | (?P<mention> @\w+ )
  | (?P<face> (?: [:;=]['-]?(?:\)+|\(+|[dp/|\]\[]) | (?:<|&lt;)/?3+ ) (?!\w) )
  | (?P<word> (?:[a-z]\.){{2,}}(?!\w) | \d++(?:[.,:/]\d++)+ | ^{_CLITIC}\b
      | \#?{_LETTERS}(?:(?:-|{_APOSTROPHE}){_LETTERS})* )
  | (?P<mark> &\#?\w{{2,8}}; | \.{{2,}} | !+ | \?+ | -+ | \*+ | `` | '' | . )
"""
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # Thai, Lao, kana and Chinese characters
_OPENING, _CLOSING = '"“(*[', '.,!?:;"”)*]'
_HARMLESS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.,!:/-#@()$’"
_MARKS = {"``": '"', "''": '"', "“": '"', "”": '"', "‘": "'", "’": "'", "`": "'"}
_MARKS |= {"–": "--", "—": "--"}
_NEGATED = "do does did is was were are has have had ca wo ai could would should need must"
RUN_TOGETHER = {
    **{f"{verb}nt": (verb, "n't") for verb in _NEGATED.split()},
    **{f"{word}s": (word, "'s") for word in ("that", "what", "there", "she", "he")},
    **{f"{word}re": (word, "'re") for word in ("you", "they")},
    **{f"{word}ve": (word, "'ve") for word in ("i", "you", "we", "they")},
    "im": ("i", "'m"),
    "cannot": ("ca", "n't"),
}


class Known(Protocol):
    """A vocabulary, as far as the tokeniser needs one."""

    def __contains__(self, word: str, /) -> bool: ...


def tokens(text: str, known: Known) -> list[str]:
    return [token for _, _, found in words(text, known) for token in found]


def words(text: str, known: Known) -> Iterator[Word]:
    for chunk in re.finditer(r"\S+", text):
        for start, end, found in chunk_words(chunk[0], known):
            yield chunk.start() + start, chunk.start() + end, found


def chunk_words(chunk: str, known: Known) -> list[Word]:
    if chunk.isascii() and (simple := _simple(chunk, known)):
        return [(0, len(chunk), simple)]
    if chunk.strip(_HARMLESS) not in ("", "'"):
        # Soft hyphens, which words ignore, keep every later character in its place.
        chunk = re.sub(_DAMAGED, lambda damaged: "'".ljust(len(damaged[0]), "\xad"), chunk)
    return [
        (piece.start(), piece.end(), found)
        for piece in re.finditer(_PIECE, chunk)
        if (found := _piece(piece.lastgroup, piece[0], known))
    ]


def is_plain(chunk: str) -> bool:
    """Whether a chunk is one token, its lower case, in any vocabulary that has that word."""
    return chunk.isalpha() and chunk.isascii() and chunk.lower() not in RUN_TOGETHER


def peeled(chunk: str) -> tuple[str, ...]:
    """A word apart from the marks round it, where no rule reaches across; or else nothing."""
    rest = chunk.lstrip(_OPENING)
    core = rest.rstrip(_CLOSING)
    word = core[:-2] if core.endswith(("'s", "’s")) else core
    if word == chunk or word.lower() == "www" or not _is_letters(word):
        return ()
    return chunk[: len(chunk) - len(rest)], word, core[len(word) :], rest[len(core) :]


def own_words(token: str) -> list[str]:
    """What training may learn of a token that the word list lacks, and so what is looked up.

    A number gives only its rough length, and a script without spaces gives its characters.
    """
    if token.isascii() and token.isalpha():
        return [token]
    if not is_word(token):
        return []
    if re.fullmatch(r"[\d.,:/]+", token):
        return [f"@{min((sum(map(str.isdecimal, token)) + 1) // 2, 4)}"]
    masked = re.sub(r"\d{3,}", "@", token)
    return [masked] if masked.isascii() else re.findall(f"[{_UNSPACED}]|[^{_UNSPACED}]+", masked)


def is_word(token: str) -> bool:
    """Whether a token is ground for an answer, as punctuation and an address are not."""
    return token[0] != "@" and (any(map(str.isalnum, token)) or is_emoji(token))


def is_emoji(token: str) -> bool:
    if len(token) == 1:
        return unicodedata.category(token) in ("So", "Cn")  # Cn: newer than this Python
    return token[0] in ":;<"


def is_latin(token: str) -> bool:
    return token.isascii() or all(
        c < "\u0370" or "\u1e00" <= c <= "\u1eff" or not c.isalpha() for c in token
    )


def _is_letters(typed: str) -> bool:
    """Whether it is ASCII letters, with or without single hyphens between them."""
    return typed.isascii() and all(map(str.isalpha, typed.split("-")))


def _simple(chunk: str, known: Known) -> tuple[str, ...]:
    """What the patterns would give for the commonest ASCII chunks, which need none."""
    if chunk.isalnum():
        return _stem(chunk, known)
    if chunk in (",", ".", "!", "?", ":", ";", "-", "(", ")", '"'):
        return (chunk,)
    if _is_letters(chunk):
        if chunk.lower() in known:
            return (chunk.lower(),)
        return tuple([token for part in chunk.split("-") for token in _stem(part, known)])
    if chunk[0] == "@" and chunk[1:].replace("_", "").isalnum():
        return (PLACEHOLDERS["mention"],)
    scheme, _, address = chunk.partition("://")
    return (PLACEHOLDERS["url"],) if address and scheme in ("http", "https") else ()


def _piece(kind: str | None, typed: str, known: Known) -> tuple[str, ...]:
    if kind == "word":
        return _word(typed, known)
    if kind == "mark":
        return _mark(typed)
    if kind == "face":
        face = typed.lower().replace("-", "").replace("=", ":").replace("&lt;", "<")
        return (re.sub(r"(.)\1+", r"\1", face),)
    return (PLACEHOLDERS[kind],) if kind in PLACEHOLDERS else ()


def _mark(typed: str) -> tuple[str, ...]:
    if typed[0] == "&":
        import html

        typed = html.unescape(typed)
    mark = _MARKS.get(typed) or unicodedata.normalize("NFKC", typed).strip()
    # Joiners, variation selectors and skin tones change how an emoji looks, not what it says.
    if not mark or unicodedata.category(mark[0]) in ("Cc", "Cf", "Cs", "Mn", "Mc", "Me", "Sk"):
        return ()
    if len(mark) > 1 and len(set(mark)) == 1:
        mark = {".": "...", "-": "--"}.get(mark[0], mark[0])
    return (mark.lower(),)


def _word(typed: str, known: Known) -> tuple[str, ...]:
    if typed.isascii() and typed.isalnum():
        return _stem(typed, known)
    word = re.sub(_APOSTROPHE, "'", typed).replace("\xad", "")
    word = unicodedata.normalize("NFKC", word)
    if word.startswith("#"):
        word = word[1:]
        if word.lower() not in known:
            word = re.sub(r"(?<=[a-z])(?=[A-Z\d])", "-", word)
    if word.lower().endswith("'nt") and word.lower() not in known:
        word = word[:-3] + "n't"
    ending: tuple[str, ...] = ()
    while "'" in word and len(ending) < 2 and (clitic := re.search(f"(?ix){_CLITIC}$", word[-3:])):
        word, ending = word[: -len(clitic[0])], (clitic[0].lower(), *ending)
    if word.isalnum() or word.lower() in known:
        return _stem(word, known) + ending
    if re.fullmatch(r"[\d.,:]+", word):
        return (word,)  # the parts of "3.75" say nothing about it
    parts = re.findall(r"[^-'./\s]+", word)
    return tuple(token for part in parts for token in _stem(part, known)) + ending


def _stem(typed: str, known: Known) -> tuple[str, ...]:
    word = typed.lower()
    if word in RUN_TOGETHER:
        return RUN_TOGETHER[word]
    if word in known:
        return (word,)
    for spelling in _spellings(typed):
        if spelling in known:
            return (spelling,)
    return (word,)


def _spellings(typed: str) -> Iterator[str]:
    """Other forms to try: as typed, without accents, and with stretched letters shortened."""
    word = typed.lower()
    if typed != word:
        yield typed
    if not word.isascii():
        word = "".join(
            c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c)
        )
        yield word
    parts = re.split(r"([a-z])\1\1+", word)
    if 1 < len(parts) <= 9:
        choices = [(part * 2, part) if i % 2 else (part,) for i, part in enumerate(parts)]
        yield from map("".join, product(*choices))
