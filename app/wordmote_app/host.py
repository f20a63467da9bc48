"""What the app asks of the system that it runs on: desktop.py and android.py each supply it."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import BinaryIO, Protocol


class Document(Protocol):
    """A file that the user chose. Its methods may be slow, so workers call them."""

    @property
    def name(self) -> str: ...

    def local(self, folder: Path) -> Path:
        """Its path. A document that has none is copied into `folder`, which is made for it."""

    def writing(self, inputs: Sequence[Path]) -> AbstractContextManager[BinaryIO]:
        """Opens it for new contents, unless it is one of `inputs`."""


Chosen = Callable[[Document], None]


class Host(Protocol):
    def folder(self) -> Path:
        """Where the app keeps its settings."""

    def prefers_dark(self) -> bool: ...

    def listen(self, on_text: Callable[[str], None], on_document: Chosen) -> None:
        """Passes on, on the UI thread, what other programs hand to the app."""

    def open_document(self, suffixes: Sequence[str], chosen: Chosen) -> None: ...

    def create_document(self, name: str, chosen: Chosen) -> None:
        """Asks where to save. An existing file is chosen only with the user's consent."""
