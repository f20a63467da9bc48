"""The faults that a user can cause. Each message is one line and names the cause."""

from collections.abc import Iterator
from contextlib import contextmanager


class WordmoteError(Exception):
    """The base of every fault that a user can cause and mend."""


class BundleError(WordmoteError):
    """A bundle is missing, damaged, too new, or of the wrong kind."""


class InputError(WordmoteError):
    """A text, a file or an option can't be used."""


class LimitError(InputError):
    """An input is past one of the stated limits."""


class MissingExtraError(WordmoteError):
    """A feature needs packages that are not installed."""


@contextmanager
def extra(name: str) -> Iterator[None]:
    """Turn a failed import into an error that names the extra to install."""
    try:
        yield
    except ImportError as error:
        raise MissingExtraError(
            f'This needs the "{name}" extra ({error.name or error} is missing). '
            f"In wordmote's folder, run: pip install '.[{name}]' (the extra is wordmote[{name}])"
        ) from error
