"""The host on Linux (Raspberry Pi included), macOS and Windows."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from kivy.app import App
from kivy.core.window import Window
from kivy.utils import platform

from wordmote_app.host import Chosen, Document, LocalFile
from wordmote_app.screens.file_picker import FilePickerPage
from wordmote_app.state.navigator import Navigator


class Desktop:
    can_share = False

    def __init__(self, navigator: Navigator) -> None:
        self._navigator, self._browsed = navigator, Path.cwd()

    def folder(self) -> Path:
        if platform != "linux":
            return Path(App.get_running_app().user_data_dir)
        # Kivy's own choice raises for a new user, who has no ~/.config yet.
        return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "wordmote")

    def prefers_dark(self) -> bool:
        return False

    def insets(self) -> tuple[int, int, int, int]:
        return 0, 0, 0, 0

    def listen(self, on_text: Callable[[str], None], on_document: Chosen) -> None:
        def dropped(window: object, path: bytes, *position: int) -> None:
            on_document(LocalFile(Path(os.fsdecode(path))))

        Window.bind(on_drop_file=dropped)
        App.get_running_app().bind(on_stop=lambda _: Window.unbind(on_drop_file=dropped))

    def share(self, text: str) -> None:
        """A desktop has only the clipboard."""

    def address(self, document: Document) -> str | None:
        return str(document.path.absolute()) if isinstance(document, LocalFile) else None

    def recall(self, address: str) -> Document:
        return LocalFile(Path(address))

    def open_document(self, suffixes: Sequence[str], chosen: Chosen) -> None:
        self._browse(suffixes, "", [], chosen)

    def create_document(self, name: str, inputs: Sequence[Document], chosen: Chosen) -> None:
        self._browse([Path(name).suffix], name, inputs, chosen)

    def _browse(
        self, suffixes: Sequence[str], new_name: str, inputs: Sequence[Document], chosen: Chosen
    ) -> None:
        def picked(path: Path) -> None:
            self._browsed = path.parent
            self._navigator.back()
            chosen(LocalFile(path))

        self._navigator.open(FilePickerPage(self._browsed, suffixes, new_name, inputs, picked))
