"""Works the window by keys alone: Tab goes round whatever can be tapped, and Enter taps it."""

from typing import Any

from kivy.graphics import Color, InstructionGroup, SmoothLine
from kivy.metrics import dp
from kivy.uix.scrollview import ScrollView

from wordmote_app.state.typing import typing
from wordmote_app.theme import theme
from wordmote_app.widgets.field import Field
from wordmote_app.widgets.parts import Tappable
from wordmote_app.widgets.rows import Rows


class Focus:
    """Kivy's own focus asks for the system's keyboard, so only text boxes are given that."""

    def __init__(self, root: Any) -> None:
        self._root = root
        self.widget: Any = None
        self._colour, self._line, self._ring = (
            Color(),
            SmoothLine(width=dp(1.5)),
            InstructionGroup(),
        )
        self._ring.add(self._colour)
        self._ring.add(self._line)

    def stops(self, within: Any = None) -> list[Any]:
        found = (within or self._root).walk(restrict=True)
        return [w for w in found if isinstance(w, Tappable | Field | Rows) and not w.disabled]

    def start(self) -> Any:
        """Where the keys begin on the page: where they last were, or where the page says."""
        page = self._root.navigator.page
        stops = self.stops(page)
        return next((w for w in (page.last_focus, page.first_focus(), *stops) if w in stops), None)

    def move_to(self, widget: Any) -> None:
        if old := self.widget:
            old.canvas.after.remove(self._ring)
            old.unbind(pos=self._trace, size=self._trace)
            if isinstance(old, Rows) and old.get_root_window():
                old.cursor = -1
        if widget is not None and typing.field and typing.field is not widget:
            typing.field.focus = False
        self.widget = None
        if isinstance(widget, Field):
            widget.focus = True
        elif widget is not None:
            self.widget = widget
            widget.canvas.after.add(self._ring)
            widget.bind(pos=self._trace, size=self._trace)
            self._trace()
            if isinstance(widget, Rows) and widget.cursor < 0 and widget.count:
                widget.cursor = min(int(-(-widget.offset // widget.row_height)), widget.count - 1)
        self.reveal(widget)

    def reveal(self, widget: Any) -> None:
        if (view := self._scroller()) and widget in view.walk(restrict=True):
            view.scroll_to(widget, dp(24), animate=False)

    def press(self, key: str, shift: bool) -> bool:
        """Returns whether the key was used."""
        if key == "tab":
            self._step(-1 if shift else 1)
        elif typing.field:
            if key not in ("up", "down") or typing.field.multiline:
                return False
            self.move_to(next((w for w in self.stops() if isinstance(w, Rows)), typing.field))
        elif isinstance(self.widget, Rows) and self.widget.press(key):
            pass
        elif key in ("enter", "spacebar") and self.widget in self.stops():
            self.widget.trigger_action(0)
        elif key in ("up", "left", "down", "right"):
            self._step(-1 if key in ("up", "left") else 1)
        elif key in ("pageup", "pagedown") and (view := self._scroller()):
            share = view.convert_distance_to_scroll(0, 0.8 * view.height)[1]
            view.scroll_y = min(max(view.scroll_y + (share if key == "pageup" else -share), 0), 1)
        else:
            return False
        return True

    def _step(self, way: int) -> None:
        stops, current = self.stops()[::way], typing.field or self.widget
        if current in stops:
            self.move_to(stops[(stops.index(current) + 1) % len(stops)])
        else:
            self.move_to(self.start() or stops[0])

    def _scroller(self) -> Any:
        views = (w for w in self._root.walk(restrict=True) if isinstance(w, ScrollView))
        return next((view for view in views if view.viewport_size[1] > view.height), None)

    def _trace(self, *_: Any) -> None:
        x, y, (width, height) = self.widget.x, self.widget.y, self.widget.size
        self._colour.rgba = theme.colours["ink"]
        self._line.rounded_rectangle = x - dp(4), y, width + dp(8), height, dp(12)
