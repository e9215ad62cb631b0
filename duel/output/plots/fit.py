"""What a player did on each total, with intervals, against the fitted model."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from duel.analyses.fit import Fit, PlayerFit
from duel.game.cards import Points
from duel.game.rules import Rules
from duel.opponents.checking import Observed
from duel.output.dispatch import figure
from duel.output.plots.canvas import drawing, labels, rule_lightly
from duel.output.plots.palette import GAIN, LOSS
from duel.output.words.common import plural, rules_words

_MOST_PLAYERS = 6
_WIDTH, _HEIGHT, _GAP = 3.4, 2.2, 1.0  # inches
_STOOD = "Stood"


class _Panel(NamedTuple):
    across: str
    up: str
    observed: Sequence[Observed]
    model: Sequence[tuple[Points | None, float]]  # each total, or None for a bust, with its chance


@figure.register
def _figure(result: Fit) -> Figure:
    players = sorted(result.players.values(), key=lambda fitted: -fitted.hands)[:_MOST_PLAYERS]
    notes = [rules_words(result.rules)]
    if len(players) < len(result.players):
        notes.append(f"These are the {len(players)} players with the most hands.")
    lead = "Dots: what the player did, with 95% intervals. Line: the best model."
    with drawing("How they play", lead, notes) as canvas:
        for row, fitted in enumerate(players):
            top = -row * (_HEIGHT + 1.2 * _GAP)
            name, model = labels([fitted.player or "The player"])[0], fitted.strategy
            misfit = "" if fitted.fits else " (does not fit)"
            misfit = misfit if fitted.reply else " (the log is in doubt)"
            heading = f"{name}, {plural(fitted.hands, 'hand')}: {model}{misfit}"
            canvas.text(0, top + 0.15, heading, size=10, weight="bold")
            for column, panel in enumerate(_panels(fitted, result.rules)):
                axes = canvas.add_axes((column * (_WIDTH + _GAP), top - _HEIGHT, _WIDTH, _HEIGHT))
                _draw(axes, panel, result.rules.highest)
    return canvas


def _panels(fitted: PlayerFit, rules: Rules) -> Iterator[_Panel]:
    if fitted.choices or not fitted.totals:
        for soft, kind in enumerate(["Hard total" if rules.soft_cards else "Total", "Soft total"]):
            if curve := [(p.total, p.stand) for p in fitted.curve if p.soft == soft]:
                observed = [row for row in fitted.choices if row.soft == soft]
                yield _Panel(f"{kind} held", _STOOD, observed, curve)
    if fitted.totals:
        shares = [(row.total, row.fitted) for row in fitted.totals]
        yield _Panel("Final total", "Share of hands", fitted.totals, shares)


def _draw(axes: Axes, panel: _Panel, target: Points) -> None:
    bust = target + max(2, target // 12)
    totals = np.array([total or bust for total, _ in panel.model])
    fitted = np.array([chance for _, chance in panel.model])
    safe = totals <= target
    axes.plot(totals[safe], fitted[safe], color=LOSS, linewidth=2)
    axes.plot(
        totals[~safe], fitted[~safe], color=LOSS, marker="_", markersize=14, markeredgewidth=2
    )
    rows = panel.observed
    met = [row.total or bust for row in rows]
    axes.vlines(met, [row.low for row in rows], [row.high for row in rows], color=GAIN, linewidth=1)
    axes.plot(met, [row.times / row.of for row in rows], "o", color=GAIN, markersize=4)
    axes.set(xlabel=panel.across, ylabel=panel.up)
    if panel.up == _STOOD:
        axes.set_ylim(-0.04, 1.04)
    ticks = MaxNLocator(8, integer=True).tick_values(
        totals.min() - 1, min(totals.max() + 1, target)
    )
    named = {float(t): f"{t:g}" for t in ticks if totals.min() - 1 <= t <= target}
    named |= {} if safe.all() else {bust: "bust"}
    axes.set_xticks(list(named), list(named.values()))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    rule_lightly(axes)
