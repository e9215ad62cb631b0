"""Heatmaps of one strategy against another: the matrix, and a tournament's errors."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import duel
from duel.basics.arrays import Grid
from duel.output.plots.canvas import picture
from duel.output.plots.heatmap import colour_key, heatmap, name_ticks, outline
from duel.output.plots.palette import amount_scale, noise_scale, sign_scale
from duel.output.words.answers import hands_dealt, mixture_words, tournament_verdict
from duel.output.words.common import FIGURES, are_limits, points, rules_words, share_words
from duel.solver.matrix_game import solve_matrix
from duel.solver.named_solution import mixtures_in

Mixture = Mapping[str, Any]  # name → chance, for those above zero
COLOUR_NOTE = (
    "Blue: the first player gains. Orange: the second does. Colours follow a square-root scale."
)
_MOST_SPELLED_OUT = 3
_BEYOND_LUCK = 5  # standard errors; the scale reaches this far, so that luck looks pale


def plot_matrix(table: duel.Matrix, path: Path, figure: str = "edge") -> None:
    unit = "of the stake" if figure == "edge" else "of hands"
    lead = f"In per cent {unit}, for each row against each column. {rules_words(table.rules)}"
    if table.rules.players == 2:
        first, second = mixtures_in(table.edge, solve_matrix(table.edge.array))
        notes = [f"Framed: the equilibrium of this table. {advice(first, second)}"]
        notes += [COLOUR_NOTE] * (figure == "edge")
    else:
        first, second = {}, {}
        notes = ["Framed: the row with the best edge against each column."]
        notes += [COLOUR_NOTE.replace("the second does", "the others do")] * (figure == "edge")
    title = f"The first player's {FIGURES[figure]}{'' if table.exact else ', as dealt'}"
    with picture(path, title, lead, [*notes, *table.notes]) as canvas:
        draw_matrix(canvas, table, first, second, figure)


def draw_matrix(
    canvas: Figure, table: duel.Matrix, first: Mixture, second: Mixture, figure: str = "edge"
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
        _name_seats(axes, grid, players=table.rules.players)
        edge = table.edge.array.astype(float)
        outline(axes, np.argwhere(edge > edge.max(axis=0) - 1e-13))
    title = f"First player's {FIGURES[figure]}"
    colour_key(canvas, axes, scale, title, lambda share: tick_words(share, signed))
    return axes


def mark_equilibrium(axes: Axes, grid: Grid, first: Mixture, second: Mixture) -> None:
    """Name the rows and columns with their chances, and frame the cells that are played."""
    _name_seats(axes, grid, _remarks(first), _remarks(second))
    played = np.outer([name in first for name in grid.rows], [n in second for n in grid.columns])
    outline(axes, np.argwhere(played))


def _name_seats(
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


def plot_tournament(result: duel.Tournament, path: Path) -> None:
    if result.errors is None:
        _plot_dealt_edges(result, path)
        return
    errors = result.errors.array
    lead = f"The first player's edge as dealt, less the exact one. {tournament_verdict(result)}"
    notes = [
        "Framed: the largest error. By luck alone, about 19 errors in 20 are within ±2. "
        "Pairings share their shuffles, so neighbours tend to err alike.",
        f"{hands_dealt(result)} {rules_words(result.rules)}",
        *result.notes,
    ]
    with picture(path, "The tournament's errors, in standard errors", lead, notes) as canvas:
        scale = noise_scale(errors, _BEYOND_LUCK)
        axes = heatmap(canvas, result.errors, scale, _error_words)
        _name_seats(axes, result.errors, players=result.rules.players)
        outline(axes, np.array([np.unravel_index(np.abs(errors).argmax(), errors.shape)]))
        title = "Dealt − exact, in standard errors"
        colour_key(canvas, axes, scale, title, lambda tick: f"{tick:+g}" if tick else "0")


def _plot_dealt_edges(result: duel.Tournament, path: Path) -> None:
    lead = f"In per cent of the stake. {tournament_verdict(result)}"
    notes = [f"{hands_dealt(result)} {rules_words(result.rules)}", *result.notes]
    with picture(path, "The first player's edge, as dealt", lead, notes) as canvas:
        scale = sign_scale(result.edge.array)
        axes = heatmap(canvas, result.edge, scale, points)
        _name_seats(axes, result.edge, players=result.rules.players)
        colour_key(canvas, axes, scale, "First player's edge", tick_words)


def _error_words(error: float) -> str:
    if abs(error) < 0.05:
        return "0.0"
    return f"{error:+.1f}" if abs(error) < 100 else f"{error:+.0f}"
