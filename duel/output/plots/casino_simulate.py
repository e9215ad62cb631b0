"""The edge at each count, and how often each count comes up."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from duel.casino.analyses.simulate import Simulation
from duel.core.errors import DuelError
from duel.output.dispatch import figure
from duel.output.plots.canvas import drawing, panel, rule_lightly, typeset
from duel.output.plots.palette import GAIN, LOSS, MUTED
from duel.output.views.casino_simulate import common_counts, players_words, rounds_words, verdict
from duel.output.words.casino import table_words

_WIDTH, _HEIGHT, _SHARES_GAP, _SHARES_HEIGHT = 6.5, 2.8, 0.3, 1.4  # inches


@figure.register
def plot_simulation(result: Simulation) -> Figure:
    if not (shown := common_counts(result)):
        raise DuelError("The picture is of the edge at each count; an infinite deck has no count.")
    counts = np.array(list(shown))
    often, edge, stderr = np.array([(a.frequency, a.edge, a.stderr) for a in shown.values()]).T
    colours = [GAIN if gain > 0 else LOSS for gain in edge]
    notes = [
        "Blue: the player won at that count. Orange: the house did. Lines reach two standard "
        "errors each way. Counts rarer than 1 round in 1,000 are left out.",
        f"{players_words(result)} System: {result.system}.",
        rounds_words(result),
        table_words(result.rules),
        *result.notes,
    ]
    title = f"The edge at each {result.ramp.goes_by} count"
    with drawing(title, verdict(result), notes) as canvas:
        above = panel(canvas, 0, _WIDTH, _HEIGHT)
        bottom = -_HEIGHT - _SHARES_GAP - _SHARES_HEIGHT
        below = canvas.add_axes((0, bottom, _WIDTH, _SHARES_HEIGHT), sharex=above)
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
    return canvas


def _signed(number: float) -> str:
    return typeset(f"{number:+g}") if abs(number) > 1e-9 else "0"
