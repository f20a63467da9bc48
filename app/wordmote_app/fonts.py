"""Draws what the app's font lacks with one of the system's. Kivy itself has no fallback."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from kivy.core.text import LabelBase
from kivy.core.text._text_sdl2 import _SurfaceContainer
from kivy.core.text.text_sdl2 import LabelSDL2

NO_GLYPH = "\U0010fffd"
# HarfBuzz joins letters by the ISO 15924 code, which is otherwise the name's first four letters.
SCRIPT_CODES = {"TAMIL": "Taml", "GUJARATI": "Gujr", "GURMUKHI": "Guru", "KANNADA": "Knda"} | {
    "MALAYALAM": "Mlym",
    "MYANMAR": "Mymr",
    "KHMER": "Khmr",
    "TIBETAN": "Tibt",
}


class Face(NamedTuple):
    font: str
    script: str
    direction: str


class FallbackLabel(LabelSDL2):
    """Measures and draws a line in runs, each with a font that has its characters."""

    def get_extents(self, text: str) -> tuple[int, int]:
        if not (runs := self._runs(text)):
            return super().get_extents(text)
        return sum(pen.get_extents(run)[0] for pen, run in runs), super().get_extents(" ")[1]

    def _render_text(self, text: str, x: int, y: int) -> None:
        if not (runs := self._runs(text)):
            super()._render_text(text, x, y)
        for pen, run in runs:
            pen.options["color"] = self.options["color"]
            self._surface.render(pen, run, x, y + self.get_ascent() - pen.get_ascent())
            x += pen.get_extents(run)[0]

    def _runs(self, text: str) -> list[tuple[Any, str]]:
        """From left to right. There are none if the label's own font will do."""
        if text.isascii() or self.options["font_name"] != "text":
            return []
        return [
            (_pen(face, self.options["font_size"], self.options["bold"]), run)
            for face, run in _split(text)
        ]


@lru_cache(maxsize=1024)
def _split(text: str) -> list[tuple[Face | None, str]]:
    faces = list(map(_face, text))
    if not any(faces):
        return []
    for i in range(1, len(text) - 1):  # Words in one script are one run, which keeps their order.
        if text[i] == " " and faces[i - 1] == faces[i + 1]:
            faces[i] = faces[i - 1]
    pairs = groupby(zip(faces, text, strict=True), key=lambda pair: pair[0])
    runs = [(face, "".join(character for _, character in run)) for face, run in pairs]
    first = next((face for face, x in zip(faces, text, strict=True) if x.isalpha()), None)
    if not (first and first.direction == "rtl"):
        return runs
    # The spaces at the ends of a left-to-right run change sides with it.
    return [(face, re.sub(r"^( *)(.*?)( *)$", r"\3\2\1", run)) for face, run in reversed(runs)]


@cache
def _face(character: str) -> Face | None:
    if character.isascii() or not character.isprintable() or _has("text", character):
        return None
    script = unicodedata.name(character, "?").split()[0]
    fonts = _fonts_for(script)
    font = next((font for font in fonts if _has(font, character)), None)
    if font is None:
        del fonts[1:]  # A script that no font has is looked for only once.
        return None
    fonts.insert(0, fonts.pop(fonts.index(font)))
    is_backwards = script in ("ARABIC", "HEBREW", "SYRIAC", "THAANA")
    return Face(
        font, SCRIPT_CODES.get(script, script[:4].title()), "rtl" if is_backwards else "ltr"
    )


@cache
def _fonts_for(script: str) -> list[str]:
    """The system's fonts, with the likeliest first."""

    def rank(path: Path) -> tuple[bool, bool, bool, str]:
        name = path.stem.upper()
        is_styled = bool(re.search("BOLD|ITALIC|OBLIQUE|LIGHT|THIN|MONO|CONDENSED", name))
        return script not in name, is_styled, "SANS" not in name, name

    return list(map(str, sorted(_system_fonts(), key=rank)))


@cache
def _system_fonts() -> list[Path]:
    files = (file for folder in LabelBase.get_system_fonts_dir() for file in Path(folder).glob("*"))
    return [file for file in files if file.suffix.lower() in (".ttf", ".otf", ".ttc")]


def _has(font: str, character: str) -> bool:
    """Whether it draws something other than its box."""
    try:
        return _picture(font, character) != _box(font)
    except (OSError, ValueError):  # A font of bitmaps, or a damaged one.
        return False


@cache
def _box(font: str) -> bytes:
    return _picture(font, NO_GLYPH)


def _picture(font: str, character: str) -> bytes:
    surface = _SurfaceContainer(24, 24)
    surface.render(_pen(Face(font, "Latn", "ltr"), 12, False), character, 0, 0)
    return bytes(surface.get_data().data)


@lru_cache(maxsize=64)
def _pen(face: Face | None, size: float, bold: bool) -> Any:
    font, script, direction = face or ("text", "Latn", "ltr")
    options = {"font_script_name": script, "font_direction": direction}
    return LabelSDL2(font_name=font, font_size=size, bold=bold, color=(1, 1, 1, 1), **options)
