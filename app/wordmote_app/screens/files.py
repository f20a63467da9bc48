"""Classifies a file, and sums it up: the count of each label, and the score if it has one."""

from functools import partial
from typing import Any

from kivy.clock import Clock
from kivy.properties import BooleanProperty, NumericProperty, StringProperty

from wordmote.tables.labels import LabelColumns
from wordmote_app.context import Context
from wordmote_app.host import Document
from wordmote_app.screens.asking import ChoicePage, ask, ask_encoding, confirm, with_a_classifier
from wordmote_app.screens.browse import BrowsePage
from wordmote_app.screens.label_next import LabelNextPage
from wordmote_app.screens.page import Page
from wordmote_app.screens.topics import TopicsPage
from wordmote_app.state.bookmark import Bookmark
from wordmote_app.state.job import Job
from wordmote_app.state.library import BUILT_IN
from wordmote_app.state.reporter import Counter, Reporter
from wordmote_app.state.sheet import SUFFIXES, Sheet
from wordmote_app.state.worksheet import Filter, Summary
from wordmote_app.theme import tone_of
from wordmote_app.widgets.parts import Bar, load_layout
from wordmote_app.widgets.rows import Item
from wordmote_app.wording import UNLABELLED, brief, counted, percent, plain_message, quoted

CHARTED_LABELS = 6
TASKS = {TopicsPage: "topics", LabelNextPage: "labelling"}
REMEMBER_SECONDS = 20  # A Pi is often just switched off.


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
        bars.append(bar(UNLABELLED, summary.counts[None], "muted", Filter(unlabelled=True)))
    return bars


def named(sheet: Sheet, columns: list[int]) -> str:
    return " + ".join(sheet.choices[i].name for i in columns)


class FilesPage(Page):
    waits = teaches = True
    name = StringProperty()
    form = StringProperty("csv")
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
    unlabelled = StringProperty()  # How many rows fit no label, if any.

    def __init__(self, context: Context) -> None:
        self.context, navigator = context, context.navigator
        self.job = Job(context.library, context.settings, navigator.notify, partial(ask, navigator))
        self._returning: Bookmark | None = None  # Until its rows have been read.
        self._reporter = Reporter(context, self.job, partial(ask, navigator))
        super().__init__(
            context.library, self.job, self._reporter, title="Files", role="classifier"
        )
        self.remembering = Clock.schedule_interval(lambda _: self.remember(), REMEMBER_SECONDS)

    def shortcuts(self) -> dict[str, Any]:
        return {"o": self.choose, "s": self.save, "f": partial(self.browse, Filter())}

    def choose(self) -> None:
        self.context.host.open_document(SUFFIXES, self.start)

    def start(self, document: Document) -> None:
        self.context.saver.classified, self._returning = [document], None
        self.job.open(document)
        self.remember()

    def go_back_to(self, bookmark: Bookmark) -> None:
        document = self.context.host.recall(bookmark.address)
        self.context.saver.classified, self._returning = [document], bookmark
        self.job.open(document, bookmark.reading)
        self.job.edits = bookmark.topics

    def remember(self) -> None:
        """A file that could not be read is tried again next time: its stick may be back."""
        context, job = self.context, self.job
        address = job.document and context.host.address(job.document)
        bookmark: Bookmark | None
        if self._returning:
            bookmark = self._returning._replace(on_show=context.navigator.tab == "files")
        elif address:
            pages = context.navigator.pages("files")
            task = next((TASKS[type(x)] for x in pages if type(x) in TASKS), "")
            lists = [x.ids.rows for x in pages if type(x) is BrowsePage and not task]
            place = int(lists[0].offset // lists[0].row_height) if lists else 0
            on_show, wanted = context.navigator.tab == "files", job.filter if lists else None
            bookmark = Bookmark(address, job.reading, job.edits, on_show, wanted, place, task)
        else:
            bookmark = None
        if (saved := bookmark and bookmark.as_json()) != context.settings.bookmark:
            context.settings.bookmark = saved
            context.settings.save()

    def close(self) -> None:
        def close() -> None:
            self._returning = None
            self.job.close()
            self.remember()

        if self.job.edits.names or self.job.edits.dropped:
            question = "Close the file, and forget the changes to its topics? Classifiers are kept."
            confirm(self.context.navigator, "Close", question, close)
        else:
            close()

    def find_topics(self, of_unlabelled: bool) -> None:
        self.context.navigator.open(
            TopicsPage(self.context, self.job, of_unlabelled, self.remember)
        )

    def label_next(self) -> None:
        def begin() -> None:
            if self.job.worksheet:
                texts = self.job.worksheet.sheet.texts
                self.context.navigator.open(LabelNextPage(self.context, texts))

        with_a_classifier(self.context, self.job.stem, begin)

    def browse(self, wanted: Filter | None) -> None:
        """None leads to the list of all the labels."""
        if self.job.worksheet:
            self.job.select(wanted or Filter())
            self.context.navigator.open(page := BrowsePage(self.context, self.job))
            if wanted is None:
                page.choose_label()

    def save(self) -> None:
        if (job := self.job).worksheet:
            self.context.saver.save(f"{job.stem}-results", f".{job.form}", job.writer())

    def save_report(self) -> None:
        job, library = self.job, self.context.library
        if not (worksheet := job.worksheet):
            return
        by_topic = Item("By topic", "As in “Find topics”, with your changes", "topics")
        choices: list[tuple[Item, tuple[str, Counter]]] = [
            (by_topic, ("topic", job.topics().counter()))
        ]
        # Every report has the sentiment.
        if library.predictor.classifier and library.in_use["classifier"] != BUILT_IN["classifier"]:
            name = quoted(library.predictor.training_set.name)
            by_label = Item("By label", f"The answers of {name}", "label")
            choices.insert(0, (by_label, ("label", job.counter())))
        if worksheet.label_columns:
            by_column = Item("By the file's labels", f"In {quoted(self.label_column)}", "table")
            choices.append((by_column, ("label", lambda _: worksheet.truths())))
        question = (
            "One web page with the counts, moods, trends and typical messages. It quotes some rows."
        )
        navigator = self.context.navigator
        page = ChoicePage(navigator, "Report", choices, lambda x: self._reporter.save(*x), question)
        navigator.open(page)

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
        self.form = job.form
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
            if (share := self._reporter.progress) is not None:
                self.status += f"  ·  writing the report, {share:.0%}"
            self.note = brief(plain_message(" ".join(sheet.notes)), 400)
            if len(sheet.columns) > 1:
                labels = job.worksheet.label_columns
                self.text_column = brief(named(sheet, sheet.text_columns), 22)
                self.label_column = brief(named(sheet, labels.positions), 18) if labels else "none"
        self._show_score(summary)
        # Sentiment fits any text, so only unreadable rows would be counted.
        count = (
            summary.counts[None] if library.in_use["classifier"] != BUILT_IN["classifier"] else 0
        )
        self.unlabelled = f"{counted(count, 'row')} with no label" if count else ""
        if (
            (bookmark := self._returning)
            and sheet
            and (library.predictor.classifier or not library.busy)
        ):
            self._returning = None
            if bookmark.task == "topics":
                self.find_topics(False)
            elif bookmark.task == "labelling":
                self.label_next()
            elif bookmark.filter:
                job.select(bookmark.filter)
                self.context.navigator.open(BrowsePage(self.context, job, bookmark.place))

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
