"""A list of any length. Kivy's RecycleView lays out every row; this touches only those in view."""

from bisect import bisect
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, NamedTuple

from kivy.clock import Clock
from kivy.core.text import Label
from kivy.effects.scroll import ScrollEffect
from kivy.metrics import dp
from kivy.properties import BooleanProperty, NumericProperty, ObjectProperty, StringProperty
from kivy.uix.relativelayout import RelativeLayout

from wordmote_app.widgets.parts import Pill, Row, Surface, load_layout
from wordmote_app.wording import brief

# A list of more screens than this gets a handle to drag.
LONG = 4
NEW_VIEWS = 3
_ruler = lru_cache(partial(Label, font_name="text"))


class Option(NamedTuple):
    text: str
    key: Any = None
    chosen: bool = False
    tone: str = "accent"


class Item(NamedTuple):
    title: str
    note: str = ""
    icon: str = ""
    tone: str = "muted"  # Of the icon and the note.
    options: tuple[Option, ...] = ()


def _width(ruler: Label, text: str, characters: int) -> int:
    return ruler.get_extents(text[:characters])[0]


@lru_cache(maxsize=256)
def clipped(text: str, width: float, lines: int, font_size: float, bold: bool = False) -> str:
    """As much as fits, broken into lines. Kivy can cut one line with an ellipsis, but not two."""
    rest, kept = brief(text, 300), list[str]()
    ruler = _ruler(font_size=font_size, bold=bold)
    while rest and len(kept) < lines:
        fits = bisect(range(1, len(rest) + 1), width - 2, key=partial(_width, ruler, rest))
        if fits < len(rest) and len(kept) == lines - 1:
            return "\n".join([*kept, rest[: max(fits - 1, 0)].rstrip() + "…"])
        end = fits if fits == len(rest) else rest.rfind(" ", 0, fits + 1) + 1 or max(fits, 1)
        kept.append(rest[:end].rstrip())
        rest = rest[end:]
    return "\n".join(kept)


class ItemView(RelativeLayout):
    clipped = staticmethod(clipped)
    item = ObjectProperty(Item(""), rebind=True)
    current = BooleanProperty(False)
    stacked = BooleanProperty(False)  # The options lie under the text, and not beside it.
    lines = NumericProperty(1)

    def show(self, item: Item) -> None:
        self.item, strip = item, self.ids.options
        while len(strip.children) > len(item.options):
            strip.remove_widget(strip.children[0])
        while len(strip.children) < len(item.options):
            strip.add_widget(OptionPill())
        for pill, option in zip(reversed(strip.children), item.options, strict=True):
            # A name such as card_not_working needs spaces to wrap at.
            pill.name = brief(option.text, 60).replace("_", " ")
            pill.chosen, pill.colour = option.chosen, option.tone
            pill.size_hint_x = min(len(pill.name), 20) + 3

    def option_at(self, x: float, y: float) -> Option | None:
        pills = zip(reversed(self.ids.options.children), self.item.options, strict=True)
        x, y = self.to_local(x, y)
        return next((option for pill, option in pills if pill.collide_point(x, y)), None)


# Of lists that were closed. A view is as slow to free as to make.
_spare_views: list[ItemView] = []


class OptionPill(Pill):
    clipped = staticmethod(clipped)
    name = StringProperty()


