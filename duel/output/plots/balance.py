"""The chances for a match, and the shares of a population as it evolves."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from matplotlib.ticker import PercentFormatter

from duel.basics.arrays import Grid
from duel.output.plots.canvas import labels, panel, picture, rule_lightly
from duel.output.plots.heatmap import colour_key, heatmap
from duel.output.plots.matrix import COLOUR_NOTE, mark_equilibrium
from duel.output.plots.palette import GAIN, INK, LOSS, MIXED, sign_scale
from duel.output.words.balance import evolution_verdict, match_words
from duel.output.words.common import rules_words

if TYPE_CHECKING:
    from duel.analyses.matrix import Matrix
    from duel.analyses.rank import Ranking

SERIES = (GAIN, LOSS, "#1b9e77", "#7e6fb5", "#c9a100", INK)


def plot_match(table: Matrix, path: Path) -> None:
    assert table.match
    assert table.first_to
    # The colours are centred on an even chance.
    above_even = Grid(table.rows, table.columns, table.match.array.astype(float) - 0.5)
    title = "The first player's chance of the match"
    lead = f"In per cent. {match_words(table.first_to)} {rules_words(table.rules)}"
    with picture(path, title, lead, [COLOUR_NOTE, *table.notes]) as canvas:
        scale = sign_scale(above_even.array)
        axes = heatmap(canvas, above_even, scale, lambda share: f"{50 + 100 * share:.1f}")
        mark_equilibrium(axes, above_even, {}, {})
        colour_key(canvas, axes, scale, "Chance", lambda share: f"{50 + 100 * share:g}%")


def plot_evolution(result: Ranking, path: Path) -> None:
    evolution = result.evolution
    assert evolution
    history = evolution.history
    names = sorted(history, key=lambda n: (-round(evolution.shares[n], 2), -max(history[n])))
    times = evolution.times if len(evolution.times) > 1 else (0, 100)
    notes = [
        "Each strategy spreads as fast as it wins against the rest (replicator dynamics), and "
        "takes each seat half the time.",
        rules_words(result.rules),
        *result.notes,
    ]
    with picture(path, "Which strategies take over", evolution_verdict(evolution), notes) as canvas:
        axes = panel(canvas, 0, 6, 3.2)
        lines = []
        for place, name in enumerate(names):
            shares = history[name] * (len(times) // len(history[name]))
            colour = SERIES[place] if place < len(SERIES) else MIXED
            lines += axes.plot(times, shares, color=colour, zorder=3 - place / len(names))
        shown = labels(names)[: len(SERIES) + 1]
        if len(names) > len(shown):
            shown[-1] = f"{len(names) - len(SERIES)} others"
        axes.legend(lines[: len(shown)], shown, loc=(1.02, 0.4), frameon=False)
        if evolution.settled:  # the last rivals go far more slowly than the first
            axes.set_xscale("symlog", linthresh=1, linscale=0.3)
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.set(xlim=(0, times[-1]), ylim=(-0.01, 1.01))
        axes.set(xlabel="Hands played by each member", ylabel="Share of the population")
        rule_lightly(axes)
