"""What the app asks of the system that it runs on: desktop.py and android.py each supply it."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Protocol

from wordmote import InputError
from wordmote.output import check_output, is_input, replacing


class Document(Protocol):
    """A file that the user chose. Its methods may be slow, so workers call them."""

    @property
    def name(self) -> str: ...

    def local(self, folder: Path) -> Path:
        """Its path. A document that has none is copied into `folder`, which is made for it."""

    def writing(self, inputs: Sequence["Document"]) -> AbstractContextManager[BinaryIO]:
        """Opens it for new contents, unless it is one of `inputs`."""


Chosen = Callable[[Document], None]


class Host(Protocol):
    can_share: bool

    def folder(self) -> Path:
        """Where the app keeps its settings, and what it is taught."""

    def prefers_dark(self) -> bool: ...

    def insets(self) -> tuple[int, int, int, int]:
        """The pixels that the system's bars cover: left, top, right and bottom."""

    def listen(self, on_text: Callable[[str], None], on_document: Chosen) -> None:
        """Passes on, on the UI thread, what other programs hand to the app."""

    def share(self, text: str) -> None: ...

    def address(self, document: Document) -> str | None:
        """What `recall` can open it by in a later run, if anything."""

    def recall(self, address: str) -> Document: ...

    def open_document(self, suffixes: Sequence[str], chosen: Chosen) -> None: ...

    def create_document(self, name: str, inputs: Sequence[Document], chosen: Chosen) -> None:
        """Asks where to save. An existing file is chosen only with the user's consent."""


def is_an_input(name: str) -> InputError:
    return InputError(f"{name} is a file that this was made from. Save under another name.")


@dataclass(frozen=True)
class LocalFile:
    path: Path

    @property
    def name(self) -> str:
        return self.path.name

    def local(self, folder: Path) -> Path:
        return self.path.absolute()

    def check(self, inputs: Sequence[Document]) -> None:
        """Raises if it can't be written, or is one of `inputs` under any name."""
        if is_input(self.path, [found.path for found in inputs if isinstance(found, LocalFile)]):
            raise is_an_input(self.name)
        check_output(self.path)

    def writing(self, inputs: Sequence[Document]) -> AbstractContextManager[BinaryIO]:
        self.check(inputs)
        return replacing(self.path)
