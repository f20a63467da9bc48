"""The settings that Kivy reads once, when it is imported and when it opens its window."""

import logging
import os

from wordmote.errors import WordmoteError, extra


def prepare(fullscreen: bool = False) -> None:
    # Left alone, Kivy takes over argv and stderr, and logs users' text under the home folder.
    os.environ.update(
        KIVY_NO_ARGS="1", KIVY_NO_FILELOG="1", KIVY_NO_CONFIG="1", KIVY_LOG_MODE="PYTHON"
    )
    logging.getLogger("kivy").addHandler(logging.NullHandler())
    logging.getLogger("kivy").propagate = False
    with extra("app"):
        from kivy import kivy_options
        from kivy.config import Config
        from kivy.utils import platform

    kivy_options.update(window=["sdl2"], image=["sdl2"])
    if platform == "linux":
        # With no display, SDL would go on to its offscreen driver and run unseen.
        os.environ.setdefault("SDL_VIDEODRIVER", "x11,wayland,kmsdrm")
        kivy_options["clipboard"] = ["sdl2"]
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
    from kivy.core.window import Window

    if Window is None:
        raise WordmoteError(
            "No window could be opened: the app needs a display with OpenGL. "
            "In a terminal, use `wordmote classify`."
        )
