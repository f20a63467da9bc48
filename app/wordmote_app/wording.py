"""Numbers and foreign text, put into the form in which they are shown."""

import re
from collections.abc import Sequence

# A lone surrogate raises in any Kivy label, and a NUL ends its text early.
_UNDRAWABLE = re.compile("[\0\ud800-\udfff]")
_FLAG_ADVICE = re.compile(r"(?<=[.?]) [A-Z][^.?]* --[a-z][^.?]*\.")
_COPY_FOLDER = re.compile(r"\S*/copies/[0-9a-f]{32}/?")
# What the bold font holds: Latin, Cyrillic and common punctuation.
BOLD_CHARACTERS = frozenset(
    [*map(chr, [*range(0x20, 0x7F), *range(0xA0, 0x149), *range(0x14A, 0x180)]), *"…–—‘’“”€"]
    + [*map(chr, range(0x400, 0x460))]
) - {"\xad", "©", "®"}
NO_LABEL = "None of these"
NO_ANSWER = "No answer"
UNLABELLED = "No label"  # Of a file's rows, whatever the reason.


def drawable(text: str) -> str:
    return _UNDRAWABLE.sub("\ufffd", text)


def can_be_bold(text: str) -> bool:
    return BOLD_CHARACTERS.issuperset(text.replace("\n", ""))


def brief(text: str, characters: int = 60) -> str:
    """One short line of any text: a label, a word or a name may be longer than a texture."""
    line = " ".join(text[:characters].split())
    return drawable(line) + "…" * (len(text) > characters)


def quoted(text: str) -> str:
    return f"“{brief(text, 40)}”"


def named(labels: Sequence[str], characters: int = 200) -> str:
    return brief(", ".join(labels), characters) or NO_LABEL


def size(count: int) -> str:
    if count < 1000:
        return f"{count} bytes"
    return f"{count / 1e3:.1f} kB" if count < 999_950 else f"{count / 1e6:.2f} MB"


def percent(share: float) -> str:
    """Never rounds a doubt to 100%, or a chance to 0%."""
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def file_name(name: str) -> str:
    """A name that every file system takes, a USB stick's included."""
    return re.sub(r"[^\w.-]+", "-", name[:60]).strip("-.") or "wordmote"


def plain_message(message: str) -> str:
    """A message without its advice for the command line, or the app's own folders."""
    message = _FLAG_ADVICE.sub("", _COPY_FOLDER.sub("", message))
    return message.replace("this bundle", "this classifier")
