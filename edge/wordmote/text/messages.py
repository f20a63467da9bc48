"""The writer's own words in an email: no quoted reply, signature, disclaimer or courtesy.

What is left out turns into spaces, so a place in the result is the same place in the message.
"""

# A shorter text on one line is never a letter, even if it starts with a greeting.
SHORTEST_LETTER = 120
_GREETINGS = ("Hi ", "Hi,", "Hello", "Hey ", "Hey,", "Dear ", "Good morning", "Good afternoon")
GREETINGS = (*_GREETINGS, *map(str.lower, _GREETINGS))


def own_words(texts: list[str]) -> list[str]:
    """Each text, or the part of it that its writer wrote and means. Most texts are not emails."""
    return [
        _read(text)
        if "\n" in text or (len(text) > SHORTEST_LETTER and text.startswith(GREETINGS))
        else text
        for text in texts
    ]


def _read(text: str) -> str:
    from .emails import read

    return read(text)
