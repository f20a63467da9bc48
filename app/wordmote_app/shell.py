"""The frame round every page: tabs, title, notice, shortcuts and the on-screen keyboard."""

from collections.abc import Callable
from typing import Any

from kivy.clock import Clock
from kivy.core.window import Keyboard as SystemKeyboard
from kivy.core.window import Window
from kivy.metrics import dp
from kivy.properties import BooleanProperty, StringProperty
from kivy.uix.behaviors import FocusBehavior
from kivy.uix.boxlayout import BoxLayout
from kivy.uix.widget import Widget
from kivy.utils import platform

from wordmote_app.context import Context
from wordmote_app.screens.asking import ChoicePage, confirm
from wordmote_app.screens.bundle_picker import BundlePickerPage
from wordmote_app.state.navigator import TABS
from wordmote_app.state.typing import typing
from wordmote_app.theme import theme
from wordmote_app.widgets.field import Field
from wordmote_app.widgets.focus import Focus
from wordmote_app.widgets.keyboard import Keyboard
from wordmote_app.widgets.parts import Row, Surface, Tappable, load_layout
from wordmote_app.widgets.taps import Taps

KEY_NAMES = {code: name for name, code in SystemKeyboard.keycodes.items()} | {271: "enter"}


class Tab(Tappable, Widget):
    name = StringProperty()
    chosen = BooleanProperty(False)


class Notice(Surface, Row):
    def on_touch_down(self, touch: Any) -> bool:
        """What lies under a notice can't be seen, so it must not be tapped."""
        return super().on_touch_down(touch) or self.collide_point(*touch.pos)


class Shell(BoxLayout):
    in_use = StringProperty()  # The name of what the page works with.
    can_undo = BooleanProperty(False)
    can_redo = BooleanProperty(False)

    def __init__(self, context: Context, quit: Callable[[], None]) -> None:
        self.context, self.navigator, self.quit = context, context.navigator, quit
        super().__init__()
        for name in TABS:
            visit = Tab(name=name, on_release=lambda tab: self.navigator.visit(tab.name))
            self.ids.tabs.add_widget(visit)
        self.focus, self.taps = Focus(self), Taps(self)
        self._page: Any = None
        self._open: set[Any] = set()  # The pages in every tab's stack.
        self._keyboard = Keyboard() if typing.by_touch else None
        # Whether keys are how the app is being worked. If so, each new page takes the focus.
        self._by_keys = platform != "android" and not typing.by_touch
        self._keyed = False  # Whether a key, and not a tap, came last.
        self.navigator.bind(page=self._turn)
        context.library.bind(on_change=self._refresh)
        self._bindings: list[tuple[Any, dict[str, Any]]] = [
            (typing, {"field": self._field_changed, "on_refusal": self._refused}),
            (Window, {"on_key_down": self._key, "on_keyboard": self._back_key}),
        ]
        for source, handlers in self._bindings:
            source.bind(**handlers)

    def close(self) -> None:
        if self._page:
            self._page.leave(None)
        if typing.field:
            typing.field.focus = False
        for source, handlers in self._bindings:
            source.unbind(**handlers)

    def choose(self) -> None:
        self.navigator.open(BundlePickerPage(self.context, self._page.role))

    def ask_to_quit(self) -> None:
        confirm(self.navigator, "Quit", "Close the app? All that you taught is kept.", self.quit)

    def take_offer(self) -> None:
        offer = self.navigator.offer
        self.navigator.notify("")
        if offer:
            offer.act()

    def measure(self, *_: Any) -> None:
        self.padding = self.context.host.insets()

    def on_size(self, *_: Any) -> None:
        theme.wide = self.width >= dp(640)
        self.measure()
        Clock.schedule_once(self.measure, 0.5)  # Android works out its bars a moment later.

    def on_touch_down(self, touch: Any) -> bool:
        self._keyed = False
        if self.taps.is_second(touch):
            FocusBehavior.ignored_touch.append(touch)
            return True
        self.focus.move_to(None)
        return super().on_touch_down(touch)

    def _turn(self, _: Any, page: Any) -> None:
        had_ring = self.focus.widget is not None or self._keyed and isinstance(page, ChoicePage)
        if self._page:
            self._page.leave(typing.field or self.focus.widget)
        self._close_lists()
        if typing.field:
            typing.field.focus = False
        self.ids.stage.clear_widgets()
        self.focus.move_to(None)
        self.ids.stage.add_widget(page)
        self._page = page
        for tab in self.ids.tabs.children:
            tab.chosen = tab.name == self.navigator.tab
        self.navigator.notify("")
        page.bind(role=self._refresh)
        page.enter()
        self._refresh()
        # After the tap that opened the page has ended, since that takes the cursor away.
        Clock.schedule_once(lambda _: self._focus_on(page, had_ring))

    def _close_lists(self) -> None:
        were_open, self._open = self._open, {x for tab in TABS for x in self.navigator.pages(tab)}
        for page in were_open - self._open:
            if rows := page.ids.get("rows"):
                rows.close()

    def _focus_on(self, page: Any, had_ring: bool) -> None:
        if page is not self._page or typing.field or self.focus.widget:
            return
        target = self.focus.start()
        if had_ring or page.asks or self._by_keys and isinstance(target, Field):
            self.focus.move_to(target)

    def _refresh(self, *_: Any) -> None:
        library, role = self.context.library, self._page and self._page.role
        self.in_use = library.training_set_of(library.in_use[role]).name if role else ""
        teacher, teaches = self.context.teacher, bool(self._page and self._page.teaches)
        self.can_undo, self.can_redo = teaches and teacher.can_undo, teaches and teacher.can_redo

    def _refused(self, _: Any, message: str) -> None:
        self.navigator.notify(message)

    def _field_changed(self, _: Any, field: Any) -> None:
        if field:
            self.focus.move_to(None)
            # Once the keyboard has taken its room.
            Clock.schedule_once(lambda _: self.focus.reveal(field), 0.05)
        if self._keyboard:
            self.remove_widget(self._keyboard)
            if field:
                self.add_widget(self._keyboard)

    def _key(self, _: Any, code: int, scancode: int, text: str, modifiers: list[str]) -> bool:
        key, self._keyed = KEY_NAMES.get(code, ""), self._by_keys
        if key == "escape" and self._by_keys and self.navigator.can_go_back:
            return self.navigator.back()
        if not {"ctrl", "meta"} & set(modifiers):
            if key == "backspace" and not typing.field:
                return self._page.shortcut(key)
            return self.focus.press(key, "shift" in modifiers)
        if key == "q":
            self.quit()
        elif key.isdigit() and 0 < int(key) <= len(TABS):
            self.navigator.visit(TABS[int(key) - 1])
        elif key in ("y", "z") and self._page.teaches and not (typing.field and typing.field.text):
            teacher = self.context.teacher
            (teacher.redo if key == "y" or "shift" in modifiers else teacher.undo)()
        else:
            return not (typing.field and key in "acvx") and self._page.shortcut(key)
        return True

    def _back_key(self, _: Any, code: int, *details: Any) -> bool:
        """Escape, and Android's back key, once no text box wants it."""
        return KEY_NAMES.get(code) == "escape" and self.navigator.back()


load_layout(__file__)
