"""The figures of fixed strategies against each other, under any rules.

The engine for hidden hands serves a game of turns too, for strategies that the turns do not affect.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np

from duel.errors import DuelError
from duel.exact.game import Game
from duel.exact.payoffs import Payoffs, payoffs
from duel.game.rules import Rules
from duel.game.seats import FIRST, Seat
from duel.strategies.policy import Strategy, detail_needed
from duel.strategies.totals import Limit


def pairings(
    rules: Rules, rows: Sequence[Strategy], columns: Sequence[Strategy], fractions: bool = False
) -> Payoffs:
    """The figures of each row, in the first seat, against each column, in the second."""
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
    rules: Rules, seat: Seat, players: Sequence[Strategy], opponents: Sequence[Strategy]
) -> Payoffs:
    """The figures of some players who take this seat, as [player, opponent]."""
    if seat == FIRST:
        return pairings(rules, players, opponents)
    edge, win, draw, loss, mean_square = (table.T for table in pairings(rules, opponents, players))
    return Payoffs(0 - edge, loss, draw, win, mean_square)


def follows_turns(rules: Rules, strategy: Strategy) -> bool:
    """Whether it looks at the other player's moves, or may draw after it has passed."""
    return rules.in_turns and any(
        policy.uses_seen or not (rules.stand_is_final or isinstance(policy, Limit))
        for _, policy in strategy.parts
    )


def has_fractions(rules: Rules, strategy: Strategy) -> bool:
    rational = all(policy.rational for _, policy in strategy.parts)
    return rational and not follows_turns(rules, strategy)


def _check_fractions(rules: Rules, strategies: Sequence[Strategy]) -> None:
    for strategy in strategies:
        if not has_fractions(rules, strategy):
            why = (
                "its play depends on the turns taken"
                if follows_turns(rules, strategy)
                else "its chances of standing are irrational or rounded"
            )
            raise DuelError(
                f"{strategy.name} has no exact fractions: {why}. Leave it out, or do not ask for "
                "fractions."
            )


def game_for(rules: Rules, strategies: Sequence[Strategy]) -> Game:
    """The game with hidden hands, for a question that no other engine answers."""
    if rules.in_turns:
        raise DuelError("This command does not serve games with face-up cards or alternate turns.")
    return Game(rules, detail_needed(strategies))
