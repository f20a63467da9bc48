"""The palette, the type scale and the fonts: every colour and size on screen comes from here."""

from pathlib import Path

from kivy.core.text import LabelBase
from kivy.event import EventDispatcher
from kivy.metrics import sp
from kivy.properties import AliasProperty, BooleanProperty
from kivy.utils import rgba

import wordmote_assets

ASSETS = Path(wordmote_assets.__file__).parent

# Role: (light, dark). Teal and orange stay apart for colour-blind eyes.
PALETTE = {
    "page": ("#F6F5F1", "#121618"),
    "card": ("#FFFFFF", "#1C2225"),
    "line": ("#E3E1DA", "#313A3E"),
    "ink": ("#182022", "#ECEFEE"),
    "muted": ("#5C6668", "#9FABAD"),
    "accent": ("#0B6E69", "#5FD0C5"),
    "wash": ("#DDEEEB", "#1D3A3A"),
    "against": ("#AD4A0A", "#FFAE66"),
    # Behind Android's own bars, whose icons are white.
    "system": ("#0B6E69", "#000000"),
}
# Labels that have a colour of their own. Any other takes the accent.
LABEL_TONES = {"negative": "against", "neutral": "muted"}


def tone_of(label: str | None) -> str:
    return "muted" if label is None else LABEL_TONES.get(label.lower(), "accent")


class Theme(EventDispatcher):
    dark = BooleanProperty(False)
    colours = AliasProperty(
        lambda self: {role: rgba(pair[self.dark]) for role, pair in PALETTE.items()},
        bind=["dark"],
        cache=True,
    )
    # Whether the window has room for a side rail and two columns.
    wide = BooleanProperty(False)

    caption, body, lead, title, headline = sp(13), sp(15), sp(17), sp(21), sp(28)

    def mix(self, base: str, tint: str, share: float) -> list[float]:
        pairs = zip(self.colours[base], self.colours[tint], strict=True)
        return [a + (b - a) * share for a, b in pairs]


LabelBase.register("text", str(ASSETS / "fonts/text.ttf"), fn_bold=str(ASSETS / "fonts/bold.ttf"))
LabelBase.register("icons", str(ASSETS / "fonts/icons.ttf"))
theme = Theme()
