"""The best bet at each count."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from duel.casino.analyses.ramp import BestRamp
from duel.output.dispatch import figure
from duel.output.plots.canvas import drawing, panel, rule_lightly
from duel.output.words.casino import table_words

_WIDTH, _HEIGHT = 6.5, 3.2  # inches
_MARGIN = 2  # counts, on each side


@figure.register
def plot_ramp(result: BestRamp) -> Figure:
    ramps = [each.steps for each in result.compared]
    steps = [count for ramp in ramps for count in ramp.counts]
    counts = np.arange(min(steps) - _MARGIN, max(steps) + _MARGIN + 1)
    spread = "From {} to {} units.".format(*result.spread)
    with drawing("The best bet at each count", spread, [table_words(result.rules)]) as canvas:
        axes = panel(canvas, 0, _WIDTH, _HEIGHT)
        widths = np.linspace(1.5, 1.5 * min(len(ramps), 4), len(ramps))[::-1]  # so none is hidden
        for each, ramp, width in zip(result.compared, ramps, widths, strict=True):
            worth = f"SCORE {each.score:.1f} ± {each.score_stderr:.1f}" if each.score else "no gain"
            label = f"{each.system} ({ramp.goes_by} count), {each.penetration:.0%} dealt: {worth}"
            axes.step(counts, ramp.bet(counts), where="post", label=label, linewidth=width)
        axes.set(xlabel="Count before the deal", ylabel="Units", ylim=(0, None))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(integer=True))
        axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
        rule_lightly(axes)
    return canvas
