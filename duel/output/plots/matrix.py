"""One strategy against another, as a heatmap."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from duel.analyses.matrix import Matrix
from duel.core.arrays import Grid
from duel.game.rules import Rules
from duel.output import dispatch
from duel.output.plots.canvas import drawing
from duel.output.plots.heatmap import colour_key, heatmap, name_ticks, outline
from duel.output.plots.palette import amount_scale, sign_scale
from duel.output.words.answers import match_words, mixture_words
from duel.output.words.common import (
    FIGURES,
    are_limits,
    game_word,
    points,
    rules_words,
    share_words,
)

Mixture = Mapping[str, Any]  # name → chance, for those above zero
COLOUR_NOTE = (
    "Blue: the first player gains. Orange: the second does. Colours follow a square-root scale."
)
_MOST_SPELLED_OUT = 3


@dispatch.figure.register
def plot_matrix(table: Matrix, figure: str = "edge") -> Figure:
    if table.match:
        return _plot_match(table, table.match)
    unit = "of the stake" if figure == "edge" else f"of {game_word(table.rules)}s"
    lead = f"In per cent {unit}, for each row against each column. {rules_words(table.rules)}"
    if table.rules.players == 2:
        (first, second), _ = table.solve()
        notes = [f"Framed: the equilibrium of this table. {advice(first, second, table.rules)}"]
        notes += [COLOUR_NOTE] * (figure == "edge")
    else:
        first, second = {}, {}
        notes = ["Framed: the row with the best edge against each column."]
        notes += [COLOUR_NOTE.replace("the second does", "the others do")] * (figure == "edge")
    title = f"The first player's {FIGURES[figure]}{', as simulated' * table.simulated}"
    with drawing(title, lead, [*notes, *table.notes]) as canvas:
        draw_matrix(canvas, table, first, second, figure)
    return canvas


def _plot_match(table: Matrix, match: Grid) -> Figure:
    # The colours are centred on an even chance.
    above_even = Grid(table.rows, table.columns, match.array.astype(float) - 0.5)
    title = "The chance of the match for the player who starts it"
    lead = f"In per cent. {match_words(table)} {rules_words(table.rules)}"
    with drawing(title, lead, [COLOUR_NOTE, *table.notes]) as canvas:
        scale = sign_scale(above_even.array)
        axes = heatmap(canvas, above_even, scale, lambda share: f"{50 + 100 * share:.1f}")
        mark_equilibrium(axes, above_even, {}, {})
        colour_key(canvas, axes, scale, "Chance", lambda share: f"{50 + 100 * share:g}%")
    return canvas


def draw_matrix(
    canvas: Figure, table: Matrix, first: Mixture, second: Mixture, figure: str = "edge"
) -> Axes:
    """The heatmap and its key, with frames where the two mixtures meet.

    With three or more players, the frames are on the best row of each column instead.
    """
    grid: Grid = getattr(table, figure)
    signed = figure == "edge"
    scale = (sign_scale if signed else amount_scale)(grid.array.astype(float))
    axes = heatmap(canvas, grid, scale, lambda share: points(share, signed))
    if table.rules.players == 2:
        mark_equilibrium(axes, grid, first, second)
    else:
        name_seats(axes, grid, players=table.rules.players)
        outline(axes, np.argwhere(table.best_replies()))
    title = f"First player's {FIGURES[figure]}"
    colour_key(canvas, axes, scale, title, lambda share: tick_words(share, signed))
    return axes


def mark_equilibrium(axes: Axes, grid: Grid, first: Mixture, second: Mixture) -> None:
    """Name the rows and columns with their chances, and frame the cells that are played."""
    name_seats(axes, grid, _remarks(first), _remarks(second))
    played = np.outer([name in first for name in grid.rows], [n in second for n in grid.columns])
    outline(axes, np.argwhere(played))


def name_seats(
    axes: Axes,
    grid: Grid,
    first: Mapping[str, str] | None = None,
    second: Mapping[str, str] | None = None,
    players: int = 2,
) -> None:
    """Say who plays the rows and who the columns."""
    for axis, seat, names, stressed in (
        (axes.yaxis, "First", grid.rows, first),
        (axes.xaxis, "Second" if players == 2 else "Every other", grid.columns, second),
    ):
        name_ticks(axis, names, stressed)
        axis.set_label_text(f"{seat} player {verb(names)}")
    if len(grid.rows) < 4:  # too low for a line of upright text
        axes.set_ylabel(f"First player\n{verb(grid.rows)}", rotation=0, ha="right", va="center")


def verb(names: tuple[str, ...]) -> str:
    return "stops at" if are_limits(names) else "plays"


def _remarks(mixture: Mixture) -> dict[str, str]:
    """What to write beside each name that is played: how often, unless always."""
    mixed = len(mixture) > 1
    return {name: f"({share_words(chance)})" if mixed else "" for name, chance in mixture.items()}


def tick_words(share: float, signed: bool = True) -> str:
    return f"{100 * share:{'+' * signed}g}%" if share else "0"


def advice(first: Mixture, second: Mixture, rules: Rules) -> str:
    """What each seat plays, short enough for a caption."""
    one, other = (
        mixture_words(mixture, game_word(rules))
        if len(mixture) <= _MOST_SPELLED_OUT
        else f"mix {len(mixture)} strategies"
        for mixture in (first, second)
    )
    if one == other and first.keys() == second.keys():
        return f"Both players {one}."
    return f"First player: {one}. Second player: {other}."
