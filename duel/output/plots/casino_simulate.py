"""The edge at each true count, above how often that count comes up."""

from pathlib import Path

import numpy as np
from matplotlib.ticker import FuncFormatter, MaxNLocator

from duel.analyses.casino.shoe_figures import Simulation
from duel.output.casino.simulate import common_counts, dealt, setting, verdict
from duel.output.casino.words import table_words
from duel.output.plots.canvas import panel, picture, typeset
from duel.output.plots.palette import FAINT, GAIN, LOSS, MUTED

_WIDTH, _EDGES, _GAP, _SHARES = 6.5, 2.8, 0.3, 1.4  # inches


def plot_simulation(result: Simulation, path: Path) -> None:
    shown = common_counts(result)
    counts = np.array(list(shown))
    often, edge, stderr = np.array([(a.frequency, a.edge, a.stderr) for a in shown.values()]).T
    colours = [GAIN if gain > 0 else LOSS for gain in edge]
    notes = [
        "Blue: the player won at that count. Orange: the house did. Lines reach two standard "
        "errors each way. Counts rarer than 1 round in 1,000 are left out.",
        f"{setting(result)} System: {result.system}.",
        dealt(result),
        table_words(result.rules),
        *result.notes,
    ]
    with picture(path, "The edge at each true count", verdict(result), notes) as canvas:
        above = panel(canvas, 0, _WIDTH, _EDGES)
        below = canvas.add_axes((0, -_EDGES - _GAP - _SHARES, _WIDTH, _SHARES), sharex=above)
        above.axhline(0, color=MUTED, linewidth=0.8)
        above.vlines(counts, edge - 2 * stderr, edge + 2 * stderr, colors=colours, linewidth=1.2)
        above.scatter(counts, edge, c=colours, s=22, zorder=3)
        above.set_ylabel("Player's edge")
        above.yaxis.set_major_formatter(FuncFormatter(lambda y, _: _signed(100 * y) + "%"))
        above.tick_params(labelbottom=False)
        below.bar(counts, often, color=colours)
        below.set_ylabel("Share of rounds")
        below.yaxis.set_major_formatter(FuncFormatter(lambda y, _: f"{100 * y:g}%"))
        below.set_xlabel("True count before the deal, rounded down")
        below.set_xlim(counts[0] - 1, counts[-1] + 1)
        below.xaxis.set_major_locator(MaxNLocator(14, steps=[1, 2, 5, 10], integer=True))
        below.xaxis.set_major_formatter(FuncFormatter(lambda x, _: _signed(x)))
        for axes in (above, below):
            axes.spines[["top", "right"]].set_visible(False)
            axes.grid(axis="y", color=FAINT)
            axes.set_axisbelow(True)


def _signed(number: float) -> str:
    return typeset(f"{number:+g}") if abs(number) > 1e-9 else "0"
