"""Rows from a folder that has a file, or a folder of files, for each label."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path

from ..errors import InputError
from .columns import is_named_as_label, text_column
from .source import Layout, Row, Source, chunks, joined
from .table import Table

Opener = Callable[..., AbstractContextManager[Table]]

_TABLES = {".csv", ".tsv", ".tab", ".xlsx", ".json", ".jsonl", ".ndjson"}
_CLUTTER = re.compile(
    r"[.~].*|.*(~|\.mote)|(readme|licen[cs]e)(\.md)?|readme.txt|thumbs.db|desktop.ini|__macosx",
    re.I,
)


def lay_out(source: Source, open_file: Opener) -> Layout:
    """The columns are the text, the label, and the file and row that the text is from."""
    entries = _entries(Path(source.name))
    folders = [entry for entry in entries if entry.is_dir()]
    if not entries:
        raise InputError(f"{source.name} is a folder with no file or folder for any label.")
    if folders and len(folders) < len(entries):
        source.note("each folder in it is a label, and the files beside them are left out.")

    def texts(path: Path) -> Iterator[tuple[int, str]]:
        if path.is_dir():
            raise InputError(f"{path} is a folder in a label's folder. Give {path.parent} itself.")
        wanted, is_table = text_column(source.reading.column), bool(_TABLES & {*path.suffixes})
        with open_file(path, [wanted], source.reading, plain=not is_table) as table:
            columns = table.find(wanted) if is_table else table.find(text_column())
            if any(map(is_named_as_label, table.columns)):
                raise InputError(f"{path} has labels of its own. Give the files, not their folder.")
            yield from ((n, joined([row], columns)[0]) for n, row in table)

    def rows() -> Iterator[Row]:
        has_documents = any(len(_entries(folder)) > 1 for folder in folders)
        for entry in folders or entries:
            label = entry.name if folders else Path(entry.name.removesuffix(".gz")).stem
            found = False
            for path in _entries(entry) if folders else [entry]:
                lines = texts(path)
                if has_documents and not _TABLES & {*path.suffixes}:
                    lines = iter([(1, "\n".join(text for _, text in lines).strip())])
                for number, text in lines:
                    if text.strip():
                        found = True
                        yield [text, label, str(path), str(number)]
            if not found:
                yield ["", label, str(entry), "1"]

    sample, blocks = source.peek(chunks(rows(), 200))
    return Layout(blocks, sample, ["text", "label", "file", "row"])


def _entries(folder: Path) -> list[Path]:
    """Without what a system, an editor or wordmote itself leaves in a folder."""
    return sorted(entry for entry in folder.iterdir() if not _CLUTTER.fullmatch(entry.name))
