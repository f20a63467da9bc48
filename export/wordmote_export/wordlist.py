"""A list of words in a fifth of the memory, for tables whose rows are hardly larger than a str."""

from array import array
from collections.abc import Iterable, Sequence
from typing import Any


class WordList(Sequence[str]):
    def __init__(self, words: Iterable[str]) -> None:
        self._text, self._ends = bytearray(), array("Q", [0])
        for word in words:
            self._text += word.encode()
            self._ends.append(len(self._text))

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, index: Any) -> Any:
        at = range(len(self))[index]
        if isinstance(at, range):
            return [self[i] for i in at]
        return self._text[self._ends[at] : self._ends[at + 1]].decode()
