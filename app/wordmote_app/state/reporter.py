"""The report of `wordmote report`, on the open file as the person has sorted it."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from typing import BinaryIO

from kivy.clock import mainthread

from wordmote.inbox.report import report
from wordmote.inbox.sample import Progress
from wordmote.tables import Question, Reading
from wordmote.tables.dates import find_dates
from wordmote_app.context import Context
from wordmote_app.state.changing import Changing
from wordmote_app.state.job import Ask, Job
from wordmote_app.state.worker import Worker

# For a worker: each row's labels.
Counter = Callable[[Progress], Sequence[Sequence[str]]]
Dates = list[date | None] | None
COUNTING = 0.7  # The share of the work that `report` leaves for finding the labels.


class Reporter(Changing):
    def __init__(self, context: Context, job: Job, ask: Ask) -> None:
        super().__init__()
        self._context, self._job, self._ask = context, job, ask
        self._dater = Worker(context.navigator.notify)
        self.progress: float | None = None  # Of the report that is being written.

    def save(self, noun: str, counter: Counter, reading: Reading | None = None) -> None:
        """Asks about the dates if they are in doubt, and then where to save."""
        job, navigator = self._job, self._context.navigator
        if not (job.worksheet and job.document):
            return
        sheet, name, asked = job.worksheet.sheet, job.document.name, reading or job.reading
        stem, page = job.stem, navigator.page

        def dated() -> Dates | Question:
            rows = list(map(sheet.as_read, range(len(sheet.rows)))) if sheet.typed else sheet.rows
            try:
                return find_dates(name, sheet.columns, rows, asked)  # type: ignore[arg-type]
            except Question as question:
                return question

        def write(dates: Dates, file: BinaryIO) -> None:
            try:
                self._show(0.0)
                labels = counter(lambda share: self._show(COUNTING * share))
                html = report(
                    sheet.texts,
                    labels,
                    dates,
                    f"Messages in {name}",
                    noun=noun,
                    progress=self._show,
                )
                file.write(html.encode(errors="replace"))
            finally:
                self._show(None)

        def go_on(found: Dates | Question) -> None:
            navigator.notify("")
            if navigator.page is not page:
                return
            if isinstance(found, Question):
                self._ask(found, asked, partial(self.save, noun, counter))
            else:
                note = "" if found else " It has no trend, as the file has no column of dates."
                self._context.saver.save(f"{stem}-report", ".html", partial(write, found), note)

        navigator.notify("Looking for dates…", lasting=True)
        self._dater.submit(dated, go_on)

    @mainthread
    def _show(self, share: float | None) -> None:
        self.progress = share
        self.changed()
