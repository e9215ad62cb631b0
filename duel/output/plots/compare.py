"""Sets of rules side by side: bars for each figure, or lines along the values of a rule."""

from collections.abc import Callable

import numpy as np
from matplotlib.figure import Figure

from duel.analyses.compare import Comparison, GameSummary
from duel.game.cards import as_points
from duel.output.dispatch import figure
from duel.output.plots.canvas import drawing, labels, panel, rule_lightly, typeset
from duel.output.plots.palette import GAIN, INK, LOSS, MUTED, SERIES
from duel.output.views.compare import fairness_words, skill_words
from duel.output.words.common import points, rules_words

_BAR_WIDTH, _BAR_GAP = 1.5, 0.3  # of the panels, in inches
# Title → the figure for the game, or for each seat.
_BARS: dict[str, Callable[[GameSummary], list[float]]] = {
    "Edge (%)": lambda game: [game.first.edge, game.seats[-1].edge],
    "Draws (%)": lambda game: [game.draw],
    "Busts (%)": lambda game: [game.first.bust, game.seats[-1].bust],
    "Cards a hand": lambda game: [game.first.cards, game.seats[-1].cards],
    "A careless player\nloses (%)": lambda g: [g.first.careless_cost, g.seats[-1].careless_cost],
}
_WIDTH, _HEIGHT, _GAP = 2.6, 2.4, 0.65  # inches
_LETTERS_ACROSS = 30  # that fit under a panel
_LINES: dict[str, Callable[[GameSummary], float]] = {
    "Fairness: first seat's edge (%)": lambda game: round(game.value, 12),
    "Draws (%)": lambda game: game.draw,
    "Skill: a careless player loses (%)": lambda game: game.skill,
}


@figure.register
def _figure(result: Comparison) -> Figure:
    games = result.games
    notes = ["The players play as well as they can, apart from the careless one."]
    notes += [f"{g.name} is not solved: all play their best limit." for g in games if not g.solved]
    notes += [f"{g.name} is simulated, not exact." for g in games if g.simulated]
    return _lines(result, notes) if result.varied else _bars(result, notes)


def _bars(result: Comparison, notes: list[str]) -> Figure:
    games = result.games
    larger = any(game.later for game in games)
    with drawing("The games side by side", fairness_words(result), notes) as canvas:
        for place, (title, figures) in enumerate(_BARS.items()):
            axes = panel(canvas, place * (_BAR_WIDTH + _BAR_GAP), _BAR_WIDTH, 0.6 * len(games))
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
    return canvas


def _lines(result: Comparison, notes: list[str]) -> Figure:
    """The last rule that varies runs along the axis, with a line for each choice of the rest."""
    *_, (key, values) = result.varied.items()
    games = result.games
    lines = [games[at : at + len(values)] for at in range(0, len(games), len(values))]
    names = [line[0].name.removesuffix(f", {key} {values[0]}") for line in lines]
    ordered = any(as_points(value) is not None for value in values)
    ticks = labels(values)
    crowded = len(ticks) * (1 + max(map(len, ticks))) > _LETTERS_ACROSS
    # Lines are set a little apart, so that equal figures do not hide each other.
    apart = (np.arange(len(lines)) - (len(lines) - 1) / 2) * 0.35 / len(lines)
    across = apart[:, None] + np.arange(len(values))
    fairest = [
        (at, g) for at, g in zip(across.flat, games, strict=True) if g.name in result.fairest
    ]
    ringed = len(fairest) < len(games)
    notes = ["Ringed: the fairest."] * ringed + notes
    notes.append(f"The first game is {games[0].name}. {rules_words(games[0].rules)}")
    lead = f"{fairness_words(result)} {skill_words(result)}"
    with drawing(f"The game as {key} changes", lead, notes) as canvas:
        for place, (title, height) in enumerate(_LINES.items()):
            axes = panel(canvas, place * (_WIDTH + _GAP), _WIDTH, _HEIGHT)
            drawn = []
            for number, line in enumerate(lines):
                shape, colour = divmod(number, len(SERIES))
                style = "os"[shape] + "-" * ordered
                heights = [100 * height(game) for game in line]
                drawn += axes.plot(
                    across[number], heights, style, c=SERIES[colour], ms=5, clip_on=False
                )
            for at, game in fairest * ringed:
                axes.plot(at, 100 * height(game), "o", ms=11, mfc="none", mec=INK, clip_on=False)
            axes.axhline(0, color=MUTED, linewidth=0.8, zorder=1)
            axes.set_xticks(range(len(values)), ticks, rotation=90 * crowded)
            axes.set(xlim=(-0.5, len(values) - 0.5), xlabel=key)
            top = max(abs(100 * height(game)) for game in games) * 1.12 or 1
            axes.set_ylim(-top * (place == 0), top)
            axes.set_title(title, size=10, weight="bold", loc="left")
            rule_lightly(axes)
        if len(lines) > 1:
            axes.legend(drawn, labels(names), loc=(1.04, 0), frameon=False)
    return canvas
