"""What each card is worth to the player, and the edge at each true count."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from matplotlib.ticker import FuncFormatter, MaxNLocator, PercentFormatter

from duel import casino
from duel.output.plots.canvas import panel, picture, rule_lightly, typeset
from duel.output.plots.palette import GAIN, LOSS, MUTED
from duel.output.words.casino import (
    common_counts,
    rounds_dealt,
    simulation_setting,
    simulation_verdict,
    table_words,
    turning_words,
)

_WIDTH, _HEIGHT, _GAP = 3.6, 2.8, 1.1  # inches
_COUNTS_WIDTH, _SHARES_GAP, _SHARES_HEIGHT = 6.5, 0.3, 1.4


def plot_removal(result: casino.Removal, path: Path) -> None:
    title = "What the cards are worth to the player"
    with picture(path, title, turning_words(result), [table_words(result.rules)]) as canvas:
        cards, tens = (panel(canvas, left, _WIDTH, _HEIGHT) for left in (0, _WIDTH + _GAP))
        effects = list(result.effects.values())
        cards.bar(list(result.effects), effects, color=[GAIN if e > 0 else LOSS for e in effects])
        cards.set(xlabel="One card removed", ylabel="Change in the player's edge")
        shares, edges = zip(
            *((point.share, point.player_edge) for point in result.tens), strict=True
        )
        tens.plot(shares, edges, color=GAIN, marker="o", markersize=3)
        tens.set(xlabel="Share of tens in the shoe", ylabel="The player's edge, with perfect play")
        tens.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        if result.turning_share is not None:
            turn = (result.turning_share, 0)
            tens.plot(*turn, "o", color=LOSS)
            tens.annotate(f"{turn[0]:.1%}", turn, (6, -14), textcoords="offset points", color=LOSS)
        for axes in (cards, tens):
            axes.axhline(0, color=MUTED, linewidth=0.8)
            axes.yaxis.set_major_formatter(PercentFormatter(1))
            rule_lightly(axes)


def plot_simulation(result: casino.Simulation, path: Path) -> None:
    shown = common_counts(result)
    counts = np.array(list(shown))
    often, edge, stderr = np.array([(a.frequency, a.edge, a.stderr) for a in shown.values()]).T
    colours = [GAIN if gain > 0 else LOSS for gain in edge]
    notes = [
        "Blue: the player won at that count. Orange: the house did. Lines reach two standard "
        "errors each way. Counts rarer than 1 round in 1,000 are left out.",
        f"{simulation_setting(result)} System: {result.system}.",
        rounds_dealt(result),
        table_words(result.rules),
        *result.notes,
    ]
    title = f"The edge at each {result.ramp.goes_by} count"
    with picture(path, title, simulation_verdict(result), notes) as canvas:
        above = panel(canvas, 0, _COUNTS_WIDTH, _HEIGHT)
        bottom = -_HEIGHT - _SHARES_GAP - _SHARES_HEIGHT
        below = canvas.add_axes((0, bottom, _COUNTS_WIDTH, _SHARES_HEIGHT), sharex=above)
        above.axhline(0, color=MUTED, linewidth=0.8)
        above.vlines(counts, edge - 2 * stderr, edge + 2 * stderr, colors=colours, linewidth=1.2)
        above.scatter(counts, edge, c=colours, s=22, zorder=3)
        above.set_ylabel("Player's edge")
        above.yaxis.set_major_formatter(FuncFormatter(lambda y, _: _signed(100 * y) + "%"))
        above.tick_params(labelbottom=False)
        below.bar(counts, often, color=colours)
        below.set_ylabel("Share of rounds")
        below.yaxis.set_major_formatter(FuncFormatter(lambda y, _: f"{100 * y:g}%"))
        below.set_xlabel(f"{result.ramp.goes_by.title()} count before the deal, rounded down")
        below.set_xlim(counts[0] - 1, counts[-1] + 1)
        below.xaxis.set_major_locator(MaxNLocator(14, steps=[1, 2, 5, 10], integer=True))
        below.xaxis.set_major_formatter(FuncFormatter(lambda x, _: _signed(x)))
        rule_lightly(above)
        rule_lightly(below)


def _signed(number: float) -> str:
    return typeset(f"{number:+g}") if abs(number) > 1e-9 else "0"
