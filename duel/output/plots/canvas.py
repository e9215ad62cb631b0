"""What every picture shares: its style, its lettering, its heading and how it is saved.

Panels are placed in inches and the page is cut to fit them, so nothing is squeezed or clipped.
"""

import io
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox, BboxTransformFrom

from duel.core.writing import write_file
from duel.output.plots.palette import FAINT, INK, MUTED
from duel.output.streams import remark
from duel.output.words.common import printable
from duel.output.words.terms import as_printed

# Finds fonts for the letters that the usual font lacks, such as those of a Chinese name.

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


_STYLE: dict[str, Any] = {
    "font.family": USUAL,
    "font.size": 9.5,
    "text.parse_math": False,
    "text.color": INK,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.labelsize": 10,
    "axes.labelpad": 7,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "pdf.fonttype": 42,
    "svg.hashsalt": "duel",  # or else the ids are random
}
_UNDATED: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_DPI, _SCREEN_DPI = 160, 96
_MARGIN = 0.25
_TEXT_WIDTHS = (5.5, 11.0)  # inches, at least and at most
_LETTERS_PER_INCH = 14  # of running text
_LONGEST_PARAGRAPH = 600
_LONGEST_NAME = 26
_NO_FONT = (
    "Some letters may be drawn as boxes, as no installed font has them. Install one that does (for "
    "Chinese, Noto Sans CJK), or save the picture as .svg, which leaves them to the viewer."
)


class Page(Figure):
    """A figure that a notebook shows by itself. pyplot never knows of it, so it shows once."""

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        content = io.BytesIO()
        self.savefig(content, format="png")
        return content.getvalue(), {"width": round(self.get_figwidth() * _SCREEN_DPI)}

    def cut_to(self, inches: Bbox) -> None:
        """Become this part of the drawing, so that a plain `savefig` holds all of it."""
        onto_page = BboxTransformFrom(inches)
        for axes in self.axes:
            axes.set_position(axes.get_position(original=True).transformed(onto_page))
        for text in self.texts:
            x, y = onto_page.transform(text.get_position())
            text.set_position((x, y))
        self.set_size_inches(inches.width, inches.height)


@contextmanager
def drawing(title: str, lead: str, notes: Sequence[str] = ()) -> Iterator[Figure]:
    """A figure to draw on and return. It then gets its title and lead above, and notes below."""
    notes = [as_printed(each, to_share=True) for each in notes]
    with _styled():
        figure = Page(figsize=(1, 1), dpi=_DPI)  # so that figure coordinates are inches
        FigureCanvasAgg(figure)
        yield figure
        notes += [_NO_FONT] * _lacks_fonts(figure, title, lead, *notes)
        figure.cut_to(_caption(figure, title, lead, notes).padded(_MARGIN))


def save_figure(figure: Figure, path: Path) -> None:
    """Write a figure as .png, .svg or .pdf, the same bytes each time."""
    kind, content = path.suffix.lower()[1:], io.BytesIO()
    with _styled():
        if _lacks_fonts(figure) and kind == "svg":
            matplotlib.rcParams["svg.fonttype"] = "none"  # letters, in place of their outlines
        elif _lacks_fonts(figure):
            remark(f"Warning: {_NO_FONT}")
        figure.savefig(content, format=kind, metadata=_UNDATED.get(kind))
    write_file(path, content.getvalue())


@contextmanager
def _styled() -> Iterator[None]:
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def _lacks_fonts(figure: Figure, *more: str) -> bool:
    words = [*more, *(text.get_text().replace("\n", " ") for text in figure.findobj(Text))]
    return not all(map(family_with, legible("".join(words))))


def panel(figure: Figure, left: float, width: float, height: float) -> Axes:
    """Axes that hang from the top of the drawing. Lengths are in inches."""
    return figure.add_axes((left, -height, width, height))


def rule_lightly(axes: Axes) -> None:
    """Give a graph faint level lines behind its marks, and no frame on top or to the right."""
    axes.grid(axis="y", color=FAINT)
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)


def extent(figure: Figure) -> Bbox:
    """The inches taken by all that is drawn so far, once each text has the fonts that it needs."""
    for text in figure.findobj(Text):
        text.set_fontfamily(families(text.get_text()))
    return figure.get_tightbbox()


def _caption(figure: Figure, title: str, lead: str, notes: Sequence[str]) -> Bbox:
    drawing = extent(figure)
    letters = int(np.clip(drawing.width, *_TEXT_WIDTHS) * _LETTERS_PER_INCH)

    def put(paragraphs: Sequence[str], height: float, **style: Any) -> Bbox:
        lines = (textwrap.fill(_cut(legible(p), _LONGEST_PARAGRAPH), letters) for p in paragraphs)
        text = figure.text(drawing.x0, height, "\n".join(lines), linespacing=1.4, **style)
        text.set_fontfamily(families(text.get_text()))
        return text.get_window_extent().transformed(figure.dpi_scale_trans.inverted())

    above = put([lead], drawing.y1 + 0.2, va="bottom", color=MUTED)
    heading = put([title], above.y1 + 0.08, va="bottom", size=14, weight="bold")
    below = put(notes, drawing.y0 - 0.2, va="top", size=9, color=MUTED)
    return Bbox.union([drawing, above, heading, below])


def legible(text: str) -> str:
    """Text with its control characters, which no font can draw, spelled out."""
    return printable(text)


def labels(names: Sequence[str]) -> list[str]:
    """Names short enough for an axis. Any that would then look alike get their place in line."""
    short = [_cut(legible(name), _LONGEST_NAME) for name in names]
    looks = ["".join(c if family_with(c) else "□" for c in label) for label in short]
    return [
        f"{label} [{place}]" if looks.count(look) > 1 else label
        for place, (label, look) in enumerate(zip(short, looks, strict=True), start=1)
    ]


def _cut(text: str, longest: int) -> str:
    half = longest // 2
    return text if len(text) <= longest else f"{text[: half - 1]}…{text[-half:]}"


def typeset(number: str) -> str:
    """A number with a minus sign as wide as a plus, where a hyphen would be overlooked."""
    return number.replace("-", "−")
