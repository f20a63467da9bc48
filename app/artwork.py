"""Rebuilds the app's fonts, icon and splash in assets/wordmote_assets/.

    python app/artwork.py FOLDER

FOLDER holds the four Google Fonts files that are named below.
"""

import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from fontTools import subset
from fontTools.merge import Merger
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

from wordmote_app.icons import ICONS
from wordmote_app.wording import BOLD_CHARACTERS

REGULAR, BOLD = "Inter_400Regular.ttf", "Inter_600SemiBold.ttf"
EMOJI, SYMBOLS = "NotoEmoji_600SemiBold.ttf", "MaterialIcons-Regular.ttf"
ASSETS = Path(__file__).parent.parent / "assets" / "wordmote_assets"
TEAL, PAPER, AMBER = "#0B6E69", "#F6F5F1", "#FFB84D"


def cut(source: Path, characters: Iterable[int], features: list[str], target: Path) -> Path:
    font = TTFont(source, recalcTimestamp=False)
    options = subset.Options(layout_features=features, hinting=False, notdef_outline=True)
    options.drop_tables += ["STAT", "vhea", "vmtx"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=characters)
    subsetter.subset(font)
    font.save(target)
    return target


def write_fonts(folder: Path) -> None:
    """Kivy has no font fallback, so letters and emoji have to share one file."""
    fonts = ASSETS / "fonts"
    inter = TTFont(folder / REGULAR)
    emoji = {code for code in TTFont(folder / EMOJI).getBestCmap() if code > 0x2000}
    letters = {code for code in inter.getBestCmap() if code < 0xE000 or code == 0xFFFD} - emoji
    with tempfile.TemporaryDirectory() as scratch:
        merged = Merger().merge(
            [
                cut(folder / REGULAR, letters, ["kern", "mark"], Path(scratch, "letters")),
                cut(folder / EMOJI, emoji, ["ccmp"], Path(scratch, "emoji")),
            ]
        )
    merged["hhea"].ascent, merged["hhea"].descent = inter["hhea"].ascent, inter["hhea"].descent
    merged.save(fonts / "text.ttf")
    cut(folder / BOLD, map(ord, BOLD_CHARACTERS), ["kern"], fonts / "bold.ttf")
    cut(folder / SYMBOLS, map(ord, ICONS.values()), [], fonts / "icons.ttf")


def mark(side: int, margin: float, tile: bool) -> Image.Image:
    """A "w" and its mote. `margin` is the share of each side that is left clear."""
    image = Image.new("RGBA", (2048, 2048), TEAL + "00")
    draw = ImageDraw.Draw(image)
    if tile:
        draw.rounded_rectangle((0, 0, 2047, 2047), 460, TEAL)
    unit, start = 2048 * (1 - 2 * margin) / 100, 2048 * margin
    corners = [(7, 30), (26, 76), (46, 38), (66, 76), (76, 52), (88, 26)]
    *stroke, mote = [(start + x * unit, start + y * unit) for x, y in corners]
    draw.line(stroke, PAPER, round(14 * unit))
    for corner in stroke:
        draw.circle(corner, 7 * unit, PAPER)
    draw.circle(mote, 11 * unit, AMBER)
    return image.resize((side, side), Image.Resampling.LANCZOS)


def write_pictures() -> None:
    mark(512, 0.18, tile=True).save(ASSETS / "icon.png", optimize=True)
    mark(432, 0.28, tile=False).save(ASSETS / "icon-foreground.png", optimize=True)
    Image.new("RGB", (432, 432), TEAL).save(ASSETS / "icon-background.png", optimize=True)
    splash = Image.new("RGBA", (1024, 1024), TEAL)
    splash.alpha_composite(mark(320, 0.02, tile=False), (352, 280))
    font = ImageFont.truetype(ASSETS / "fonts" / "bold.ttf", 84)
    ImageDraw.Draw(splash).text((512, 660), "wordmote", PAPER, font, anchor="mm")
    splash.convert("RGB").save(ASSETS / "splash.png", optimize=True)


if __name__ == "__main__":
    write_fonts(Path(sys.argv[1]))
    write_pictures()
