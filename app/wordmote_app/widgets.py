"""The parts that the screens are made of. widgets.kv gives them their looks."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from kivy.factory import Factory
from kivy.lang import Builder
from kivy.properties import (
    BooleanProperty,
    ListProperty,
    NumericProperty,
    StringProperty,
    VariableListProperty,
)
from kivy.uix.behaviors import ButtonBehavior, FocusBehavior
from kivy.uix.boxlayout import BoxLayout
from kivy.uix.gridlayout import GridLayout
from kivy.uix.label import Label
from kivy.uix.scrollview import ScrollView
from kivy.uix.stacklayout import StackLayout
from kivy.uix.widget import Widget

from wordmote_app.wording import brief


def load_layout(module_file: str) -> None:
    """Loads the .kv file that lies beside a module."""
    Builder.load_file(str(Path(module_file).with_suffix(".kv")))


class Part(Widget):
    """A widget that a Column leaves out while it is not `shown`."""

    shown = BooleanProperty(True)


class Word(Part, Label):
    """Markup stays off, so whatever a text or a bundle holds stays text."""

    tone = StringProperty("ink")


class Surface(Part):
    """A rounded background. `fill` and `edge` name colours of the theme."""

    fill = StringProperty("card")
    edge = StringProperty()
    corner = NumericProperty("14dp")
    inset = VariableListProperty([0, 0], length=2)


class Tappable(ButtonBehavior):
    # Whether a tap leaves the cursor, and so the keyboard, where it is.
    keeps_focus = BooleanProperty(False)

    def on_press(self) -> None:
        if self.keeps_focus:
            FocusBehavior.ignored_touch.append(self.last_touch)


class Action(Tappable, Surface, BoxLayout):
    text = StringProperty()
    icon = StringProperty()
    primary = BooleanProperty(False)


class Column(Part, GridLayout):
    """Stacks its children, as many of them as are shown."""

    def on_kv_post(self, _: Any) -> None:
        self._members = self.children[::-1]
        for member in self._members:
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


class Page(ScrollView):
    """What fills the window under its title."""

    title = StringProperty()
    # The role of the bundle that the page works with, if it has one.
    role = StringProperty()


class Bar(NamedTuple):
    name: str
    share: float
    figure: str


class BarRow(BoxLayout):
    name = StringProperty()
    share = NumericProperty()
    figure = StringProperty()
    leading = BooleanProperty(False)


class Bars(Part, GridLayout):
    """A bar chart whose first bar stands out. Rows are reused, as they change with each key."""

    def show(self, bars: Sequence[Bar]) -> None:
        while len(self.children) > len(bars):
            self.remove_widget(self.children[0])
        while len(self.children) < len(bars):
            self.add_widget(BarRow(leading=not self.children))
        for row, bar in zip(reversed(self.children), bars, strict=True):
            row.name, row.share, row.figure = brief(bar.name), max(bar.share, 0), bar.figure


class Chip(Tappable, Surface, Word):
    chosen = BooleanProperty(False)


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

    on_selected = on_choices

    def on_choice(self, choice: str) -> None:
        """Fired with the chip's whole text."""


Factory.register("Field", module="wordmote_app.field")
Factory.register("Tappable", cls=Tappable)
load_layout(__file__)
