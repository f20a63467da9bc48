"""The writer's own words in an email: no quoted reply, signature, disclaimer or courtesy.

What is left out turns into spaces, so a place in the result is the same place in the message.
"""

# A shorter text on one line is never a letter, even if it starts with a greeting.
SHORTEST_LETTER = 150
FOOTER = 500  # characters
_GREETINGS = ("Hi ", "Hi,", "Hello", "Hey ", "Hey,", "Dear ", "Good morning", "Good afternoon")
GREETINGS = (*_GREETINGS, *map(str.lower, _GREETINGS))


def own_words(texts: list[str]) -> list[str]:
    """The part of each text that its writer wrote and means: the same list if none is an email."""
    own = texts
    for at, text in enumerate(texts):
        if "\n" in text or (len(text) > SHORTEST_LETTER and _may_be_email(text)):
            own = texts.copy() if own is texts else own
            own[at] = _read(text)
    return own


def excerpt(text: str, length: int) -> str:
    """A text's own words on one line, to show to a person."""
    (own,) = own_words([text])
    return shortened(" ".join(own.split()), length)


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 3].rstrip() + "..."


def _may_be_email(text: str) -> bool:
    """Of a long text on one line. It is quick, as most such texts are not."""
    end = text[-FOOTER:]
    return (
        text.startswith(GREETINGS)
        or (":" in text and (" wrote:" in text or "From: " in text))
        or "egards" in end
        or "onfidential" in end
        or (text.endswith(">") and "</" in end)
        or "\r" in text
    )


def _read(text: str) -> str:
    from .emails import read

    top = [line.strip() for line in text.split("\n", 3)[:3]]  # a subject may come first
    is_long = len(text) > SHORTEST_LETTER
    greetings = [line for line in top if f"{line} ".startswith(GREETINGS)]
    return read(text, any(is_long or len(line.split()) < 5 for line in greetings))
