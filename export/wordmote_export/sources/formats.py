"""The records of a vector file: text with or without a header, or word2vec's binary."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice, takewhile

import numpy as np
from numpy.typing import NDArray

from wordmote import limits
from wordmote.errors import InputError

# The word is None where word2vec's length limit has cut it in the middle of a character.
Record = tuple[str | None, NDArray[np.float32]]

LONGEST_LINE = 1 << 20
HEADER = re.compile(rb"\s*(\d{1,12})\s+(\d{1,12})\s*")
NOT_TEXT = re.compile(rb"[\x00-\x08\x0e-\x1f]")
MISTAKEN_FILES = {
    rb"(?i)\s*<(!doctype|\?xml|(html|head)>?\s*[a-z<])": "a web page, not word vectors. "
    "The download probably failed; fetch it again",
    rb"version https://git-lfs": "a Git LFS pointer, not word vectors. Fetch it with git lfs pull",
    rb"\xff\xfe|\xfe\xff": "saved as UTF-16. Save it as UTF-8",
    rb"\xba\x16\x4f\x2f": "a fastText model. Give the .vec file that comes with it",
}


def records(stream: io.BufferedReader, name: str) -> Iterator[Record]:
    """Yield each word and its vector, telling the format from the first two lines."""
    lines = iter(partial(stream.readline, LONGEST_LINE), b"")
    first = next(lines, b"").removeprefix(codecs.BOM_UTF8)
    numbered = (pair for pair in enumerate(chain([first], lines), 1) if pair[1].strip())
    start = list(islice(numbered, 2))
    if not start:
        return
    first, second = start[0][1], start[1][1] if len(start) == 2 else b""
    for pattern, what in MISTAKEN_FILES.items():
        if re.match(pattern, first + second):
            raise InputError(f"{name} is {what}.")

    header = HEADER.fullmatch(first)
    # Two whole numbers could also be a word with one dimension; the next line settles it.
    if header and not (int(header[2]) != 1 and len(second.split()) == 2 and _width(second) == 1):
        count, dimensions = int(header[1]), int(header[2])
        del start[0]
    else:
        count, dimensions = None, _width(first)
    if dimensions == 0:
        raise InputError(
            f"{name}, line {start[0][0] if count is None else 1}: expected a word and then "
            "numbers such as -0.25, with spaces between (GloVe, word2vec or fastText vectors)."
        )
    limits.check(f"dimensions in {name}", dimensions, limits.DIMENSIONS)

    if count is not None and _width(second) < dimensions and _is_binary(second, stream.peek()):
        rows = _binary(second, stream, dimensions, name)
    else:
        rows = _text(chain(start, numbered), dimensions, name, may_be_cut=count is not None)
    seen = 0
    for row in rows:
        seen += 1
        yield row
    if count is not None and seen < count:
        raise InputError(
            f"{name} is cut off: its header gives {count:,} words and it holds {seen:,}. "
            "Download it again or, if it was shortened on purpose, correct the header."
        )


def _text(
    lines: Iterable[tuple[int, bytes]], dimensions: int, name: str, may_be_cut: bool
) -> Iterator[Record]:
    for number, line in lines:
        place = f"{name}, line {number:,}"
        if len(line) == LONGEST_LINE or b"\r" in line.strip():
            raise InputError(f"{place} runs on. Save the file with LF or CRLF line ends.")
        # Bytes split at ASCII spaces only, and from the right, so a word may hold any space.
        word, *fields = line.strip().rsplit(None, dimensions)
        if len(fields) < dimensions or _width(word):
            found = len(fields) + _width(word)
            raise InputError(f"{place} has {found} numbers where {dimensions} are expected.")
        if number == 1 and re.search(rb"\s-?\d+,\d+(\s|$)", word):
            raise InputError(f"{place} has a decimal comma. Write numbers such as -0.25.")
        try:
            with np.errstate(over="ignore"):
                row = np.array(list(map(float, fields)), np.float32)
        except ValueError:
            field = next(field for field in fields if not _is_number(field))
            shown = field[:40].decode(errors="replace")
            raise InputError(f"{place}: {shown!r} is not a number such as -0.25.") from None
        try:
            text = word.decode()
        except UnicodeDecodeError as error:
            if not (may_be_cut and error.reason == "unexpected end of data"):
                raise InputError(f"{place} is not UTF-8. Save the file as UTF-8.") from None
            text = None
        yield text, _finite(row, place)


def _binary(data: bytes, stream: io.BufferedReader, dimensions: int, name: str) -> Iterator[Record]:
    position, number = 0, 1
    while True:
        space = data.find(b" ", position)
        end = space + 1 + 4 * dimensions
        place = f"{name}, record {number:,}"
        if space >= 0 and end <= len(data):
            try:
                word = data[position:space].lstrip(b"\r\n").decode() or None
            except UnicodeDecodeError:
                word = None
            row = np.frombuffer(data, "<f4", dimensions, space + 1)
            yield word, _finite(row.astype(np.float32), place)
            position, number = end, number + 1
        elif len(data) - position < LONGEST_LINE and (more := stream.read(1 << 16)):
            data, position = data[position:] + more, 0
        elif data[position:].strip():
            raise InputError(f"{place} is cut off. Download the file again.")
        else:
            return


def _finite(row: NDArray[np.float32], place: str) -> NDArray[np.float32]:
    if not np.isfinite(row).all():
        raise InputError(f"{place} holds {row[~np.isfinite(row)][0]}, not a finite number.")
    return row


def _width(line: bytes) -> int:
    """How many numbers end the line, after a word."""
    return len(list(takewhile(_is_number, line.split()[:0:-1])))


def _is_number(field: bytes) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True


def _is_binary(line: bytes, following: bytes) -> bool:
    """Whether a first record that is no whole row of text is binary, and not a faulty row."""
    values = line.partition(b" ")[2]
    return bool(NOT_TEXT.search(values + following)) or "\ufffd" in values.decode(errors="replace")
