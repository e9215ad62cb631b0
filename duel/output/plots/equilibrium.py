"""An equilibrium: its matrix beside what it earns, its charts, or what leaving it costs."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from duel.analyses.equilibrium import Equilibrium
from duel.analyses.matrix import Matrix
from duel.analyses.own_table import TableEquilibrium
from duel.core.arrays import Array, Grid
from duel.game.rules import ORDINALS, SEATS, other_seat
from duel.output.dispatch import figure
from duel.output.plots.canvas import drawing, extent, labels, panel, typeset
from duel.output.plots.heatmap import MOST_WRITTEN, inches, name_ticks
from duel.output.plots.matrix import (
    COLOUR_NOTE,
    advice,
    draw_matrix,
    tick_words,
    verb,
)
from duel.output.plots.palette import FAINT, GAIN, LOSS, MUTED, ZERO
from duel.output.plots.playbook import plot_playbooks
from duel.output.words.answers import (
    TIES_LEFT_OUT,
    advice_words,
    are_alike,
    best_value_words,
    bounds_words,
    cost_words,
    named_value_words,
    shares_words,
    when_tied,
)
from duel.output.words.common import players_words, points, rules_words
from duel.output.words.playbook import LIMITS_FALL_SHORT, distinct_playbooks

_BARS_WIDTH = 3.0  # inches
_BAR = 0.32
_GAP, _SEAT_GAP = 0.9, 0.6
_LETTER = 0.085
_CLOSEST = 15
_MOST_BARS = 12  # for a seat at a table of three or more
_IN_A_ROW = 3


@figure.register
def plot_equilibrium(result: Equilibrium) -> Figure:
    if result.matrix:
        return _plot_matrix_and_earnings(result, result.matrix)
    return _plot_charts(result) if result.playbooks else _plot_alternatives(result)


def _plot_charts(result: Equilibrium) -> Figure:
    rules, books = result.rules, distinct_playbooks(result.playbooks, result.rules)
    title, lead = "The equilibrium over all strategies", best_value_words(result)
    remarks = [f"Each chart {TIES_LEFT_OUT}"] * any(map(when_tied, books))
    if result.bounds:
        title, lead = "The simple rule, for each seat", bounds_words(result.bounds)
    if result.rule_costs:
        remarks = [
            cost_words(result, book.seat, f"The {book.seat} player's rule") for book in books
        ]
    if rules.players > 2:
        title = f"The equilibrium of {players_words(rules)}, over all strategies"
        lead = shares_words(result)
    return plot_playbooks(books, rules, title, lead, remarks)


def _plot_alternatives(result: Equilibrium) -> Figure:
    """Draw what one player gets by leaving the equilibrium."""
    rules = result.rules
    title = f"The equilibrium of {players_words(rules)}{', among limits' * result.among_limits}"
    lead = " ".join([*advice_words(result), shares_words(result)])
    lead += f" {LIMITS_FALL_SHORT}" * result.wastes_sight
    notes = [
        "Bars: the edge, in per cent of the stake, of one player who changes while the others "
        "keep to the equilibrium, which is named in bold."
        + " They are simulated, not exact."
        * result.simulated,
        rules_words(rules),
    ]
    alike = are_alike(result)
    with drawing(title, lead, notes) as canvas:
        left = top = 0.0
        for seat, edges in enumerate(result.alternatives[: 1 if alike else None]):
            closest = sorted(edges, key=edges.__getitem__)[-_MOST_BARS:]
            names = [name for name in edges if name in closest]
            if seat and seat % _IN_A_ROW == 0:
                left, top = 0.0, extent(canvas).y0 - _SEAT_GAP
            left += _SEAT_GAP + _LETTER * max(map(len, labels(names)))
            axes = panel(canvas, left, _BARS_WIDTH, _BAR * len(names))
            axes.set_position(axes.get_position().translated(0, top))
            _edge_bars(axes, np.array([edges[name] for name in names]))
            name_ticks(axes.yaxis, names, dict.fromkeys(result.seats[seat], ""))
            whose = "One player" if alike else f"The {ORDINALS[seat]} player"
            axes.set_title(f"{whose} changes to", size=10, weight="bold", pad=10)
            left += _BARS_WIDTH
    return canvas


def _plot_matrix_and_earnings(result: Equilibrium, table: Matrix) -> Figure:
    lead = f"{advice(result.first, result.second, result.rules)} {named_value_words(result)}"
    lead += f" {LIMITS_FALL_SHORT}" * result.wastes_sight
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
    title = f"The equilibrium{' among limits' * result.among_limits}, and what it earns"
    with drawing(title, lead, notes) as canvas:
        _, height = inches(draw_matrix(canvas, table, result.first, result.second))
        for seat in SEATS[:1] if result.rules.symmetric else SEATS:
            names, earned = (table.columns, table.rows)[seat], result.earnings(seat)
            left = extent(canvas).x1 + _GAP + _LETTER * max(map(len, labels(names)))
            axes = panel(canvas, left, _BARS_WIDTH, height)
            _edge_bars(axes, np.array([earned[name] for name in names]))
            against = result.seats[other_seat(seat)]
            name_ticks(axes.yaxis, names, dict.fromkeys(against, ""))
            whose, opponent = "The equilibrium's edge", "Opponent"
            if not result.rules.symmetric:
                whose = f"The equilibrium's edge\nin the {ORDINALS[seat]} seat"
                opponent = f"{ORDINALS[other_seat(seat)].capitalize()} player"
            axes.set_title(whose, size=10, weight="bold", pad=10)
            joint = " " if len(names) > 3 else "\n"
            axes.set_ylabel(f"{opponent}{joint}{verb(names)}")
    return canvas


def closest_part(result: Equilibrium | TableEquilibrium, grid: Grid, unit: float = 1) -> Grid:
    """Where the table is too large to read: what each seat plays, and what does nearly as well."""
    if max(grid.array.shape) <= MOST_WRITTEN:
        return grid
    kept = []
    for seat, mixture in zip(SEATS, (result.first, result.second), strict=True):
        earned = result.earnings(other_seat(seat))
        names, conceded = list(earned), np.array(list(earned.values())) / unit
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


def _edge_bars(axes: Axes, edges: Array) -> None:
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
