"""A user's own table as a heatmap, with its equilibrium marked."""

from pathlib import Path

import numpy as np

from duel.analyses.own_table import TableEquilibrium
from duel.basics.arrays import Grid
from duel.output.own_table import value_words
from duel.output.plots.canvas import picture
from duel.output.plots.equilibrium import closest_part
from duel.output.plots.heatmap import colour_key, heatmap, outline
from duel.output.plots.matrix import name_seats, remarks
from duel.output.plots.palette import sign_scale


def plot_own_table(result: TableEquilibrium, path: Path) -> None:
    whole, first, second = result.matrix, result.first, result.second
    # The drawing code takes tiny figures for rounding, so it gets them in a unit near the largest.
    cells = whole.array.astype(float)
    unit = 10.0 ** np.floor(np.log10(max(np.abs(cells).max(), 1e-300))) if cells.any() else 1.0
    grid = closest_part(result, Grid(whole.rows, whole.columns, cells / unit))
    notes = [
        "Framed: the equilibrium, with each chance beside its name. Blue payoffs are above zero "
        "and orange ones below, on a square-root scale."
    ]
    if grid.array.shape != whole.array.shape:
        size = f"{len(whole.rows)} rows and {len(whole.columns)} columns"
        notes.append(f"Of {size}, these do best against the equilibrium.")

    def words(scaled: float) -> str:
        text = f"{scaled * unit:.4g}" if abs(scaled) > 1e-13 else "0"
        return (
            (text if len(text) <= 6 else f"{scaled * unit:.2g}")
            .replace("e+0", "e")
            .replace("e-0", "e-")
        )

    with picture(path, "The equilibrium of the table", value_words(result), notes) as canvas:
        scale = sign_scale(grid.array)
        axes = heatmap(canvas, grid, scale, words)
        name_seats(axes, grid, remarks(first), remarks(second))
        axes.xaxis.label.set_text("Second player")
        axes.yaxis.label.set_text("First player")
        played = np.outer([n in first for n in grid.rows], [n in second for n in grid.columns])
        outline(axes, np.argwhere(played))
        colour_key(canvas, axes, scale, "First player's payoff", words)
