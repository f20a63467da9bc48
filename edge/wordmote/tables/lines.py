"""Bytes to lines, a block at a time, never waiting for more than has arrived."""

import codecs
import json
import re
import warnings
from collections import deque
from collections.abc import Iterator, Sequence
from io import BufferedIOBase
from itertools import islice

BLOCK = 1 << 16


def _windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    warnings.warn(
        "The input is not UTF-8, and is read as Windows-1252. If that is wrong, save it as UTF-8.",
        UnicodeWarning,
        stacklevel=1,
    )
    return error.object[error.start : error.end].decode("cp1252"), error.end


codecs.register_error("wordmote.windows-1252", _windows_1252)


class Lines:
    """The lines of a stream, without their ends. `ready` holds those that have arrived."""

    def __init__(self, stream: BufferedIOBase, start: bytes) -> None:
        self.ready: deque[str] = deque()
        self.number = 0
        self.ended = False
        self._blocks = _split(_decode(stream, start))

    def __iter__(self) -> Iterator[str]:
        ready = self.ready
        while ready or self._wait():
            self.number += 1
            yield ready.popleft()

    def peek(self, least: int, most: int) -> list[str]:
        """Up to `most` of the next lines without taking them, having waited for `least`."""
        while len(self.ready) < least and self._wait():
            pass
        return list(islice(self.ready, most))

    def put_back(self, lines: Sequence[str]) -> None:
        self.ready.extendleft(reversed(lines))
        self.number -= len(lines)

    def _wait(self) -> bool:
        block = next(self._blocks, [])
        self.ready.extend(block)
        self.ended = not block
        return not self.ended


def _decode(stream: BufferedIOBase, start: bytes) -> Iterator[str]:
    def blocks() -> Iterator[bytes]:
        block = start
        while block:
            yield block
            block = stream.read1(BLOCK)

    return codecs.iterdecode(blocks(), json.detect_encoding(start), "wordmote.windows-1252")


def _split(texts: Iterator[str]) -> Iterator[list[str]]:
    """Cut at the kind of line end that comes first, so that a stray CR adds no row."""
    end = ""
    unfinished: list[str] = []
    for text in texts:
        if not end and (first := re.search(r"\n|\r(?=[^\r\n])", text)):
            end = first[0]
        if end == "\r":
            text = text.replace("\r", "\n")
        *lines, rest = text.split("\n")
        if lines:
            lines[0] = "".join([*unfinished, lines[0]])
            unfinished.clear()
            yield _without_returns(lines) if "\r" in text or "\r" in lines[0] else lines
        unfinished.append(rest)
    if last := "".join(unfinished).removesuffix("\x1a"):
        yield _without_returns([last])


def _without_returns(lines: list[str]) -> list[str]:
    return [line.rstrip("\r").replace("\r", " ") for line in lines]
