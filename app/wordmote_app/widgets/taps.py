"""Keeps the second half of a double tap from landing on whatever the first has put there."""

import math
import time
from typing import Any

from kivy.metrics import dp

# Android takes 0.3 s for a double tap. A finger on a resistive screen is slower.
DOUBLE_TAP_SECONDS = 0.45


class Taps:
    """Only controls that are meant to be tapped again and again say so, with `repeats`."""

    def __init__(self, root: Any) -> None:
        self._root = root
        self.last: tuple[Any, float, bool] | None = None  # A touch, its time, whether it repeats.

    def is_second(self, touch: Any) -> bool:
        if touch.is_mouse_scrolling:
            return False
        now, repeats = time.monotonic(), self._repeats(touch)
        if self.last:
            first, then, repeated = self.last
            # Both of its ends, since a touch that moved was a swipe.
            ends = [(first.sx, first.sy), (first.osx, first.osy)]
            width, height = self._root.size
            is_near = all(math.dist((x * width, y * height), touch.pos) < dp(32) for x, y in ends)
            if now - then < DOUBLE_TAP_SECONDS and is_near and not (repeats and repeated):
                return True
        self.last = touch, now, repeats
        return False

    def _repeats(self, touch: Any) -> bool:
        """The last in the tree is the one on top."""
        found = [
            widget.repeats
            for widget in self._root.walk(restrict=True)
            if hasattr(widget, "repeats") and widget.collide_point(*widget.to_widget(*touch.pos))
        ]
        return bool(found) and found[-1]
