"""The parts of an email. mail-parser-reply knows how mail programs mark them, in many languages."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from .. import limits
from .courtesies import is_sign_off, without_courtesies
from .messages import GREETINGS

LANGUAGES = ("en", "de", "es", "fr", "it", "nl")
LONGEST_HEADER = 200  # the library's patterns take quadratic time on a long line
LONGEST_SIGN_OFF = 60
NOTE_WORDS = 8  # above a forwarded message, fewer words than these only hand it on

_QUOTED = re.compile(r">(?![\d_.<:=])")  # not ">5 days" or ">_<"
_FIELD = re.compile(r"[* ]*[^\W\d][\w-]{0,14} ?:")
_FORWARD = re.compile(r"(?i)[-_ ]*(begin )?forwarded message\W*$")
_FORWARD_SUBJECT = re.compile(r"(?im)^\W*(subject: *)?fwd?:")
_RULE = re.compile(r"[-_=*]{2,}$")
_POSTSCRIPT = re.compile(r"(?i)p\.? ?s\b")
# Any one of these may be a customer's own word, so a disclaimer has two.
_LEGAL = re.compile(
    r"(?i)\b(this (?:e-?mail|message|communication|transmission)(?= and| is| may| contains|,| \()"
    r"|confidential|privileged|intended (?:recipient|solely|only)|addressee|disclaimer"
    r"|notify the sender|strictly prohibited|no liability|registered (?:office|in|number)"
    r"|consider the environment|before printing|those of the author|scanned for viruses)"
)
_FIRST_PERSON = re.compile(r"\b(I|[Mm]y|me)\b")


def read(text: str) -> str:
    """The newest message that says something; with a note above a forwarded one, both."""
    if len(text) > limits.TEXT_CHARACTERS:
        return text
    typed = text.split("\n")
    lines = [line.strip() for line in typed]
    kept: set[int] = set()
    is_letter = text.lstrip().startswith(GREETINGS)
    for numbers, is_forwarded in _messages(lines):
        if kept and not is_forwarded:
            break
        kept.update(_body(lines, numbers))
        if sum(len(lines[i].split()) for i in kept) >= NOTE_WORDS:
            break
    is_cut = any(line and i not in kept for i, line in enumerate(lines))
    if not kept or not (is_cut or is_letter or any(x.startswith(GREETINGS) for x in lines[:3])):
        return text
    body = "\n".join(line if i in kept else " " * len(line) for i, line in enumerate(typed))
    return without_courtesies(body).rstrip()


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
    """The lines above a message's signature or disclaimer, and any postscript."""
    for place, at in enumerate(numbers):
        below = [lines[i] for i in numbers[place + 1 : place + 3]]
        if (place and _starts_signature(lines[at], below)) or _starts_disclaimer(lines, at):
            postscripts = [i for i in numbers[place:] if _POSTSCRIPT.match(lines[i])]
            return [i for i in numbers[:place] if not _RULE.match(lines[i])] + postscripts
    is_empty = all(_RULE.match(lines[i]) or _is_marked_signature(lines[i]) for i in numbers)
    return [] if is_empty else numbers


def _starts_signature(line: str, below: list[str]) -> bool:
    """ "Thanks," may also start a sentence, so it must have a name below it, or nothing."""
    if len(line) > LONGEST_SIGN_OFF or not (is_sign_off(line) or _is_marked_signature(line)):
        return False
    words = below[0].split() if below else []
    is_name = len(words) <= 2 or all(word[0].isupper() for word in words if word.isalpha())
    is_sentence = len(words) > 1 and below[0].endswith((".", "?", "!")) and len(words[-1]) > 4
    return (is_name and not is_sentence) or _is_legal(" ".join(below))


def _is_marked_signature(line: str) -> bool:
    """The library matches a line's start, so "Thanks, but it broke" needs a limit on the rest."""
    words = line.split()
    is_short = len(words) <= (6 if " from my " in line or " for " in line else 3)
    if not is_short or "," in line[:-1]:
        return False
    return bool(_patterns().SIGNATURE_REGEX.search(f"\n\n{line}\n"))


def _starts_disclaimer(lines: list[str], at: int) -> bool:
    """A paragraph of legal words, below some other."""
    if not at or (lines[at - 1] and not _LEGAL.search(lines[at], 0, 40)):
        return False
    paragraph = lines[at : at + 8]
    return _is_legal(" ".join(paragraph[: (paragraph + [""]).index("")]))


def _is_legal(text: str) -> bool:
    return len(set(_LEGAL.findall(text, 0, 1000))) > 1 and not _FIRST_PERSON.search(text)
