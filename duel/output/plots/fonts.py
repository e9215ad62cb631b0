"""Finds fonts for the letters that the usual font lacks, such as those of a Chinese name."""

from contextlib import suppress
from functools import cache

from matplotlib import font_manager

USUAL = "DejaVu Sans"  # it comes with matplotlib, so pictures look the same everywhere


def families(text: str) -> list[str]:
    """The usual font, then the installed fonts that have the rest of these letters."""
    return list(dict.fromkeys([USUAL, *filter(None, map(family_with, text))]))


@cache
def family_with(letter: str) -> str | None:
    """The first font that has this letter, or None if no installed font has it."""
    if letter == "\n" or ord(letter) in _glyphs(USUAL):
        return USUAL
    return next((family for family in _installed() if ord(letter) in _glyphs(family)), None)


@cache
def _installed() -> list[str]:
    """The system's font families, with those most like the usual one first."""
    manager, files = font_manager.fontManager, set(font_manager.findSystemFonts())
    # matplotlib lists the fonts once, and so misses any that were installed since.
    for file in sorted(files - {font.fname for font in manager.ttflist}):
        with suppress(OSError, RuntimeError, ValueError):  # damaged, or made of bitmaps
            manager.addfont(file)
    names = {font.name for font in manager.ttflist if font.fname in files}
    # A "last resort" font claims every letter, and draws a box for each.
    real = (name for name in names if "lastresort" not in name.lower().replace(" ", ""))
    return sorted(real, key=lambda name: ("Sans" not in name, name))


@cache
def _glyphs(family: str) -> frozenset[int]:
    """The characters that a font has, both plain and bold."""
    faces = (font_manager.FontProperties(family=[family], weight=w) for w in ("normal", "bold"))
    plain, bold = (font_manager.get_font(font_manager.findfont(f)).get_charmap() for f in faces)
    return frozenset(plain.keys() & bold.keys())
