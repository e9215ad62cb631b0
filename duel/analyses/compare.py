"""Sets of rules side by side, each under best play."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from duel.analyses.engines import BestPlay, engine_for, follows_turns, pairings
from duel.analyses.lineup import (
    StrategyLike,
    best_limits,
    checked_one,
    limits,
    pairs,
    resolve_one,
)
from duel.analyses.sweep import RulesLike, swept
from duel.basics.arrays import Array
from duel.basics.notebook import Shown
from duel.exact.game import Game
from duel.game.deck import points_of
from duel.game.rules import Rules
from duel.game.seats import FIRST, SECOND, Seat, other_seat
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


@dataclass(frozen=True, kw_only=True)
class Comparison(Shown):
    """The games in the order given. `varied` has the rules that take several values, with those."""

    games: tuple[GameSummary, ...]
    fairest: tuple[str, ...] = ()  # the names of all that are closest to even
    varied: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)


def compare(
    games: Iterable[RulesLike] | Mapping[str, RulesLike] = (),
    *,
    careless: "StrategyLike | None" = None,
    vary: Mapping[str, object] | None = None,
) -> Comparison:
    """Solve each game outright and describe it. A game is a `Rules`, a rules file or a preset.

    `vary` sets rules in every game, or in the standard one if none is named. Where it gives
    several values, as in `{"target": range(19, 24)}`, there is a game for each.

    By default the `careless` player goes by feel around the best limit, with a spread of a tenth
    of the largest card.
    """
    if isinstance(games, Mapping):
        named = list(games.items())
    else:
        listed = games if isinstance(games, Iterable) and not isinstance(games, str) else [games]
        named = [(str(game), game) for game in listed]
    loaded, varied = swept(named, {} if vary is None else vary)
    for _, rules in loaded:
        _check_size(rules)  # before any is solved; and so is a bad name refused
        if careless is not None:
            for seat in range(rules.players):
                checked_one(careless, rules, seat)
    found = tuple(_summary(name, rules, careless) for name, rules in loaded)
    least = min(game.unfairness for game in found)
    fairest = tuple(game.name for game in found if game.unfairness < least + 1e-12)
    return Comparison(games=found, fairest=fairest, varied=varied)


def _check_size(rules: Rules) -> None:
    if rules.players == 2:
        Game(rules)
    else:
        from duel.analyses.many_opponents import workable

        workable(rules)


def _summary(name: str, rules: Rules, careless: "StrategyLike | None") -> GameSummary:
    if rules.players > 2:
        from duel.analyses.many_comparison import table_summary

        return table_summary(name, rules, careless)
    solution = engine_for(rules).best_play()
    best = solution or _best_limits(rules)
    cells = pairings(rules, [best.strategies[FIRST]], [best.strategies[SECOND]])
    value = best.value if solution else cells.edge.item()
    first, second = (
        _one_of_two(rules, seat, edge, win.item(), best, bool(solution), careless)
        for seat, edge, win in ((FIRST, value, cells.win), (SECOND, 0 - value, cells.loss))
    )
    return GameSummary(
        name=name,
        rules=rules,
        value=value,
        draw=cells.draw.item(),
        first=first,
        second=second,
        bounds=(best.low, best.high) if best.doubt else None,
        solved=bool(solution),
    )


def _best_limits(rules: Rules) -> BestPlay:
    """Each seat's best limit, and the bounds that the best replies to them set on the value."""
    engine, (first, second) = engine_for(rules), limits(best_limits(rules))
    return BestPlay(
        -engine.best_edge(SECOND, first), engine.best_edge(FIRST, second), (first, second)
    )


def _one_of_two(
    rules: Rules,
    seat: Seat,
    edge: float,
    win: float,
    best: BestPlay,
    is_solved: bool,
    careless: "StrategyLike | None",
) -> SeatSummary:
    engine, opponent = engine_for(rules), best.strategies[other_seat(seat)]
    edges_of = partial(engine.edges, seat, opponent=opponent)
    drawing = engine.bust_and_cards(seat, best.strategies[seat], opponent)
    seated = Seated(rules, seat, opponent, edges_of, edge, win, *drawing)
    return seat_summary(seated, best.doubt if is_solved else None, careless)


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
        paired = pairs(rules, lambda: points_of(limit[0]))
        if follows_turns(rules, opponent):  # each pairing is then slow, so the hard limit is kept
            paired = [each for each in paired if each.name.startswith(f"{limit[0]}/")]
        simple = min(limit, best_of(paired), key=lambda rule: round(edge - rule[1], 14))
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
