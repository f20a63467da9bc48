"""Puts the app together. Nothing else imports this module but the command."""

from typing import Any

from kivy.app import App
from kivy.clock import Clock
from kivy.core.window import Window
from kivy.utils import platform

from wordmote.tables.documents import YAML
from wordmote_app.collector import Collector
from wordmote_app.context import Context
from wordmote_app.host import Document, Host
from wordmote_app.screens.bundle_picker import open_classifier
from wordmote_app.screens.classify import ClassifyPage
from wordmote_app.screens.files import FilesPage
from wordmote_app.screens.help import HelpPage
from wordmote_app.screens.teach import TeachPage
from wordmote_app.screens.words import WordsPage
from wordmote_app.shell import Shell
from wordmote_app.state import handover
from wordmote_app.state.bookmark import Bookmark
from wordmote_app.state.library import Library
from wordmote_app.state.navigator import Navigator
from wordmote_app.state.saver import Saver
from wordmote_app.state.settings import Settings
from wordmote_app.state.teacher import Teacher
from wordmote_app.state.typing import typing
from wordmote_app.theme import ASSETS, theme

FIRST_PAGES = {
    "classify": ClassifyPage,
    "teach": TeachPage,
    "files": FilesPage,
    "words": WordsPage,
    "help": HelpPage,
}


def native_host(navigator: Navigator) -> Host:
    if platform == "android":
        from wordmote_app.android import Android

        return Android()
    from wordmote_app.desktop import Desktop

    return Desktop(navigator)


class WordmoteApp(App):
    title = "wordmote"
    icon = str(ASSETS / "icon.png")

    def __init__(
        self, bundle: str | None = None, backend: str = "auto", touch_screen: bool = False
    ) -> None:
        super().__init__()
        typing.by_touch = touch_screen
        navigator = Navigator(lambda tab: FIRST_PAGES[tab](self.context))
        host, notify = native_host(navigator), navigator.notify
        settings = Settings(host.folder(), notify)
        settings.remove_unused_copies()
        library = Library(settings, backend, notify)
        teacher = Teacher(library, navigator)
        saver = Saver(host, library, navigator)
        self.context: Context = Context(host, navigator, settings, library, teacher, saver)
        self.collector = Collector(navigator)
        library.start(bundle)

    def build(self) -> Shell:
        dark = self.context.settings.dark
        theme.dark = self.context.host.prefers_dark() if dark is None else dark
        if platform == "android":
            Window.softinput_mode = "below_target"
        return Shell(self.context, self.stop)

    def on_start(self) -> None:
        navigator = self.context.navigator
        self.collector.start()
        if bookmark := Bookmark.from_json(self.context.settings.bookmark):
            navigator.show("files").go_back_to(bookmark)
        if not (bookmark and bookmark.on_show):
            navigator.show("classify")
        self.context.host.listen(self.receive_text, self.receive_document)

    def on_stop(self) -> None:
        self.on_pause()
        for page in self.context.navigator.pages("files")[:1]:
            page.remembering.cancel()
        self.root.close()
        self.collector.stop()

    def on_pause(self) -> bool:
        """Android may end the app after this, without a word."""
        for page in self.context.navigator.pages("files")[:1]:
            page.remember()
        return True

    def on_resume(self) -> None:
        # Android hands back a blank surface, and Kivy draws only when something changes.
        Window.canvas.ask_update()
        Clock.schedule_once(self.root.measure)

    def open_settings(self, *_: Any) -> None:
        """F1 and Android's menu key would otherwise open Kivy's own settings."""
        self.context.navigator.show("help")

    def load_kv(self, filename: str | None = None) -> None:
        """Each module loads its own layout."""

    def receive_text(self, text: str) -> None:
        self.context.navigator.show("classify").take(text)

    def receive_document(self, document: Document) -> None:
        navigator = self.context.navigator
        if document.name.lower().endswith((".mote", handover.SUFFIX)):
            tabs = {"classifier": "classify", "vectors": "words"}
            open_classifier(self.context, document, lambda role: navigator.show(tabs[role]))
        elif document.name.lower().endswith(YAML):
            navigator.show("teach").read(document)
        else:
            navigator.show("files").start(document)
