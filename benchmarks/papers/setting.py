"""What every section is given, and how it prints."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import wordmote
from wordmote.bundle import writer
from wordmote_export.sources import read_vectors

FILES = {50: "glove.6B.50d.txt", 300: "glove.840B.300d.lower.txt"}
Table = tuple[list[str], NDArray[np.float32]]


@dataclass
class Setting:
    glove: Path
    data: Path
    scratch: Path
    _tables: dict[int, Table] = field(default_factory=dict)

    def source(self, dimensions: int) -> Path:
        return self.glove / FILES[dimensions]

    def table(self, dimensions: int, only: Collection[str] | None = None) -> Table:
        """A GloVe file, or just the given words of it."""
        if dimensions not in self._tables:
            self._tables[dimensions] = read_vectors(self.source(dimensions))
        words, table = self._tables[dimensions]
        if only is None:
            return words, table
        rows = [row for row, word in enumerate(words) if word in only]
        return [words[row] for row in rows], table[rows]

    def written(self, parts: writer.Parts) -> wordmote.Vectors:
        """Write a bundle, and open it as a device would."""
        path = self.scratch / f"{len(list(self.scratch.iterdir()))}.mote"
        writer.write(path, parts)
        return wordmote.load_vectors(path)


def show(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is known."""
    print(f"| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
