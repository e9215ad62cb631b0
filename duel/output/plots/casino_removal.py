"""What each card is worth to the player, and the edge by the share of tens."""

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from duel.casino.analyses.removal import Removal
from duel.output.dispatch import figure
from duel.output.plots.canvas import drawing, panel, rule_lightly
from duel.output.plots.palette import GAIN, LOSS, MUTED
from duel.output.views.casino_removal import verdict
from duel.output.words.casino import table_words

_WIDTH, _HEIGHT, _GAP = 3.6, 2.8, 1.1  # inches


@figure.register
def plot_removal(result: Removal) -> Figure:
    title = "What the cards are worth to the player"
    with drawing(title, verdict(result), [table_words(result.rules)]) as canvas:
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
    return canvas
