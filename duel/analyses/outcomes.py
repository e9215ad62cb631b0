"""Where a strategy's hands end, and the least that it is sure of."""

from collections.abc import Mapping
from dataclasses import dataclass

from duel.analyses.engines import engine_for, seat_pairings
from duel.analyses.lineup import (
    StrategyLike,
    checked_one,
    checked_rules,
    is_optimal,
    limits,
    resolve_one,
)
from duel.basics.arrays import Array
from duel.basics.notebook import Shown
from duel.errors import DuelError
from duel.game.rules import Rules
from duel.game.seats import SEAT_NAMES, other_seat, seat_named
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
    against: str | None  # the opponent, where their play changes the totals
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

    The totals depend on `against` only where the strategy can see its play, or in a game of turns
    where its bust can cut a hand short.
    """
    rules, mine = checked_rules(rules), seat_named(seat)
    against = checked_one(against, rules, other_seat(mine))
    player = resolve_one(strategy, rules, mine)
    engine, opponent = engine_for(rules), None
    if engine.opponent_matters(mine, player):
        if is_optimal(against) and engine.best_play() is None:
            raise DuelError(
                f"Where {player.name} ends depends on the opponent under these rules, and this "
                "game is too large to solve for optimal. Name a limit with --against."
            )
        opponent = resolve_one(against, rules, other_seat(mine))
    by_score = engine.final_totals(mine, player, opponent)
    totals = {str(rules.points(at)): p for at, p in enumerate(by_score.tolist()) if p > 0}
    opponents = limits(rules.limits)
    cells = seat_pairings(rules, mine, [player], opponents)
    return Outcomes(
        rules=rules,
        strategy=player.name,
        seat=SEAT_NAMES[mine],
        against=opponent.name if opponent else None,
        totals={**totals, "bust": max(0.0, round(1 - float(by_score.sum()), 15))},
        win_floor=_floor(cells.win[0], opponents),
        edge_floor=_floor(cells.edge[0], opponents),
    )


def _floor(values: Array, opponents: list[Strategy]) -> Floor:
    worst = int(values.argmin())
    return Floor(value=round(float(values[worst]), 15) + 0.0, against=opponents[worst].name)
