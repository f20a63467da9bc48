"""Keeps Python's garbage collector from stopping the window.

A full collection visits every object: Kivy's 200,000 and a file's answers take a quarter of a
second. So what has survived one is set aside, and visited again only when the app is left alone.
"""

import gc
from contextlib import suppress
from typing import Any

from kivy.clock import Clock
from kivy.core.window import Window

from wordmote_app.state.worker import is_working

THRESHOLDS = 700, 5, 3  # A full collection comes after about 20,000 new objects.
IDLE_SECONDS = 30


class Collector:
    def start(self) -> None:
        self._thresholds = gc.get_threshold()
        self._idle = Clock.create_trigger(self._collect_all, IDLE_SECONDS)
        gc.set_threshold(*THRESHOLDS)
        gc.freeze()
        gc.callbacks.append(self._set_aside)
        Window.bind(on_motion=self._put_off, on_key_down=self._put_off)

    def stop(self) -> None:
        Window.unbind(on_motion=self._put_off, on_key_down=self._put_off)
        self._idle.cancel()
        with suppress(ValueError):  # Kivy may stop the app twice.
            gc.callbacks.remove(self._set_aside)
        gc.set_threshold(*self._thresholds)
        gc.unfreeze()

    def _set_aside(self, phase: str, details: dict[str, int]) -> None:
        if phase == "stop" and details["generation"] == 2:
            gc.freeze()

    def _put_off(self, *_: Any) -> None:
        self._idle.cancel()
        self._idle()

    def _collect_all(self, _: float) -> None:
        if is_working():
            self._idle()
        else:
            gc.unfreeze()
            gc.collect()
