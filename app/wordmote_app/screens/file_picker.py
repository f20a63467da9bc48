"""Chooses a file to open, or a name to save under, where the system has no picker of its own."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from kivy.clock import Clock
from kivy.properties import BooleanProperty, ObjectProperty, StringProperty

from wordmote_app.host import Document, LocalFile
from wordmote_app.screens.page import Page
from wordmote_app.state.folders import drives, listing
from wordmote_app.state.worker import Worker
from wordmote_app.widgets.parts import load_layout
from wordmote_app.widgets.rows import Item
from wordmote_app.wording import brief

DRIVE_SECONDS = 2


class FilePickerPage(Page):
    folder = ObjectProperty(Path())
    saving = BooleanProperty(False)
    takes_folder = BooleanProperty(False)  # A folder of labels' files can be read as a table.
    problem = StringProperty()
    # The existing file that the user is being asked about.
    clash = ObjectProperty(None, allownone=True)

    def __init__(
        self,
        folder: Path,
        suffixes: Sequence[str],
        new_name: str,
        inputs: Sequence[Document],
        picked: Callable[[Path], None],
    ) -> None:
        super().__init__(saving=bool(new_name), title="Save as" if new_name else "Open")
        self._suffixes, self._inputs, self.picked = suffixes, inputs, picked
        self.takes_folder = not new_name and ".csv" in suffixes
        self._entries: list[tuple[bool, str]] = []
        self._worker = Worker(lambda message: setattr(self, "problem", message))
        self._watch = Clock.create_trigger(lambda _: self.refresh(), DRIVE_SECONDS, interval=True)
        self.ids.name.text = brief(new_name, 200)
        self.go(folder)

    def enter(self) -> None:
        super().enter()
        self._watch()

    def leave(self, focus: Any) -> None:
        super().leave(focus)
        self._watch.cancel()
        self._worker.cancel()

    def refresh(self) -> None:
        """A stick that is plugged in while the page is open appears too."""
        self.places = {"Home": Path.home()} | {f"USB: {path.name}": path for path in drives()}
        self.ids.places.choices = list(self.places)

    def first_focus(self) -> Any:
        return self.ids.keep.__self__ if self.clash else self.ids.name.field

    def dismiss_problem(self) -> None:
        self.problem, self.clash = "", None

    def go(self, folder: Path) -> None:
        def show(entries: list[tuple[bool, str]]) -> None:
            self.folder, self._entries = folder, entries
            self.ids.rows.show(len(entries), self._item, from_top=True)

        self.dismiss_problem()
        self._worker.submit(lambda: listing(folder, self._suffixes), show)

    def confirm(self, name: str) -> None:
        path = self.folder / os.path.expanduser(name)
        if os.path.isdir(path):
            self.ids.name.text = ""
        elif self.saving and not path.name.lower().endswith(self._suffixes[0]):
            path = path.with_name(path.name + self._suffixes[0])
        self.choose(path)

    def choose_entry(self, index: int) -> None:
        self.choose(self.folder / self._entries[index][1])

    def choose(self, path: Path) -> None:
        def allowed(_: None) -> None:
            if os.path.lexists(path):
                self.problem, self.clash = f"{brief(path.name)} already exists. Replace it?", path
            else:
                self.picked(path)

        if os.path.isdir(path):
            self.go(path.resolve())
        elif self.saving:  # Nobody is asked about replacing a file that would then be refused.
            self._worker.submit(lambda: LocalFile(path).check(self._inputs), allowed)
        else:
            self.picked(path)

    def _item(self, index: int) -> Item:
        is_file, name = self._entries[index]
        return Item(name, "", "files", "accent") if is_file else Item(name, "", "folder")


load_layout(__file__)
