from kivy.event import EventDispatcher


class Changing(EventDispatcher):
    """State that tells whoever shows it when to look again."""

    __events__ = ("on_change",)

    def changed(self) -> None:
        self.dispatch("on_change")

    def on_change(self) -> None:
        """Fired on the UI thread."""
