"""The matrix as a heatmap, with its equilibrium marked."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from duel.analyses.matrix import Matrix
from duel.analyses.named_solution import mixtures_in
from duel.basics.arrays import Grid
from duel.basics.checks import one_of
from duel.output.equilibrium import mixture_words
from duel.output.matrix import FIGURES
from duel.output.plots.canvas import picture
from duel.output.plots.heatmap import colour_key, heatmap, name_ticks, outline
from duel.output.plots.palette import amount_scale, sign_scale
from duel.output.words import percent, points, rules_words
from duel.solver.matrix_game import solve_matrix

Mixture = Mapping[str, Any]  # name → chance, for those above zero

COLOUR_NOTE = (
    "Blue: the first player gains. Orange: the second does. Colours follow a square-root scale."
)
_MOST_SPELLED_OUT = 3


def plot_matrix(table: Matrix, path: Path, figure: str = "edge") -> None:
    figure = one_of("figure", figure, tuple(FIGURES))
    first, second = mixtures_in(table.edge, solve_matrix(table.edge.array))
    unit = "of the stake" if figure == "edge" else "of hands"
    lead = f"In per cent {unit}, for each row against each column. {rules_words(table.rules)}"
    notes = [f"Framed: the equilibrium of this table. {advice(first, second)}"]
    notes += [COLOUR_NOTE] * (figure == "edge")
    title = f"The first player's {FIGURES[figure]}"
    with picture(path, title, lead, [*notes, *table.notes]) as canvas:
        draw_matrix(canvas, table, first, second, figure)


def draw_matrix(
    canvas: Figure, table: Matrix, first: Mixture, second: Mixture, figure: str = "edge"
) -> Axes:
    """The heatmap and its key, with frames where the two mixtures meet."""
    grid: Grid = getattr(table, figure)
    signed = figure == "edge"
    scale = (sign_scale if signed else amount_scale)(grid.array.astype(float))
    axes = heatmap(canvas, grid, scale, lambda share: points(share, signed))
    name_seats(axes, grid, remarks(first), remarks(second))
    played = np.outer([name in first for name in grid.rows], [n in second for n in grid.columns])
    outline(axes, np.argwhere(played))
    title = f"First player's {FIGURES[figure]}"
    colour_key(canvas, axes, scale, title, lambda share: tick_words(share, signed))
    return axes


def name_seats(
    axes: Axes,
    grid: Grid,
    first: Mapping[str, str] | None = None,
    second: Mapping[str, str] | None = None,
) -> None:
    """Say who plays the rows and who the columns."""
    for axis, seat, names, stressed in (
        (axes.yaxis, "First", grid.rows, first),
        (axes.xaxis, "Second", grid.columns, second),
    ):
        name_ticks(axis, names, stressed)
        axis.set_label_text(f"{seat} player {verb(names)}")
    if len(grid.rows) < 4:  # too low for a line of upright text
        axes.set_ylabel(f"First player\n{verb(grid.rows)}", rotation=0, ha="right", va="center")


def verb(names: tuple[str, ...]) -> str:
    return "stops at" if all(name.isdigit() for name in names) else "plays"


def remarks(mixture: Mixture) -> dict[str, str]:
    """What to write beside each name that is played: how often, unless always."""
    mixed = len(mixture) > 1
    return {name: f"({_how_often(chance)})" if mixed else "" for name, chance in mixture.items()}


def _how_often(chance: Any) -> str:
    return f"{float(chance):.0%}" if 0.01 <= chance <= 0.99 else percent(chance)


def tick_words(share: float, signed: bool = True) -> str:
    return f"{100 * share:{'+' * signed}g}%" if share else "0"


def advice(first: Mixture, second: Mixture) -> str:
    """What each seat plays, short enough for a caption."""
    one, other = (
        mixture_words(mixture)
        if len(mixture) <= _MOST_SPELLED_OUT
        else f"mix {len(mixture)} strategies"
        for mixture in (first, second)
    )
    if one == other and first.keys() == second.keys():
        return f"Both players {one}."
    return f"First player: {one}. Second player: {other}."
