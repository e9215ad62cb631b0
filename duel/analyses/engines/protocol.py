"""What an engine must answer, for the commands that serve every kind of game."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from duel.analyses.advisers.advice import Advice
from duel.basics.arrays import Array
from duel.exact.hands import Hands
from duel.game.seats import Seat
from duel.game.state import Observation
from duel.strategies.policy import Policy, Strategy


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

    def advise(self, observation: Observation) -> Advice:
        """What the person's choices are worth."""


class Engine(Protocol):
    """The questions that every kind of game answers. `engine_for` picks the one for some rules.

    With three or more players, an `opponent` is what all the other seats play.
    """

    def best_play(self) -> BestPlay | None:
        """The game solved over all strategies; None if that cannot be done."""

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
