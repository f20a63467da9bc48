"""What all the text boxes share."""

from kivy.event import EventDispatcher
from kivy.properties import BooleanProperty, ObjectProperty


class Typing(EventDispatcher):
    __events__ = ("on_refusal",)
    field = ObjectProperty(None, allownone=True)  # The one that has the cursor.
    by_touch = BooleanProperty(False)

    def on_refusal(self, message: str) -> None:
        """Fired when a box is given more than it takes."""

    def refuse(self, limit: int) -> None:
        self.dispatch("on_refusal", f"This box takes at most {limit:,} characters.")


typing = Typing()
