"""The parts of an email. mail-parser-reply knows how mail programs mark them, in many languages."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import dropwhile, groupby
from typing import Any

from .. import limits
from .courtesies import is_farewell, is_salutation, is_sign_off, says_something, without_courtesies
from .layout import with_line_ends, without_tags

LANGUAGES = ("en", "de", "es", "fr", "it", "nl")
LONGEST_HEADER = 200  # the library's patterns take quadratic time on a long line
LONGEST_SIGN_OFF = 60
SHORTEST_DISCLAIMER, LONGEST_DISCLAIMER = 30, 1000
LONGEST_SIGNATURE = 8  # lines, if it has no sign-off

_QUOTED = re.compile(r">(?![\d_.<:=])")  # not ">5 days" or ">_<"
_FIELD = re.compile(r"[* ]*[^\W\d][\w-]{0,14} ?:")
_FORWARD = re.compile(r"(?i)[-_ ]*(begin )?forwarded message\W*$")
_FORWARD_SUBJECT = re.compile(r"(?im)^\W*(subject: *)?fwd?:")
_HANDS_ON = re.compile(r"(?i)\b(fyi|below|forward(ed|ing))\b")
_SEPARATOR = re.compile(r"(?i)[-_=#]{2}.*(original message|reply above this line| wrote)\W*$")
_DATED_SENDER = re.compile(r"\d.*<[^\s<>]+@[^\s<>]+>.{0,20}:$|@\S+ wrote:$")  # in any language
_DAY = re.compile(r"\d|day\b")
_CONTACT = re.compile(
    r"\w@\w|www\.|https?:|\d[\d ().-]{8}|\w \| \w|\b(Manager|Director|Officer|Head of|Assistant"
    r"|Engineer|Analyst|Consultant|Coordinator|Executive|Founder|CEO|Department|Ltd|Inc|LLC|GmbH)\b"
)
_RULE = re.compile(r"[-_=*]{2,}$")
_POSTSCRIPT = re.compile(r"(?i)p\.? ?s\b")
# Any one of these may be a customer's own word, so a disclaimer has two.
_LEGAL = (
    *("confidential", "privileged", "addressee", "intended recipient", "intended solely"),
    *("intended only", "any attachments", "any files", "received this", "notify the sender"),
    *("strictly prohibited", "no liability", "disclaimer", "of the author", "for viruses"),
    *("registered in", "registered office", "company number", "the environment", "before printing"),
    *("originated from outside", "external email", "click links", "open attachments"),
    *("unauthori", "is prohibited", "named recipient", "delete it", "views expressed"),
    *("contents of this", "may contain", "regulated by", "vat n", "to unsubscribe"),
)
_FIRST_PERSON = re.compile(r"\b(I|[Mm]y|me)\b")


def read(text: str, is_letter: bool) -> str:
    """The newest message. If that only hands another on, as "FYI" does, then both.

    A text with no sign of being an email keeps its courtesies, unless it `is_letter`.
    """
    if len(text) > limits.TEXT_CHARACTERS:
        return text
    plain = without_tags(text) if "</" in text else text
    typed = (plain if "\n" in plain else with_line_ends(plain)).split("\n")
    lines = [line.strip() for line in typed]
    kept, note = set[int](), ""
    for numbers, is_forwarded in _messages(lines):
        if kept and (says_something(note) or not (is_forwarded or _HANDS_ON.search(note))):
            break
        kept.update(own := _body(lines, numbers))
        is_subject = own[:1] == [0] and (_FORWARD_SUBJECT.match(lines[0]) or _is_above_mark(lines))
        note = " ".join(lines[i] for i in own[bool(is_subject) :])
    is_cut = any(line and i not in kept for i, line in enumerate(lines))
    if not kept or not (is_cut or is_letter):
        return text
    body = (
        lines[i].rjust(len(line.rstrip())).ljust(len(line)) if i in kept else " " * len(line)
        for i, line in enumerate(typed)
    )
    return without_courtesies("\n".join(body)).rstrip()


def _is_above_mark(lines: list[str]) -> bool:
    """Where a subject's column is joined to a body's, no blank line parts them."""
    return len(lines) > 1 and bool(_FORWARD.match(lines[1]))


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
    if _FORWARD.match(line) or _SEPARATOR.match(line):
        return 1
    end = at
    while end < min(len(lines), at + 12) and _FIELD.match(lines[end]):
        end += 1
    fields = "\n".join(field[:LONGEST_HEADER] for field in lines[at:end])
    # "From: Leeds" and "To: York" are a journey.
    is_mail = "@" in fields or "Subject:" in fields
    if end - at > (1 if is_mail else 3) and _patterns().HEADER_REGEX.match(fields):
        return end - at
    for length in 1, 2:  # a mail program may wrap it
        said = " ".join(lines[at : at + length])
        if not said.endswith(":") or len(said) > LONGEST_HEADER:
            continue
        if length == 1 and _DATED_SENDER.search(said):
            return 1
        if _DAY.search(line) and _patterns().HEADER_REGEX.fullmatch(said):
            return length
    return 0


def _body(lines: list[str], numbers: list[int]) -> list[int]:
    """A message's lines above its signature, and any postscript, without disclaimers."""
    disclaimers = set(_disclaimers(lines, numbers))
    rest = _above_signature(lines, [i for i in numbers if i not in disclaimers])
    # Legal words below a greeting, with no others, are the writer's.
    if disclaimers and rest == numbers[:1] and is_salutation(lines[rest[0]]):
        return _above_signature(lines, numbers)
    return rest


