"""Classifies a file, charts its labels and saves the results."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kivy.clock import Clock
from kivy.properties import NumericProperty, OptionProperty, StringProperty

from wordmote_app.host import Document
from wordmote_app.library import file_name
from wordmote_app.settings import without_copy_folders
from wordmote_app.tally import Tally
from wordmote_app.widgets import Bar, Page, load_layout
from wordmote_app.wording import brief, counted, percent
from wordmote_app.worker import Worker

if TYPE_CHECKING:
    from wordmote_app.app import WordmoteApp

SUFFIXES = (".txt", ".csv", ".tsv", ".json", ".jsonl", ".gz", ".xlsx")
CHARTED_LABELS = 10


def chart(counts: Counter[str | None], most: int) -> list[Bar]:
    """The commonest labels, then the other labels together, then the abstentions."""
    labelled = [(label, count) for label, count in counts.most_common() if label is not None]
    rows, rest = labelled[:most], labelled[most:]
    longest = max((count for _, count in rows), default=1)
    if rest:
        rows.append((counted(len(rest), "other label"), sum(count for _, count in rest)))
    if counts[None]:
        rows.append(("No answer", counts[None]))
    return [Bar(name, n / longest, f"{n:,}  ·  {percent(n / counts.total())}") for name, n in rows]


class FilesScreen(Page):
    step = OptionProperty("start", options=["start", "running", "column", "done"])
    name = StringProperty()
    status = StringProperty()
    problem = StringProperty()
    progress = NumericProperty()
    uncharted = NumericProperty()

    def __init__(self, app: "WordmoteApp") -> None:
        super().__init__()
        self._app = app
        self._runner, self._saver = Worker(self.cancel), Worker(app.notify)
        self._tally: Tally | None = None
        self._watch = Clock.create_trigger(self._show_progress, 0.2, interval=True)
        self._waiting: Document | None = None
        app.library.bind(classifier=self._start_waiting)

    def choose(self) -> None:
        self._app.host.open_document(SUFFIXES, self.start)

    def start(self, document: Document, column: str | None = None) -> None:
        self.cancel()
        if (classifier := self._app.library.classifier) is None:
            self._waiting = document
            return
        tally = self._tally = Tally(classifier, document, column)
        self.name, self.step, self._charted = brief(document.name), "running", CHARTED_LABELS
        self._show_progress()
        self._watch()
        folder = self._app.settings.copy_folder()
        self._runner.submit(lambda: tally.run(folder), lambda _: self._finish(tally))

    def use_column(self, column: str) -> None:
        if self._tally:
            self.start(self._tally.document, column)

    def cancel(self, problem: str = "") -> None:
        self._runner.cancel()
        self._watch.cancel()
        if self._tally:
            self._tally.cancelled = True
        self._tally, self.step, self.problem = None, "start", problem
        self.ids.chart.show([])

    def chart_more(self) -> None:
        self._charted += 100
        self._show_progress()

    def save(self) -> None:
        if tally := self._tally:
            name = f"{Path(tally.document.name).stem}-results.csv"
            self._app.host.create_document(name, partial(self._write, tally))

    def _write(self, tally: Tally, target: Document) -> None:
        self._saver.submit(
            lambda: tally.save(target), lambda name: self._app.notify(f"Saved {name}.")
        )

    def _start_waiting(self, *_: Any) -> None:
        """A file may be shared with the app before its classifier has loaded."""
        document, self._waiting = self._waiting, None
        if document:
            self.start(document)

    def _show_progress(self, *_: Any) -> None:
        if tally := self._tally:
            counts, self.progress = tally.counts, tally.progress
            self.status = (
                f"{counted(counts.total(), 'row')}  ·  {brief(file_name(tally.classifier))}"
            )
            self.uncharted = max(len(counts.keys() - {None}) - self._charted, 0)
            self.ids.chart.show(chart(counts, self._charted))

    def _finish(self, tally: Tally) -> None:
        self._watch.cancel()
        self._show_progress()
        self.ids.columns.selected, self.ids.columns.choices = (
            tally.column or "",
            tally.columns[:100],
        )
        self.problem = brief(without_copy_folders(tally.note), 400)
        self.step = "column" if tally.column is None else "done"


load_layout(__file__)
