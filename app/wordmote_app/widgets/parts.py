"""Text, buttons, cards and charts. parts.kv gives them their looks."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from kivy.factory import Factory
from kivy.lang import Builder
from kivy.properties import (
    BooleanProperty,
    ListProperty,
    NumericProperty,
    ObjectProperty,
    StringProperty,
    VariableListProperty,
)
from kivy.uix.behaviors import ButtonBehavior, FocusBehavior
from kivy.uix.boxlayout import BoxLayout
from kivy.uix.gridlayout import GridLayout
from kivy.uix.label import Label
from kivy.uix.stacklayout import StackLayout
from kivy.uix.widget import Widget

from wordmote_app.wording import brief


def load_layout(module_file: str) -> None:
    """Loads the .kv file that lies beside a module."""
    Builder.load_file(str(Path(module_file).with_suffix(".kv")))


class Part(Widget):
    """A widget that a Column or a Row leaves out while it is not `shown`."""

    shown = BooleanProperty(True)


class Word(Part, Label):
    """Markup stays off, so whatever a text or a bundle holds stays text."""

    tone = StringProperty("ink")
    strong = BooleanProperty(False)  # Bold, if the bold font has all its characters.


class Surface(Part):
    """A rounded background. `fill` and `edge` name colours of the theme."""

    fill = StringProperty("card")
    edge = StringProperty()
    corner = NumericProperty("14dp")
    inset = VariableListProperty([0, 0], length=2)


class Tappable(ButtonBehavior):
    # Whether a tap leaves the cursor, and so the keyboard, where it is.
    keeps_focus = BooleanProperty(False)
    repeats = BooleanProperty(False)  # Whether a double tap on it counts as two.

    def on_press(self) -> None:
        if self.keeps_focus and self.last_touch and self.state == "down":
            FocusBehavior.ignored_touch.append(self.last_touch)


class Action(Tappable, Surface, BoxLayout):
    text = StringProperty()
    icon = StringProperty()
    primary = BooleanProperty(False)


class Arranged(Part):
    """Holds as many of its children as are shown."""

    def on_kv_post(self, _: Any) -> None:
        self._members = self.children[::-1]
        for member in self._members:
            # A hidden one has no parent. Its rules still run, so it must keep their page alive.
            member.holder = self
            if isinstance(member, Part):
                member.bind(shown=self._arrange)
        self._arrange()

    def _arrange(self, *_: Any) -> None:
        below = 0
        for member in reversed(self._members):
            if getattr(member, "shown", True):
                if member.parent is None:
                    self.add_widget(member, index=below)
                below += 1
            elif member.parent is not None:
                self.remove_widget(member)


class Column(Arranged, GridLayout):
    pass


class Row(Arranged, BoxLayout):
    pass


class Bar(NamedTuple):
    name: str
    share: float | None  # Of the whole width. None draws no bar.
    figure: str
    tone: str = "accent"
    icon: str = ""
    note: str = ""
    key: Any = None  # What a tap on it reports.


class BarRow(Tappable, Row):
    bar = ObjectProperty(Bar("", 0, ""), rebind=True)


class Bars(Part, GridLayout):
    """A bar chart to tap. Rows are reused, as they change with each key."""

    __events__ = ("on_choice",)

    def show(self, bars: Sequence[Bar]) -> None:
        while len(self.children) > len(bars):
            self.remove_widget(self.children[0])
        while len(self.children) < len(bars):
            self.add_widget(BarRow(on_release=lambda row: self.dispatch("on_choice", row.bar.key)))
        for row, bar in zip(reversed(self.children), bars, strict=True):
            row.bar = bar._replace(name=brief(bar.name, 200))

    def on_choice(self, key: Any) -> None:
        """Fired with the bar's key."""


class Pill(Surface, Word):
    chosen = BooleanProperty(False)
    colour = StringProperty("accent")


class Chip(Tappable, Pill):
    pass


class Chips(Part, StackLayout):
    """Short texts to tap."""

    __events__ = ("on_choice",)
    choices = ListProperty()
    selected = StringProperty()

    def on_choices(self, *_: Any) -> None:
        self.clear_widgets()
        for choice in self.choices:
            chip = Chip(text=brief(choice, 34), chosen=choice == self.selected)
            chip.bind(on_release=lambda _, choice=choice: self.dispatch("on_choice", choice))
            self.add_widget(chip)

    def on_selected(self, *_: Any) -> None:
        for chip, choice in zip(reversed(self.children), self.choices, strict=False):
            chip.chosen = choice == self.selected

    def on_choice(self, choice: str) -> None:
        """Fired with the chip's whole text."""


Factory.register("Tappable", cls=Tappable)
# Layouts name these, and so load them.
for module, names in {"field": "Entry TextBox", "rows": "Rows", "wordmap": "WordMap"}.items():
    for name in names.split():
        Factory.register(name, module=f"wordmote_app.widgets.{module}")
load_layout(__file__)
