"""The writer's own words in an email: no quoted reply, signature, disclaimer or courtesy.

What is left out turns into spaces, so a place in the result is the same place in the message.
"""

# A shorter text on one line is never a letter, even if it starts with a greeting.
SHORTEST_LETTER = 150
_GREETINGS = ("Hi ", "Hi,", "Hello", "Hey ", "Hey,", "Dear ", "Good morning", "Good afternoon")
GREETINGS = (*_GREETINGS, *map(str.lower, _GREETINGS))


def own_words(texts: list[str]) -> list[str]:
    """The part of each text that its writer wrote and means: the same list, if none is an email."""
    own = texts
    for at, text in enumerate(texts):
        if "\n" in text or (len(text) > SHORTEST_LETTER and text.startswith(GREETINGS)):
            own = texts.copy() if own is texts else own
            own[at] = _read(text)
    return own


def excerpt(text: str, length: int) -> str:
    """The stretch of a text that has its own words, on one line, to show to a person."""
    (own,) = own_words([text])
    shown = " ".join(text[len(own) - len(own.lstrip()) : len(own)].split())
    return shown if len(shown) <= length else shown[: length - 3].rstrip() + "..."


def _read(text: str) -> str:
    from .emails import read

    top = map(str.lstrip, text.split("\n", 3)[:3])  # a subject may come before the greeting
    is_greeted = any(line.startswith(GREETINGS) for line in top)
    return read(text, is_greeted and len(text) > SHORTEST_LETTER)
