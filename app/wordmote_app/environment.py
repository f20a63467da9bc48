"""The settings that Kivy reads once, when it is imported and when it opens its window."""

import logging
import os
import sys
from typing import Any

from wordmote.errors import WordmoteError, extra


def quieten() -> None:
    """Left alone, Kivy takes over argv and stderr, and logs users' text under the home folder."""
    os.environ.update(
        KIVY_NO_ARGS="1", KIVY_NO_FILELOG="1", KIVY_NO_CONFIG="1", KIVY_LOG_MODE="PYTHON"
    )
    logging.getLogger("kivy").addHandler(logging.NullHandler())
    logging.getLogger("kivy").propagate = False


def prepare(fullscreen: bool = False) -> None:
    quieten()
    # Drawing gives up the interpreter many times a frame, and waits this long to get it back.
    sys.setswitchinterval(0.001)
    with extra("app"):
        from kivy import kivy_options
        from kivy.config import Config
        from kivy.utils import platform

    kivy_options.update(window=["sdl2"], image=["sdl2"])
    if platform == "linux":
        # With no display, SDL would go on to its offscreen driver and run unseen.
        os.environ.setdefault("SDL_VIDEODRIVER", "x11,wayland,kmsdrm")
        # With a cut buffer, Kivy hands every selection to an xclip process, and waits for it.
        kivy_options.update(clipboard=["sdl2"], cutbuffer=[])
        # SDL already reports touches; Kivy's own device probe would double each one.
        Config.remove_option("input", "%(name)s")
    if Config.has_option("input", "mouse"):
        Config.set("input", "mouse", "mouse,disable_multitouch")
    Config.set("kivy", "exit_on_escape", 0)
    Config.setall(
        "graphics",
        {
            "width": os.environ.get("KCFG_GRAPHICS_WIDTH", 920),
            "height": os.environ.get("KCFG_GRAPHICS_HEIGHT", 600),
            "minimum_width": 320,
            "minimum_height": 320,
            "multisamples": 0,
        },
    )
    if fullscreen:
        Config.set("graphics", "fullscreen", "auto")
    from kivy.clock import Clock
    from kivy.core import text

    from wordmote_app.fonts import FallbackLabel

    text.Label = FallbackLabel  # Before any widget imports it.
    from kivy.core.window import Window

    Clock.max_iteration = 60  # Each level of nested layouts takes a few to settle.

    if Window is None:
        raise WordmoteError(
            "No window could be opened: the app needs a display with OpenGL. "
            "In a terminal, use `wordmote classify`."
        )
    if fullscreen and platform == "linux" and "DISPLAY" in os.environ:
        _cover_the_screen(Window)


def _cover_the_screen(window: Any) -> None:
    """On X11, SDL leaves that to the window manager, and a kiosk has none."""
    from kivy.base import EventLoop

    size, window.fullscreen = window.size, False
    EventLoop.idle()
    window.size, window.left, window.top = size, 0, 0
    EventLoop.idle()
    window.fullscreen = "auto"
