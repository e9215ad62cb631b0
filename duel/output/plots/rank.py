"""The shares of a population as it evolves."""

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from duel.analyses.rank import Ranking
from duel.core.errors import DuelError
from duel.core.messages import setting
from duel.output.dispatch import figure
from duel.output.plots.canvas import drawing, labels, panel, rule_lightly
from duel.output.plots.palette import MIXED, SERIES
from duel.output.words.answers import evolution_verdict
from duel.output.words.common import game_word, rules_words


@figure.register
def plot_evolution(result: Ranking) -> Figure:
    evolution = result.evolution
    if evolution is None:
        raise DuelError(
            "This result (Ranking) has no picture.",
            hint="To draw how a population changes, give " + setting("evolve", True) + ".",
        )
    history = evolution.history
    names = sorted(history, key=lambda n: (-round(evolution.shares[n], 2), -max(history[n])))
    times = evolution.times if len(evolution.times) > 1 else (0, 100)
    notes = [
        "Each strategy spreads as fast as it wins against the rest (replicator dynamics), and "
        "takes each seat half the time.",
        rules_words(result.rules),
        *result.notes,
    ]
    with drawing("Which strategies take over", evolution_verdict(evolution), notes) as canvas:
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
        axes.set_xlabel(f"{game_word(result.rules).capitalize()}s played by each member")
        axes.set_ylabel("Share of the population")
        rule_lightly(axes)
    return canvas
