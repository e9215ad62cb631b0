"""What a comparison says of one game and of each seat, at a table of any size."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from duel.analyses.engines import follows_turns
from duel.analyses.lineup import (
    StrategyLike,
    best_pair,
    limits,
    resolve_one,
)
from duel.basics.arrays import Array
from duel.basics.notebook import Shown
from duel.game.deck import points_of
from duel.game.rules import Rules
from duel.game.seats import Seat
from duel.solver.proof import never_negative
from duel.strategies.policy import Strategy


@dataclass(frozen=True, kw_only=True)
class SeatSummary:
    """One seat against the others' best play. Costs are edge lost beside `optimal`."""

    edge: float
    win: float
    bust: float
    cards: float  # held at the end of a hand, on average
    simple: str  # the limit or hard/soft pair that costs least
    simple_cost: float | None  # None where the game is not solved
    careless: str
    careless_cost: float


@dataclass(frozen=True, kw_only=True)
class GameSummary(Shown):
    """One set of rules when all play `optimal`.

    If the game is too large to solve, all play their best limit instead. `value` is then the edge
    of those limits, and a careless player's cost is beside the simple rule.
    """

    name: str
    rules: Rules
    value: float  # the first player's edge
    draw: float  # among three or more, the chance that the pot is shared
    first: SeatSummary
    second: SeatSummary
    bounds: tuple[float, float] | None = None  # on the edge with best play, if it is not exact
    solved: bool = True
    later: tuple[SeatSummary, ...] = ()  # the third seat and on
    notes: tuple[str, ...] = ()

    @property
    def seats(self) -> tuple[SeatSummary, ...]:
        return (self.first, self.second, *self.later)

    @property
    def unfairness(self) -> float:
        """The edge of the seat that is ahead."""
        return max(seat.edge for seat in self.seats)

    @property
    def skill(self) -> float:
        """The reward for skill: what a careless player loses, averaged over the seats."""
        return sum(seat.careless_cost for seat in self.seats) / len(self.seats)


class Seated(NamedTuple):
    """One seat, when all play their best."""

    rules: Rules
    seat: Seat
    opponent: Strategy
    edges_of: Callable[[list[Strategy]], Array]  # of other players, were they to take the seat
    edge: float
    win: float
    bust: float
    cards: float


def seat_summary(
    seated: Seated, doubt: float | None, careless: "StrategyLike | None"
) -> SeatSummary:
    """`doubt` is how far the edge may be from that of best play; None if the game is not solved."""
    rules, seat, opponent, edges_of, edge, win, bust, cards = seated
    is_solved, slack = doubt is not None, doubt or 0.0

    def best_of(players: list[Strategy]) -> tuple[str, float]:
        edges = edges_of(players)
        return players[(edge - edges).round(14).argmin()].name, float(edges.max())

    def cost(of: float) -> float:
        return max(0.0, never_negative("a cost", round(edge + slack - of, 14)) - slack)

    simple = limit = best_of(limits(rules.limits))
    if rules.soft_cards:
        pair = best_pair(rules, points_of(limit[0]), edges_of, follows_turns(rules, opponent))
        simple = min(limit, best_of([pair]), key=lambda rule: round(edge - rule[1], 14))
    by_feel = f"feel:{limit[0]},{max(rules.cards) / 10:g}"
    careless_name, careless_edge = best_of(
        [resolve_one(by_feel if careless is None else careless, rules, seat)]
    )
    return SeatSummary(
        edge=edge,
        win=win,
        bust=max(0.0, round(bust, 14)),
        cards=cards,
        simple=simple[0],
        simple_cost=cost(simple[1]) if is_solved else None,
        careless=careless_name,
        careless_cost=cost(careless_edge) if is_solved else simple[1] - careless_edge,
    )
