# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""Walks over a text's characters, cuts them into pieces, and writes down each piece's rows.

A chunk is what lies between white space, and no rule reaches beyond one. A piece is a word, a
mark or an address in a chunk. Every text here is given a final space, so that looking one
character ahead is always safe.

Cython compiles this file with the types in scanner.pxd. It also runs as it is.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

COMPILED = not __file__.endswith((".py", ".pyc"))
KINDS = ("markup", "url", "email", "mention", "face", "word", "mark")
_MARKUP, _URL, _EMAIL, _MENTION, _FACE, _WORD, _MARK = range(len(KINDS))
_TAGS = ("br", "p", "b", "i", "u", "div", "span", "em", "strong", "li", "ul")
LINK_STARTS = ("http://", "https://", "www.")
CLITICS = ("s", "re", "ve", "ll", "d", "m")  # after an apostrophe; and there is "n't"
APOSTROPHES = ("'", "’", "‘", "`", "´", "ʼ", "&#39;", "&#039;", "&apos;", "&#x27;")
# An apostrophe that was escaped, decoded wrongly or mistyped. The last kinds count only in "n't".
_DAMAGED = r"""(?xi) (?<=[a-z]) (?:
    (?: â€[™˜] | â\x80\x99 | Ã¢â‚¬â„¢ | ‚Äô | вЂ™ | \ufffd{1,3} | ï¿½ | [\x92′＇] | '' | \\+['’]
      | \\u(?:2019|0027) | &(?:amp;)?(?:rsquo|\#8217|\#x2019); | &amp;\#0?39; | %27
    ) (?=(?:[tsdm]|re|ve|ll)\b)
  | (?<=n) (?: \?{1,3} | [";*_Õ] ) (?=t\b) )
"""
_LONGEST_NAME = 64  # characters of an email address's parts, or of initials
_MOST_REMEMBERED, _LONGEST_REMEMBERED = 100_000, 48
_FACTOR, _ALL_BITS = 0x9E3779B97F4A7C15, 0xFFFFFFFFFFFFFFFF
_ROW_BITS = 25  # enough for limits.WORDS


class Reading:
    """A piece's rows, and how many of its tokens are of each sort.

    An excused token is one that the bundle lacks, but no sign of a text that it can't read: a
    name, an emoji, or a typo. A repaired one is excused, and has the row of the word meant.
    """

    def __init__(self) -> None:
        self.rows: Any = []  # lists, until it is remembered
        self.lacked: Any = []
        self.repaired = self.known = self.unknown = self.excused = 0

    def add(self, row: int, known: int, unknown: int, excused: int) -> None:
        self.rows.append(row)
        self.known += known
        self.unknown += unknown
        self.excused += excused

    def extend(self, other: Reading) -> None:
        self.rows.extend(other.rows)
        self.lacked.extend(other.lacked)
        self.repaired += other.repaired
        self.known += other.known
        self.unknown += other.unknown
        self.excused += other.excused


