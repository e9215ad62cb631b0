"""The matrix, and beside it what the equilibrium earns against each strategy; or its chart."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from duel.analyses.equilibrium import Equilibrium
from duel.basics.arrays import Array, Grid
from duel.game.seats import SEAT_NAMES
from duel.output.equilibrium import distinct_playbooks, value_words
from duel.output.plots.canvas import extent, labels, panel, picture, typeset
from duel.output.plots.heatmap import MOST_WRITTEN, inches, name_ticks
from duel.output.plots.matrix import COLOUR_NOTE, advice, draw_matrix, tick_words, verb
from duel.output.plots.palette import FAINT, GAIN, LOSS, MUTED, ZERO
from duel.output.plots.playbook import plot_playbooks
from duel.output.words import points, rules_words

if TYPE_CHECKING:
    from duel.analyses.own_table import TableEquilibrium

_BARS_WIDTH = 3.0  # inches
_GAP = 0.9
_LETTER = 0.085
_CLOSEST = 15
_OTHER = dict(zip(SEAT_NAMES, reversed(SEAT_NAMES), strict=True))


def plot_equilibrium(result: Equilibrium, path: Path) -> None:
    table = result.matrix
    if table is None:
        title, books = "The equilibrium over all strategies", distinct_playbooks(result)
        plot_playbooks(books, result.rules, path, title, value_words(result.value))
        return
    lead = f"{advice(result.first, result.second)} {value_words(result.value)}"
    notes = [
        "Cells: the first player's edge in per cent of the stake, with the equilibrium framed. "
        + COLOUR_NOTE,
        "Bars: the edge of a player who keeps to the equilibrium, against each opponent.",
        rules_words(result.rules),
    ]
    whole, table = table.edge, replace(table, edge=closest_part(result, table.edge))
    if table.edge.array.shape != whole.array.shape:
        notes.append(
            f"Of each seat's {len(whole.rows):,} strategies, these do best against the equilibrium."
        )
    with picture(path, "The equilibrium, and what it earns", lead, notes) as canvas:
        _, height = inches(draw_matrix(canvas, table, result.first, result.second))
        for seat in SEAT_NAMES[:1] if result.rules.symmetric else SEAT_NAMES:
            names, edges = earnings(result, table.edge, seat)
            left = extent(canvas).x1 + _GAP + _LETTER * max(map(len, labels(names)))
            axes = panel(canvas, left, _BARS_WIDTH, height)
            _bars(axes, edges)
            against = result.second if seat == "first" else result.first
            name_ticks(axes.yaxis, names, dict.fromkeys(against, ""))
            whose, opponent = "The equilibrium's edge", "Opponent"
            if not result.rules.symmetric:
                whose = f"The equilibrium's edge\nin the {seat} seat"
                opponent = f"{_OTHER[seat].capitalize()} player"
            axes.set_title(whose, size=10, weight="bold", pad=10)
            joint = " " if len(names) > 3 else "\n"
            axes.set_ylabel(f"{opponent}{joint}{verb(names)}")


def closest_part(result: "Equilibrium | TableEquilibrium", grid: Grid) -> Grid:
    """Where the table is too large to read: what each seat plays, and what does nearly as well."""
    if max(grid.array.shape) <= MOST_WRITTEN:
        return grid
    kept = []
    for seat, mixture in zip(SEAT_NAMES, (result.first, result.second), strict=True):
        names, conceded = earnings(result, grid, _OTHER[seat])
        played = [place for place, name in enumerate(names) if name in mixture]
        distance = np.abs(np.arange(len(names))[:, None] - played).min(axis=1)
        order = np.lexsort((distance, conceded.round(12), distance > 0))
        kept.append(np.sort(order[: max(_CLOSEST, len(played))]))
    rows, columns = kept
    return Grid(
        tuple(grid.rows[row] for row in rows),
        tuple(grid.columns[column] for column in columns),
        grid.array[np.ix_(rows, columns)],
    )


def earnings(
    result: "Equilibrium | TableEquilibrium", grid: Grid, seat: str
) -> tuple[tuple[str, ...], Array]:
    """The opponent's strategies, and the edge of this seat's equilibrium against each."""
    edge = grid.array.astype(float)
    if seat == "first":
        return grid.columns, np.array([float(result.first.get(n, 0)) for n in grid.rows]) @ edge
    return grid.rows, -edge @ np.array([float(result.second.get(n, 0)) for n in grid.columns])


def _bars(axes: Axes, edges: Array) -> None:
    colours = [GAIN if edge > 0 else LOSS for edge in edges]
    axes.barh(range(len(edges)), edges, height=0.62, color=colours)
    low, high = min(edges.min(), 0), max(edges.max(), 0)
    room = 0.3 * (high - low if high - low > ZERO else 0.01)  # for the values at the bars' ends
    axes.set_xlim(low - room if low < -ZERO else 0, high + room)
    axes.set_ylim(len(edges) - 0.5, -0.5)
    if len(edges) <= MOST_WRITTEN:
        for place, edge in enumerate(edges):
            side = -1 if edge < -ZERO else 1
            axes.annotate(
                typeset(points(edge)),
                (edge, place),
                (4 * side, 0),
                textcoords="offset points",
                annotation_clip=False,
                ha="left" if side > 0 else "right",
                va="center",
                size=9,
            )
    axes.axvline(0, color=MUTED, linewidth=0.8, clip_on=False)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: typeset(tick_words(round(x, 15)))))
    axes.grid(axis="x", color=FAINT)
    axes.set_axisbelow(True)
    axes.tick_params(length=0, pad=5)
    axes.spines[:].set_visible(False)
