"""The public sets, which lie in one folder as NAME/SPLIT.tsv.gz."""

from pathlib import Path

from wordmote.examples import read_examples


def split_path(data: Path, name: str) -> Path:
    """`name` is a set and its split, such as "sst2/test"."""
    return data / f"{name}.tsv.gz"


def labelled(data: Path, name: str, without: str | None = None) -> tuple[list[str], list[str]]:
    """A split's texts and labels, less the rows of the label `without`."""
    examples = read_examples(split_path(data, name))
    kept = [i for i, label in enumerate(examples.labels) if label != without]
    return [examples.texts[i] for i in kept], [examples.labels[i] for i in kept]
