"""Three to six players: each seat's chart, or what one who leaves the equilibrium gets."""

from pathlib import Path

import numpy as np

from duel.analyses.equilibrium import Equilibrium
from duel.analyses.respond import Response
from duel.game.seats import ORDINALS
from duel.output.plots.canvas import extent, labels, panel, picture
from duel.output.plots.equilibrium import edge_bars
from duel.output.plots.heatmap import name_ticks
from duel.output.plots.playbook import plot_playbooks
from duel.output.words import many
from duel.output.words.answers import reply_headline
from duel.output.words.common import players_words, rules_words
from duel.output.words.playbook import distinct_playbooks

_CLOSEST = 12  # strategies drawn for a seat
_WIDTH, _BAR, _GAP, _LETTER = 3.2, 0.32, 0.6, 0.085  # inches
_IN_A_ROW = 3


def plot_equilibrium(result: Equilibrium, path: Path) -> None:
    rules = result.rules
    title = f"The equilibrium of {players_words(rules)}"
    if books := distinct_playbooks(result.playbooks, rules):
        ties = [f"Each chart {many.TIES_LEFT_OUT}"] * any(map(many.when_tied, books))
        lead = many.shares_words(result)
        plot_playbooks(books, rules, path, f"{title}, over all strategies", lead, ties)
        return
    lead = " ".join([*many.advice_words(result), many.shares_words(result)])
    notes = [
        "Bars: the edge, in per cent of the stake, of one player who changes while the others "
        "keep to the equilibrium, which is named in bold."
        + " They come from dealt cards, and are not exact."
        * (not result.exact),
        rules_words(rules),
    ]
    alike = many.are_alike(result)
    with picture(path, title, lead, notes) as canvas:
        left = top = 0.0
        for seat, edges in enumerate(result.alternatives[: 1 if alike else None]):
            closest = sorted(edges, key=edges.__getitem__)[-_CLOSEST:]
            names = [name for name in edges if name in closest]
            if seat and seat % _IN_A_ROW == 0:
                left, top = 0.0, extent(canvas).y0 - _GAP
            left += _GAP + _LETTER * max(map(len, labels(names)))
            axes = panel(canvas, left, _WIDTH, _BAR * len(names))
            axes.set_position(axes.get_position().translated(0, top))
            edge_bars(axes, np.array([edges[name] for name in names]))
            name_ticks(axes.yaxis, names, dict.fromkeys(result.seats[seat], ""))
            whose = "One player" if alike else f"The {ORDINALS[seat]} player"
            axes.set_title(f"{whose} changes to", size=10, weight="bold", pad=10)
            left += _WIDTH


def plot_response(result: Response, path: Path) -> None:
    ties = [f"The chart {many.TIES_LEFT_OUT}"] * bool(many.when_tied(result.strategy))
    title, remarks = reply_headline(result), [*ties, *result.notes]
    plot_playbooks([result.strategy], result.rules, path, title, remarks=remarks)
