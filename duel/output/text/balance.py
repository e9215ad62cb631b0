"""On the terminal: the chances for a match, and how a population evolves."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from duel.output.streams import write
from duel.output.text.replies import show_ranking
from duel.output.text.terminal import say, show_grid
from duel.output.words.balance import SURVIVING, evolution_verdict, match_words
from duel.output.words.common import listing, percent, printable, ratio, rules_words

if TYPE_CHECKING:
    from duel.analyses.matrix import Matrix
    from duel.analyses.rank import Ranking

_MOMENTS = (10, 100, 1_000, 10_000)  # hands


def show_match(table: Matrix) -> None:
    assert table.match
    assert table.first_to
    cells = table.match.array.astype(float)
    worst = cells.min(axis=1)
    say(rules_words(table.rules), *table.notes)
    say(match_words(table.first_to))
    say("The row's chance of the match in per cent. The row sits first, the column second.", "")
    body = [[f"{100 * x:.1f}" for x in (*row, row.mean(), row.min())] for row in cells]
    show_grid("", table.rows, [*table.columns, "mean", "worst"], body)
    if table.match.array.dtype == object:
        say("", "The chance of the match, exactly:")
        for row in table.rows:
            for column in table.columns:
                write(printable(f"{row} v {column}: {ratio(table.match[row, column])}") + "\n")
    safest = listing(n for n, x in zip(table.rows, worst, strict=True) if x > worst.max() - 1e-13)
    say("", f"Safest: {safest}, whose chance of the match here is at least {percent(worst.max())}.")


def show_evolution(result: Ranking) -> None:
    show_ranking(result)
    evolution = result.evolution
    assert evolution
    times, history = evolution.times, evolution.history
    moments = [0, *(moment for moment in _MOMENTS if moment < times[-1])]
    names = sorted(history, key=lambda name: -round(evolution.shares[name] / SURVIVING))
    cells = [
        [f"{x:.1%}" for x in (*np.interp(moments, times, history[name]), evolution.shares[name])]
        for name in names
    ]
    say("", "Shares of a population in which each strategy spreads as fast as it wins:", "")
    last = "in the end" if evolution.settled else "on average"
    show_grid("after hands", names, [*(f"{moment:,}" for moment in moments), last], cells, gap=2)
    say("")
    say(evolution_verdict(evolution), style="bold")
