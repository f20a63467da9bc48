"""The parts of an email. mail-parser-reply knows how mail programs mark them, in many languages."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import dropwhile, groupby
from typing import Any

from .. import limits
from .courtesies import is_sign_off, without_courtesies

LANGUAGES = ("en", "de", "es", "fr", "it", "nl")
LONGEST_HEADER = 200  # the library's patterns take quadratic time on a long line
LONGEST_SIGN_OFF = 60
LONGEST_DISCLAIMER = 1000
NOTE_WORDS = 8  # above a forwarded message, fewer words than these only hand it on

_QUOTED = re.compile(r">(?![\d_.<:=])")  # not ">5 days" or ">_<"
_FIELD = re.compile(r"[* ]*[^\W\d][\w-]{0,14} ?:")
_FORWARD = re.compile(r"(?i)[-_ ]*(begin )?forwarded message\W*$")
_FORWARD_SUBJECT = re.compile(r"(?im)^\W*(subject: *)?fwd?:")
_RULE = re.compile(r"[-_=*]{2,}$")
_POSTSCRIPT = re.compile(r"(?i)p\.? ?s\b")
# Any one of these may be a customer's own word, so a disclaimer has two.
_LEGAL = (
    *("confidential", "privileged", "addressee", "intended recipient", "intended solely"),
    *("intended only", "any attachments", "any files", "received this", "notify the sender"),
    *("strictly prohibited", "no liability", "disclaimer", "of the author", "for viruses"),
    *("registered in", "registered office", "company number", "the environment", "before printing"),
    *("originated from outside", "external email", "click links", "open attachments"),
)
_FIRST_PERSON = re.compile(r"\b(I|[Mm]y|me)\b")


def read(text: str, is_letter: bool) -> str:
    """The newest message that says something; with a note above a forwarded one, both.

    A text with no sign of being an email keeps its courtesies, unless it `is_letter`.
    """
    if len(text) > limits.TEXT_CHARACTERS:
        return text
    typed = text.split("\n")
    lines = [line.strip() for line in typed]
    kept: set[int] = set()
    for numbers, is_forwarded in _messages(lines):
        if kept and not is_forwarded:
            break
        kept.update(_body(lines, numbers))
        if sum(len(lines[i].split()) for i in kept) >= NOTE_WORDS:
            break
    is_cut = any(line and i not in kept for i, line in enumerate(lines))
    if not kept or not (is_cut or is_letter):
        return text
    body = (
        lines[i].rjust(len(line.rstrip())).ljust(len(line)) if i in kept else " " * len(line)
        for i, line in enumerate(typed)
    )
    return without_courtesies("\n".join(body)).rstrip()


@cache
def _patterns() -> Any:
    from mailparser_reply.parser import EmailMessage

    return EmailMessage("", list(LANGUAGES), keep_hyphen_lists=True)


def _messages(lines: list[str]) -> Iterator[tuple[list[int], bool]]:
    """The lines of each message of a thread, newest first, and whether it was forwarded."""
    numbers, quoted, is_forwarded, at = list[int](), list[int](), False, 0
    while at < len(lines):
        if _QUOTED.match(lines[at]):
            quoted.append(at)
        elif length := _header(lines, at):
            header, at = "\n".join(lines[at : at + length]), at + length
            while at < len(lines) and not lines[at]:
                at += 1
            if _FORWARD.match(header) and not is_forwarded:  # Apple Mail quotes what it forwards
                lines[at:] = [line.removeprefix(">").lstrip() for line in lines[at:]]
            # Where the earlier message is marked line by line, an answer may come below it.
            if not (at < len(lines) and _QUOTED.match(lines[at])):
                if numbers:
                    yield numbers, is_forwarded
                above = "\n".join([header, *(lines[i] for i in numbers[:1])])
                is_marked = _FORWARD.match(header) or _FORWARD_SUBJECT.search(above)
                numbers, is_forwarded = [], bool(is_marked) or (is_forwarded and not numbers)
            continue
        elif lines[at]:
            numbers.append(at)
        at += 1
    yield numbers, is_forwarded
    for at in quoted:  # all that is left, if the writer added nothing
        lines[at] = lines[at].lstrip("> ")
    if quoted and not numbers:
        yield [at for at in quoted if lines[at] and not _header(lines, at)], True


def _header(lines: list[str], at: int) -> int:
    """How many lines, from this one, introduce an earlier message."""
    line = lines[at]
    if not line or len(line) > LONGEST_HEADER:
        return 0
    if line[0] in "-_Bb" and (_FORWARD.match(line) or _patterns().HEADER_REGEX.fullmatch(line)):
        return 1
    end = at
    while end < min(len(lines), at + 12) and _FIELD.match(lines[end]):
        end += 1
    fields = "\n".join(field[:LONGEST_HEADER] for field in lines[at:end])
    # "From: Leeds" and "To: York" are a journey.
    if end - at > (1 if "@" in fields else 3) and _patterns().HEADER_REGEX.match(fields):
        return end - at
    for length in 1, 2:  # a mail program may wrap it
        said = " ".join(lines[at : at + length])
        is_dated = said.endswith(":") and re.search(r"\d", line) and len(said) <= LONGEST_HEADER
        if is_dated and _patterns().HEADER_REGEX.fullmatch(said):
            return length
    return 0


def _body(lines: list[str], numbers: list[int]) -> list[int]:
    """A message's lines above its signature, and any postscript, without disclaimers."""
    disclaimers = set(_disclaimers(lines, numbers))
    numbers = [i for i in numbers if i not in disclaimers]
    for place, at in enumerate(numbers[1:], 1):
        is_wrapped = lines[at][0].islower() and lines[at - 1][-1:].isalpha()
        below = lines[numbers[place + 1]] if place + 1 < len(numbers) else ""
        if not is_wrapped and _starts_signature(lines[at], below):
            postscripts = [i for i in numbers[place:] if _POSTSCRIPT.match(lines[i])]
            is_thanks = "thank" in lines[at].lower()  # which may be all that the message says
            return numbers[: place + is_thanks] + postscripts
    is_empty = all(_RULE.match(lines[i]) or _is_device(lines[i]) for i in numbers)
    return [] if is_empty else numbers


