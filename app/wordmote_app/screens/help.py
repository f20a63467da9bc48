"""What this is, what it does with your text, and whom it is owed to."""

from kivy.utils import platform

import wordmote_app
from wordmote_app.context import Context
from wordmote_app.screens.page import Page
from wordmote_app.theme import theme
from wordmote_app.widgets.parts import load_layout
from wordmote_app.wording import brief


class HelpPage(Page):
    waits = True
    version = wordmote_app.__version__
    has_keys = platform != "android"

    def __init__(self, context: Context) -> None:
        self._settings = context.settings
        folder = brief(str(context.library.store.folder), 200)
        self.place = "the app's own storage" if platform == "android" else folder
        super().__init__(title="Help")

    def switch_theme(self) -> None:
        theme.dark = self._settings.dark = not theme.dark
        self._settings.save()


load_layout(__file__)
