"""Bytes to lines, a block at a time, never waiting on a pipe for more than has arrived."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain

from ..errors import InputError
from ..reading import Choice, Question
from .rows import Fault, preview

BLOCK = 1 << 16
EVIDENCE = 1 << 20  # bytes that an encoding is told from
# What Excel writes on Windows and on a Mac. Of those that read a text alike, the first is taken.
ENCODINGS = "utf-8 utf-16-le utf-16-be utf-16 utf-32-le utf-32-be utf-32 cp1252 mac-roman cp1251 \
cp1250 cp1253 cp1254 cp1255 cp1256 cp932 gb18030 cp949"
LEAD = 1.15  # how many times likelier than any other reading the best must be

codecs.register_error("wordmote.mark", lambda e: (Fault.BAD_BYTES.mark, getattr(e, "end", 0)))


def decode(name: str, blocks: Iterator[bytes], encoding: str | None, live: bool) -> Iterator[str]:
    """ASCII reads alike in every encoding, so the choice waits for the first other byte."""
    start = b""
    if encoding is None:
        for block in blocks:
            if not block.isascii() or b"\0" in block[:4]:
                start = block
                break
            yield block.decode("ascii")
        else:
            return
        while (
            len(start) < EVIDENCE and (not live or start[-1] > 127) and (more := next(blocks, b""))
        ):
            start += more
        encoding = _detect(name, start)
    if codecs.lookup(encoding).name == "utf-8":
        encoding = "utf-8-sig"
    read = (start[i : i + BLOCK] for i in range(0, len(start), BLOCK))
    yield from codecs.iterdecode(chain(read, blocks), encoding, "wordmote.mark")


def _detect(name: str, data: bytes) -> str:
    if b"\0" not in data[:BLOCK]:
        text = data.decode(errors="ignore")
        valid = len(text) - len(text.encode("ascii", "ignore"))
        if valid >= len(data) - len(text.encode()):  # a stray byte spoils its own row only
            return "utf-8"
        data = b" ".join(word for word in data.split() if not word.isascii())[:BLOCK] + b"\n"
    import chardet

    names = ENCODINGS.split()
    found = chardet.detect_all(
        data, True, max_bytes=len(data), include_encodings=names, no_match_encoding=None
    )
    if found[0]["encoding"] is None and found[0]["confidence"]:
        raise InputError(f"{name} is not text ({found[0]['mime_type']}). Save it as CSV.")
    odds = {
        data.decode(f["encoding"], "replace"): f["confidence"] for f in found[::-1] if f["encoding"]
    }
    readings = {data.decode(encoding, "replace"): encoding for encoding in names[::-1]}
    ranked = sorted(readings, key=lambda text: -odds.get(text, 0))
    if odds.get(ranked[0], 0) > max(LEAD * odds.get(ranked[1], 0), 0.01):
        return readings[ranked[0]]
    choices = [Choice(readings[text], readings[text], preview([text])) for text in ranked[:4]]
    raise Question(f"{name} is not in UTF-8, and its encoding is in doubt.", "encoding", choices)


def split(texts: Iterator[str], limit: int) -> Iterator[list[str]]:
    """Cut at the kind of line end that comes first, so that a stray CR adds no row.

    A line that passes `limit` is given at once, as its marked start, and its rest is dropped.
    """
    end, size = "", 0
    unfinished: list[str] = []
    for text in texts:
        if not end and (first := re.search(r"\n|\r(?=[^\r\n])", text)):
            end = first[0]
        if end == "\r":
            text = text.replace("\r", "\n")
        *lines, rest = text.replace("\r\n", "\n").split("\n")
        if lines:
            lines[:1] = ["".join([*unfinished, lines[0]])] if size <= limit else []
            unfinished, size = [], 0
        if lines:
            yield _without_returns(lines) if "\r" in "".join(lines) else lines
        if size <= limit:
            unfinished.append(rest)
            if (size := size + len(rest)) > limit:
                yield ["".join(unfinished[:2])[:200] + Fault.TOO_LONG.mark]
                unfinished = []
    if last := "".join(unfinished).removesuffix("\x1a"):
        yield _without_returns([last])


def _without_returns(lines: list[str]) -> list[str]:
    return [line.rstrip("\r").replace("\r", " ") for line in lines]
