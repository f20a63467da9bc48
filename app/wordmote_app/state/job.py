"""The file that is being worked through, from its reading to its saved results."""

import math
import time
from collections.abc import Callable, Generator, Sequence
from functools import partial
from pathlib import Path
from typing import BinaryIO

from kivy.clock import Clock

from wordmote.inbox.sample import Progress
from wordmote.learning.teach import MOST_UNLABELLED
from wordmote.tables import Question, Reading
from wordmote.tables.labels import LabelColumns
from wordmote_app.host import Document
from wordmote_app.state.changing import Changing
from wordmote_app.state.grouping import Edits, Grouping, spread
from wordmote_app.state.library import Library
from wordmote_app.state.predictor import Predictor
from wordmote_app.state.settings import Settings
from wordmote_app.state.sheet import Sheet, read_sheet
from wordmote_app.state.training_set import Labels
from wordmote_app.state.worker import Worker
from wordmote_app.state.worksheet import Filter, Summary, Worksheet

Ask = Callable[[Question, Reading, Callable[[Reading], None]], None]
COUNT_PACE = 5  # While rows are being answered, counting them gets a fifth of the time.


class Job(Changing):
    def __init__(
        self, library: Library, settings: Settings, notify: Callable[[str], None], ask: Ask
    ) -> None:
        super().__init__()
        self._library, self._settings, self._ask = library, settings, ask
        self._runner = Worker(self._fail)
        self._counter, self._selector = Worker(notify), Worker(notify)
        self._topics: Grouping | None = None
        self._count_later = Clock.create_trigger(self._count_if_due, 0.1)
        self._clear()

    @property
    def stem(self) -> str:
        return Path(self.document.name).stem if self.document else ""

    @property
    def form(self) -> str:
        """Of the results: a workbook gives a workbook."""
        return "xlsx" if self.document and self.document.name.lower().endswith(".xlsx") else "csv"

    @property
    def is_relearning(self) -> bool:
        """Whether the answers on show are about to change."""
        if not (self.worksheet and self.summary.answered):
            return False
        is_answered = self.summary.answered == len(self.worksheet.sheet.rows)
        return self._library.busy or self.working and is_answered

    def close(self) -> None:
        self._library.count_as_unlabelled(())
        self._clear()

    def _clear(self) -> None:
        if self._topics:
            self._topics.cancel()
        self._topics, self.edits = None, Edits()
        for worker in (self._runner, self._counter, self._selector):
            worker.cancel()
        self.document: Document | None = None
        self.worksheet: Worksheet | None = None
        self.summary, self.progress, self.problem = Summary(), 0.0, ""
        self.working = self.stopped = False
        self.filter, self.searched = Filter(), 1.0
        self.rows: Sequence[int] = ()  # Those that pass the filter.
        self._answering: object = None
        self._counted: object = None
        self._count_due = 0.0
        self._classifier_path = ""
        self.changed()

    def open(self, document: Document, reading: Reading | None = None) -> None:
        edits = self.edits if document is self.document else Edits()
        self._clear()
        self.edits = edits
        self.document, self.reading, self.working = document, reading or Reading(), True
        asked = self.reading

        def steps() -> Generator[tuple[Sheet | Question, float], None, None]:
            try:
                with self._settings.scratch() as folder:
                    yield from read_sheet(document.local(folder), asked)
            except Question as question:
                yield question, 0.0

        def finish(last: tuple[Sheet | Question, float]) -> None:
            if isinstance(found := last[0], Question):
                self.close()
                self._ask(found, asked, partial(self.open, document))
            else:
                self.worksheet, self.working = Worksheet(found), False
                self._library.count_as_unlabelled(spread(found.texts, MOST_UNLABELLED))
                self.changed()  # The rows are answered once a page shows them.

        self._runner.follow(steps(), lambda step: self._show_progress(step[1]), finish)

    def keep_up(self) -> None:
        """Brings the answers in line with the classifier, which may have learned, or be another."""
        worksheet, predictor = self.worksheet, self._library.predictor
        if worksheet is None:
            return
        if self._classifier_path != (path := self._library.in_use["classifier"]):
            self._runner.cancel()
            worksheet.forget_answers()
            self._classifier_path, self._answering, self.summary = path, None, Summary()
            self.working = self.stopped = False
            # The old classifier's labels mean nothing to this one.
            self.select(Filter(query=self.filter.query, topic=self.filter.topic))
        if (
            predictor.classifier
            and predictor.classifier is not self._answering
            and not self.stopped
        ):
            self._answering, self.working = predictor.classifier, True
            steps = worksheet.catch_up(predictor.classifier)
            self._runner.follow(steps, self._count_if_due, self._finish)
        if predictor is not self._counted:
            self._count()

    def stop(self) -> None:
        """The rows that are done stay, to look through and to save."""
        if self.worksheet is None:
            self.close()
        else:
            self._runner.cancel()
            self.stopped, self._answering = True, None
            self._finish()

    def resume(self) -> None:
        self.stopped = False
        self.keep_up()
        self.changed()

    def score_against(self, columns: LabelColumns | None) -> None:
        if self.worksheet:
            self.worksheet.label_columns = columns
            self._count()

    def select(self, wanted: Filter) -> None:
        """The rows then hold still while they are corrected, until this is called again."""
        if self.worksheet is None:
            return

        def show(step: tuple[Sequence[int], float]) -> None:
            self.rows, self.searched = step
            self.changed()

        if wanted != self.filter:
            self.rows, self.searched = (), 0.0
        self.filter = wanted
        self._selector.follow(self.worksheet.select(wanted, self._library.predictor), show, show)
        self.changed()

    def topics(self) -> Grouping:
        """Of all the rows. They are found once for each file."""
        assert self.worksheet
        if self._topics is None:
            texts = self.worksheet.sheet.texts
            self._topics = Grouping(texts, lambda: range(len(texts)), self.edits)
        return self._topics

    def topics_with_no_label(self) -> Grouping:
        assert self.worksheet
        finished = self._finished()

        def rows() -> Sequence[int]:
            worksheet, predictor = finished()
            found, _ = next(worksheet.select(Filter(unlabelled=True), predictor))
            taught = predictor.training_set.taught
            return [row for row in found if worksheet.sheet.texts[row] not in taught]

        return Grouping(self.worksheet.sheet.texts, rows, Edits())

    def writer(self, rows: Sequence[int] | None = None) -> Callable[[BinaryIO], None]:
        """Writes the results of the `rows`, or of them all."""
        finished, form = self._finished(), self.form

        def write(file: BinaryIO) -> None:
            worksheet, predictor = finished()
            worksheet.write(file, form, predictor, rows)

        return write

    def counter(self) -> Callable[[Progress], list[Labels]]:
        """For a worker: each row's labels, once all that is taught is learned."""
        finished = self._finished(whole=True)

        def count(progress: Progress) -> list[Labels]:
            worksheet, predictor = finished()
            return worksheet.labels(predictor)

        return count

    def _finished(self, whole: bool = False) -> Callable[[], tuple[Worksheet, Predictor]]:
        """For a worker: answers that reflect all that is taught.

        Rows that a stop left have none, unless the `whole` file is wanted.
        """
        assert self.worksheet
        worksheet, stopped = self.worksheet.snapshot(), self.stopped and not whole
        once_learned = self._library.once_learned()

        def finish() -> tuple[Worksheet, Predictor]:
            if classifier := (predictor := once_learned()).classifier:
                for _ in worksheet.catch_up(classifier, only_old=stopped):
                    pass
            return worksheet, predictor

        return finish

    def _show_progress(self, share: float) -> None:
        self.progress = share
        self.changed()

    def _count_if_due(self, _: object) -> None:
        """A count reads every row, and cancels the last. Begun too often, none would finish."""
        if time.monotonic() >= self._count_due:
            self._count()
        elif self.worksheet and self.working:
            self._count_later()

    def _count(self) -> None:
        began, self._count_due = time.monotonic(), math.inf

        def show(summary: Summary) -> None:
            self._count_due = began + COUNT_PACE * (time.monotonic() - began)
            grew, self.summary = summary.answered > self.summary.answered, summary
            if grew and self.filter.uses_answers:
                self.select(self.filter)
            self.changed()

        if worksheet := self.worksheet:
            predictor = self._counted = self._library.predictor
            self._counter.submit(partial(worksheet.summary, predictor), show)
            self._show_progress(worksheet.progress(predictor.classifier))

    def _finish(self, _: None = None) -> None:
        self.working = False
        self._count()

    def _fail(self, problem: str) -> None:
        self.stop()
        self.problem = problem
        self.changed()
