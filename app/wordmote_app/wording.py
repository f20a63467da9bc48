"""Numbers and foreign text, put into the form in which they are shown."""

import re

# A lone surrogate raises in any Kivy label, and a NUL ends its text early.
_UNDRAWABLE = re.compile("[\0\ud800-\udfff]")


def drawable(text: str) -> str:
    return _UNDRAWABLE.sub("\ufffd", text)


def brief(text: str, characters: int = 60) -> str:
    """One short line of any text: a label, a word or a name may be longer than a texture."""
    line = " ".join(text[:characters].split())
    return drawable(line) + "…" * (len(text) > characters)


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
