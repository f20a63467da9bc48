"""Read word vectors from GloVe, word2vec and fastText files, a bundle or a download."""

import os
import warnings
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import wordmote
from wordmote import limits
from wordmote.errors import InputError
from wordmote_export.sources.archives import opened
from wordmote_export.sources.download import locate
from wordmote_export.sources.formats import Record, records


def read_vectors(
    source: str | Path, limit: int | None = None
) -> tuple[list[str], NDArray[np.float32]]:
    """Return the first `limit` distinct words of `source`, and their vectors as rows.

    `source` is a file (plain, gzipped or zipped), `ARCHIVE.zip/FILE`, a bundle, or a name to
    download such as `glove.6B.300d`.
    """
    if limit is not None and limit < 1:
        raise InputError(f"The number of words to keep is at least 1, not {limit}.")
    path, member = locate(source)
    if member is None and _is_bundle(path):
        return wordmote.load_vectors(path).table(limit)
    with opened(path, member) as stream:
        return _collect(records(stream, str(source)), str(source), limit)


def _is_bundle(path: Path) -> bool:
    if path.suffix.lower() == ".mote":
        return True
    if not os.access(path, os.R_OK) or not path.is_file():  # Looking would use up a pipe.
        return False
    with path.open("rb") as file:
        return file.read(32).startswith(b'{"__metadata__"', 8)


def _collect(
    rows: Iterable[Record], name: str, limit: int | None
) -> tuple[list[str], NDArray[np.float32]]:
    words: dict[str, None] = {}
    values = bytearray()  # Grows in place, so the table is never held twice.
    repeats = broken = 0
    first_repeat = ""
    for word, row in rows:
        if word is None or "\n" in word or len(word.encode()) > limits.WORD_BYTES:
            broken += 1
        elif word in words:
            repeats += 1
            first_repeat = first_repeat or word
        else:
            words[word] = None
            values += row.data
            if len(words) == limit:
                break
            if len(words) > limits.WORDS:
                raise InputError(f"{name} has over {limits.WORDS:,} words. Set --words.")
    if not words:
        raise InputError(f"{name} holds no word vectors.")
    if repeats:
        warnings.warn(
            f"{name}: skipped {repeats:,} repeated word(s), such as {first_repeat!r}; "
            "the first vector of each is kept.",
            stacklevel=3,
        )
    if broken:
        warnings.warn(
            f"{name}: skipped {broken:,} word(s) cut mid-character, too long or on two lines.",
            stacklevel=3,
        )
    return list(words), np.frombuffer(values, np.float32).reshape(len(words), -1)
