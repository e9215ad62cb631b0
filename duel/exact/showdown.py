"""Who wins: each finished hand has an outcome, and a payoff is a table of outcome by outcome."""

from functools import cached_property

import numpy as np

from duel.basics.arrays import Array
from duel.exact.hands import Hands, is_natural
from duel.game.rules import Rules
from duel.game.seats import FIRST, SECOND, Seat

BUSTED = 0  # the outcome of a bust that is not listed


def _strength(hands: Hands) -> Array:
    """A number for each hand that is higher for a better one, and not above 0 for a bust."""
    rules = hands.rules
    strength = np.where(hands.size == rules.charlie, rules.target + 1, hands.score)
    strength[is_natural(rules, hands.score, hands.size)] = rules.target + 2
    bust = (rules.target - hands.hard) * (rules.both_bust == "closer")
    return np.where(hands.hard > rules.target, bust, strength)


class Showdown:
    """Tables are [the first player's outcome, the second's], from the first player's side.

    Outcomes are numbered from the worst. One more number, `anything`, stands for the empty hand,
    which carries the busts that are not listed: see `over_bust`.
    """

    def __init__(self, rules: Rules, hands: dict[Seat, Hands]) -> None:
        self.rules = rules
        self.hands = hands
        strengths = {seat: _strength(held) for seat, held in hands.items()}
        finished = [strengths[seat][held.dealt] for seat, held in hands.items()]
        # np.unique would import numpy.ma, which costs more than the whole matrix.
        self.strength = np.array(sorted({0}.union(*(each.tolist() for each in finished))))
        self.anything = len(self.strength)
        self.outcome = {
            seat: np.where(held.dealt, self.strength.searchsorted(strengths[seat]), self.anything)
            for seat, held in hands.items()
        }

    @cached_property
    def result(self) -> Array:
        """1 for a win, 0 for a draw, −1 for a loss."""
        first, second = self.strength[:, None], self.strength[None, :]
        winner = {"first": 1, "second": -1}
        level = np.where(
            first > 0, winner.get(self.rules.tie, 0), winner.get(self.rules.both_bust, 0)
        )
        return np.where(first == second, level, np.sign(first - second))

    @cached_property
    def natural(self) -> Array:
        """Whether just one of the two has a natural."""
        has = self.strength == self.rules.target + 2
        return np.asarray(has[:, None] != has[None, :])

    def gain(self, seat: Seat) -> Array:
        """What this seat is paid."""
        to_first = self.result * np.where(self.natural, self.rules.natural or 1, 1)
        return np.asarray(to_first if seat == FIRST else -to_first)

    def wins(self, seat: Seat) -> Array:
        """1 where this seat wins."""
        return np.asarray(self.result == (1 if seat == FIRST else -1)).astype(int)

    def over_bust(self, table: Array, seat: Seat) -> Array:
        """A table with this seat's outcomes restated, so that its busts need not be listed.

        The empty hand, which every player holds with chance 1, is paid as a bust. A finished
        hand is paid what it gains over a bust. The sum is the same.
        """
        own = table if seat == FIRST else table.T
        bust = own[BUSTED] * (not self.hands[seat].with_busts)
        restated = np.vstack([own - bust, bust])
        return restated if seat == FIRST else restated.T

    def in_full(self, table: Array, seat: Seat) -> Array:
        """A table with this seat's outcomes as they are, and nothing paid to its empty hand."""
        return np.pad(table, [(0, seat == FIRST), (0, seat == SECOND)])
