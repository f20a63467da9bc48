"""Chooses a file to open, or a name to save under, where the system has no picker of its own."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from kivy.properties import BooleanProperty, ObjectProperty, StringProperty
from kivy.uix.boxlayout import BoxLayout

from wordmote_app.widgets import load_layout
from wordmote_app.wording import brief
from wordmote_app.worker import Worker


def listing(folder: Path, suffixes: Sequence[str]) -> list[tuple[bool, str]]:
    """(is a file, name) for each entry worth showing, folders first."""
    with os.scandir(folder) as entries:
        found = [(not os.path.isdir(e), e.name) for e in entries if not e.name.startswith(".")]
    wanted = [e for e in found if not e[0] or e[1].lower().endswith(tuple(suffixes))]
    return sorted(wanted, key=lambda entry: (entry[0], entry[1].casefold()))


class PickerScreen(BoxLayout):
    title = StringProperty()
    role = StringProperty()
    folder = ObjectProperty(Path())
    saving = BooleanProperty(False)
    problem = StringProperty()
    # The existing file that the user is being asked about.
    clash = ObjectProperty(None, allownone=True)

    def __init__(
        self, folder: Path, suffixes: Sequence[str], new_name: str, picked: Callable[[Path], None]
    ) -> None:
        super().__init__(saving=bool(new_name), title="Save as" if new_name else "Open")
        self._suffixes, self.picked = suffixes, picked
        self._worker = Worker(lambda message: setattr(self, "problem", message))
        self.ids.name.field.text = brief(new_name, 200)
        self.ids.name.field.bind(text=self.dismiss_problem, on_text_validate=self.confirm)
        self.enter(folder)

    def dismiss_problem(self, *_: Any) -> None:
        self.problem, self.clash = "", None

    def enter(self, folder: Path) -> None:
        def show(entries: list[tuple[bool, str]]) -> None:
            self.folder = folder
            self.ids.entries.scroll_y = 1
            self.ids.entries.data = [
                {"name": name, "icon": "files" if is_file else "folder", "picker": self}
                for is_file, name in entries
            ]

        self.dismiss_problem()
        self._worker.submit(lambda: listing(folder, self._suffixes), show)

    def confirm(self, *_: Any) -> None:
        if name := self.ids.name.field.text.strip():
            path = self.folder / os.path.expanduser(name)
            if os.path.isdir(path):
                self.ids.name.field.text = ""
            elif self.saving and not path.suffix:
                path = path.with_suffix(self._suffixes[0])
            self.choose(path)

    def choose(self, path: Path) -> None:
        if os.path.isdir(path):
            self.enter(path.resolve())
        elif self.saving and os.path.lexists(path):
            self.problem, self.clash = f"{brief(path.name)} already exists. Replace it?", path
        else:
            self.picked(path)


load_layout(__file__)
