"""The files that hold what people teach: one of JSON for each classifier."""

import hashlib
import json
import os
import uuid
from dataclasses import replace
from pathlib import Path
from typing import Any

from wordmote import Classifier, Entity, InputError, WordmoteError
from wordmote.output import replacing
from wordmote_app import __version__
from wordmote_app.state.training_set import Example, TrainingSet

# Format 2 adds values. A file with none is written as format 1, which earlier releases also read.
FORMAT = 2
# A training set names the built-in classifier so, because its path changes with the installation.
SENTIMENT = "sentiment"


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
        return from_json(path.read_bytes(), path) if path.exists() else None

    def write(self, path: Path, training_set: TrainingSet | None) -> None:
        """Returns once the change is on the disk. None deletes the file."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for learned in self.folder.glob(f"{path.stem}.*.mote"):
            learned.unlink(missing_ok=True)
        if training_set is None:
            path.unlink(missing_ok=True)
        else:
            with replacing(path) as file:
                file.write(as_json(training_set))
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
        digest.update(__version__.encode() + as_json(training_set))
        return path.with_suffix(f".{digest.hexdigest()[:16]}.mote")


def from_json(data: bytes, source: object) -> TrainingSet:
    try:
        saved = json.loads(data)
        if saved["format"] > FORMAT:
            raise InputError(f"{source} is from a newer wordmote. Upgrade to use it.")
        start = None if saved["start"] is None else _text(saved["start"])
        examples = [Example(_text(x["text"]), _texts(x["labels"])) for x in saved["examples"]]
        confirmed = frozenset(x["text"] for x in saved["examples"] if x.get("confirmed"))
        found = TrainingSet(_text(saved["name"]), start, _texts(saved["labels"]), (), confirmed)
        lists = {slot: dict(listed.items()) for slot, listed in saved.get("lists", {}).items()}
        entities = {
            x["text"]: tuple(_entity(x["text"], entity) for entity in x["entities"])
            for x in saved["examples"]
            if "entities" in x
        }
        return replace(found, lists=lists).adding(examples).marking(entities)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"{source} is damaged. It is left as it is: mend or move it.") from None


def as_json(training_set: TrainingSet) -> bytes:
    """One example a line, for people who read the file."""
    encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
    marked = training_set.entities
    has_values = training_set.lists or any(e.text in marked for e in training_set.examples)
    head: dict[str, object] = {
        "format": FORMAT if has_values else 1,
        "name": training_set.name,
        "start": training_set.start,
        "labels": training_set.labels,
    }
    if training_set.lists:
        head["lists"] = training_set.lists
    lines = ",\n".join(encode(_record(example, training_set)) for example in training_set.examples)
    # A lone surrogate becomes JSON's own escape for it.
    return f'{encode(head)[:-1]}, "examples": [\n{lines}\n]}}\n'.encode(errors="backslashreplace")


def _record(example: Example, training_set: TrainingSet) -> dict[str, object]:
    record = example._asdict()
    if example.text in training_set.confirmed:
        record["confirmed"] = True
    if entities := training_set.entities.get(example.text):
        record["entities"] = [
            {"entity": e.name, "start": e.start, "end": e.end}
            | ({} if e.value is None else {"value": e.value})
            for e in entities
        ]
    return record


def _entity(text: str, saved: dict[str, Any]) -> Entity:
    start, end = saved["start"], saved["end"]
    if not 0 <= start <= end <= len(text):
        raise ValueError
    return Entity(_text(saved["entity"]), saved.get("value"), text[start:end], start, end)


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value


def _texts(values: object) -> tuple[str, ...]:
    if not isinstance(values, list):
        raise TypeError
    return tuple(map(_text, values))
