"""A text's words, each marked by its effect on the label, or as part of a value."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from kivy.clock import Clock
from kivy.core.text import Label
from kivy.graphics import Color, Line, Rectangle, SmoothRoundedRectangle
from kivy.metrics import dp
from kivy.properties import NumericProperty, ObjectProperty, StringProperty

from wordmote_app.state.predictor import Mark
from wordmote_app.theme import theme
from wordmote_app.widgets.parts import Part
from wordmote_app.wording import brief

# A word with less than this share of the strongest effect is left plain.
FAINT = 0.2
OPPOSITES = {"accent": "against", "against": "accent", "muted": "ink"}


@lru_cache(maxsize=512)
def _label(text: str, size: float) -> Any:
    # The label is kept with its texture: it redraws it when Android takes the GL context away.
    label = Label(text=text or " ", font_name="text", font_size=size)
    label.refresh()
    return label


class WordMap(Part):
    """One canvas, not a widget a word, because it is redrawn at every key.

    A word for the label is filled with the label's own colour, one against it is underlined in the
    opposite colour, and an unknown one has a dashed frame: shape says all that colour does. A
    value's words share one fill, which ends with the name of their slot.
    """

    marks: Sequence[Mark] = ObjectProperty(())
    tone = StringProperty("accent")
    font_size = NumericProperty(theme.lead)

    def on_kv_post(self, _: Any) -> None:
        self._redraw = redraw = Clock.create_trigger(self._draw, -1)
        self.bind(marks=redraw, tone=redraw, pos=redraw, width=redraw)
        theme.bind(dark=self._draw)
        self.size_hint_y = None
        redraw()

    def _draw(self, *_: Any) -> None:
        self.canvas.clear()
        row, gap = round(self.font_size * 1.7), dp(3)
        left, depth, placed = 0.0, row, []
        for mark in self.marks:
            texture = _label(brief(mark.word, 26), self.font_size).texture
            margin = dp(6 if mark.strength >= FAINT or not mark.known else 1)
            name = brief(mark.slot, 20) if mark.is_last else ""
            tag = _label(name, theme.caption).texture if name else None
            width = texture.width + 2 * margin + (tag.width + margin if tag else 0)
            if left and left + width > self.width:
                left, depth = 0, depth + row + gap
            placed.append((mark, texture, tag, left, depth, margin, width))
            left += width + gap if mark.is_last else width - margin
        self.height = depth if self.marks else 0
        with self.canvas:
            for mark, texture, tag, left, depth, margin, width in placed:
                x, y = int(self.x + left), int(self.top - depth)
                self._decorate(mark, x, y, width if mark.is_last else width + margin, row)
                Color(*theme.colours["ink"])
                corner = (int(x + margin), y + (row - texture.height) // 2)
                Rectangle(texture=texture, pos=corner, size=texture.size)
                if tag:
                    Color(*theme.colours["accent"])
                    corner = (int(x + width - margin - tag.width), corner[1] + dp(1))
                    Rectangle(texture=tag, pos=corner, size=tag.size)

    def _decorate(self, mark: Mark, x: int, y: int, width: float, height: int) -> None:
        if not mark.known:
            Color(*theme.colours["muted"])
            right, top = x + width, y + height - 1
            corners = [x + 1, y + 1, right, y + 1, right, top, x + 1, top]
            Line(points=corners + corners[:2], dash_length=dp(3), dash_offset=dp(3))
        elif mark.strength >= FAINT:
            shade = theme.mix("card", self.tone, 0.1 + 0.26 * mark.strength)
            Color(*theme.colours["wash"] if mark.slot else shade)
            SmoothRoundedRectangle(pos=(x, y), size=(width, height), radius=[dp(7)])
        elif mark.strength <= -FAINT:
            Color(*theme.colours[OPPOSITES[self.tone]])
            Rectangle(pos=(x, y + dp(1)), size=(width, round(dp(2 - 1.5 * mark.strength))))
