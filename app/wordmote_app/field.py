"""A text box that stays quick with a whole book in it.

Kivy's own draws a texture for every line, seen or not, and measures every word with the font.
The private methods replaced here are those of Kivy 2.3.
"""

from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np
from kivy.app import App
from kivy.core.text import Label
from kivy.uix.textinput import FL_IS_LINEBREAK, TextInput

from wordmote import limits
from wordmote_app.wording import drawable

# One line is one texture, and small GPUs stop at 2,048 pixels or so.
LINE_CHARACTERS = 200


class _Line:
    """Stands for a line's texture, which is made when the line first comes into view."""

    size, height = (0, 0), 0

    def __init__(self, render: Callable[[], Any]) -> None:
        self._render = render

    @cached_property
    def texture(self) -> Any:
        return self._render()

    @property
    def width(self) -> int:
        return self.texture.width


_ruler = lru_cache(maxsize=4)(Label)


@lru_cache(maxsize=65_536)
def _advance(code: int, font_name: str, font_size: float) -> float:
    """A character's width, measured in a run so that its fraction of a pixel is kept."""
    run = chr(code).replace("\t", "    ") * 8
    return _ruler(font_name=font_name, font_size=font_size).get_extents(run)[0] / 8


class Field(TextInput):
    def insert_text(self, substring: str, from_undo: bool = False) -> None:
        limit = limits.TEXT_CHARACTERS if self.multiline else LINE_CHARACTERS
        if len(self.text) + len(substring) > limit:
            App.get_running_app().notify(f"This box takes at most {limit:,} characters.")
        else:
            super().insert_text(drawable(substring), from_undo)

    def replace(self, text: str) -> None:
        if not self._lines:  # Until its first frame a box has no line, and ignores insertions.
            self._refresh_text("")
        self.select_all()
        self.delete_selection()
        self.insert_text(text)

    def _update_cutbuffer(self, *_: Any) -> None:
        """Kivy would hand every selection to an xclip process, and wait for it."""

    def _split_smart(self, text: str) -> tuple[list[str], list[int]]:
        """Wraps by a running sum of character widths: one search a line."""
        if not self.multiline:
            return [text], [0]
        codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
        distinct, places = np.unique(codes, return_inverse=True)
        widths = [_advance(code, self.font_name, self.font_size) for code in distinct.tolist()]
        # The floor bounds the length of a line of characters that have no width.
        edges = np.zeros(len(text) + 1)
        np.cumsum(np.maximum(widths, 1.0)[places], out=edges[1:])
        room = max(0.98 * (self.width - self.padding[0] - self.padding[2]), 100)
        lines, flags, start = [], [], 0
        for paragraph in text.split("\n"):
            stop, flag = start + len(paragraph), FL_IS_LINEBREAK if start else 0
            while edges[stop] - edges[start] > room:
                fits = max(int(edges.searchsorted(edges[start] + room)) - 1, start + 1)
                end = text.rfind(" ", start, fits) + 1 or fits
                lines.append(text[start:end])
                flags.append(flag)
                start, flag = end, 0
            lines.append(text[start:stop])
            flags.append(flag)
            start = stop + 1
        return lines, flags

    def _get_text_width(self, text: str, *options: Any) -> int:
        # Only a line that is about to be wrapped is longer than this.
        return super()._get_text_width(text[:2000], *options)

    def _create_line_label(self, text: str, hint: bool = False) -> _Line:
        self._get_line_options()  # Kivy counts on this call to load the font.
        return _Line(partial(super()._create_line_label, text[:2000], hint))

    def _draw_line(self, text: str, number: int, line: _Line, *placement: Any) -> float:
        return super()._draw_line(text, number, line.texture, *placement)
