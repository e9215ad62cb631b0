"""Sets of rules side by side, each under best play."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from duel.analyses.engines import game_for
from duel.analyses.lineup import StrategyLike, checked_one, limits, pairs, resolve_one, solved
from duel.basics.notebook import Shown
from duel.errors import DuelError
from duel.exact.game import Game
from duel.exact.payoffs import payoffs
from duel.exact.plans import make_plans, stand_chances
from duel.exact.replies import sight_chances, standing_values, values_of
from duel.game.deck import points_of
from duel.game.rules import Rules
from duel.game.seats import FIRST, SEATS, SECOND, Seat, other_seat
from duel.reading.rules import load_rules
from duel.solver.proof import never_negative
from duel.strategies.policy import Strategy

MAX_COMPARED = 20
RulesLike = Rules | str | os.PathLike[str]


@dataclass(frozen=True, kw_only=True)
class SeatSummary:
    """One seat against the other's best play. Costs are edge lost beside `optimal`."""

    edge: float
    win: float
    bust: float
    cards: float  # held at the end of a hand, on average
    simple: str  # the limit or hard/soft pair that costs least
    simple_cost: float
    careless: str
    careless_cost: float


@dataclass(frozen=True, kw_only=True)
class GameSummary(Shown):
    """One set of rules when both play `optimal`."""

    name: str
    rules: Rules
    value: float  # the first player's edge
    draw: float
    first: SeatSummary
    second: SeatSummary


@dataclass(frozen=True, kw_only=True)
class Comparison(Shown):
    """The games in the order given."""

    games: tuple[GameSummary, ...]


def compare(
    games: Iterable[RulesLike] | Mapping[str, RulesLike], *, careless: "StrategyLike | None" = None
) -> Comparison:
    """Solve each game outright and describe it. A game is a `Rules`, a rules file or a preset.

    By default the `careless` player goes by feel around the best limit, with a spread of a tenth
    of the largest card.
    """
    if isinstance(games, Mapping):
        named = list(games.items())
    else:
        listed = games if isinstance(games, Iterable) and not isinstance(games, str) else [games]
        named = [(str(game), game) for game in listed]
    if not 2 <= len(named) <= MAX_COMPARED:
        raise DuelError(
            f"Give from 2 to {MAX_COMPARED} sets of rules to compare, not {len(named)}."
        )
    loaded = [(name, game if isinstance(game, Rules) else load_rules(game)) for name, game in named]
    for _, rules in loaded:
        Game(rules)  # one that is too large is refused before any is solved; so is a bad name
        if careless is not None:
            for seat in SEATS:
                checked_one(careless, rules, seat)
    return Comparison(games=tuple(_summary(name, rules, careless) for name, rules in loaded))


def _summary(name: str, rules: Rules, careless: "StrategyLike | None") -> GameSummary:
    value, _, books = solved(rules)
    cells = payoffs(Game(rules), [books[FIRST]], [books[SECOND]])
    return GameSummary(
        name=name,
        rules=rules,
        value=value,
        draw=cells.draw.item(),
        first=_seat_summary(rules, FIRST, value, cells.win.item(), careless),
        second=_seat_summary(rules, SECOND, 0 - value, cells.loss.item(), careless),
    )


def _seat_summary(
    rules: Rules, seat: Seat, edge: float, win: float, careless: "StrategyLike | None"
) -> SeatSummary:
    given = [] if careless is None else [resolve_one(careless, rules, seat)]
    books = solved(rules).playbooks
    game = game_for(rules, [*given, *(books[each] for each in SEATS)])
    opponent = make_plans(game, [books[other_seat(seat)]], other_seat(seat))
    standing = standing_values(game, seat, opponent)

    def cheapest(players: list[Strategy]) -> tuple[str, float]:
        costs = (edge - values_of(make_plans(game, players, seat), standing)).round(14)
        return players[costs.argmin()].name, never_negative("a cost", float(costs.min()))

    limit = cheapest(limits(rules.limits))
    simple = min(
        limit, cheapest(pairs(rules, lambda: points_of(limit[0]))), key=lambda rule: rule[1]
    )
    by_feel = f"feel:{limit[0]},{max(rules.cards) / 10:g}"
    careless_name, careless_cost = cheapest(given or [resolve_one(by_feel, rules, seat)])
    hands = game.hands[seat]
    flow = hands.forward(np.stack(stand_chances(game, books[seat].chart, seat), axis=1))
    seen = sight_chances(game, seat, opponent)
    unbusted = (flow.stands * seen)[hands.hard <= rules.target].sum()
    return SeatSummary(
        edge=edge,
        win=win,
        bust=max(0.0, round(1 - float(unbusted), 14)),
        cards=rules.start_cards + float(((flow.arrives - flow.stands) * seen).sum()),
        simple=simple[0],
        simple_cost=simple[1],
        careless=careless_name,
        careless_cost=careless_cost,
    )
