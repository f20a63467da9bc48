"""A file's topics, to rename, merge and drop, and to turn into labels."""

from collections.abc import Callable
from functools import partial
from typing import Any

from kivy.properties import BooleanProperty, NumericProperty, StringProperty

from wordmote_app.context import Context
from wordmote_app.screens.asking import ChoicePage, NamePage
from wordmote_app.screens.browse import BrowsePage
from wordmote_app.screens.page import Page
from wordmote_app.state.grouping import Group
from wordmote_app.state.job import Job
from wordmote_app.state.training_set import TrainingSet
from wordmote_app.state.worksheet import Filter
from wordmote_app.widgets.parts import load_layout
from wordmote_app.widgets.rows import Item, Option
from wordmote_app.wording import counted, quoted


class TopicsPage(Page):
    waits = True
    working = BooleanProperty(False)
    progress = NumericProperty()
    empty = StringProperty()
    kept = NumericProperty()
    # Whether they are the topics of the rows with no label, which add to the classifier in use.
    adds = BooleanProperty(False)

    def __init__(
        self, context: Context, job: Job, adds: bool, remember: Callable[[], None]
    ) -> None:
        self.context, self._job, self._remember = context, job, remember
        self.grouping = job.topics_with_no_label() if adds else job.topics()
        super().__init__(self.grouping, adds=adds)
        if not (self.grouping.groups or self.grouping.working):
            self.grouping.find()

    def refresh(self) -> None:
        self._remember()
        grouping = self.grouping
        self._groups = groups = grouping.groups
        self.working, self.progress = grouping.working, grouping.progress
        self.kept = sum(not group.is_dropped for group in groups)
        self.title = counted(self.kept, "topic") if groups else "Topics"
        self.empty = grouping.problem or "No row has English words to go by."
        if grouping.working:
            self.empty = "Finding the topics…"
        self.ids.rows.show(len(groups), lambda index: self._item(groups[index]))

    def leave(self, focus: Any) -> None:
        super().leave(focus)
        if self.adds and self not in self.context.navigator.pages("files"):
            self.grouping.cancel()

    def first_focus(self) -> Any:
        return self.ids.rows.__self__

    def open(self, index: int) -> None:
        self._job.keep_up()
        self._job.select(Filter(topic=self._groups[index]))
        self.context.navigator.open(BrowsePage(self.context, self._job))

    def edit(self, index: int, action: str) -> None:
        navigator, grouping, group = self.context.navigator, self.grouping, self._groups[index]
        rename = partial(grouping.rename, group)
        if action == "Rename":
            hint = "This will be the name of its label."
            navigator.open(NamePage(navigator, "Rename the topic", hint, group.name, rename))
        elif action == "Merge":
            choices: list[tuple[Item, Any]] = [
                (Item(x.name, self._note(x)), partial(rename, x.name))
                for x in self._groups
                if x is not group and not x.is_dropped
            ]
            if len(group.parts) > 1:
                split = Item("Split it again", ", ".join(group.parts), "undo")
                choices.insert(0, (split, partial(grouping.split, group)))
            question = f"Put {quoted(group.name)} into which topic?"
            navigator.open(ChoicePage(navigator, "Merge", choices, lambda act: act(), question))
        else:
            grouping.drop_or_keep(group)

    def finish(self) -> None:
        context, predictor = self.context, self.context.library.predictor
        context.navigator.show("files")
        if self.adds:
            examples = self.grouping.examples(predictor.labels)
            message = f"Added {counted(self.kept, 'topic')} as labels."
            context.teacher.change(lambda old: old.teaching(*examples), message)
        else:
            context.teacher.create(TrainingSet(self._job.stem).adding(self.grouping.examples()))

    def _note(self, group: Group) -> str:
        return f"{counted(len(group.rows), 'row')} · {', '.join(group.keywords)}"

    def _item(self, group: Group) -> Item:
        options = (
            Option(x, x, chosen=x == "Drop" and group.is_dropped, tone="against")
            for x in ("Rename", "Merge", "Drop")
        )
        note = "Dropped: its rows get no label" if group.is_dropped else self._note(group)
        return Item(
            group.name,
            note,
            tone="against" if group.is_dropped else "muted",
            options=tuple(options),
        )


load_layout(__file__)
