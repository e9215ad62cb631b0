"""A tournament's errors, or else its edges, as a heatmap."""

import numpy as np
from matplotlib.figure import Figure

from duel.analyses.tournament import Tournament
from duel.output.dispatch import figure
from duel.output.plots.canvas import drawing
from duel.output.plots.heatmap import colour_key, heatmap, outline
from duel.output.plots.matrix import name_seats, tick_words
from duel.output.plots.palette import noise_scale, sign_scale
from duel.output.words.answers import hands_dealt, tournament_verdict
from duel.output.words.common import points, rules_words

_BEYOND_LUCK = 5  # standard errors; the scale reaches this far, so that luck looks pale


@figure.register
def plot_tournament(result: Tournament) -> Figure:
    if result.errors is None or result.furthest_off is None:
        return _plot_simulated_edges(result)
    errors = result.errors.array
    lead = f"The first player's edge as dealt, less the exact one. {tournament_verdict(result)}"
    notes = [
        "Framed: the largest error. By luck alone, about 19 errors in 20 are within ±2. "
        "Pairings share their shuffles, so neighbours tend to err alike.",
        f"{hands_dealt(result)} {rules_words(result.rules)}",
        *result.notes,
    ]
    with drawing("The tournament's errors, in standard errors", lead, notes) as canvas:
        scale = noise_scale(errors, _BEYOND_LUCK)
        axes = heatmap(canvas, result.errors, scale, _error_words)
        name_seats(axes, result.errors, players=result.rules.players)
        row, column = result.furthest_off
        outline(axes, np.array([(result.rows.index(row), result.columns.index(column))]))
        title = "Simulated − exact, in standard errors"
        colour_key(canvas, axes, scale, title, lambda tick: f"{tick:+g}" if tick else "0")
    return canvas


def _plot_simulated_edges(result: Tournament) -> Figure:
    lead = f"In per cent of the stake. {tournament_verdict(result)}"
    notes = [f"{hands_dealt(result)} {rules_words(result.rules)}", *result.notes]
    with drawing("The first player's edge, as dealt", lead, notes) as canvas:
        scale = sign_scale(result.edge.array)
        axes = heatmap(canvas, result.edge, scale, points)
        name_seats(axes, result.edge, players=result.rules.players)
        colour_key(canvas, axes, scale, "First player's edge", tick_words)
    return canvas


def _error_words(error: float) -> str:
    if abs(error) < 0.05:
        return "0.0"
    return f"{error:+.1f}" if abs(error) < 100 else f"{error:+.0f}"
