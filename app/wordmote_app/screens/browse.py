"""A file's rows: the list, and one row with its explanation."""

from collections.abc import Sequence
from typing import Any

from kivy.clock import Clock
from kivy.properties import BooleanProperty, NumericProperty, ObjectProperty, StringProperty

from wordmote_app.context import Context
from wordmote_app.screens.answer import correct, correct_from_list
from wordmote_app.screens.asking import ChoicePage, LabelChoicePage, with_a_classifier
from wordmote_app.screens.page import Page
from wordmote_app.state.job import Job
from wordmote_app.state.predictor import SHOWN_LABELS, Answer, offered
from wordmote_app.state.training_set import Labels
from wordmote_app.state.values import described
from wordmote_app.state.worksheet import Filter
from wordmote_app.theme import tone_of
from wordmote_app.widgets.parts import load_layout
from wordmote_app.widgets.rows import Item, Option
from wordmote_app.wording import UNLABELLED, brief, counted, percent

PAUSE_SECONDS = 0.3  # In typing, before a search starts.
SHOWN_CHARACTERS = 1500
MOST_AT_ONCE = 2000  # Rows that one tap teaches. Each later correction learns them all again.


class BrowsePage(Page):
    waits = teaches = True
    filter = ObjectProperty(Filter(), rebind=True)
    label = StringProperty()
    scored = BooleanProperty(False)
    searched = NumericProperty(1)
    empty = StringProperty()
    selecting = BooleanProperty(False)
    selected = NumericProperty()

    def __init__(self, context: Context, job: Job, place: int = 0) -> None:
        """The list goes to `place` as soon as it has that many rows."""
        assert job.worksheet
        self.context, self.job, self._worksheet = context, job, job.worksheet
        self._offered: dict[int, Labels] = {}  # By row, until the list is another.
        self._selection: set[int] = set()
        self._place = place
        self.search_soon = Clock.create_trigger(lambda _: self.search(), PAUSE_SECONDS)
        super().__init__(context.library, job)

    def refresh(self) -> None:
        job = self.job
        job.keep_up()
        wanted, is_new = job.filter, job.filter != self.filter
        if is_new:
            self._offered.clear()
            self._selection.clear()
        if is_new and not self.ids.query.field.focus:
            self.ids.query.text = wanted.query
        self.filter, self.searched, self._rows = wanted, job.searched, job.rows
        self.label = UNLABELLED if wanted.unlabelled else brief(wanted.label or "All labels", 14)
        self.scored = wanted.mistakes or job.summary.scored > 0
        self.title = counted(len(job.rows), "row") if job.searched else "Rows"
        if wanted.topic:
            self.title = f"{wanted.topic.name} · {len(job.rows):,}"
        if job.is_relearning:
            self.title = f"Learning… {self.title}"
        self.selected = len(self._selection)
        self.empty = "No row matches." if job.searched == 1 else "Looking…"
        self.ids.rows.show(len(job.rows), self._item, from_top=is_new)
        if 0 < self._place < len(job.rows):
            self.ids.rows.start_at(self._place)
            self._place = 0

    def first_focus(self) -> Any:
        return self.ids.rows.__self__

    def shortcuts(self) -> dict[str, Any]:
        return {"f": lambda: setattr(self.ids.query.field, "focus", True), "s": self.save}

    def narrow(self, **changes: Any) -> None:
        self.job.select(self.job.filter._replace(**changes))

    def search(self) -> None:
        if (query := self.ids.query.text.strip()) != self.job.filter.query:
            self.narrow(query=query)

    def choose_label(self) -> None:
        navigator, counts = self.context.navigator, self.job.summary.counts
        choices: list[tuple[Item, Any]] = [
            (Item("All labels"), {"label": None, "unlabelled": False})
        ]
        for label, count in counts.most_common():
            item = Item(UNLABELLED if label is None else label, counted(count, "row"))
            choices.append((item, {"label": label, "unlabelled": label is None}))
        navigator.open(ChoicePage(navigator, "Show", choices, lambda x: self.narrow(**x)))

    def open(self, place: int) -> None:
        if self.selecting:
            self._selection ^= {self._rows[place]}
            self.refresh()
        else:
            self.context.navigator.open(RowPage(self.context, self.job, self._rows, place))

    def save(self) -> None:
        job = self.job
        self.context.saver.save(f"{job.stem}-rows", f".{job.form}", job.writer(self._rows))

    def select(self, count: int | None) -> None:
        """Selects the first `count` rows. None ends the selecting."""
        self.selecting, self._selection = count is not None, set(self._rows[: count or 0])
        self.refresh()

    def label_selection(self) -> None:
        context, texts = self.context, self._worksheet.sheet.texts
        if len(self._selection) > MOST_AT_ONCE:
            context.navigator.notify(
                f"Select at most {MOST_AT_ONCE:,}. Rows like them will follow."
            )
            return
        chosen = list(dict.fromkeys(texts[row] for row in sorted(self._selection) if texts[row]))

        def teach(label: str | None) -> None:
            self.select(None)
            context.teacher.teach(chosen, () if label is None else (label,))

        def ask() -> None:
            context.navigator.open(LabelChoicePage(context, (), teach))

        with_a_classifier(context, self.job.stem, ask)

    def correct(self, place: int, label: str | None) -> None:
        """None asks for the whole list of labels."""
        if self.selecting:
            self.select(place + 1)
            return
        row = self._rows[place]
        text = self._worksheet.sheet.texts[row]
        if answer := self._worksheet.answer(row, self.context.library.predictor):
            if label is None:
                correct_from_list(self.context, text, answer)
            else:
                correct(self.context, text, answer, label)

    def _item(self, place: int) -> Item:
        row, worksheet = self._rows[place], self._worksheet
        text, answer = (
            worksheet.sheet.texts[row],
            worksheet.answer(row, self.context.library.predictor),
        )
        facts = [f"Row {number:,}"] if (number := worksheet.sheet.numbers[row]) else []
        if self.scored and (truth := worksheet.truth(row)):
            facts.append(f"file: {truth}")
        if answer is None:
            facts.append("not answered yet")
        elif answer.taught:
            facts.append("taught" if answer.labels else "taught: none of these")
        else:
            facts.append(f"{percent(answer.confidence)} sure" if answer.labels else "no label")
        if answer and answer.entities:
            facts.append(described(answer.entities, self.context.library.predictor.classifier))
        if self.selecting:
            facts += answer.labels if answer else ()
            icon, tone = ("check", "accent") if row in self._selection else ("unchosen", "muted")
            return Item(text or "(empty)", " · ".join(facts), icon, tone, (Option("All to here"),))
        options = self._options(row, answer) if answer and text else ()
        return Item(text or "(empty)", " · ".join(facts), options=options)

    def _options(self, row: int, answer: Answer) -> tuple[Option, ...]:
        labels = self.context.library.predictor.labels
        before = self._offered.get(row, ())
        shown = self._offered[row] = offered(answer, labels, SHOWN_LABELS - 1, before)
        options = [Option(x, x, x in answer.labels, tone_of(x)) for x in shown]
        return (*options, Option("…")) if len(shown) < len(labels) else tuple(options)


