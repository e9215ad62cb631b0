"""The values behind a cell of the chart, with every action valued on the same hands."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from duel.casino.analyses.chart import BasicStrategy
from duel.casino.charts import CODES, ROWS, TOTAL_ROWS, Cells, own_rows
from duel.casino.table import ACTIONS, HIT, SPLIT, STAND, table_of
from duel.casino.values import best_of, perfect_play

_NEVER = 1e-12  # a share of the deals that is only rounding


class HandGroup(NamedTuple):
    """The hands of a row that have two cards, or those that have more."""

    row: str
    drawn: bool  # whether they have three cards or more
    play: str  # the chart's
    gains: Mapping[str, float]  # action → mean gain for a bet of 1, with best play afterwards
    before_peek: bool  # whether the gains count the dealer's blackjacks, as early surrender must


def cell_values(chart: BasicStrategy, rows: Iterable[int], column: int) -> list[HandGroup]:
    """Return the groups of some rows against one column, less those that cannot be dealt.

    Only two cards may double or surrender, so one mean over all the hands of a total would set
    those actions beside figures that are for other hands.
    """
    table = table_of(chart.rules)
    values, two = perfect_play(table), table.two
    cells, starts = Cells(table, values), table.columns[1] == column
    dealt = sum(often for _, often, _ in cells.two_cards)
    after_draws = np.full((len(ACTIONS), *values.stand.shape), -np.inf)
    after_draws[STAND] = values.stand
    after_draws[HIT] = np.where(table.hands.score[:, None] < 21, values.hit, -np.inf)
    early = chart.rules.surrender == "early" and chart.rules.peek
    groups = []
    for row in rows:
        is_pair = row >= len(TOTAL_ROWS)
        often = dealt * ((own_rows(table) if is_pair else cells.rows[two]) == row)[:, None] * starts
        # A pair that should be split is not played by its total, unless nothing else makes that.
        unsplit = often * (best_of(values.first) != SPLIT)
        drawn = cells.later * (cells.rows == row)[:, None] * starts
        for is_drawn, hands, weights, gains in (
            (False, two, unsplit if unsplit.any() and not is_pair else often, values.first),
            (True, slice(None), drawn, after_draws),
        ):
            chance, played = table.chance[hands], table.played[hands]
            held = (weights > 0) & (played > _NEVER * table.chance.max())
            if not held.any():
                continue
            before_peek = early and not is_drawn
            counted = (chance if before_peek else played)[held]
            # Gains are from before the peek, where a dealer's blackjack has lost the bet.
            means = (gains[:, held] + chance[held] - counted) @ weights[held]
            found = {
                ACTIONS[action]: float(mean / (counted @ weights[held]))
                for action, mean in enumerate(means)
                if np.isfinite(mean) and (is_pair or action != SPLIT)
            }
            wishes = (ACTIONS[action] for action in CODES[str(chart.codes[row, column])])
            play = next((action for action in wishes if action in found), "stand")
            differs = before_peek and bool((chance - played)[held].max() > _NEVER)
            groups.append(HandGroup(ROWS[row], is_drawn, play, found, differs))
    return groups
