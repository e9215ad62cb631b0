"""A user's own table as a heatmap, with its equilibrium."""

import numpy as np
from matplotlib.figure import Figure

from duel.analyses.own_table import TableEquilibrium
from duel.core.arrays import Grid
from duel.output.dispatch import figure
from duel.output.plots.canvas import drawing
from duel.output.plots.equilibrium import closest_part
from duel.output.plots.heatmap import colour_key, heatmap
from duel.output.plots.matrix import mark_equilibrium
from duel.output.plots.palette import sign_scale
from duel.output.views.own_table import table_value_words


@figure.register
def plot_own_table(result: TableEquilibrium) -> Figure:
    whole, first, second = result.matrix, result.first, result.second
    # The drawing code takes tiny figures for rounding, so it gets them in a unit near the largest.
    cells = whole.array.astype(float)
    unit = 10.0 ** np.floor(np.log10(max(np.abs(cells).max(), 1e-300))) if cells.any() else 1.0
    grid = closest_part(result, Grid(whole.rows, whole.columns, cells / unit), unit)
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

    with drawing("The equilibrium of the table", table_value_words(result), notes) as canvas:
        scale = sign_scale(grid.array)
        axes = heatmap(canvas, grid, scale, words)
        mark_equilibrium(axes, grid, first, second)
        axes.xaxis.label.set_text("Second player")
        axes.yaxis.label.set_text("First player")
        colour_key(canvas, axes, scale, "First player's payoff", words)
    return canvas
