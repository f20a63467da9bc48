"""Looks up a word, works out a sum of words, or compares two phrases."""

from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from kivy.clock import Clock
from kivy.properties import BooleanProperty, ObjectProperty, StringProperty

from wordmote import load_vectors
from wordmote_app.widgets import Bar, Page, load_layout
from wordmote_app.wording import brief, size
from wordmote_app.worker import Worker

if TYPE_CHECKING:
    from wordmote_app.app import WordmoteApp

# What the boxes of each mode hold at first.
OPENINGS = {
    "Look up": ("penguin", ""),
    "Arithmetic": ("king - man + woman", ""),
    "Compare": ("red wine", "merlot"),
}
NEIGHBOURS = 5


@dataclass(frozen=True)
class Finding:
    """What a question comes to without a scan of the vocabulary."""

    codes: str = ""
    integer: str = ""
    integer_note: str = ""
    cosine: float = 0.0
    reading: str = ""
    share_read: float = 0.0


def find(path: str, first: str, second: str | None) -> Finding:
    # Opened afresh, so that the count of bytes is this question's own.
    vectors = load_vectors(path)
    vector = vectors.evaluate(first)
    cosine = 0.0 if second is None else vectors.related(vector, vectors.evaluate(second))
    codes = (vectors.codes(first) if first in vectors else None) or []
    digits = str(Decimal(int(vector)))  # str(int) refuses more than 4,300 digits.
    bundle = vectors.bundle
    share = bundle.bytes_read / bundle.size
    return Finding(
        codes=" ".join(f"{code:0{len(str(max(codes)))}}" for code in codes),
        integer=digits if len(digits) < 70 else f"{digits[:40]}…{digits[-20:]}",
        integer_note=f"{len(digits):,} digits that hold all {vectors.dimensions:,} dimensions",
        cosine=cosine,
        reading=f"Read {size(bundle.bytes_read)} of {size(bundle.size)}",
        share_read=share,
    )


class WordsScreen(Page):
    mode = StringProperty()
    finding = ObjectProperty(Finding(), rebind=True)
    headline = StringProperty()
    problem = StringProperty()
    # The neighbours on show are those of an earlier question, and are dimmed.
    scanning = BooleanProperty(False)

    def __init__(self, app: "WordmoteApp") -> None:
        super().__init__()
        self._library = app.library
        self._finder, self._scanner = Worker(self._clear), Worker(self._clear)
        self._texts = dict(OPENINGS)
        self._fields = self.ids.first.field, self.ids.second.field
        self._refresh = Clock.create_trigger(self._ask, -1)
        for field in self._fields:
            field.bind(text=self._refresh)
        self._library.bind(vectors=self._refresh)
        self.ids.modes.choices = list(OPENINGS)
        self.switch("Look up")

    def switch(self, mode: str) -> None:
        if self.mode:
            self._texts[self.mode] = self._fields[0].text, self._fields[1].text
        self.mode = mode
        self._fields[0].text, self._fields[1].text = self._texts[mode]
        self._clear()
        self._refresh()

    def _ask(self, *_: Any) -> None:
        vectors, first = self._library.vectors, self._fields[0].text.strip()
        second = self._fields[1].text.strip() if self.mode == "Compare" else None
        if vectors is None or not first or second == "":
            self._clear()
            return
        self._finder.submit(lambda: find(vectors.bundle.path, first, second), self._show_finding)
        if second is None:
            self.scanning = True
            self._scanner.submit(lambda: vectors.nearest(first, NEIGHBOURS), self._show_nearest)

    def _clear(self, problem: str = "") -> None:
        self._finder.cancel()
        self._scanner.cancel()
        self.finding, self.headline, self.problem = Finding(), "", problem
        self.scanning = False
        self.ids.nearest.show([])

    def _show_finding(self, finding: Finding) -> None:
        self.finding, self.problem = finding, ""
        if self.mode == "Compare":
            self.headline = f"{finding.cosine:.2f}"

    def _show_nearest(self, nearest: list[tuple[str, float]]) -> None:
        self.scanning = False
        if self.mode == "Arithmetic" and nearest:
            self.headline = brief(nearest[0][0])
        self.ids.nearest.show([Bar(word, cosine, f"{cosine:.2f}") for word, cosine in nearest])


load_layout(__file__)