def _above_signature(lines: list[str], numbers: list[int]) -> list[int]:
    if numbers and is_farewell(lines[numbers[0]]):
        return []
    for place, at in enumerate(numbers[1:], 1):
        is_wrapped = lines[at][0].islower() and lines[at - 1][-1:].isalpha()
        below = lines[numbers[place + 1]] if place + 1 < len(numbers) else ""
        if len(lines[at]) > LONGEST_SIGN_OFF:
            continue
        is_block = not lines[at - 1] and len(numbers) - place <= LONGEST_SIGNATURE
        is_card = is_block and _is_card([lines[i] for i in numbers[place:]])
        if is_card or (not is_wrapped and _starts_signature(lines[at], below)):
            postscripts = [i for i in numbers[place:] if _POSTSCRIPT.match(lines[i])]
            is_thanks = "thank" in lines[at].lower()  # which may be all that the message says
            return numbers[: place + is_thanks] + postscripts
    is_empty = all(_RULE.match(lines[i]) or _is_device(lines[i]) for i in numbers)
    return [] if is_empty else numbers


def _starts_signature(line: str, below: str) -> bool:
    """A line such as "Thanks," may also start a sentence, so it needs a name below, or nothing."""
    if line == "--" or _is_device(line):
        return True
    if not (is_sign_off(line) or _is_closing(line)):
        return False
    words = below.split()
    is_name = len(words) <= 2 or all(word[0].isupper() for word in words if word.isalpha())
    is_sentence = len(words) > 1 and below.endswith((".", "?", "!")) and len(words[-1]) > 4
    is_last = is_farewell(line) or is_sign_off(below) or _is_device(below)
    return is_last or (is_name and not is_sentence)


def _is_card(lines: list[str]) -> bool:
    """A name, and then short lines with a job or a way to reach the person, but no sentence."""
    name, others = lines[0].split(), lines[1:]
    return (
        1 < len(name) <= 4
        and all(word[0].isupper() for word in name)
        and name[-1].replace("-", "").replace("'", "").isalpha()
        and all(len(line) <= 80 and line[-1] not in "?!" for line in others)
        and not any(map(_FIRST_PERSON.search, others))
        and any(map(_CONTACT.search, others))
    )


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
        said = " ".join([lines[at] for at in paragraph])
        if len(said) < SHORTEST_DISCLAIMER or _legal_words(said) < least:
            continue
        paragraph = list(dropwhile(lambda at: not _legal_words(lines[at]), paragraph))
        if not any(_FIRST_PERSON.search(lines[at]) for at in paragraph):
            yield from paragraph
            least = 1 if paragraph[:1] != numbers[:1] else 2  # a footer may go on; a banner not


def _legal_words(text: str) -> int:
    return sum(map(text[:LONGEST_DISCLAIMER].lower().__contains__, _LEGAL))
