"""An open table: its columns, and its rows as they arrive."""

import gzip
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BufferedReader

from ..errors import InputError
from . import columns, delimited
from .faults import Batch, Fault, take_faults
from .reading import LISTED, Choice, Question, as_tuple
from .source import Column, Layout, Row, Source, chunks, filled, preview


class Table:
    """Rows of text cells under `columns`. A `plain` table is one text a line, with no header."""

    def __init__(self, source: Source, file: BufferedReader | None, layout: Layout) -> None:
        self.name, self.columns, self.sample = source.name, layout.columns, layout.sample
        self._source, self._file, self._layout = source, file, layout
        self._is_lines = layout.delimiter == delimited.NONE
        self.plain = self._is_lines and not layout.header
        self._used: list[int] = []
        self._empty = 0  # rows that wait to see if anything comes below them

    @property
    def progress(self) -> float | None:
        """The share of the file that has been read, if its size is known."""
        return self._file.tell() / self._source.size if self._file and self._source.size else None

    @property
    def delimiter(self) -> str:
        """What separates the cells when the table is written back as CSV."""
        found = self._layout.delimiter
        is_tsv = found == "\t" and self._source.suffix != ".csv"
        return "," if is_tsv or self._is_lines or not found else found

    def find(self, column: Column) -> list[int]:
        """Where `column` is, which may be in several. A `Question` if the file leaves doubt."""
        if column.chosen:
            found = [i for name in column.chosen for i in self._chosen(column, name)]
        elif len(groups := self.plausible(column)) == 1:
            found = groups[0]
        else:
            raise self._question(column, column.names[0], groups)
        for i in () if self._used else found:
            if self.columns[i] in self._layout.nested:
                raise InputError(
                    f'{self.name} has lists or objects under "{self.columns[i]}". '
                    "Give one record a row, with one value there."
                )
        self._used += found
        return list(dict.fromkeys(found))

    def position(self, column: Column) -> int:
        """Where a `column` is that can't be joined from several."""
        first, *others = self.find(column)
        if others:
            raise Question(
                f"{self.name}: give one column, not several.", column.setting, self.choices()
            )
        return first

    def plausible(self, column: Column) -> list[list[int]]:
        """Each group of the columns not yet found that could be `column`."""
        return columns.plausible(column, self.columns, self.sample, self._used)

    def choices(self) -> list[Choice]:
        """Each column, with the value that chooses it and its first cells."""
        samples = (columns.cells(self.sample[:20], i) for i in range(len(self.columns)))
        return columns.choices(self.columns, map(preview, samples))

    def __iter__(self) -> Iterator[tuple[int, Row]]:
        """Each row with its number, for callers that can't do without any of them."""
        for rows, numbers, faults in self.batches():
            for i, fault in faults.items():
                raise InputError(f"{self.name} row {numbers[i]:,} {fault.message}")
            yield from zip(numbers, rows, strict=True)

    def batches(self) -> Iterator[Batch]:
        """The rows as they arrive, each with one cell a column."""
        width, read = len(self.columns), 0
        with reading_errors(self.name):
            for block in self._layout.blocks:
                rows = block[max(self._layout.header - read, 0) :]
                read += len(block)
                numbers = range(read - len(rows) + 1, read + 1)
                if set(map(len, rows)) == {width} and not self._empty and filled(rows[-1]):
                    yield take_faults(rows, numbers, self._used)
                    continue
                for fitted in chunks(self._fit(numbers, rows), 1 + 50_000 // width):
                    yield take_faults([r for _, r in fitted], [n for n, _ in fitted], self._used)

    def _fit(self, numbers: Iterable[int], rows: list[Row]) -> Iterator[tuple[int, Row]]:
        """Mend ragged rows. A blank line in a wide CSV is no row, nor is one below a table."""
        width, delimiter = len(self.columns), self._layout.delimiter
        for number, row in zip(numbers, rows, strict=True):
            if not self._is_lines and not (row and filled(row)):
                self._empty += len(row) > 1 or not delimiter
                continue
            yield from ((n, [""] * width) for n in range(number - self._empty, number))
            self._empty = 0
            if len(row) > width and filled(row[width:]):
                if delimiter:
                    row[width - 1 :] = [
                        delimiter.join(row[width - 1 :]) + Fault.TOO_MANY_CELLS.mark
                    ]
                else:
                    self._source.note(f"cells to the right of column {width} are left out.")
            yield number, row[:width] + [""] * (width - len(row))

    def _chosen(self, column: Column, name: str) -> list[int]:
        for names in self.columns, self._layout.captions:
            if found := columns.matches(name, names):
                return found
        raise self._question(column, name, [])

    def _question(self, column: Column, name: str, groups: list[list[int]]) -> InputError:
        problem = "several columns that could be" if groups else "no column"
        problem = f'{self.name} has {problem} "{name}".'
        choices = self.choices()
        if groups and max(map(len, groups)) == 1:
            groups = [[i for (i,) in groups]]
        offered = [_together([choices[i] for i in g], g) for g in groups if len(g) > 1]
        singles = [choice for i, choice in enumerate(choices) if i not in self._used]
        if not singles:
            return InputError(f"{problem} It has only one column.")
        # A long list is cut short, and must not lose the one choice that can't be guessed.
        listed = offered + singles if len(singles) >= LISTED else singles + offered
        return Question(problem, column.setting, listed)


def _together(choices: list[Choice], positions: list[int]) -> Choice:
    values = tuple(value for choice in choices for value in as_tuple(choice.value))
    if len(values) > 2 and positions[-1] - positions[0] == len(values) - 1:
        values = (f"{values[0]}..{values[-1]}",)
    return Choice(values, preview([" + ".join(choice.name for choice in choices)]), "together")


@contextmanager
def reading_errors(name: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        raise InputError(f"Can't read {name}: {error}. Name another --encoding.") from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError(f"{name} is a gzip file that is cut short or damaged.") from None
    except OSError as error:
        raise InputError(f"Can't read {name}: {error.strerror or error}.") from error
