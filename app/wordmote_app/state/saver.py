"""Writes what the person asks to take away, and never over a file that it was made from."""

from collections.abc import Callable
from functools import partial
from typing import BinaryIO

from wordmote_app.host import Document, Host
from wordmote_app.state.library import Library
from wordmote_app.state.navigator import Navigator
from wordmote_app.state.worker import Worker
from wordmote_app.wording import file_name


class Saver:
    def __init__(self, host: Host, library: Library, navigator: Navigator) -> None:
        notify = navigator.notify
        self._host, self._library, self._notify = host, library, notify
        self._writer = Worker(lambda why: notify(f"Not saved. {why}"), dutiful=True)
        self.classified: list[Document] = []  # The file that is open in Files.
        self.imported: list[Document] = []  # The files that examples have been taken from.

    def save(
        self, stem: str, suffix: str, write: Callable[[BinaryIO], object], note: str = ""
    ) -> None:
        """Asks where, and then calls `write` on a worker."""
        inputs = [*self._library.inputs(), *self.classified, *self.imported]

        def written(target: Document) -> str:
            with target.writing(inputs) as file:
                write(file)
            return f"Saved {target.name}.{note}"

        def chosen(target: Document) -> None:
            waits = self._library.busy
            self._notify("Saving, as soon as it has learned…" if waits else "Saving…", lasting=True)
            self._writer.submit(partial(written, target), self._notify)

        self._host.create_document(file_name(stem) + suffix, inputs, chosen)