class Index:
    """A hash table of words' rows. A slot holds a row, and 39 more bits of the word's hash."""

    def __init__(self, lines: str, left_out: Iterable[int]) -> None:
        """`lines` has the word of each row, before a line feed."""
        bits = (lines.count("\n") * 3 // 2 + 1).bit_length()
        self._slots, self._shift = np.zeros(1 << bits, np.uint64).data, 64 - bits
        self._fill(lines, sorted(left_out, reverse=True))

    def row(self, word: str) -> int:
        """-1 if it is not there."""
        code = 0
        for c in word:
            code = _mixed(code, ord(c))
        return self.find(code)

    def find(self, code: int) -> int:
        row = self._slots[self._place(code)] & (1 << _ROW_BITS) - 1
        return row - 1

    def _fill(self, lines: str, left_out: list[int]) -> None:
        row, code, skipped = 0, 0, left_out.pop() if left_out else -1
        for c in lines:
            if c != "\n":
                code = _mixed(code, ord(c))
                continue
            if row == skipped:
                skipped = left_out.pop() if left_out else -1
            else:
                self._slots[self._place(code)] = _check(code) | row + 1
            row, code = row + 1, 0

    def _place(self, code: int) -> int:
        """Of the hash's own slot, or else of an empty one."""
        place, check = code >> self._shift, _check(code)
        while (slot := self._slots[place]) and (slot ^ check) >> _ROW_BITS:
            place = place + 1 & _ALL_BITS >> self._shift
        return place


class Batch:
    """The rows of some texts as they are found, and the counts of the text being read."""

    def __init__(self, room: int) -> None:
        self.array = np.empty(room, np.int32)
        self._rows, self._room, self.size = self.array.data, room, 0
        self.repaired = self.known = self.unknown = self.excused = 0

    def put(self, row: int) -> None:
        if self.size == self._room:
            self.array = np.tile(self.array, 2)
            self._rows, self._room = self.array.data, 2 * self._room
        self._rows[self.size] = row
        self.size += 1

    def add(self, reading: Reading) -> None:
        for row in reading.rows:
            self.put(row)
        self.repaired += reading.repaired
        self.known += reading.known
        self.unknown += reading.unknown
        self.excused += reading.excused


class Scanner:
    """`read(kind, piece)` is asked about each new piece, but for plain words in the `index`."""

    def __init__(self, read: Callable[[str, str], Reading], unknown_row: int) -> None:
        self._read, self._unknown_row = read, unknown_row
        self._readings: dict[str, Reading] = {}
        self.index: Index | None = None

    def scan(self, texts: list[str]) -> tuple[Any, Any]:
        """The texts' rows end to end, and a row of numbers for each text.

        Those are where its rows start, how many there are, and its four counts.
        """
        batch, table = Batch(32 * len(texts)), np.empty((len(texts), 6), np.intp)
        cells = table.data
        for i, text in enumerate(texts):
            start = batch.size
            batch.repaired = batch.known = batch.unknown = batch.excused = 0
            if self.index is None:
                for chunk in text.split():
                    batch.add(self._readings.get(chunk) or self.chunk(chunk))
            else:
                self._walk(text + " ", self.index, batch)
            if batch.size == start:  # a model needs a row
                batch.put(self._unknown_row)
            cells[i, 0], cells[i, 1] = start, batch.size - start
            cells[i, 2], cells[i, 3] = batch.repaired, batch.known
            cells[i, 4], cells[i, 5] = batch.unknown, batch.excused
        return batch.array[: batch.size], table

    def chunk(self, chunk: str) -> Reading:
        reading = self._readings.get(chunk)
        if reading is not None:
            return reading
        if chunk.isalpha() and chunk.isascii():
            return self._remember(chunk, self._read("word", chunk))
        reading = Reading()
        for kind, _, _, piece in pieces(chunk):
            reading.extend(self.piece(kind, piece))
        return self._remember(chunk, reading)

    def piece(self, kind: str, piece: str) -> Reading:
        """A piece by itself is a chunk of that one piece, so both are remembered together."""
        reading = self._readings.get(piece)
        return reading if reading is not None else self._remember(piece, self._read(kind, piece))

    def _remember(self, typed: str, reading: Reading) -> Reading:
        if len(typed) <= _LONGEST_REMEMBERED:
            if len(self._readings) >= _MOST_REMEMBERED:
                self._readings.clear()
            # The garbage collector ignores such tuples. Walking lists took a seventh of a pass.
            reading.rows, reading.lacked = tuple(reading.rows), tuple(reading.lacked)
            self._readings[typed] = reading
        return reading

    def _walk(self, text: str, index: Index, batch: Batch) -> None:
        """Most chunks are a plain word, perhaps before a stop. It is hashed on the way."""
        start, size, data = 0, len(text), text.encode("ascii", "replace")
        while start < size:
            end, code = _letters(data, start)
            c = text[end]
            if c == " " or (c in ",.!?" and text[end + 1] == " "):
                if end > start:
                    self._add_word(text, start, end, index.find(code), batch)
                if c != " ":
                    batch.add(self.piece("mark", c))
                    end += 1
            else:
                end = self._walk_chunk(text, data, start, index, batch)
            start = end + 1

    def _walk_chunk(self, text: str, data: bytes, at: int, index: Index, batch: Batch) -> int:
        stop, has_at, is_suspect = _survey(text, at)
        last = stop
        if is_suspect:
            text, at, last = _mended(text[at : stop + 1]), 0, stop - at
            data = text.encode("ascii", "replace")
        while at < last:
            kind, end = _piece(text, at, has_at)
            plain_end, code = _letters(data, at)
            if kind == _WORD and plain_end == end:
                self._add_word(text, at, end, index.find(code), batch)
            elif kind in (_URL, _MENTION):  # all read alike, and few recur
                batch.add(self.piece(KINDS[kind], "www.a" if kind == _URL else "@a"))
            else:
                batch.add(self.piece(KINDS[kind], text[at:end]))
            at = end
        return stop

    def _add_word(self, text: str, start: int, end: int, row: int, batch: Batch) -> None:
        if row < 0:
            batch.add(self.piece("word", text[start:end]))
        else:
            batch.put(row)
            batch.known += 1


def pieces(typed: str) -> list[tuple[str, int, int, str]]:
    """Each piece's kind, start, end and characters, with any damaged apostrophe mended."""
    found, at = [], 0
    text = mended = typed + " "
    while at < len(text):
        stop, has_at, is_suspect = _survey(text, at)
        if is_suspect and mended is text:
            mended = _mended(text)
        while at < stop:
            kind, end = _piece(mended, at, has_at)
            found.append((KINDS[kind], at, end, mended[at:end]))
            at = end
        at += 1
    return found


def _mixed(code: int, point: int) -> int:
    return (code + point + 1) * _FACTOR & _ALL_BITS


def _check(code: int) -> int:
    """The bits of a hash that lie below those of its place."""
    return code >> 7 << _ROW_BITS & _ALL_BITS


def _letters(data: bytes, at: int) -> tuple[int, int]:
    """Where the ASCII letters from here end, and the hash of their lower case."""
    code = 0
    while 97 <= (point := data[at] | 32) <= 122:
        code = _mixed(code, point)
        at += 1
    return at, code


def _survey(text: str, at: int) -> tuple[int, bool, bool]:
    """Where a chunk ends, whether it has an @, and whether it may have a damaged apostrophe."""
    has_at = is_suspect = False
    before = " "
    while not (c := text[at]).isspace():
        if c == "@":
            has_at = True
        elif c in "?\";*_Õõ'":
            is_suspect |= before == c == "'" or (before in "nN" and c != "'")
        elif c in "âÂÃã‚вВ\ufffdïÏ\x92′＇\\&%":
            is_suspect |= before != " "
        before = c
        at += 1
    return at, has_at, is_suspect


def _mended(text: str) -> str:
    """With whole apostrophes. Soft hyphens, which words ignore, keep each character in place."""
    return re.sub(_DAMAGED, _apostrophe, text)


def _apostrophe(damaged: re.Match[str]) -> str:
    return "'".ljust(len(damaged[0]), "\xad")


def _piece(text: str, at: int, has_at: bool) -> tuple[int, int]:
    """The kind and the end of the piece that starts here. Each rule below gives an end, or 0."""
    c = text[at]
    if c in "</&_" and (end := _markup(text, at)):
        return _MARKUP, end
    if c in "hHwW" and text[at + 1] in "tTwW" and (end := _url(text, at)):
        return _URL, end
    if has_at and (end := _email(text, at)):
        return _EMAIL, end
    if c == "@" and _is_word_char(text[at + 1]):
        return _MENTION, _word_chars(text, at + 1)
    if c in ":;=<&" and (end := _face(text, at)):
        return _FACE, end
    if end := _initials(text, at) or _number(text, at) or _clitic(text, at) or _word(text, at):
        return _WORD, end
    return _MARK, _mark(text, at)


def _markup(text: str, at: int) -> int:
    c = text[at]
    if c == "_":
        return _run(text, at)
    if c == "&":
        return _spells(text, at, "&nbsp;")
    if c == "/":
        return _spells(text, at, "/>") if _starts_chunk(text, at) else 0
    start = at + 1 + (text[at + 1] == "/")
    end = _word_chars(text, start)
    if text[end].isspace():
        return end if _spells(text, at, "<br") == end else 0
    closed = _spells(text, end, ">") or _spells(text, end, "/>")
    return closed if closed and text[start:end].lower() in _TAGS else 0


def _url(text: str, at: int) -> int:
    end = 0
    for start in LINK_STARTS:
        end = end or _spells(text, at, start)
    if not end or text[end].isspace():
        return 0
    while not text[end].isspace():
        end += 1
    return end


def _email(text: str, at: int) -> int:
    end = at
    while end - at < _LONGEST_NAME and (_is_word_char(text[end]) or text[end] in ".+-"):
        end += 1
    if end == at or text[end] != "@":
        return 0
    end = at = end + 1
    while end - at < _LONGEST_NAME and (_is_word_char(text[end]) or text[end] == "-"):
        end += 1
    if end == at or text[end] != ".":
        return 0
    last = 0
    while _is_word_char(text[end]) or text[end] in ".-":
        end += 1
        if text[end - 1] not in ".-":
            last = end
    return last


def _face(text: str, at: int) -> int:
    """Such as :-) and <3."""
    if text[at] in "<&":
        if not (at := _spells(text, at, "<") or _spells(text, at, "&lt;")):
            return 0
        at += text[at] == "/"
        end = _run(text, at) if text[at] == "3" else 0
    else:
        at += 1 + (text[at + 1] in "'-")
        if text[at] in "()":
            end = _run(text, at)
            end -= end - at > 1 and _is_word_char(text[end])  # the last one goes with the word
        else:
            end = at + 1 if text[at] in "dpDP/|][" else 0
    return 0 if not end or _is_word_char(text[end]) else end


def _initials(text: str, at: int) -> int:
    """Such as U.S."""
    end = at
    while end - at < _LONGEST_NAME and 97 <= ord(text[end]) | 32 <= 122 and text[end + 1] == ".":
        end += 2
    return end if end - at >= 4 and not _is_word_char(text[end]) else 0


def _number(text: str, at: int) -> int:
    """Of several parts, such as 3.75 and 10:30."""
    is_joined = False
    while text[at].isdecimal():
        at += 1
        if text[at] in ".,:/" and text[at + 1].isdecimal():
            at, is_joined = at + 1, True
    return at if is_joined else 0


def _clitic(text: str, at: int) -> int:
    """One that stands apart, as in "do n't" and "John 's"."""
    is_not = text[at] in "nN"
    if not (_starts_chunk(text, at) and (at := _apostrophe_end(text, at + is_not))):
        return 0
    end = _word_chars(text, at)
    return end if text[at:end].lower() in (("t",) if is_not else CLITICS) else 0


def _word(text: str, at: int) -> int:
    """Letters and digits, perhaps after a #, and joined by hyphens or apostrophes."""
    at += text[at] == "#"
    end = 0
    while _is_letter(text[at]):
        at = end = at + 1
        if not _is_letter(text[at]):
            at = at + 1 if text[at] == "-" else _apostrophe_end(text, at) or at
    return end


def _mark(text: str, at: int) -> int:
    c = text[at]
    if c in ".!?-*":
        return _run(text, at)
    if c in "`'" and text[at + 1] == c:
        return at + 2
    if c == "&":  # an HTML entity
        start = at + 1 + (text[at + 1] == "#")
        end = _word_chars(text, start)
        if 2 <= end - start <= 8 and text[end] == ";":
            return end + 1
    return at + 1


def _apostrophe_end(text: str, at: int) -> int:
    if text[at] in "'’‘`´ʼ&":
        for apostrophe in APOSTROPHES:
            if end := _spells(text, at, apostrophe):
                return end
    return 0


def _spells(text: str, at: int, wanted: str) -> int:
    """The end of `wanted`, if it is here in upper or lower case."""
    for c in wanted:
        if text[at] != c and not ("a" <= c <= "z" and ord(text[at]) == ord(c) - 32):
            return 0
        at += 1
    return at


def _run(text: str, at: int) -> int:
    c = text[at]
    while text[at] == c:
        at += 1
    return at


def _word_chars(text: str, at: int) -> int:
    while _is_word_char(text[at]):
        at += 1
    return at


def _starts_chunk(text: str, at: int) -> bool:
    return at == 0 or text[at - 1].isspace()


def _is_word_char(c: str) -> bool:
    return _is_letter(c) or c == "_" if c < "\x80" else c.isalnum()


def _is_letter(c: str) -> bool:
    """Or a digit, an accent or a soft hyphen."""
    if c < "\x80":
        return "a" <= c <= "z" or "A" <= c <= "Z" or "0" <= c <= "9"
    return c.isalnum() or "\u0300" <= c <= "\u036f" or c == "\xad"
