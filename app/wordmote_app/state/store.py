"""The files that hold what people teach: one of JSON for each classifier."""

import hashlib
import json
import os
import uuid
from pathlib import Path

from wordmote import Classifier, InputError, WordmoteError
from wordmote.output import replacing
from wordmote_app import __version__
from wordmote_app.state.training_set import Example, TrainingSet

FORMAT = 1


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path_for(self, start: str | None) -> Path:
        """Where the corrections to `start` belong; for None, a place for a new classifier."""
        name = uuid.uuid4().hex if start is None else hashlib.sha256(os.fsencode(start)).hexdigest()
        return self.folder / f"{name[:16]}.json"

    def read_all(self) -> tuple[dict[Path, TrainingSet], list[str]]:
        """The sets, and a message for each file that can't be read. Such a file is left be."""
        # A write that was killed leaves a draft, whose examples would outlive their deletion.
        for draft in self.folder.glob(".*.part"):
            draft.unlink(missing_ok=True)
        found, problems = {}, []
        for path in sorted(self.folder.glob("*.json")):
            try:
                if training_set := self.read(path):
                    found[path] = training_set
            except (OSError, WordmoteError) as error:
                problems.append(str(error))
        return found, problems

    def read(self, path: Path) -> TrainingSet | None:
        if not path.exists():
            return None
        try:
            saved = json.loads(path.read_bytes())
            if saved["format"] > FORMAT:
                raise InputError(f"{path} is from a newer wordmote. Upgrade to use it.")
            start = None if saved["start"] is None else _text(saved["start"])
            training_set = TrainingSet(_text(saved["name"]), start, _texts(saved["labels"]))
            return training_set.adding(
                Example(_text(example["text"]), _texts(example["labels"]))
                for example in saved["examples"]
            )
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{path} is damaged. It is left as it is: mend or move it.") from None

    def write(self, path: Path, training_set: TrainingSet | None) -> None:
        """Returns once the change is on the disk. None deletes the file."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for learned in self.folder.glob(f"{path.stem}.*.mote"):
            learned.unlink(missing_ok=True)
        if training_set is None:
            path.unlink(missing_ok=True)
        else:
            with replacing(path) as file:
                # A lone surrogate becomes JSON's own escape for it.
                file.write(_as_json(training_set).encode(errors="backslashreplace"))
        if os.name == "posix":  # A rename survives a power cut only once its folder is flushed.
            for folder in (self.folder, self.folder.parent):
                descriptor = os.open(folder, os.O_RDONLY)
                try:
                    os.fsync(descriptor)
                finally:
                    os.close(descriptor)

    def learned(self, path: Path, training_set: TrainingSet, start: Classifier | None) -> Path:
        """Where a classifier learned from just these examples is kept, until they change."""
        digest = hashlib.sha256(start.bundle.verify() if start else b"")
        digest.update((__version__ + _as_json(training_set)).encode(errors="backslashreplace"))
        return path.with_suffix(f".{digest.hexdigest()[:16]}.mote")


def _as_json(training_set: TrainingSet) -> str:
    """One example a line, for people who read the file."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    head = {
        "format": FORMAT,
        "name": training_set.name,
        "start": training_set.start,
        "labels": training_set.labels,
    }
    lines = ",\n".join(encode(example._asdict()) for example in training_set.examples)
    return f'{encode(head)[:-1]}, "examples": [\n{lines}\n]}}\n'


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value


def _texts(values: object) -> tuple[str, ...]:
    if not isinstance(values, list):
        raise TypeError
    return tuple(map(_text, values))
