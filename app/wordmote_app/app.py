"""The window: navigation, notices, the back key and the on-screen keyboard."""

from typing import Any

from kivy.app import App
from kivy.clock import Clock
from kivy.core.window import Window
from kivy.metrics import dp
from kivy.properties import BooleanProperty, ObjectProperty, StringProperty
from kivy.uix.boxlayout import BoxLayout
from kivy.utils import platform

from wordmote.bundle import Bundle
from wordmote_app.host import Document, Host
from wordmote_app.keyboard import Keyboard
from wordmote_app.library import Library
from wordmote_app.screens.bundles import BundlesScreen
from wordmote_app.screens.classify import ClassifyScreen
from wordmote_app.screens.files import FilesScreen
from wordmote_app.screens.words import WordsScreen
from wordmote_app.settings import Settings
from wordmote_app.theme import ASSETS, theme
from wordmote_app.widgets import load_layout
from wordmote_app.wording import drawable

SCREENS = {
    "classify": ClassifyScreen,
    "words": WordsScreen,
    "files": FilesScreen,
    "bundles": BundlesScreen,
}
BACK_KEY = 27  # Android's back key, and Escape.
NOTICE_SECONDS = 10


def native_host() -> Host:
    if platform == "android":
        from wordmote_app.android import Android

        return Android()
    from wordmote_app.desktop import Desktop

    return Desktop()


class Shell(BoxLayout):
    loaded = ObjectProperty(None, allownone=True)
    cramped = BooleanProperty(False)

    def on_width(self, _: Any, width: float) -> None:
        theme.wide = width >= dp(640)


class WordmoteApp(App):
    title = "wordmote"
    icon = str(ASSETS / "icon.png")

    current = StringProperty()
    # What is on show: the current screen, or a picker that covers it.
    page = ObjectProperty(None, rebind=True)
    notice = StringProperty()
    # The text box that has the cursor.
    field = ObjectProperty(None, allownone=True)

    def __init__(
        self,
        host: Host,
        bundle: Bundle | None = None,
        backend: str = "auto",
        touch_screen: bool = False,
    ) -> None:
        super().__init__()
        self.host, self.touch_screen = host, touch_screen
        self._screens: dict[str, Any] = {}
        self._expiry = Clock.create_trigger(lambda _: self.notify(""), NOTICE_SECONDS)
        self.settings = Settings(host.folder(), self.notify)
        self.settings.remove_unused_copies()
        self.library = Library(self.settings, backend, self.notify)
        self.library.start(bundle)

    def build(self) -> Shell:
        theme.dark = self.host.prefers_dark() if self.settings.dark is None else self.settings.dark
        if platform == "android":
            Window.softinput_mode = "below_target"
        Window.bind(on_keyboard=self._key)
        self._keyboard = Keyboard() if self.touch_screen else None
        return Shell()

    def on_start(self) -> None:
        screen = self.show("classify")
        if platform != "android" and not self.touch_screen:
            screen.ids.text.focus = True
        self.host.listen(self.receive_text, self.receive_document)

    def on_stop(self) -> None:
        Window.unbind(on_keyboard=self._key)

    def on_resume(self) -> None:
        # Android hands back a blank surface, and Kivy draws only when something changes.
        Window.canvas.ask_update()

    def open_settings(self, *_: Any) -> None:
        """F1 and Android's menu key would otherwise open Kivy's own settings."""

    def show(self, name: str) -> Any:
        """Goes to a screen, which is built at its first visit."""
        if name not in self._screens:
            self._screens[name] = SCREENS[name](self)
        self.current = name
        self.cover(self._screens[name])
        return self.page

    def cover(self, page: Any) -> None:
        if page is not self.page:
            if self.field:
                self.field.focus = False
            if self.library.classifier:
                self.notify("")
            self.root.ids.stage.clear_widgets()
            self.root.ids.stage.add_widget(page)
            self.page = page

    def back(self) -> bool:
        """One step towards the first screen. False leaves the key to the system."""
        if self.page is not self._screens[self.current]:
            self.show(self.current)
        elif self.current != "classify":
            self.show("classify")
        else:
            return False
        return True

    def notify(self, message: str) -> None:
        self.notice = drawable(message)
        self._expiry.cancel()
        # With no classifier, the notice is all that explains why nothing answers.
        if message and self.library.classifier:
            self._expiry()

    def switch_theme(self) -> None:
        theme.dark = self.settings.dark = not theme.dark
        self.settings.save()

    def receive_text(self, text: str) -> None:
        self.show("classify").ids.text.replace(text)

    def receive_document(self, document: Document) -> None:
        if document.name.lower().endswith(".mote"):
            self.show("bundles")
            self.library.open(document)
        else:
            self.show("files").start(document)

    def focus_changed(self, field: Any) -> None:
        if field.focus or field is self.field:
            self.field = field if field.focus else None
        if self._keyboard:
            self._keyboard.field = self.field
            self.root.remove_widget(self._keyboard)
            if self.field:
                self.root.add_widget(self._keyboard)

    def _key(self, _: Any, key: int, scancode: int, text: str, modifiers: list[str]) -> bool:
        if key == ord("q") and "ctrl" in modifiers:
            self.stop()
            return True
        return key == BACK_KEY and self.back()

    def load_kv(self, filename: str | None = None) -> None:
        """Each module loads its own layout."""


load_layout(__file__)
