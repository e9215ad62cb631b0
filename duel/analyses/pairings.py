"""The figures of fixed strategies against each other, under any rules.

The engine for hidden hands serves a game of turns too, for strategies that the turns do not affect.
With three or more players, all the other seats play the column or opponent. All figures here are
exact; `scores` deals those that cannot be.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from duel.analyses.lineup import Strategies, read_names
from duel.basics.arrays import Array
from duel.errors import DuelError
from duel.exact.game import Game
from duel.exact.payoffs import Payoffs, payoffs
from duel.game.rules import Rules
from duel.game.seats import FIRST, SECOND, Seat
from duel.game.seen import Seen
from duel.messages import setting
from duel.strategies.policy import Holdings, Policy, Strategy, detail_needed
from duel.strategies.seated import in_seat
from duel.strategies.totals import Limit

if TYPE_CHECKING:
    from duel.many.table import Table


def pairings(
    rules: Rules, rows: Sequence[Strategy], columns: Sequence[Strategy], fractions: bool = False
) -> Payoffs:
    """The figures of each row, in the first seat, against each column, in the second."""
    if rules.players > 2:
        return seat_pairings(rules, FIRST, rows, columns, fractions=fractions)
    if fractions:
        _check_fractions(rules, [*rows, *columns])
    places = [
        [place for place, strategy in enumerate(side) if not follows_turns(rules, strategy)]
        for side in (rows, columns)
    ]
    figures = np.full((len(Payoffs._fields), len(rows), len(columns)), np.nan)
    if all(places):
        some, others = [rows[at] for at in places[0]], [columns[at] for at in places[1]]
        plain = payoffs(Game(rules, detail_needed(some + others), fractions), some, others)
        if plain.edge.shape == figures.shape[1:]:
            return plain
        figures[np.ix_(range(len(plain)), *places)] = plain
    from duel.turns.replies import pairing

    for row, column in product(range(len(rows)), range(len(columns))):
        if np.isnan(figures[0, row, column]):
            figures[:, row, column] = pairing(rules, rows[row], columns[column])
    return Payoffs(*figures)


def seat_pairings(
    rules: Rules,
    seat: Seat,
    players: Sequence[Strategy],
    opponents: Sequence[Strategy],
    *,
    fractions: bool = False,
) -> Payoffs:
    """The figures of some players who take this seat, as [player, opponent]."""
    if rules.players > 2:
        table = exact_table(rules, [*players, *opponents], fractions)
        own = [_as_hidden(rules, in_seat(player, seat)) for player in players]
        others = [other for other in range(rules.players) if other != seat]
        cells = [
            table.figures(seat, own, [_as_hidden(rules, in_seat(each, at)) for at in others])
            for each in opponents
        ]
        return Payoffs(*np.array(cells, dtype=object if fractions else float).T)
    if seat == FIRST:
        return pairings(rules, players, opponents, fractions)
    cells_of_first = pairings(rules, opponents, players, fractions)
    edge, win, draw, loss, mean_square = (figure.T for figure in cells_of_first)
    return Payoffs(0 - edge, loss, draw, win, mean_square)


def each_seat(rules: Rules, seated: Sequence[Strategy], fractions: bool = False) -> Payoffs:
    """The figures of every seat, as [seat], when each plays its own strategy."""
    if rules.players > 2:
        table = exact_table(rules, seated, fractions)
        figures = table.seats([_as_hidden(rules, strategy) for strategy in seated])
        return Payoffs(*np.array(figures, dtype=object if fractions else float).T)
    cells = pairings(rules, seated[:1], seated[1:], fractions)
    edge, win, draw, loss, mean_square = (figure[0, 0] for figure in cells)
    pairs = [edge, 0 - edge], [win, loss], [draw, draw], [loss, win], [mean_square] * 2
    return Payoffs(*map(np.array, pairs))


def why_dealt(rules: Rules, strategies: Sequence[Strategy], fractions: bool = False) -> str | None:
    """Why these strategies have no exact figures at this table, or None if they have."""
    if rules.players == 2:
        return None
    from duel.many.scope import why_not_exact

    return why_not_exact(_without_idle_turns(rules, strategies), fractions)


def seats_are_alike(rules: Rules, strategies: Sequence[Strategy]) -> bool:
    """Whether the rules favour no seat, when only these strategies play."""
    return _without_idle_turns(rules, strategies).symmetric


def exact_table(rules: Rules, strategies: Sequence[Strategy], fractions: bool = False) -> "Table":
    """The engine for these strategies at a table of three or more."""
    from duel.many.table import Table

    if fractions:
        _check_fractions(rules, strategies)
    every = [in_seat(strategy, seat) for strategy in strategies for seat in range(rules.players)]
    return Table(_without_idle_turns(rules, strategies), detail_needed(every), fractions)


def _without_idle_turns(rules: Rules, strategies: Sequence[Strategy]) -> Rules:
    """The rules with hidden hands and whole turns, if that changes nothing for these strategies."""
    order_decides = rules.bust_ends and rules.turns == "alternate"  # the last one left wins
    if not rules.in_turns or order_decides or any(follows_turns(rules, s) for s in strategies):
        return rules
    return replace(rules, face_down="all", turns="whole", stand_is_final=True)


def _as_hidden(rules: Rules, strategy: Strategy) -> Strategy:
    """The strategy, with the stand on the target that a game of turns forces."""
    if not rules.in_turns:
        return strategy
    return Strategy(strategy.name, tuple((w, _OnTargetStands(p)) for w, p in strategy.parts))


@dataclass(frozen=True)
class _OnTargetStands(Policy):
    policy: Policy

    def stand(self, hands: Holdings, seen: Seen) -> Array:
        return np.where(hands.score == hands.rules.target, True, self.policy.stand(hands, seen))

    def describe_gap(self, hands: Holdings, hand: int, seen: Seen) -> str:
        return self.policy.describe_gap(hands, hand, seen)


def follows_turns(rules: Rules, strategy: Strategy) -> bool:
    """Whether it looks at the other player's moves, or may draw after it has passed."""
    return rules.in_turns and any(
        policy.uses_seen or not (rules.stand_is_final or isinstance(policy, Limit))
        for _, policy in strategy.parts
    )


def has_fractions(rules: Rules, strategy: Strategy) -> bool:
    rational = all(policy.rational for _, policy in strategy.parts)
    return rational and not follows_turns(rules, strategy)


def check_named_fractions(rules: Rules, strategies: Strategies, against: Strategies) -> None:
    """Refuse a strategy that has no fractions, without first solving for `optimal` beside it."""
    for given, seat in ((strategies, FIRST), (against, SECOND)):
        items = read_names(given, rules, seat)
        named = items.values() if isinstance(items, Mapping) else items
        _check_fractions(rules, [each for each in named if isinstance(each, Strategy)])


def _check_fractions(rules: Rules, strategies: Sequence[Strategy]) -> None:
    for strategy in strategies:
        if not has_fractions(rules, strategy):
            why = (
                "its play depends on the turns taken"
                if follows_turns(rules, strategy)
                else "its chances of standing are irrational or rounded"
            )
            raise DuelError(
                f"{strategy.name} has no exact fractions: {why}.",
                field="fractions",
                hint=["Leave it out.", "Or leave out " + setting("fractions") + "."],
            )