class Rows(Surface, Row):
    __events__ = ("on_open", "on_option")
    count = NumericProperty(0)
    empty = StringProperty()  # Shown in the place of no rows.
    lines = NumericProperty(1)  # Of each title.
    row_height = NumericProperty("56dp")
    stacked = BooleanProperty(False)
    two_lines = NumericProperty()  # The height of a row with two lines, a note and options.
    offset = NumericProperty(0)
    extent = NumericProperty(0)  # The largest offset.
    long = BooleanProperty(False)
    cursor = NumericProperty(-1)  # The row that the keys have reached.

    def __init__(self, **properties: Any) -> None:
        self._item: Callable[[int], Item] = lambda index: Item("")
        self._views: list[ItemView] = []
        self._fling = ScrollEffect()
        self._draw = Clock.create_trigger(self._place, -1)
        super().__init__(**properties)
        self._fling.bind(scroll=self.setter("offset"))
        self.bind(offset=self._draw, cursor=self._draw, row_height=self._draw, stacked=self._draw)

    def on_kv_post(self, base: Any) -> None:
        super().on_kv_post(base)
        self.ids.window.bind(pos=self._draw, size=self._draw)

    def show(self, count: int, item: Callable[[int], Item], from_top: bool = False) -> None:
        """`item` is asked only for rows that come into view."""
        self.count, self._item = count, item
        self.cursor = min(self.cursor, 0 if from_top else count, count - 1)
        if from_top:
            self.scroll_to(0)
        self._draw()

    def close(self) -> None:
        """Hands its views on to the next list."""
        self.count = 0
        self.ids.window.clear_widgets([view for view in self._views if view.parent])
        _spare_views.extend(self._views)
        self._views = []

    def scroll_to(self, offset: float) -> None:
        self._fling.reset(min(max(offset, 0), self.extent))

    def start_at(self, index: int) -> None:
        """Puts a row at the top, even before the list has been laid out."""
        self._fling.max = self.count * self.row_height
        self._fling.reset(index * self.row_height)

    def reveal(self, index: int) -> None:
        top = index * self.row_height
        self.scroll_to(min(max(self.offset, top + self.row_height - self.ids.window.height), top))

    def press(self, key: str) -> bool:
        """Moves through the rows, opens one, or takes its first, second or third option."""
        page = max(int(self.height // self.row_height) - 1, 1)
        moves = {
            "up": -1,
            "down": 1,
            "pageup": -page,
            "pagedown": page,
            "home": -self.count,
            "end": self.count,
        }
        if not self.count:
            return False
        self.cursor = max(self.cursor, 0)
        if key in moves:
            self.cursor = min(max(self.cursor + moves[key], 0), self.count - 1)
            self.reveal(self.cursor)
        elif key in ("enter", "spacebar"):
            self.dispatch("on_open", self.cursor)
        elif key.isdigit() and 0 < int(key) <= len(options := self._item(self.cursor).options):
            self.dispatch("on_option", self.cursor, options[int(key) - 1].key)
        else:
            return False
        return True

    def on_open(self, index: int) -> None:
        """Fired by a tap on a row."""

    def on_option(self, index: int, key: Any) -> None:
        """Fired by a tap on one of a row's options."""

    def on_touch_down(self, touch: Any) -> bool:
        if not self.collide_point(*touch.pos):
            return False
        if touch.is_mouse_scrolling:
            way = {"scrollup": 1, "scrolldown": -1}.get(touch.button, 0)
            self.scroll_to(self.offset + way * self.row_height)
            return True
        touch.grab(self)
        if self.long and touch.x > self.ids.window.right:
            touch.ud[self] = "handle"
            self._drag_handle(touch.y)
        else:
            # A touch that stops a fling is no tap.
            touch.ud[self] = "drag" if abs(self._fling.velocity) > dp(40) else "tap"
            self._fling.start(touch.y)
        return True

    def on_touch_move(self, touch: Any) -> bool:
        if touch.grab_current is not self:
            return False
        if touch.ud[self] == "handle":
            self._drag_handle(touch.y)
        elif touch.ud[self] == "drag" or abs(touch.y - touch.oy) + abs(touch.x - touch.ox) > dp(12):
            touch.ud[self] = "drag"
            self._fling.update(touch.y)
        return True

    def on_touch_up(self, touch: Any) -> bool:
        if touch.grab_current is not self:
            return False
        touch.ungrab(self)
        if touch.ud[self] == "drag":
            self._fling.stop(touch.y)
        elif touch.ud[self] == "tap":
            self._fling.cancel()
            self._tap(*touch.pos)
        return True

    def _tap(self, x: float, y: float) -> None:
        index = int((self.ids.window.top - y + self.offset) // self.row_height)
        if 0 <= index < self.count and self._views:
            if option := self._views[index % len(self._views)].option_at(x, y):
                self.dispatch("on_option", index, option.key)
            else:
                self.dispatch("on_open", index)

    def _drag_handle(self, y: float) -> None:
        self.scroll_to((self.top - dp(28) - y) / (self.height - dp(56)) * self.extent)

    def _place(self, *_: Any) -> None:
        window = self.ids.window
        self.extent = self._fling.max = max(self.count * self.row_height - window.height, 0)
        self.long = self.extent > LONG * window.height
        if self.offset > self.extent:
            self.scroll_to(self.extent)
        needed = min(int(window.height // self.row_height) + 2, self.count)
        if len(self._views) < needed:  # Views are slow to make, so they come a few a frame.
            for _index in range(min(needed - len(self._views), NEW_VIEWS)):
                self._views.append(_spare_views.pop() if _spare_views else ItemView())
            needed = len(self._views)
            Clock.schedule_once(self._draw)
        first = int(self.offset // self.row_height)
        unused = set(self._views)
        for index in range(first, min(first + needed, self.count)):
            # A row keeps its view while it stays in sight, so that its text is drawn once.
            view = self._views[index % len(self._views)]
            unused.remove(view)
            view.size = window.width, self.row_height
            view.pos = window.x, round(window.top + self.offset - (index + 1) * self.row_height)
            view.lines, view.stacked, view.current = self.lines, self.stacked, index == self.cursor
            view.show(self._item(index))
            if view.parent is None:
                window.add_widget(view)
        for view in unused:
            window.remove_widget(view)


load_layout(__file__)
