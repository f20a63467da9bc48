"""Keeps Python's garbage collector from stopping the window.

Left to itself, it starts a full collection just as a page is being built, and visits every object:
Kivy's 200,000 and a file's answers take a quarter of a second. Here one runs only in a pause. When
many objects have survived it, they are set aside until the app is left alone.
"""

import gc
import sys
import time
from typing import Any

from kivy.clock import Clock
from kivy.core.window import Window

from wordmote_app.state.navigator import Navigator
from wordmote_app.state.worker import is_working

PAUSE_SECONDS, IDLE_SECONDS = 0.3, 30
# Of new blocks of memory. Fewer stay in reach, or each replaced classifier would keep its 10 MB.
MANY = 120_000
NEVER = 2**30


class Collector:
    def __init__(self, navigator: Navigator) -> None:
        self._sources = (Window, ("on_motion", "on_key_down")), (navigator, ("page",))
        self._thresholds = gc.get_threshold()
        self._tick = Clock.create_trigger(self._collect, PAUSE_SECONDS, interval=True)
        self._note_use()

    def start(self) -> None:
        gc.set_threshold(*self._thresholds[:2], NEVER)
        self._set_aside()
        for source, events in self._sources:
            source.bind(**dict.fromkeys(events, self._note_use))
        self._tick()

    def stop(self) -> None:
        self._tick.cancel()
        for source, events in self._sources:
            source.unbind(**dict.fromkeys(events, self._note_use))
        gc.set_threshold(*self._thresholds)
        gc.unfreeze()

    def _note_use(self, *_: Any) -> None:
        self._used = self._worked = time.monotonic()
        self._is_swept = False

    def _collect(self, _: float) -> None:
        now = time.monotonic()
        if is_working():  # Someone is waiting for it to end.
            self._worked, self._is_swept = now, False
        if now - self._worked > IDLE_SECONDS and not self._is_swept:
            self._is_swept = True
            gc.unfreeze()
            self._blocks = 0
        elif now - self._used < PAUSE_SECONDS or not gc.get_count()[2]:  # Too little is new.
            return
        gc.collect()
        # Not gc.get_objects(): a worker would fail on a half-built tuple that it held.
        if sys.getallocatedblocks() > self._blocks + MANY:
            self._set_aside()

    def _set_aside(self) -> None:
        gc.freeze()
        self._blocks = sys.getallocatedblocks()
