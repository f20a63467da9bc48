"""Gives an email its lines again, if an export has put it on one line or left it as HTML.

Every character keeps its place.
"""

import re

_HIDDEN = re.compile(r"(?i)<(style)\b[^<>]*>(?:\s*<!--)?[^<]*|<![^<>]*>")
_TAG = re.compile(r"</?([A-Za-z][\w:]*)(?:\s[^<>]{0,2000}|/)?>|&(?:nbsp|lt|gt|quot|amp);")
_BLOCKS = frozenset("p div br hr li tr blockquote h1 h2 h3".split())  # noqa: SIM905
# The spaces in its groups were line ends.
_PARTS = re.compile(
    r"""(\ )(?:On\ (?:(?!\ On\ ).){5,150}?\ wrote: | -{3,}\ ?(?:Original|Forwarded)\ [Mm]essage\ ?-+
      | (?:Kind|Best|Warm)\ [Rr]egards,? | (?:Regards|Sincerely|Yours\ \w+ly|Best\ wishes),
      | Sent\ from\ my\ (?:iPhone|iPad|Android) )(\ |$)
    | (\ )(?=(?:From|Sent|Date|To|Cc|Subject):\ | This\ (?:e-?mail|message|communication)\b)""",
    re.VERBOSE,
)


def without_tags(text: str) -> str:
    """A block, such as a paragraph, becomes a line."""

    def blank(tag: re.Match[str]) -> str:
        return ("\n" if (tag[1] or "").lower() in _BLOCKS else "").ljust(len(tag[0]))

    return _TAG.sub(blank, _HIDDEN.sub(blank, text))


def with_line_ends(text: str) -> str:
    if "\r" in text:
        return text.replace("\r", "\n")
    characters = list(text)
    for part in _PARTS.finditer(text):
        for space in (group for group in (1, 2, 3) if part[group]):
            characters[part.start(space)] = "\n"
    return "".join(characters)
