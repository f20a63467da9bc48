"""Which page is on show, and the notice over it."""

from collections.abc import Callable
from typing import Any

from kivy.clock import Clock
from kivy.event import EventDispatcher
from kivy.properties import BooleanProperty, ObjectProperty, StringProperty

from wordmote_app.wording import drawable

TABS = ("classify", "teach", "files", "words", "help")


class Navigator(EventDispatcher):
    """Each tab has a stack of pages. Its first page is made at the first visit."""

    tab = StringProperty()
    page = ObjectProperty(None, rebind=True)
    can_go_back = BooleanProperty(False)
    notice = StringProperty()
    offers_undo = BooleanProperty(False)

    def __init__(self, first_page: Callable[[str], Any]) -> None:
        super().__init__()
        self._first_page = first_page
        self._stacks: dict[str, list[Any]] = {}
        self._expiry = Clock.create_trigger(lambda _: self.notify(""))

    def show(self, tab: str) -> Any:
        """Goes to a tab's first page, and returns it."""
        if tab not in self._stacks:
            self._stacks[tab] = [self._first_page(tab)]
        del self._stacks[tab][1:]
        self.tab = tab
        self._update()
        return self.page

    def visit(self, tab: str) -> None:
        """Goes back to where one was in another tab. Questions and forms do not wait there."""
        if tab == self.tab or tab not in self._stacks:
            self.show(tab)
        else:
            self._stacks[tab] = [page for page in self._stacks[tab] if page.waits]
            self.tab = tab
            self._update()

    def open(self, page: Any) -> None:
        self._stacks[self.tab].append(page)
        self._update()

    def back(self) -> bool:
        """One step towards the first page of all. False leaves the key to the system."""
        if self.can_go_back:
            self._stacks[self.tab].pop()
            self._update()
        elif self.tab != TABS[0]:
            self.show(TABS[0])
        else:
            return False
        return True

    def notify(self, message: str, offers_undo: bool = False) -> None:
        self.notice, self.offers_undo = drawable(message), offers_undo
        self._expiry.cancel()
        if message:
            self._expiry.timeout = 3 + len(message) / (20 if offers_undo else 10)
            self._expiry()

    def _update(self) -> None:
        stack = self._stacks[self.tab]
        self.can_go_back, self.page = len(stack) > 1, stack[-1]