def _starts_signature(line: str, below: str) -> bool:
    """A line such as "Thanks," may also start a sentence, so it needs a name below, or nothing."""
    if line == "--" or _is_device(line):
        return True
    if len(line) > LONGEST_SIGN_OFF or not (is_sign_off(line) or _is_closing(line)):
        return False
    words = below.split()
    is_name = len(words) <= 2 or all(word[0].isupper() for word in words if word.isalpha())
    is_sentence = len(words) > 1 and below.endswith((".", "?", "!")) and len(words[-1]) > 4
    return (is_name and not is_sentence) or is_sign_off(below) or _is_device(below)


def _is_device(line: str) -> bool:
    """Such as "Sent from my iPhone", and not "Sent from my old address by mistake"."""
    words = line[: LONGEST_SIGN_OFF + 1].split()
    return 3 < len(words) <= 6 and not words[3].islower() and _is_marked(f"{line}\n")


def _is_closing(line: str) -> bool:
    """The library matches only a line's start, and "Thanks, but it broke" is no closing."""
    return len(line.split()) <= 3 and "," not in line[:-1] and _is_marked(f"\n\n{line}\n")


def _is_marked(text: str) -> bool:
    return len(text) < LONGEST_HEADER and bool(_patterns().SIGNATURE_REGEX.search(text))


def _disclaimers(lines: list[str], numbers: list[int]) -> Iterator[int]:
    """The lines of paragraphs in legal words, from the first line that has one."""
    least = 2
    for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        paragraph = [at for _, at in run]
        if _legal_words(" ".join([lines[at] for at in paragraph])) < least:
            continue
        paragraph = list(dropwhile(lambda at: not _legal_words(lines[at]), paragraph))
        if not any(_FIRST_PERSON.search(lines[at]) for at in paragraph):
            yield from paragraph
            least = 1 if paragraph[:1] != numbers[:1] else 2  # a footer may go on; a banner not


def _legal_words(text: str) -> int:
    return sum(map(text[:LONGEST_DISCLAIMER].lower().__contains__, _LEGAL))
