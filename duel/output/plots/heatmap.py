"""A table of coloured cells with their values written in, at any size."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection, QuadMesh
from matplotlib.figure import Figure

from duel.core.arrays import Array, Grid
from duel.output.plots.canvas import labels, panel, typeset
from duel.output.plots.palette import INK, ZERO, Scale, ink_on

MOST_WRITTEN = 25  # rows or columns; past that, the cells are too small for their values
_CELL = (0.58, 0.46)  # inches
_SMALLEST_SIDE = 0.9
_CROWDED_SIDE = 8.0
_LINE = 0.19  # inches that a name needs along its axis
_LETTER = 0.09
_SHORTEST_KEY = 2.2


def heatmap(figure: Figure, grid: Grid, scale: Scale, words: Callable[[float], str]) -> Axes:
    """Draw the cells, with the first row on top. `words` gives the text of a value."""
    values = grid.array.astype(float)
    rows, columns = values.shape
    roomy = max(rows, columns) <= MOST_WRITTEN
    width, height = (
        min(max(count * cell, _SMALLEST_SIDE), math.inf if roomy else _CROWDED_SIDE)
        for count, cell in zip((columns, rows), _CELL, strict=True)
    )
    axes = panel(figure, 0, width, height)
    shown = np.ma.masked_inside(values, -ZERO, ZERO)
    mesh = colour_cells(axes, shown, roomy, cmap=scale.colours, norm=scale.norm)
    if roomy:
        colours = mesh.to_rgba(shown)
        for (row, column), value in np.ndenumerate(values):
            text, ink = typeset(words(value)), ink_on(colours[row, column])
            axes.text(
                column, row, text, color=ink, size=9, ha="center", va="center", in_layout=False
            )
    return axes


def colour_cells(axes: Axes, values: Array, roomy: bool, **colours: Any) -> QuadMesh:
    """Fill a panel with a cell for each value, the first row on top. Roomy cells have borders."""
    rows, columns = values.shape
    mesh = axes.pcolormesh(
        np.arange(columns + 1) - 0.5,
        np.arange(rows + 1) - 0.5,
        values,
        edgecolors="white" if roomy else "none",
        linewidth=0.8,
        rasterized=not roomy,
        **colours,
    )
    axes.invert_yaxis()
    axes.xaxis.tick_top()
    axes.xaxis.set_label_position("top")
    axes.tick_params(length=0 if roomy else 3)
    axes.spines[:].set_visible(False)
    return mesh


def inches(axes: Axes) -> tuple[float, float]:
    """The width and the height of a panel."""
    box = axes.get_position()
    return box.width, box.height


def name_ticks(axis: Axis, names: Sequence[str], stressed: Mapping[str, str] | None = None) -> None:
    """Write as many names as fit along an axis. Those stressed come first, bold, with a remark."""
    stressed = stressed or {}
    across = axis is axis.axes.xaxis
    pitch = inches(axis.axes)[0 if across else 1] / len(names)
    short = labels(names)
    longest = _LETTER * max(map(len, short))
    slanted = across and longest > max(pitch, 4 * _LETTER)
    needed = 1.5 * _LINE if slanted else longest + _LETTER if across else _LINE
    step = 1 if across and not slanted and longest <= pitch else math.ceil(needed / pitch)
    places: list[int] = []
    firsts = [place for place, name in enumerate(names) if name in stressed]
    for place in (*firsts, *range(0, len(names), step)):
        if all(abs(place - taken) >= step for taken in places):
            places.append(place)
    places.sort()
    form = "{name} {remark}"
    if across and not slanted:
        form = "{remark}\n{name}" if pitch > 0.9 * _CELL[0] else "{name}"
    texts = [form.format(name=short[p], remark=stressed.get(names[p], "")).strip() for p in places]
    slant: dict[str, Any] = {"rotation": 45, "ha": "left", "rotation_mode": "anchor"}
    axis.set_ticks(places, texts, **(slant if slanted else {}))
    for place, label in zip(places, axis.get_ticklabels(), strict=True):
        label.set_fontweight("bold" if names[place] in stressed else "normal")


def outline(axes: Axes, cells: Array) -> None:
    """Draw a frame around each (row, column)."""
    corners = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
    frames = [corners + cell[::-1] for cell in cells]
    pitch = inches(axes)[0] / abs(np.diff(axes.get_xlim()).item())
    style: dict[str, Any] = {"facecolors": "none", "clip_on": False, "in_layout": False}
    width = 2.2 if pitch > 0.3 else 1.2
    axes.add_collection(
        PolyCollection(frames, edgecolors=INK, linewidths=width, joinstyle="miter", **style),
        autolim=False,
    )


def colour_key(
    figure: Figure, axes: Axes, scale: Scale, title: str, words: Callable[[float], str]
) -> None:
    """Explain the colours, to the right of a heatmap."""
    width, height = inches(axes)
    left = axes.get_position().x0 + width + 0.25
    bar = panel(figure, left, 0.16, max(height, _SHORTEST_KEY))
    key = figure.colorbar(ScalarMappable(scale.norm, scale.colours), cax=bar, label=title)
    key.set_ticks(scale.ticks, labels=[typeset(words(tick)) for tick in scale.ticks])
    bar.spines[:].set_visible(False)
