"""What the app remembers between runs: the theme, paths of bundles, and the last file."""

import json
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from wordmote import WordmoteError
from wordmote.output import replacing


class Settings:
    def __init__(self, folder: Path, notify: Callable[[str], None]) -> None:
        self.folder = folder
        self._file, self._copies, self._notify = folder / "settings.json", folder / "copies", notify
        self.dark: bool | None = None  # None follows the system.
        self.in_use: dict[str, str] = {}  # A path for each role whose choice is not built in.
        self.opened: dict[str, str] = {}  # A role for each of the user's bundles.
        self.bookmark: object = None  # As JSON.
        try:
            saved = json.loads(self._file.read_bytes())
        except (OSError, ValueError):
            return
        match saved:
            case {"dark": bool() | None as dark, "in_use": {**in_use}, "opened": {**opened}}:
                self.dark, self.bookmark = dark, saved.get("bookmark")
                self.in_use = {str(role): str(path) for role, path in in_use.items()}
                self.opened = {str(path): str(role) for path, role in opened.items()}

    def save(self) -> None:
        saved: dict[str, object] = {"dark": self.dark, "in_use": self.in_use, "opened": self.opened}
        saved |= {"bookmark": self.bookmark} if self.bookmark else {}
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with replacing(self._file) as file:
                file.write(json.dumps(saved, indent=2).encode())
        except (OSError, WordmoteError) as error:
            self._notify(f"This choice won't be remembered. {error}")

    def copy_folder(self) -> Path:
        """An unused name for a folder, in case a document has to be copied to get a path."""
        return self._copies / uuid.uuid4().hex

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """Such a name, for a folder that is removed afterwards."""
        folder = self.copy_folder()
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def remove_unused_copies(self) -> None:
        used = {Path(path).parent for path in self.opened}
        for folder in set(self._copies.glob("*")) - used:
            shutil.rmtree(folder, ignore_errors=True)
