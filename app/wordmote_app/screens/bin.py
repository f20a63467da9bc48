"""What has been deleted, to restore or to delete for good."""

from functools import partial

from wordmote_app.context import Context
from wordmote_app.screens.asking import confirm
from wordmote_app.screens.page import Page
from wordmote_app.state.bin import Binned
from wordmote_app.state.worker import Worker
from wordmote_app.widgets.parts import load_layout
from wordmote_app.widgets.rows import Item, Option
from wordmote_app.wording import counted


class BinPage(Page):
    def __init__(self, context: Context) -> None:
        self.context, self._reader = context, Worker(context.navigator.notify)
        super().__init__(context.library, title="Bin")

    def refresh(self) -> None:
        self._reader.submit(self.context.teacher.bin.contents, self._show)

    def choose(self, index: int, restores: bool) -> None:
        context, binned = self.context, self._contents[index]
        if restores:
            context.navigator.show("teach")
            context.teacher.restore(binned)
        else:
            question = f"Delete {binned.title} for good? That can't be undone."
            confirm(context.navigator, "Delete", question, partial(context.teacher.destroy, binned))

    def _show(self, contents: list[Binned]) -> None:
        def item(index: int) -> Item:
            title, count = contents[index].title, len(contents[index].contents.examples)
            options = Option("Restore", True, chosen=True), Option("Delete", False)
            return Item(title[0].upper() + title[1:], counted(count, "example"), options=options)

        self._contents = contents
        self.ids.rows.show(len(contents), item)


load_layout(__file__)
