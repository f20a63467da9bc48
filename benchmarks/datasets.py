"""The public sets, which lie in one folder as NAME/SPLIT.tsv.gz."""

import gzip
from pathlib import Path

from wordmote.tables.labelled import read_examples


def split_path(data: Path, name: str) -> Path:
    """`name` is a set and its split, such as "sst2/test"."""
    return data / f"{name}.tsv.gz"


def cells(data: Path, name: str) -> list[list[str]]:
    """The rows of a set that has other columns than a label and a text."""
    with gzip.open(split_path(data, name), "rt", encoding="utf-8") as file:
        return [line.rstrip("\n").split("\t") for line in file][1:]


def labelled(data: Path, name: str, without: str | None = None) -> tuple[list[str], list[str]]:
    """A split's texts and labels, less the rows of the label `without`."""
    examples = read_examples(split_path(data, name))
    kept = [i for i, label in enumerate(examples.labels) if label != without]
    return [examples.texts[i] for i in kept], [examples.labels[i] for i in kept]
