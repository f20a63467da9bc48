"""A text's words, each tinted and signed by its effect on the label."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from kivy.clock import Clock
from kivy.core.text import Label
from kivy.graphics import Color, Line, Rectangle, SmoothRoundedRectangle
from kivy.metrics import dp
from kivy.properties import ObjectProperty
from kivy.uix.widget import Widget

from wordmote_app.theme import theme
from wordmote_app.wording import brief

# A word with less than this share of the strongest effect is left plain.
FAINT = 0.2


class Tile(NamedTuple):
    word: str
    strength: float = 0.0  # From -1, against the label, to 1, for it.
    known: bool = True

    @property
    def text(self) -> str:
        """The sign says what the colour says."""
        word = brief(self.word, 22)
        if not self.known:
            return f"{word} ?"
        return word if abs(self.strength) < FAINT else f"{'+' if self.strength > 0 else '−'} {word}"


@lru_cache(maxsize=512)
def _label(text: str, size: float) -> Any:
    # The label is kept with its texture: it redraws it when Android takes the GL context away.
    label = Label(text=text or " ", font_name="text", font_size=size)
    label.refresh()
    return label


class WordMap(Widget):
    """One canvas, not a widget a word, because it is redrawn at every key."""

    tiles: Sequence[Tile] = ObjectProperty(())
    font_size = theme.lead

    def on_kv_post(self, _: Any) -> None:
        redraw = Clock.create_trigger(self._draw, -1)
        self.bind(tiles=redraw, pos=redraw, size=redraw)
        theme.bind(dark=self._draw)
        self.size_hint_y = None
        redraw()

    def _draw(self, *_: Any) -> None:
        self.canvas.clear()
        row, gap = round(self.font_size * 1.75), dp(4)
        left, depth = 0.0, row
        for tile in self.tiles:
            texture = _label(tile.text, self.font_size).texture
            plain = tile.known and abs(tile.strength) < FAINT
            margin = dp(1 if plain else 7)
            width = texture.width + 2 * margin
            if left and left + width > self.width:
                left, depth = 0, depth + row + gap
            x, y = int(self.x + left), int(self.top - depth)
            with self.canvas:
                if not tile.known:
                    Color(*theme.colours["muted"])
                    corners = [x + 1, y + 1, x + width, y + 1, x + width, y + row, x + 1, y + row]
                    Line(points=corners + corners[:2], dash_length=dp(3), dash_offset=dp(3))
                elif not plain:
                    tone = "accent" if tile.strength > 0 else "against"
                    Color(*theme.mix("card", tone, 0.08 + 0.28 * abs(tile.strength)))
                    SmoothRoundedRectangle(pos=(x, y), size=(width, row), radius=[dp(7)])
                Color(*theme.colours["ink"])
                corner = (int(x + margin), y + (row - texture.height) // 2)
                Rectangle(texture=texture, pos=corner, size=texture.size)
            left += width + gap
        self.height = depth if self.tiles else 0
