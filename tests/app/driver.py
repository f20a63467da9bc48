"""Works the real app as a user does: through the window's own events, a frame at a time."""

import threading
import time

from kivy.base import EventLoop, runTouchApp
from kivy.clock import Clock
from kivy.core.clipboard import Clipboard
from kivy.core.window import Window
from kivy.uix.label import Label
from kivy.uix.scrollview import ScrollView

from wordmote_app.app import WordmoteApp, native_host

BACKSPACE, ENTER, BACK = 8, 13, 27


class Driver:
    def __init__(self, app):
        self.app = app

    @classmethod
    def start(cls, size=(920, 600), **options):
        Window.size = size
        app = WordmoteApp(native_host(), **options)
        app._run_prepare()
        return cls(app).attach()

    def attach(self):
        runTouchApp(embedded=True)
        self.settle()
        return self

    def stop(self):
        if self.app.field:
            self.app.field.focus = False
        self.app.dispatch("on_stop")
        Window.remove_widget(self.app.root)

    @property
    def ids(self):
        return self.app.page.ids

    def frames(self, count=1):
        for _ in range(count):
            EventLoop.idle()
            Window.mainloop()

    def until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, f"Timed out. On screen: {self.texts()}"
            self.frames()

    def settle(self):
        """Waits until the workers are idle and their answers are laid out."""
        for _ in range(2):
            self.frames(2)
            self.until(lambda: not any(t.name == "worker" for t in threading.enumerate()))
        self.frames(3)

    def widgets(self, kind=object):
        return [widget for widget in self.app.root.walk(restrict=True) if isinstance(widget, kind)]

    def texts(self):
        return [label.text for label in self.widgets(Label) if label.text]

    def sees(self, text):
        return any(text in shown for shown in self.texts())

    def bars(self, chart):
        return [(row.name, row.figure) for row in reversed(chart.children)]

    def tap(self, target, settle=True):
        """Taps a widget, or the first label with this text, scrolling to it if need be."""
        if isinstance(target, str):
            target = next(label for label in self.widgets(Label) if label.text == target)
        for view in self.widgets(ScrollView):
            if target in view.walk(restrict=True) and view.viewport_size[1] > view.height:
                view.scroll_to(target, animate=False)
                self.frames(2)
        x, y = target.to_window(*target.center)
        assert 0 < x < Window.width and 0 < y < Window.height, f"{target} is off the screen"
        scale = Window.system_size[0] / Window.width
        for event in ("on_mouse_down", "on_mouse_up"):
            Window.dispatch(event, x * scale, (Window.height - y) * scale, "left", [])
            self.frames()
        # A scroll view holds back the end of a tap.
        self.until(
            lambda: "_do_touch_up" not in str([e.get_callback() for e in Clock.get_events()])
        )
        if settle:
            self.settle()

    def go(self, screen):
        self.tap(next(tab for tab in self.app.root.ids.tabs.children if tab.name == screen))

    def press(self, key, modifiers=()):
        """Returns whether the app used the key."""
        event = key, 0, chr(key) if modifiers else None, list(modifiers)
        used = Window.dispatch("on_key_down", *event) or Window.dispatch("on_keyboard", *event)
        Window.dispatch("on_key_up", key, 0)
        return bool(used)

    def type(self, text):
        for character in text:
            Window.dispatch("on_textinput", character)
        self.settle()

    def paste(self, text):
        Clipboard.copy(text)
        self.press(ord("v"), ["ctrl"])

    def fill(self, field, text):
        if not field.focus:
            self.tap(field)
        self.press(ord("a"), ["ctrl"])
        self.press(BACKSPACE)
        if text:
            self.paste(text)
        self.settle()

    def classify(self, text):
        self.fill(self.ids.text, text)
        return self.app.page.headline

    def pick(self, button, path):
        """Opens the file picker with a button, and types a path into it."""
        self.tap(button)
        self.fill(self.ids.name.field, str(path))
        self.tap(self.ids.confirm)
