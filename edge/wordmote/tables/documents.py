"""Training data that is no table: Rasa's YAML and JSON, and Home Assistant's templates."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..commands.slots import Lists
from ..errors import InputError, extra
from ..learning.examples import Example, Place
from . import open_table, shapes
from .columns import text_column
from .rasa import RasaData
from .reading import Reading
from .table import reading_errors

YAML = ".yml", ".yaml"
TEMPLATE_KEYS = {"intents", "lists", "expansion_rules", "skip_words"}


class Documents:
    """Reads such files one by one. Their lists and templates can be had once all are read."""

    def __init__(self, reading: Reading, notes: list[str]) -> None:
        self._reading, self._notes = Reading(encoding=reading.encoding), notes
        self._rasa, self._templates = RasaData(notes), dict[str, Any]()

    def read(self, path: str | Path) -> list[Example] | None:
        """None if the file or folder is of another kind."""
        if os.path.isdir(path):
            files = sorted(x for x in Path(path).rglob("*") if x.suffix.lower() in YAML)
            found = [rows for file in files if (rows := self._yaml(str(file))) is not None]
            return [row for rows in found for row in rows] if found else None
        if Path(path).suffix.lower() in YAML:
            if (rows := self._yaml(str(path), may_be_records=True)) is None:
                raise InputError(f'{path} has neither Rasa\'s "nlu" nor hassil\'s "intents".')
            return rows
        if Path(path).suffix.lower() == ".json" and os.path.isfile(path):
            with reading_errors(str(path)), open(path, "rb") as file:
                is_rasa = b'"rasa_nlu_data"' in file.read(1000).replace(b"\0", b"")
            if is_rasa:
                with _malformed(str(path), "Rasa's JSON"):
                    data = json.loads("\n".join(self._lines(path)))["rasa_nlu_data"]
                    return self._rasa.read_json(str(path), data)
        return None

    def finish(self, rows: list[Example]) -> tuple[list[Example], Lists]:
        """The templates' rows and then `rows`, and all the lists."""
        lists = self._rasa.lists(rows)
        if not self._templates:
            return rows, lists
        from .templates import sample

        with _malformed(", ".join(self._templates), "hassil's YAML"):
            drawn, more = sample(self._templates, self._notes)
        return drawn + rows, lists | {n: lists.get(n, {}) | listed for n, listed in more.items()}

    def _yaml(self, file: str, may_be_records: bool = False) -> list[Example] | None:
        with extra("voice"):
            import yaml

        text = "\n".join(lines := self._lines(file))
        try:
            # Every value stays a string, so that an intent may be called yes, no, on or off.
            found = yaml.load(text, yaml.BaseLoader)
            if isinstance(found, dict) and "nlu" in found:
                with _malformed(file, "Rasa's YAML"):
                    return self._rasa.read_yaml(file, found["nlu"] or [], lines)
            if isinstance(found, dict) and any(
                isinstance(found.get(k), dict) for k in TEMPLATE_KEYS
            ):
                self._templates[file] = yaml.safe_load(text)
                return []
        except (yaml.YAMLError, RecursionError) as error:
            mark = getattr(error, "problem_mark", None)
            raise InputError(
                f"{file}{f' line {mark.line + 1}' if mark else ''} is not valid YAML."
            ) from None
        if not (may_be_records and (records := shapes.by_label(found))):
            return None
        return [Example(x["text"], [x["label"]], Place(file, i)) for i, x in enumerate(records, 1)]

    def _lines(self, path: str | Path) -> list[str]:
        with open_table(path, [text_column()], self._reading, plain=True) as table:
            return [row[0] for _, row in table]


@contextmanager
def _malformed(file: str, form: str) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise InputError(f"{file} is not {form}: an entry lacks {error}.") from None
    except (TypeError, ValueError, AttributeError, IndexError, RecursionError) as error:
        raise InputError(f"{file} is not {form}: {error}.") from None
