"""Takes private details out of a text: addresses, and the digits of numbers."""

import re
import unicodedata
from collections.abc import Container

from .tokens import addresses

# The tokeniser reads each of these as it reads any address of that kind.
STAND_INS = {"url": "http://a", "email": "a@a.aa", "mention": "@a"}
CODE_DIGITS = 6  # a longer number is a phone's, a card's or an account's, and never a code

_CHUNK = re.compile(r"[\w@](?<![\u0e00-\u9fff])(?:[^\s\u0e00-\u9fff]*[^\W\u0e00-\u9fff])?/?")
_BARE_LINK = re.compile(r"://|\w\.[a-z]{2,}(?::\d+|/)")  # which the tokeniser reads as words
_NUMBER = re.compile(r"\d(?:(?:[^\w:]{0,3}\d){4,}|\d{3})")
_DIGIT = re.compile(r"\d")


def masked(text: str) -> str:
    """Normalised, with a stand-in for each address, and zeros for each long number."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("’", "'")
    text = text.lower()
    if _may_have_address(text):
        text = _CHUNK.sub(lambda chunk: _stand_in(chunk[0]) or chunk[0], text)
    return _NUMBER.sub(_zeros_if_long, text)


def without_addresses(text: str) -> str:
    """Of a text in lower case."""
    if not _may_have_address(text):
        return text
    return _CHUNK.sub(lambda chunk: "" if _stand_in(chunk[0]) else chunk[0], text)


def redacted(text: str) -> str:
    """As it was typed, for others to read: with no address, and # for a long number's digits."""
    text = _CHUNK.sub(lambda chunk: "[address]" if _stand_in(chunk[0].lower()) else chunk[0], text)
    return _NUMBER.sub(lambda number: _DIGIT.sub("#", number[0]), text)


def codes(text: str) -> list[re.Match[str]]:
    """The numbers of four to six digits in a masked text: PINs perhaps, or error codes."""
    return list(_NUMBER.finditer(text))


def without_codes(text: str, kept: Container[str] = ()) -> str:
    return _NUMBER.sub(lambda code: code[0] if code[0] in kept else shape(code[0]), text)


def fully_masked(text: str) -> str:
    """With no code either. Only a labelled row can show that a code names something."""
    return without_codes(masked(text))


def shape(word: str) -> str:
    return _DIGIT.sub("0", word)


def _may_have_address(text: str) -> bool:
    return "@" in text or "/" in text or ":" in text or "www." in text


def _stand_in(chunk: str) -> str | None:
    """All of a chunk goes, since the tokeniser may find only part of an unusual address."""
    if chunk.isalnum():
        return None
    if _BARE_LINK.search(chunk):
        return STAND_INS["url"]
    if not (found := addresses(chunk)):
        return None
    start, _, kind = found[0]
    return STAND_INS["email" if kind == "mention" and start else kind]


def _zeros_if_long(number: re.Match[str]) -> str:
    digits = len(_DIGIT.findall(number[0]))
    return "0" * digits if digits > CODE_DIGITS else number[0]
