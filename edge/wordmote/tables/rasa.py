"""Rasa's training data: `nlu.yml`, and the older JSON."""

from typing import Any

from ..commands.markup import slot_name
from ..commands.slots import Lists, key
from ..learning.examples import Example, Place, parsed
from ..prediction import Entity

Synonyms = dict[str, list[str]]  # the ways to say each value


class RasaData:
    """Collects several files, as one may hold the lists for another's rows."""

    def __init__(self, notes: list[str]) -> None:
        self._lookups, self._synonyms, self._notes = Synonyms(), Synonyms(), notes

    def read_yaml(self, file: str, items: list[dict[str, Any]], lines: list[str]) -> list[Example]:
        """`items` are those under `nlu`. `lines` are the file's, so that a row can be named."""
        rows, line = [], 0
        for item in items:
            texts = _listed(item.get("examples") or [])
            if "intent" in item:
                for text in texts:
                    first = text.partition("\n")[0]
                    line = next((i + 1 for i in range(line, len(lines)) if first in lines[i]), line)
                    rows.append(parsed(Example(text, [item["intent"].strip()], Place(file, line))))
            elif "synonym" in item:
                self._synonyms.setdefault(item["synonym"], []).extend(texts)
            elif "lookup" in item:
                self._lookups.setdefault(item["lookup"], []).extend(texts)
            elif "regex" in item:
                self._notes.append(f'{file}: the regex "{item["regex"]}" is not used.')
        return rows

    def read_json(self, file: str, data: dict[str, Any]) -> list[Example]:
        """`data` is what is under `rasa_nlu_data`."""
        for item in data.get("entity_synonyms") or []:
            self._synonyms.setdefault(str(item["value"]), []).extend(map(str, item["synonyms"]))
        for item in data.get("lookup_tables") or []:
            if isinstance(item["elements"], str):
                self._notes.append(f'{file}: the list in "{item["elements"]}" is not read.')
            else:
                self._lookups.setdefault(item["name"], []).extend(map(str, item["elements"]))
        if data.get("regex_features"):
            self._notes.append(f"{file}: its regexes are not used.")
        rows = []
        for number, item in enumerate(data.get("common_examples") or [], 1):
            found = sorted((_entity(item["text"], x) for x in item.get("entities") or []), key=_at)
            apart = [
                b for a, b in zip([None, *found], found, strict=False) if not a or a.end <= b.start
            ]
            labels = [str(item["intent"])] if item.get("intent") else []
            rows.append(Example(item["text"] + "", labels, Place(file, number), None, apart))
        return rows

    def lists(self, rows: list[Example]) -> Lists:
        """A synonym names no slot, so it goes to those that have one of its wordings."""
        lists: Lists = {name: {x: x for x in texts} for name, texts in self._lookups.items()}
        known = {name: set(map(key, texts)) for name, texts in self._lookups.items()}
        marked = set[str]()
        for row in map(parsed, rows if self._synonyms or self._lookups else []):
            for entity in row.entities or []:
                marked.add(entity.name.partition(".")[0])
                known.setdefault(entity.name, set()).update(
                    map(key, [entity.text, f"{entity.value}"])
                )
        self._notes += (
            f'The lookup "{name}" names no slot that these rows mark.'
            for name in self._lookups
            if name not in marked
        )
        for value, texts in self._synonyms.items():
            names = [name for name, said in known.items() if said & {*map(key, [value, *texts])}]
            for name in names:
                lists.setdefault(name, {}).update(dict.fromkeys(texts, value))
            if not names:
                self._notes.append(f'The synonyms of "{value}" are not used: mark one in a row.')
        return lists


def _listed(examples: Any) -> list[str]:
    """A block of lines that start with a dash, or a list of texts or of objects with a text."""
    if isinstance(examples, str):
        lines = (line.strip() for line in examples.splitlines())
        return [line.removeprefix("-").strip() for line in lines if line and line[0] != "#"]
    return [(item if isinstance(item, str) else item["text"]).strip() for item in examples]


def _entity(text: str, item: dict[str, Any]) -> Entity:
    start, end = item["start"], item["end"]
    if not (type(start) is type(end) is int and type(text) is str):
        raise ValueError("an entity needs a text, and whole numbers for its start and end")
    if not 0 <= start < end <= len(text) or not text[start:end].strip():
        raise ValueError(f"an entity is not within its text, at {start} to {end}")
    said, value = text[start:end], item.get("value")
    return Entity(slot_name(item) or "value", None if value == said else value, said, start, end)


def _at(entity: Entity) -> int:
    return entity.start
