"""Sets of rules side by side: one small bar chart for each figure."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from duel.analyses.compare import Comparison, GameSummary
from duel.output.plots.canvas import labels, panel, picture, typeset
from duel.output.plots.palette import GAIN, LOSS, MUTED
from duel.output.plots.sweep import plot_sweep
from duel.output.words.balance import comparison_verdict
from duel.output.words.common import points

_WIDTH, _GAP = 1.5, 0.3  # inches
# Title → the figure for the game, or for each seat.
_PANELS: dict[str, Callable[[GameSummary], list[float]]] = {
    "Edge (%)": lambda game: [game.first.edge, game.seats[-1].edge],
    "Draws (%)": lambda game: [game.draw],
    "Busts (%)": lambda game: [game.first.bust, game.seats[-1].bust],
    "Cards a hand": lambda game: [game.first.cards, game.seats[-1].cards],
    "A careless player\nloses (%)": lambda g: [g.first.careless_cost, g.seats[-1].careless_cost],
}


def plot_comparison(result: Comparison, path: Path) -> None:
    games = result.games
    larger = any(game.later for game in games)
    notes = ["The players play as well as they can, apart from the careless one."]
    notes += [f"{g.name} is not solved: all play their best limit." for g in games if not g.solved]
    notes += [f"{g.name} is simulated, not exact." for g in games if g.simulated]
    if result.varied:
        plot_sweep(result, path, notes)
        return
    with picture(path, "The games side by side", comparison_verdict(result), notes) as canvas:
        for place, (title, figures) in enumerate(_PANELS.items()):
            axes = panel(canvas, place * (_WIDTH + _GAP), _WIDTH, 0.6 * len(games))
            values = np.array([figures(game) for game in games])
            series = [(0.0, MUTED)] if values.shape[1] == 1 else [(-0.18, GAIN), (0.18, LOSS)]
            for column, (offset, colour) in zip(values.T, series, strict=True):
                bars = axes.barh(np.arange(len(games)) + offset, column, 0.34, color=colour)
                written = [points(v, place == 0) if "%" in title else f"{v:.2f}" for v in column]
                axes.bar_label(bars, list(map(typeset, written)), padding=3, size=8.5)
            reach = np.abs(values).max() or 1
            axes.set_xlim((-2.2 * reach, 2.2 * reach) if place == 0 else (0, 1.3 * reach))
            axes.set_ylim(len(games) - 0.5, -0.5)
            axes.set_xticks([])
            axes.set_yticks(range(len(games)), labels([game.name for game in games]))
            axes.tick_params(length=0, labelleft=place == 0)
            axes.spines[:].set_visible(False)
            axes.axvline(0, color=MUTED, linewidth=0.8, clip_on=False)
            axes.set_title(title, size=10, weight="bold", loc="center" if place == 0 else "left")
            if place == 0:
                seats = ["first seat", "last seat" if larger else "second seat"]
                axes.legend(
                    axes.containers,
                    seats,
                    loc="upper left",
                    bbox_to_anchor=(0, 0),
                    ncols=2,
                    frameon=False,
                )
