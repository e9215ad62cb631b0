"""Puts a question about some strategies to the engine that can answer it under these rules.

The engine for hidden hands serves a game of turns too, for strategies that the turns do not affect.
"""

from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from duel.basics.arrays import Array
from duel.errors import DuelError
from duel.exact.game import Game
from duel.exact.hands import Hands
from duel.exact.payoffs import Payoffs, payoffs
from duel.game.rules import Rules
from duel.game.seats import FIRST, Seat
from duel.game.state import Observation
from duel.strategies.policy import Policy, Strategy, detail_needed
from duel.strategies.totals import Limit

if TYPE_CHECKING:
    from duel.analyses.advise import Advice


class BestPlay(NamedTuple):
    """The first player's edge under best play is from `low` to `high`, which may be equal."""

    low: float
    high: float
    strategies: tuple[Strategy, ...]  # by seat; they secure the bounds

    @property
    def value(self) -> float:
        return (self.low + self.high) / 2

    @property
    def doubt(self) -> float:
        """The most that `value` can be off by."""
        return (self.high - self.low) / 2


class Opposition(Protocol):
    """All that a match needs of an engine, for a person in one seat."""

    hands: Hands  # the person's

    def stand_chance(self, seat: Seat, policy: Policy, observation: Observation) -> float:
        """The chance that the opponent in a seat stands, when it has a choice."""

    def advise(self, observation: Observation) -> "Advice":
        """What the person's choices are worth."""


class Engine(Protocol):
    """The questions that every kind of game answers. `engine_for` picks the one for some rules."""

    def best_play(self) -> BestPlay | None:
        """The game solved over all strategies; None if it is too large for that."""

    def best_edge(self, seat: Seat, opponent: Strategy) -> float:
        """The edge of the best reply, over all strategies, that this seat has to an opponent."""

    def edges(self, seat: Seat, players: Sequence[Strategy], opponent: Strategy) -> Array:
        """The edge of each player who takes this seat."""

    def opponent_matters(self, seat: Seat, player: Strategy) -> bool:
        """Whether the totals that this player ends on depend on how the opponent plays."""

    def final_totals(self, seat: Seat, player: Strategy, opponent: Strategy | None) -> Array:
        """The chance of ending on each total, in steps, without busts.

        The opponent is None where it does not matter.
        """

    def bust_and_cards(
        self, seat: Seat, player: Strategy, opponent: Strategy
    ) -> tuple[float, float]:
        """The chance of a bust and the mean number of cards, for a player who is no mixture."""

    def opposition(self, seat: Seat, rival: Strategy) -> Opposition:
        """What a person in this seat plays against."""


def engine_for(rules: Rules) -> Engine:
    if rules.in_turns:
        from duel.analyses.turn_engine import TurnEngine

        return TurnEngine(rules)
    from duel.analyses.hidden_engine import HiddenEngine

    return HiddenEngine(rules)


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
        figures[:, *np.ix_(*places)] = plain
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


def best_edge(rules: Rules, seat: Seat, opponent: Strategy) -> float:
    """The edge of the best reply, over all strategies, that this seat has to an opponent."""
    return engine_for(rules).best_edge(seat, opponent)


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