class RowPage(Page):
    teaches = True
    text = StringProperty()
    facts = StringProperty()
    fault = StringProperty()
    place = NumericProperty()

    def __init__(self, context: Context, job: Job, rows: Sequence[int], place: int) -> None:
        assert job.worksheet
        self.context, self._worksheet, self.rows = context, job.worksheet, rows
        super().__init__(context.library, place=place)
        self.ids.answer.attach(context)

    def refresh(self) -> None:
        row, sheet = self.rows[self.place], self._worksheet.sheet
        text, fault = sheet.texts[row], sheet.faults.get(row)
        self.title = f"Row {sheet.numbers[row]:,}" if sheet.numbers[row] else "An empty row"
        self.text = brief(text, SHOWN_CHARACTERS) or "(empty)"
        self.fault = Answer((), 0, reason=fault).sentence
        cells = zip(sheet.choices, sheet.rows[row], strict=True)
        others = [
            (c.name, x) for i, (c, x) in enumerate(cells) if x and i not in sheet.text_columns
        ]
        self.facts = "\n".join(f"{brief(name, 30)}: {brief(cell)}" for name, cell in others[:8])
        # In a frame of its own, as the page is slow enough to make.
        Clock.schedule_once(lambda _: self.ids.answer.show("" if fault else text))

    def step(self, way: int) -> None:
        self.place = min(max(self.place + way, 0), len(self.rows) - 1)
        self.refresh()

    def shortcuts(self) -> dict[str, Any]:
        return {"c": self.ids.answer.copy}


load_layout(__file__)
