"""An equilibrium: its matrix beside what it earns, its chart, or a user's own table."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

import duel
from duel.basics.arrays import Array, Grid
from duel.game.seats import SEAT_NAMES
from duel.output.plots.canvas import extent, labels, panel, picture, typeset
from duel.output.plots.heatmap import MOST_WRITTEN, colour_key, heatmap, inches, name_ticks
from duel.output.plots.matrix import (
    COLOUR_NOTE,
    advice,
    draw_matrix,
    mark_equilibrium,
    tick_words,
    verb,
)
from duel.output.plots.palette import FAINT, GAIN, LOSS, MUTED, ZERO, sign_scale
from duel.output.plots.playbook import plot_playbooks
from duel.output.words.answers import table_value_words, value_words
from duel.output.words.common import points, rules_words
from duel.output.words.playbook import distinct_playbooks

_BARS_WIDTH = 3.0  # inches
_GAP = 0.9
_LETTER = 0.085
_CLOSEST = 15
_OTHER = dict(zip(SEAT_NAMES, reversed(SEAT_NAMES), strict=True))


def plot_equilibrium(result: duel.Equilibrium, path: Path) -> None:
    table = result.matrix
    if table is None:
        title = "The equilibrium over all strategies"
        books = distinct_playbooks(result.playbooks, result.rules)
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
            edge_bars(axes, edges)
            against = result.second if seat == "first" else result.first
            name_ticks(axes.yaxis, names, dict.fromkeys(against, ""))
            whose, opponent = "The equilibrium's edge", "Opponent"
            if not result.rules.symmetric:
                whose = f"The equilibrium's edge\nin the {seat} seat"
                opponent = f"{_OTHER[seat].capitalize()} player"
            axes.set_title(whose, size=10, weight="bold", pad=10)
            joint = " " if len(names) > 3 else "\n"
            axes.set_ylabel(f"{opponent}{joint}{verb(names)}")


def closest_part(result: duel.Equilibrium | duel.TableEquilibrium, grid: Grid) -> Grid:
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
    result: duel.Equilibrium | duel.TableEquilibrium, grid: Grid, seat: str
) -> tuple[tuple[str, ...], Array]:
    """The opponent's strategies, and the edge of this seat's equilibrium against each."""
    edge = grid.array.astype(float)
    if seat == "first":
        return grid.columns, np.array([float(result.first.get(n, 0)) for n in grid.rows]) @ edge
    return grid.rows, -edge @ np.array([float(result.second.get(n, 0)) for n in grid.columns])


def edge_bars(axes: Axes, edges: Array) -> None:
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


def plot_own_table(result: duel.TableEquilibrium, path: Path) -> None:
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

    with picture(path, "The equilibrium of the table", table_value_words(result), notes) as canvas:
        scale = sign_scale(grid.array)
        axes = heatmap(canvas, grid, scale, words)
        mark_equilibrium(axes, grid, first, second)
        axes.xaxis.label.set_text("Second player")
        axes.yaxis.label.set_text("First player")
        colour_key(canvas, axes, scale, "First player's payoff", words)
