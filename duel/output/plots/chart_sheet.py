"""A casino chart on one page, within the margins of both A4 and Letter."""

from collections.abc import Mapping
from itertools import groupby

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from duel.casino.analyses.chart import BasicStrategy
from duel.output.plots.canvas import drawing, panel
from duel.output.plots.palette import GAIN, INK, MUTED, ink_on
from duel.output.words import casino as layout
from duel.output.words.casino import table_words

# By a code's first letter. Each is darker than the last, so they differ in greyscale too.
_FILLS = {"H": "#ffffff", "S": "#fbdc8e", "D": "#7db2dd", "P": GAIN, "R": "#33234d"}
_NAMES = {"hard": "Your hard total", "soft": "Your soft total", "pair": "Your pair"}

# Inches.
_WIDTH, _HEIGHT = 7.0, 8.1
_LABELS = 0.8  # left of the cells
_GAP = 0.1  # between panels
_HEADING = 0.25  # above each block
_KEY_LINE = 0.24
_TALLEST_ROW = 0.36
_SIDE_BY_SIDE = 0.55  # a cell this wide has room for a figure beside its code

_KEYS_ACROSS = 3

Marks = Mapping[tuple[int, int], str]  # by row of ROWS and column


def draw_chart(
    result: BasicStrategy,
    title: str,
    notes: list[str],
    lines: list[layout.ShownRow],
    key: dict[str, str],
    marks: Marks,
) -> Figure:
    """Draw these lines of a chart, with small print in the cells that have marks."""
    panels = layout.panels(result.columns)
    blocks = [list(block) for _, block in groupby(lines, lambda line: line.kind)]
    spare = _HEIGHT - _HEADING * (len(blocks) + 1) - _KEY_LINE * -(-len(key) // _KEYS_ACROSS)
    width = (_WIDTH - _LABELS - _GAP * (len(panels) - 1)) / len(result.columns)
    height = min(_TALLEST_ROW, spare / len(lines))
    with drawing(title, table_words(result.rules), notes) as canvas:
        drawn = _HEIGHT - spare + height * len(lines)
        axes = panel(canvas, 0, _WIDTH, drawn)
        axes.set(xlim=(0, _WIDTH), ylim=(drawn, 0))
        axes.set_axis_off()
        top = _HEADING * 0.6
        for block in blocks:
            top += _HEADING
            _name_rows(axes, block, top, height)
            for place, part in enumerate(panels):
                left = _LABELS + part.columns[0] * width + place * _GAP
                if block is blocks[0]:
                    name = f"Dealer's {f'{part.kind} total' if part.kind else 'upcard'}"
                    _write(axes, left + width * len(part.columns) / 2, 0.07, name, color=MUTED)
                _block(axes, result, block, part, (left, top, width, height), marks)
            top += height * len(block)
        _key(axes, key, top + _HEADING * 0.6)
    return canvas


def _write(axes: Axes, x: float, y: float, text: str, ha: str = "center", **style: object) -> None:
    axes.text(x, y, text, style, ha=ha, va="center_baseline")


def _name_rows(axes: Axes, block: list[layout.ShownRow], top: float, height: float) -> None:
    middle = top + height * len(block) / 2
    axes.text(0, middle, _NAMES[block[0].kind], rotation=90, va="center", color=MUTED, size=9)
    for place, (kind, label, _) in enumerate(block):
        name = f"{label},{label}" if kind == "pair" else label.replace("-", "–")
        _write(axes, _LABELS - 0.07, top + (place + 0.5) * height, name, "right", weight="bold")


def _block(
    axes: Axes,
    result: BasicStrategy,
    block: list[layout.ShownRow],
    part: layout.Panel,
    first_cell: tuple[float, float, float, float],
    marks: Marks,
) -> None:
    left, top, width, height = first_cell
    for across, (label, column) in enumerate(zip(part.labels, part.columns, strict=True)):
        x = left + across * width
        _write(axes, x + width / 2, top - 0.09, label, weight="bold", size=min(9.5, width * 36))
        for down, line in enumerate(block):
            cell = line.row, column
            box = x, top + down * height, width, height
            _cell(axes, box, result.codes[cell], marks.get(cell, ""))


def _cell(axes: Axes, box: tuple[float, float, float, float], code: str, figure: str = "") -> None:
    x, y, width, height = box
    fill = _FILLS[code[0]]
    axes.add_artist(Rectangle((x, y), width, height, fc=fill, ec=MUTED, lw=0.4, clip_on=False))
    ink = ink_on(np.array(to_rgb(fill)))

    def put(text: str, across: float, down: float, **style: object) -> None:
        _write(axes, x + across * width, y + down * height, text, "center", color=ink, **style)

    if not figure:
        put(code, 0.5, 0.5, weight="bold", size=min(11, height * 45, width * 33))
    elif width > _SIDE_BY_SIDE and " " in figure:  # indices, one to a line
        size = min(6.5, 66 * height / len(figure.splitlines()))
        put(code, 0.16, 0.5, weight="bold", size=8 - len(code))
        for place, text in enumerate(stacked := figure.splitlines()):
            put(text, 0.64, (place + 0.5) / len(stacked), size=min(size, 50 / len(text)))
    elif width > _SIDE_BY_SIDE:
        put(code, 0.24, 0.5, weight="bold", size=8.5)
        put(figure, 0.7, 0.5, size=7.5)
    else:
        put(code, 0.5, 0.28, weight="bold", size=6)
        put(figure.replace(" ", ""), 0.5, 0.75, size=3.5 if " " in figure else 5.5)


def _key(axes: Axes, key: dict[str, str], top: float) -> None:
    for place, (code, meaning) in enumerate(key.items()):
        down, across = divmod(place, _KEYS_ACROSS)
        x, y = _LABELS + across * (_WIDTH - _LABELS) / _KEYS_ACROSS, top + down * _KEY_LINE
        _cell(axes, (x, y, 0.3, 0.19), code)
        _write(axes, x + 0.37, y + 0.095, meaning, "left", size=9, color=INK)
