"""The host on Linux (Raspberry Pi included), macOS and Windows."""

import os
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from kivy.app import App
from kivy.core.window import Window
from kivy.utils import platform

from wordmote.output import check_output, replacing
from wordmote_app.host import Chosen


@dataclass(frozen=True)
class LocalFile:
    path: Path

    @property
    def name(self) -> str:
        return self.path.name

    def local(self, folder: Path) -> Path:
        return self.path.absolute()

    def writing(self, inputs: Sequence[Path]) -> AbstractContextManager[BinaryIO]:
        check_output(self.path, inputs)
        return replacing(self.path)


class Desktop:
    def __init__(self) -> None:
        self._browsed = Path.cwd()

    def folder(self) -> Path:
        if platform != "linux":
            return Path(App.get_running_app().user_data_dir)
        # Kivy's own choice raises for a new user, who has no ~/.config yet.
        return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "wordmote")

    def prefers_dark(self) -> bool:
        return False

    def listen(self, on_text: Callable[[str], None], on_document: Chosen) -> None:
        def dropped(window: object, path: bytes, *position: int) -> None:
            on_document(LocalFile(Path(os.fsdecode(path))))

        Window.bind(on_drop_file=dropped)
        App.get_running_app().bind(on_stop=lambda _: Window.unbind(on_drop_file=dropped))

    def open_document(self, suffixes: Sequence[str], chosen: Chosen) -> None:
        self._browse(suffixes, "", chosen)

    def create_document(self, name: str, chosen: Chosen) -> None:
        self._browse([Path(name).suffix], name, chosen)

    def _browse(self, suffixes: Sequence[str], new_name: str, chosen: Chosen) -> None:
        from wordmote_app.screens.picker import PickerScreen

        def picked(path: Path) -> None:
            self._browsed = path.parent
            App.get_running_app().back()
            chosen(LocalFile(path))

        App.get_running_app().cover(PickerScreen(self._browsed, suffixes, new_name, picked))
