"""The rows that are most worth labelling, a few at a time."""

from collections.abc import Callable

import wordmote
from wordmote.inbox.sample import SIZE
from wordmote_app.state.changing import Changing
from wordmote_app.state.grouping import spread
from wordmote_app.state.library import Library
from wordmote_app.state.worker import Worker

ROUND = 20  # After so many, what they taught chooses the next.


class Labelling(Changing):
    def __init__(self, library: Library, texts: list[str], notify: Callable[[str], None]) -> None:
        super().__init__()
        self._library, self._texts, self._finder = library, texts, Worker(notify)
        self._suggested: list[str] = []
        self._skipped: set[str] = set()
        self._is_finding = self.is_exhausted = False

    def current(self) -> str | None:
        """The first that is neither taught nor skipped, so an undo brings its row back."""
        taught = self._library.predictor.training_set.taught
        waiting = (x for x in self._suggested if x not in taught and x not in self._skipped)
        if (text := next(waiting, None)) is None and not (self._is_finding or self.is_exhausted):
            self._find()
        return text

    def skip(self, text: str) -> None:
        self._skipped.add(text)
        self.changed()

    def _find(self) -> None:
        once_learned, seen = self._library.once_learned(), set(self._suggested)

        def find() -> list[str]:
            predictor = once_learned()
            rest = [
                x for x in self._texts if x not in seen and x not in predictor.training_set.taught
            ]
            pool = spread(rest, SIZE, len(seen))
            return [pool[i] for i in wordmote.suggest(pool, ROUND, predictor.classifier)]

        def found(texts: list[str]) -> None:
            self._suggested += texts
            self._is_finding, self.is_exhausted = False, not texts
            self.changed()

        self._is_finding = True
        self._finder.submit(find, found)
