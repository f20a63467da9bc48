"""Deleted labels and classifiers, kept until they are restored or deleted for good."""

import time
from pathlib import Path
from typing import NamedTuple

from wordmote_app.state.store import Store
from wordmote_app.state.training_set import TrainingSet
from wordmote_app.wording import quoted


class Binned(NamedTuple):
    file: Path
    contents: TrainingSet

    @property
    def origin(self) -> str:
        """The name of the file that it was deleted from."""
        return self.file.name.split(".")[0] + ".json"

    @property
    def title(self) -> str:
        name = quoted(self.contents.name)
        if self.file.stem.endswith(".label") and self.contents.labels:
            return f"{quoted(self.contents.labels[0])} from {name}"
        return name if self.contents.start is None else f"the corrections to {name}"


class Bin(Store):
    """Each file is a training set, named for where it came from, when, and whether it is whole."""

    def place_for(self, origin: Path, whole: bool) -> Path:
        return self.folder / f"{origin.stem}.{time.time_ns()}.{'whole' if whole else 'label'}.json"

    def contents(self) -> list[Binned]:
        """The newest first."""
        found = map(Binned._make, self.read_all()[0].items())
        return sorted(found, key=lambda binned: binned.file.name.partition(".")[2], reverse=True)
