"""Where a strategy's hands end, and the least that it is sure of."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from duel.analyses.engines import game_for
from duel.analyses.lineup import StrategyLike, checked_one, checked_rules, limits, resolve_one
from duel.basics.arrays import Array
from duel.basics.notebook import Shown
from duel.exact.payoffs import seat_payoffs
from duel.exact.plans import make_plans
from duel.exact.replies import final_chances
from duel.game.rules import Rules
from duel.game.seats import FIRST, SEAT_NAMES, SECOND, other_seat, seat_named
from duel.strategies.policy import Strategy


@dataclass(frozen=True, kw_only=True)
class Floor:
    """The worst that a figure gets against any limit, and that limit."""

    value: float
    against: str


@dataclass(frozen=True, eq=False, kw_only=True)
class Outcomes(Shown):
    """The final totals of one strategy."""

    rules: Rules
    strategy: str
    seat: str
    against: str | None  # the first player, where what they show changes the totals
    totals: Mapping[str, float]  # "17" … "21", "bust" → chance
    win_floor: Floor
    edge_floor: Floor


def outcomes(
    strategy: StrategyLike,
    *,
    rules: Rules | None = None,
    seat: str = "first",
    against: StrategyLike = "optimal",
) -> Outcomes:
    """The chance of each final total, and the win chance and edge that no limit can push below.

    The totals depend on `against` only in the second seat, and only if it sees something.
    """
    rules, mine = checked_rules(rules), seat_named(seat)
    against = checked_one(against, rules, other_seat(mine))
    player = resolve_one(strategy, rules, mine)
    sees = mine == SECOND and bool(rules.second_sees)
    watched = [resolve_one(against, rules, FIRST)] if sees else []
    game = game_for(rules, [player, *watched])
    opponent = make_plans(game, watched, FIRST) if watched else None
    ends = final_chances(game, mine, make_plans(game, [player], mine), opponent)
    hands = game.hands[mine]
    by_score = np.bincount(hands.in_steps(hands.score), ends)[: rules.steps(rules.target) + 1]
    totals = {str(rules.points(at)): p for at, p in enumerate(by_score.tolist()) if p > 0}
    opponents = limits(rules.limits)
    cells = seat_payoffs(game, mine, [player], opponents)
    return Outcomes(
        rules=rules,
        strategy=player.name,
        seat=SEAT_NAMES[mine],
        against=watched[0].name if watched else None,
        totals={**totals, "bust": max(0.0, round(1 - float(by_score.sum()), 15))},
        win_floor=_floor(cells.win[0], opponents),
        edge_floor=_floor(cells.edge[0], opponents),
    )


def _floor(values: Array, opponents: list[Strategy]) -> Floor:
    worst = int(values.argmin())
    return Floor(value=round(float(values[worst]), 15) + 0.0, against=opponents[worst].name)
