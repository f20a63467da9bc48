"""Tell a file's form, and lay it out as a header and rows."""

import gzip
import io
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ..errors import InputError, LimitError
from ..reading import Choice, Question, Reading
from . import delimited, header, lines, records
from .header import Column
from .rows import MARK, ROW_CHARACTERS, Row, filled, preview

T = TypeVar("T")
SAMPLE = 200
PIPED_BYTES = 100_000_000  # of a workbook that comes through a pipe, and so is held in memory
BINARY = {
    rb"\xd0\xcf\x11\xe0": "an old Excel file, or one with a password",
    rb"(?s).{257}ustar[\0 ]": "a tar archive",
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\(\xb5/\xfd|\x1f\x8b": "a compressed archive",
    rb"%PDF-\d": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
}
MARKUP = {
    r"\{\\rtf": "an RTF document",
    r"(?i)<(!doctype html|html|head|body|table|meta)\b|MIME-Version:": "a web page",
    r"<\?xml": "an XML document",
}


class Layout(NamedTuple):
    blocks: Iterator[list[Row]]  # every row from the first, as they arrive
    sample: list[Row]  # the first of the rows of data
    names: Row | None = None  # None if there is no header
    header: int = 0  # how many rows come before the data
    delimiter: str = ""
    nested: frozenset[str] = frozenset()  # JSON keys that hold lists or objects


class Source:
    """A file, and what is known of how to read it."""

    def __init__(self, name: str, wanted: Sequence[Column], reading: Reading, live: bool) -> None:
        self.name, self.wanted, self.reading, self.live = name, wanted, reading, live
        self.suffix = Path(name.lower().removesuffix(".gz")).suffix

    def layout(self, file: io.BufferedReader, plain: bool) -> Layout:
        magic = file.peek(2)[:2]
        stream = gzip.GzipFile(fileobj=file) if magic == b"\x1f\x8b" else file
        start = stream.read1(lines.BLOCK) if magic else b""  # a terminal signals its end only once
        if start.startswith(b"PK\x03\x04"):
            if stream is file and not self.live:
                return self._workbook(file)
            if len(start := start + stream.read(PIPED_BYTES)) > PIPED_BYTES:
                raise LimitError(f"{self.name} is too large to hold. Give the .xlsx file itself.")
            return self._workbook(io.BytesIO(start))
        self._refuse(BINARY, start)
        data = chain([start], iter(lambda: stream.read1(lines.BLOCK), b"")) if start else iter(())
        limit = records.JSON_CHARACTERS if self.suffix == ".json" else ROW_CHARACTERS
        blocks = lines.split(lines.decode(self.name, data, self.reading.encoding, self.live), limit)
        return _plain(blocks) if plain else self._text(blocks)

    def _text(self, blocks: Iterator[list[str]]) -> Layout:
        sample, blocks = _peek(blocks, 1 if self.live else SAMPLE)
        texts = [line.strip() for line in sample if line.strip()]
        first = texts[0] if texts else ""
        self._refuse(MARKUP, first)
        if self.suffix in (".json", ".jsonl", ".ndjson") or _is_json(first):
            return self._json(first, sample, blocks)
        if records.is_fasttext(texts):
            rows = (list(map(records.fasttext_row, block)) for block in blocks)
            return Layout(rows, list(map(records.fasttext_row, sample)), ["label", "text"])
        is_told = len(self.wanted) > 1 or self.wanted[0].chosen is not None or self.reading.header
        if is_told and not texts:
            raise InputError(f"{self.name} is empty.")
        is_table = is_told or self.suffix in (".csv", ".tsv", ".tab")
        cuts = [[re.split("[\t,;|]", line[:10_000])] for line in sample[:30]]
        if not is_table and all(header.named(cut, self.wanted) is None for cut in cuts):
            return _plain(blocks)
        sample, blocks = _peek(blocks, (self.reading.header or 1) + 1 if self.live else SAMPLE)
        delimiter = delimited.choose_delimiter(sample, self.wanted)
        table = delimited.parse(sample, delimiter)
        found = header.find(table, self.wanted)
        # People put a space after a comma, and programs don't.
        is_typed = all(c.startswith(" ") for row in table for c in row[1:]) and '"' not in first
        is_free = len(self.wanted) == 1 and self.wanted[0].chosen in (None, "1")
        if (
            is_typed
            and is_free
            and not self.reading.header
            and not (is_table and found is not None)
        ):
            delimiter = delimited.NONE
            table = delimited.parse(sample, delimiter)
        if not is_table and not (self.reading.header is None and header.find(table, self.wanted)):
            return _plain(blocks)
        return self._headed(delimited.rows(blocks, delimiter, sample), table, delimiter)

    def _json(self, first: str, sample: list[str], blocks: Iterator[list[str]]) -> Layout:
        column, record = self.wanted[0].chosen, records.record(first)
        is_whole = first.startswith("[") or (
            MARK in record and not re.match('{ *".*:', first[:200])
        )
        if MARK in record or records.lists(record, column):
            sample, blocks = _peek(blocks, 2)
            rest = [line for line in sample if line.strip()][1:2]
            is_whole |= not rest or MARK in record and MARK in records.record(rest[0])
        parsed: Iterator[list[dict[str, Any]]]
        if is_whole:
            value = records.document(self.name, blocks)
            if isinstance(value, dict) and (found := records.lists(value, column)):
                shown = {
                    k: map(records.cell, records.fields(v[0]).values()) for k, v in found.items()
                }
                value = found[self._choose("list", shown, list(found))]
            parsed = _chunks(map(records.fields, value if isinstance(value, list) else [value]))
        else:
            parsed = (list(map(records.record, block)) for block in blocks)
        items, parsed = _peek(parsed, 1 if self.live else SAMPLE, 100_000)
        pairs = [pair for item in items for pair in item.items() if pair[0] != MARK]
        keys = list(dict(pairs)) or ["text"]
        nested = frozenset(key for key, value in pairs if isinstance(value, list | dict))
        (table,) = records.json_rows(self.name, [items[:SAMPLE]], keys)
        return Layout(records.json_rows(self.name, parsed, keys), table, keys, nested=nested)

    def _workbook(self, file: Any) -> Layout:
        from .workbook import Workbook

        book = Workbook(self.name, file)
        tops = {title: list(islice(filter(any, book.rows(title)), 5)) for title in book.sheets}
        likely = [
            title
            for title, rows in tops.items()
            if book.sheets[title] and any(filled(row) >= len(self.wanted) for row in rows)
        ]
        shown = {title: chain.from_iterable(rows) for title, rows in tops.items()}
        title = self._choose("sheet", shown, likely or [t for t in tops if tops[t]] or [*tops][:1])
        table, blocks = _peek(_chunks(book.rows(title)), SAMPLE)
        return self._headed(blocks, table, "")

    def _choose(self, kind: str, cells: Mapping[str, Iterable[str]], likely: list[str]) -> str:
        """The one sheet of a workbook, or list of a JSON object, that is to be read."""
        titles, chosen = list(cells), self.reading.sheet
        problem = f"has several {kind}s of data"
        if chosen is not None:
            problem = f'has no {kind} "{chosen}"'
            likely = [titles[i] for i in header.matches(chosen, titles)]
        if len(likely) == 1:
            return likely[0]
        values = {t: str(i) if str(i) not in titles else t for i, t in enumerate(titles, 1)}
        choices = [Choice(values[t], t, preview(cells[t])) for t in likely or titles]
        raise Question(f"{self.name} {problem}.", "sheet", choices)

    def _headed(self, blocks: Iterator[list[Row]], table: list[Row], delimiter: str) -> Layout:
        number = self.reading.header
        if number is None:
            number = header.find(table, self.wanted)
            if number and (titles := list(filter(filled, table[: number - 1]))):
                above = preview(chain.from_iterable(titles))
                message = f"{self.name}: the header is row {number}. Left out above it: {above}"
                warnings.warn(message, stacklevel=1)
        if number is None:
            rows = [(i, row) for i, row in enumerate(table, 1) if filled(row)][: header.TITLES + 1]
            choices = [Choice(i, f"Row {i}", preview(row)) for i, row in rows]
            none = Choice(0, "No header", "every row is data")
            question = Question(
                f"{self.name} may or may not have a header.", "header", [none, *choices]
            )
            if len(self.wanted) > 1 or not (self.wanted[0].chosen or "").isdecimal():
                raise question
            message = f"{self.name}: every row is answered. If one is a header, give --header-row."
            warnings.warn(message, stacklevel=1)
        if not number:
            return Layout(blocks, table, delimiter=delimiter)
        if number > len(table) or not filled(table[number - 1]):
            raise InputError(
                f"{self.name} has no names in row {number}, or it is past row {SAMPLE}."
            )
        names = [name.strip() for name in table[number - 1]]
        return Layout(blocks, table[number:], names, number, delimiter)

    def _refuse(self, kinds: Mapping[Any, str], start: str | bytes) -> None:
        for pattern, kind in kinds.items():
            if re.match(pattern, start):
                raise InputError(
                    f"{self.name} is {kind}, not a table. Give .xlsx, CSV or plain text."
                )


def _is_json(line: str) -> bool:
    return bool(re.match(r'[\[{]$|\[ *{ *("|$)|{ *"[^"]*" *:', line))


def _plain(blocks: Iterator[list[str]]) -> Layout:
    return Layout(([[line] for line in block] for block in blocks), [], delimiter=delimited.NONE)


def _chunks(items: Iterator[T]) -> Iterator[list[T]]:
    return iter(lambda: list(islice(items, 500)), [])


def _peek(
    blocks: Iterator[list[Any]], least: int, most: int = SAMPLE
) -> tuple[list[Any], Iterator[list[Any]]]:
    """The first items, having waited for `least` of them, and the blocks again from their start."""
    seen: list[list[Any]] = []
    count = size = 0
    while count < least and size < ROW_CHARACTERS and (block := next(blocks, None)):
        seen.append(block)
        count, size = count + len(block), size + sum(map(len, block))
    return list(islice(chain.from_iterable(seen), most)), chain(seen, blocks)
