"""Classifies a file, and sums it up: the count of each label, and the score if it has one."""

from functools import partial
from pathlib import Path
from typing import Any

from kivy.properties import BooleanProperty, NumericProperty, StringProperty

from wordmote.tables.labels import LabelColumns
from wordmote_app.context import Context
from wordmote_app.host import Document
from wordmote_app.screens.asking import ChoicePage, ask, ask_encoding
from wordmote_app.screens.browse import BrowsePage
from wordmote_app.screens.page import Page
from wordmote_app.state.job import Job
from wordmote_app.state.sheet import SUFFIXES, Sheet
from wordmote_app.state.worksheet import Filter, Summary
from wordmote_app.theme import tone_of
from wordmote_app.widgets.parts import Bar, load_layout
from wordmote_app.widgets.rows import Item
from wordmote_app.wording import NO_ANSWER, brief, counted, percent, plain_message

CHARTED_LABELS = 6


def chart(summary: Summary) -> list[Bar]:
    """The commonest labels, the others together, and the abstentions, as shares of all the rows."""

    def bar(name: str, count: int, tone: str, key: Filter | None) -> Bar:
        share = count / summary.answered
        return Bar(name, share, f"{count:,}  ·  {percent(share)}", tone, key=key)

    labelled = [(label, n) for label, n in summary.counts.most_common() if label is not None]
    bars = [bar(x, n, tone_of(x), Filter(label=x)) for x, n in labelled[:CHARTED_LABELS]]
    if rest := [count for _, count in labelled[CHARTED_LABELS:]]:
        bars.append(
            bar(counted(len(rest), "other label"), min(sum(rest), summary.answered), "muted", None)
        )
    if summary.counts[None]:
        bars.append(bar(NO_ANSWER, summary.counts[None], "muted", Filter(unlabelled=True)))
    return bars


def named(sheet: Sheet, columns: list[int]) -> str:
    return " + ".join(sheet.choices[i].name for i in columns)


class FilesPage(Page):
    waits = True
    name = StringProperty()
    form = StringProperty("csv")  # Of the results: a workbook gives a workbook.
    status = StringProperty()
    problem = StringProperty()
    note = StringProperty()
    progress = NumericProperty()
    working = BooleanProperty(False)
    unfinished = BooleanProperty(False)
    has_rows = BooleanProperty(False)
    # The names of the columns in use, if the file has more than one.
    text_column = StringProperty()
    label_column = StringProperty()
    guessed_encoding = BooleanProperty(False)
    score = StringProperty()
    score_note = StringProperty()
    mistakes = NumericProperty()

    def __init__(self, context: Context) -> None:
        self.context, navigator = context, context.navigator
        self.job = Job(context.library, context.settings, navigator.notify, partial(ask, navigator))
        super().__init__(context.library, self.job, title="Files", role="classifier")

    def shortcuts(self) -> dict[str, Any]:
        return {"o": self.choose, "s": self.save, "f": partial(self.browse, Filter())}

    def choose(self) -> None:
        self.context.host.open_document(SUFFIXES, self.start)

    def start(self, document: Document) -> None:
        self.context.saver.classified = [document]
        self.form = "xlsx" if document.name.lower().endswith(".xlsx") else "csv"
        self.job.open(document)

    def browse(self, wanted: Filter | None) -> None:
        """None leads to the list of all the labels."""
        if self.job.worksheet:
            self.job.select(wanted or Filter())
            self.context.navigator.open(page := BrowsePage(self.context, self.job))
            if wanted is None:
                page.choose_label()

    def save(self) -> None:
        if self.job.worksheet and self.job.document:
            stem = Path(self.job.document.name).stem
            self.context.saver.save(f"{stem}-results", f".{self.form}", self.job.writer(self.form))

    def choose_text_column(self) -> None:
        job, document = self.job, self.job.document
        if job.worksheet and document:
            sheet = job.worksheet.sheet
            choices = [(Item(x.name, x.sample), x.value) for x in sheet.choices]
            in_use = tuple(sheet.choices[i].value for i in sheet.text_columns)
            choices += (
                (Item(f"Add {x.name}", f"Read it after {self.text_column}"), (*in_use, x.value))
                for x in sheet.choices
                if x.value not in in_use
            )
            self._ask(
                "Which is the text?",
                choices,
                lambda value: job.open(document, job.reading._replace(column=value)),
            )

    def choose_encoding(self) -> None:
        job = self.job
        if job.worksheet and job.document:
            again = partial(job.open, job.document)
            ask_encoding(self.context.navigator, job.worksheet.sheet.encodings, job.reading, again)

    def choose_label_column(self) -> None:
        if self.job.worksheet:
            sheet = self.job.worksheet.sheet
            choices: list[tuple[Item, LabelColumns | None]] = [(Item("None"), None)]
            if (found := sheet.label_columns) and len(found.positions) > 1:
                choices.append((Item(named(sheet, found.positions), "together"), found))
            for i, column in enumerate(sheet.choices):
                choices.append((Item(column.name, column.sample), LabelColumns([i])))
            self._ask("The right answers", choices, self.job.score_against)

    def refresh(self) -> None:
        job, library = self.job, self.context.library
        job.keep_up()
        summary, sheet = job.summary, job.worksheet and job.worksheet.sheet
        self.name = brief(job.document.name, 100) if job.document else ""
        self.problem = job.problem or (library.obstacle if sheet else "")
        self.working, self.progress, self.has_rows = job.working, job.progress, bool(sheet)
        self.unfinished = job.stopped and job.progress < 1
        self.status, self.note, self.text_column = "Reading…", "", ""
        self.guessed_encoding = bool(sheet and sheet.encodings)
        self.ids.chart.show(chart(summary))
        if job.worksheet and sheet:
            self.status = counted(len(sheet.rows), "row")
            if summary.answered < len(sheet.rows):
                self.status = f"{summary.answered:,} of {self.status} answered"
            elif job.is_relearning:
                self.status += "  ·  learning what you taught…"
            self.note = brief(plain_message(" ".join(sheet.notes)), 400)
            if len(sheet.columns) > 1:
                labels = job.worksheet.label_columns
                self.text_column = brief(named(sheet, sheet.text_columns), 22)
                self.label_column = brief(named(sheet, labels.positions), 18) if labels else "none"
        self._show_score(summary)

    def _show_score(self, summary: Summary) -> None:
        right, self.mistakes = summary.scored - summary.mistakes, summary.mistakes
        self.score = f"{percent(right / summary.scored)} right" if summary.scored else ""
        notes = [f"{right:,} of {summary.scored:,} answers match the file's."] * bool(self.score)
        if summary.taught:
            notes.append(f"The score leaves out {counted(summary.taught, 'row')} that you taught.")
        worksheet = self.job.worksheet
        if summary.answered and not notes and worksheet and worksheet.label_columns:
            notes.append(f"No score: “{self.label_column}” has none of this classifier's labels.")
        self.score_note = " ".join(notes)

    def _ask(self, title: str, choices: list[tuple[Item, Any]], chosen: Any) -> None:
        self.context.navigator.open(ChoicePage(self.context.navigator, title, choices, chosen))


load_layout(__file__)
