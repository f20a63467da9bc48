"""Bytes to lines, a block at a time, never waiting on a pipe for more than has arrived."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain

from ..errors import InputError
from .faults import Fault
from .records import JSON_CHARACTERS
from .source import ROW_CHARACTERS, Source

BLOCK = 1 << 18
EVIDENCE = 1 << 19  # bytes that an encoding is told from
UNICODE = ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
# What else Excel writes, on a Mac and in other countries.
REGIONAL = ["mac-roman", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256"]
REGIONAL += ["cp932", "cp949", "gb18030"]
# Mac Roman's ’, ” and é are capitals in Windows-1252, where no word has one inside it: "donÕt".
INNER_CAPITAL = re.compile("[a-z]{0}|[A-Z]{0}[a-z]".format("[À-ÖØ-ÞŠŽŸ\ufffd]"))
MARKUP = {
    r"\{\\rtf": "an RTF document",
    r"(?i)<(!doctype html|html|head|body|table|meta)\b|MIME-Version:": "a web page",
    r"<\?xml": "an XML document",
    r"%PDF-\d": "a PDF document",
}

codecs.register_error("wordmote", lambda e: ("\ufffd" + Fault.BAD_BYTES.mark, getattr(e, "end", 0)))


def read(source: Source, blocks: Iterator[bytes]) -> Iterator[list[str]]:
    limit = JSON_CHARACTERS if source.suffix == ".json" else ROW_CHARACTERS
    return _split(_decode(source, blocks), limit)


def refuse_markup(source: Source, first: str) -> None:
    for pattern, kind in MARKUP.items():
        if re.match(pattern, first):
            raise _not_a_table(source, kind)


def _not_a_table(source: Source, kind: str) -> InputError:
    return InputError(f"{source.name} is {kind}, not a table. Give .xlsx, CSV or plain text.")


def _decode(source: Source, blocks: Iterator[bytes]) -> Iterator[str]:
    """ASCII reads alike in every encoding, so the choice waits for the first other byte."""
    encoding, start = source.reading.encoding, next(blocks, b"")
    is_wide = 20 * start.count(0) > len(start) or start.startswith((b"\xff\xfe", b"\xfe\xff"))
    while start and start.isascii() and not (encoding or is_wide):
        yield start.decode("ascii")
        start = next(blocks, b"")
    while 0 < len(start) < EVIDENCE and (source.size or start[-1] > 127):
        if not (more := next(blocks, b"")):
            break
        start += more
    if is_wide or 0 in start or not encoding:  # naming an encoding turns no archive into text
        detected = _detect(source, start, is_wide)
        encoding = encoding or detected
    encoding = codecs.lookup(encoding).name
    read = (start[i : i + BLOCK] for i in range(0, len(start), BLOCK))
    yield from codecs.iterdecode(
        chain(read, blocks), encoding + "-sig" * (encoding == "utf-8"), "wordmote"
    )


def _detect(source: Source, data: bytes, is_wide: bool) -> str:
    """Data that `is_wide` is UTF-16, UTF-32 or binary."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise _not_a_table(source, "an old Excel file, or one with a password")
    if not is_wide:
        text = data.decode(errors="ignore")
        if len(text) - len(text.encode("ascii", "ignore")) >= len(data) - len(text.encode()):
            return "utf-8"  # if a byte strays, it spoils its own row only
        data = b"".join(line for line in data.splitlines(True) if not line.isascii())
    import chardet

    # A curly quote and an accent say nothing of a language: chardet takes "Déjà vu" for Russian.
    is_varied = sum(byte > 127 for byte in set(data)) > 2
    is_odd = INNER_CAPITAL.search(data.decode("cp1252", "replace"))
    others = REGIONAL if is_varied else ["mac-roman"] if is_odd else []
    found = chardet.detect(data, include_encodings=[*UNICODE, "cp1252", *others])
    if found["encoding"] is None:
        kind = re.sub(r"application/(x-|vnd.)?", "", found["mime_type"] or "")
        raise _not_a_table(source, f"an archive or other binary file ({kind})")
    return found["encoding"]


def _split(texts: Iterator[str], limit: int) -> Iterator[list[str]]:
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
