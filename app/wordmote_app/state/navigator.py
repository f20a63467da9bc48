"""Which page is on show, and the notice over it."""

from collections.abc import Callable
from typing import Any, NamedTuple

from kivy.clock import Clock
from kivy.event import EventDispatcher
from kivy.properties import BooleanProperty, ObjectProperty, StringProperty

from wordmote_app.wording import drawable

TABS = ("classify", "teach", "files", "words", "help")


class Offer(NamedTuple):
    """A notice's button."""

    text: str
    act: Callable[[], None]


class Navigator(EventDispatcher):
    """Each tab has a stack of pages. Its first page is made at the first visit."""

    tab = StringProperty()
    page = ObjectProperty(None, rebind=True)
    can_go_back = BooleanProperty(False)
    notice = StringProperty()
    offer = ObjectProperty(None, allownone=True)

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

    def pages(self, tab: str) -> list[Any]:
        """A tab's stack, which is empty until its first visit."""
        return self._stacks.get(tab, [])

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

    def notify(self, message: str, offer: Offer | None = None, lasting: bool = False) -> None:
        """A `lasting` notice is for work under way, and stays until another takes its place."""
        self.notice, self.offer = drawable(message), offer
        self._expiry.cancel()
        if message and not lasting:
            self._expiry.timeout = 3 + len(message) / (20 if offer else 10)
            self._expiry()

    def _update(self) -> None:
        stack = self._stacks[self.tab]
        self.can_go_back, self.page = len(stack) > 1, stack[-1]
