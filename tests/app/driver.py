"""Works the real app as a user does: through the window's own events, a frame at a time."""

import time
from unittest import mock

from kivy.base import EventLoop, runTouchApp
from kivy.clock import Clock
from kivy.core.clipboard import Clipboard
from kivy.core.window import Keyboard, Window
from kivy.lang import Builder
from kivy.uix.label import Label
from kivy.uix.scrollview import ScrollView

from wordmote_app.app import WordmoteApp
from wordmote_app.state.typing import typing
from wordmote_app.state.worker import is_working
from wordmote_app.widgets import taps
from wordmote_app.widgets.rows import ItemView


class Driver:
    def __init__(self, app):
        self.app, self.shell = app, app.root
        self.navigator, self.library = app.context.navigator, app.context.library

    @classmethod
    def start(cls, size=(920, 600), **options):
        Window.size = size
        app = WordmoteApp(**options)
        app._run_prepare()
        return cls(app).attach()

    def attach(self):
        Clock._max_fps = 0
        runTouchApp(embedded=True)
        self.settle()
        return self

    def stop(self):
        self.app.dispatch("on_stop")
        Window.remove_widget(self.shell)

    @property
    def page(self):
        return self.navigator.page

    @property
    def ids(self):
        return self.page.ids

    @property
    def answer(self):
        return self.ids.answer

    def frames(self, count=1):
        """Kivy's own frame, less the drawing, which is slow in software."""
        for _ in range(count):
            Clock.tick()
            EventLoop.dispatch_input()
            Builder.sync()
            Clock.tick_draw()
            Builder.sync()
            Window.mainloop()

    def draw(self):
        EventLoop.idle()

    def until(self, condition, seconds=90):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, f"Timed out. On screen: {self.texts()}"
            if is_working():
                time.sleep(0.002)
            self.frames()

    def settle(self):
        """Waits until the workers have been idle for a few frames, as one may start another."""
        quiet = 0

        def rested():
            nonlocal quiet
            quiet = 0 if is_working() else quiet + 1
            return quiet > 4

        self.until(rested)

    def widgets(self, kind=object):
        return [widget for widget in self.shell.walk(restrict=True) if isinstance(widget, kind)]

    def texts(self):
        return [label.text.replace("\n", " ") for label in self.widgets(Label) if label.text]

    def sees(self, text):
        return any(text in shown for shown in self.texts())

    def bars(self, chart):
        return [row.bar for row in reversed(chart.children)]

    def rows(self):
        """The views of a list's rows, from the top."""
        return sorted(self.widgets(ItemView), key=lambda view: -view.y)

    def titles(self):
        return [view.item.title for view in self.rows()]

    def find(self, text, within=None):
        """The last label with this text, or else the first that starts with it."""
        found = [w for w in (within or self.shell.ids.stage).walk(True) if isinstance(w, Label)]
        if within is None:
            found = (
                self.widgets(Label) if not any(x.text.startswith(text) for x in found) else found
            )
        matches = [x for x in found if x.text == text][::-1]
        matches += [x for x in found if x.text.startswith(text)]
        assert matches, f"No {text!r}. On screen: {self.texts()}"
        return matches[0]

    def touch(self, event, x, y):
        scale = Window.system_size[0] / Window.width
        details = [[]] if event == "move" else ["left", []]
        Window.dispatch(f"on_mouse_{event}", x * scale, (Window.height - y) * scale, *details)
        self.frames()

    def locate(self, target):
        """The middle of a widget or a label, which is first brought out from under anything."""
        if isinstance(target, str):
            target = self.find(target)
        if target not in self.shell.ids.notice.walk(restrict=True):
            self.navigator.notify("")
            self.frames()
        for view in self.widgets(ScrollView):
            if target in view.walk(restrict=True) and view.viewport_size[1] > view.height:
                view.scroll_to(target, animate=False)
                self.frames(2)
        x, y = target.to_window(*target.center)
        assert target.get_root_window() and 0 < x < Window.width and 0 < y < Window.height, target
        return x, y

    def tap(self, target, settle=True):
        self.tap_at(self.locate(target), settle)

    def double_tap(self, target):
        """The second lands on whatever the first has put there, however slow this machine is."""
        self.tap_at(place := self.locate(target))
        with mock.patch.object(taps, "DOUBLE_TAP_SECONDS", 600):
            self.tap_at(place, after_a_pause=False)

    def tap_at(self, place, settle=True, after_a_pause=True):
        if after_a_pause:
            self.shell.taps.last = None
        self.touch("down", *place)
        self.touch("up", *place)
        # A scroll view holds back the end of a tap, by a fifth of a second.
        for event in Clock.get_events():
            if "_do_touch_up" in str(event.get_callback()):
                event.timeout = 0
        self.frames()
        if settle:
            self.settle()

    def drag(self, start, end):
        self.touch("down", *start)
        for step in range(1, 6):
            self.touch("move", *(a + (b - a) * step / 5 for a, b in zip(start, end, strict=True)))
        self.touch("up", *end)
        self.frames(2)

    def go(self, tab):
        if self.navigator.tab != tab or self.navigator.can_go_back:
            self.tap(next(found for found in self.shell.ids.tabs.children if found.name == tab))

    def press(self, *keys):
        """Presses keys such as "enter" or "ctrl+z". Returns whether the app used the last."""
        for key in keys:
            *modifiers, name = key.split("+")
            code = Keyboard.keycodes[name]
            event = code, 0, name if len(name) == 1 else None, modifiers
            used = Window.dispatch("on_key_down", *event) or Window.dispatch("on_keyboard", *event)
            Window.dispatch("on_key_up", code, 0)
            self.settle()
        return bool(used)

    def reach(self, target):
        """Presses Tab until the focus is on a widget, or on the one that holds a label."""
        target = self.find(target) if isinstance(target, str) else target
        for _ in range(60):
            current = typing.field or self.shell.focus.widget
            if current and target in current.walk(restrict=True):
                return
            Window.dispatch("on_key_down", Keyboard.keycodes["tab"], 0, None, [])
            self.frames()
        raise AssertionError(f"Tab never reaches {target}")

    def type(self, text):
        for character in text:
            Window.dispatch("on_textinput", character)
        self.settle()

    def enter(self, *texts):
        for text in texts:
            Window.dispatch("on_textinput", text)
            self.press("enter")

    def fill(self, box, text):
        if getattr(box, "held", False):
            self.tap(box.ids.erase)
        if not box.field.focus:
            self.tap(box.field)
        box.field.select_all()
        Clipboard.copy(text)
        self.press("ctrl+v")

    def classify(self, text):
        self.go("classify")
        self.fill(self.ids.text, text)
        return self.answer.headline

    def pick(self, button, path):
        """Opens the file picker with a button, and types a path into it."""
        self.tap(button)
        self.fill(self.ids.name, str(path))
        self.tap(self.ids.confirm)

    def drop(self, path):
        Window.dispatch("on_drop_file", bytes(path), 0, 0)
        self.settle()
