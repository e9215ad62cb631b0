"""How one player's finished hands bear on the other's: the shared deck.

The chance of two hands together is the product of their chances alone, times a ratio that is 1
when no deck is shared. A coupling sums payoffs times that ratio over the opponent's hands.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from duel.basics.arrays import Array
from duel.exact.census import too_large
from duel.exact.hands import Hands
from duel.exact.sparse import Sparse
from duel.game.rules import Rules

MAX_PAIRS = 60_000_000
MAX_CANCELLATION = 10_000  # four of a float's sixteen digits


class Side(NamedTuple):
    """One player's hands, with the outcome of each."""

    hands: Hands
    outcome: Array


class Coupling(Protocol):
    """Values the hands of one side against plans of the other."""

    @property
    def unit(self) -> int:
        """What stands for 1 in the values."""

    def values(
        self, theirs: Side, plans: Array, mine: Side, tables: Sequence[Array]
    ) -> list[Array]:
        """For each table [their outcome, mine]: its mean given each of my hands, as [hand, plan].

        `plans` is [their hand, plan]: the chance of their ending on it, alone with the deck.
        """


class Independent:
    """Cards that are put back, or a deck each."""

    unit = 1

    def values(
        self, theirs: Side, plans: Array, mine: Side, tables: Sequence[Array]
    ) -> list[Array]:
        hands = np.arange(len(plans))
        shape = (len(tables[0]), len(plans))
        outcomes = Sparse(theirs.outcome, hands, np.ones_like(hands), shape) @ plans
        return [(table.T.astype(plans.dtype) @ outcomes)[mine.outcome] for table in tables]


class PairByPair:
    """The shared deck, one pair of hands at a time: slow, but free of cancellation."""

    unit = 1

    def __init__(self, rules: Rules, longest: int) -> None:
        self.rules = rules
        self.longest = longest

    @cached_property
    def _overlaps(self) -> list[Array]:
        return [overlap(copies, self.longest) for copies in self.rules.shoe.values()]

    def ratios(self, theirs: Hands, chosen: Array, mine: Hands) -> Array:
        """The ratio for [their chosen hand, my hand]."""
        if not self.rules.shared:
            return np.ones((len(chosen), len(mine)))
        assert theirs.counts is not None
        assert mine.counts is not None
        crowding = size_ratios(self.rules.shoe.size, self.longest)
        ratio = crowding[:, mine.size][theirs.size[chosen]]
        for rank, table in enumerate(self._overlaps):
            holding = np.flatnonzero(theirs.counts[chosen, rank])
            ratio[holding] *= table[:, mine.counts[:, rank]][theirs.counts[chosen[holding], rank]]
        return np.asarray(ratio)

    def values(
        self, theirs: Side, plans: Array, mine: Side, tables: Sequence[Array]
    ) -> list[Array]:
        if len(theirs.hands) * len(mine.hands) > MAX_PAIRS:
            raise too_large("pairs of hands that nearly use up the deck", MAX_PAIRS)
        values = [np.zeros((len(mine.hands), plans.shape[1])) for _ in tables]
        held = np.flatnonzero(plans.any(axis=1))
        for chosen in np.array_split(held, 1 + len(held) * len(mine.hands) // 2_000_000):
            ratio = self.ratios(theirs.hands, chosen, mine.hands)
            for value, table in zip(values, tables, strict=True):
                value += (ratio * table[:, mine.outcome][theirs.outcome[chosen]]).T @ plans[chosen]
        return values


def overlap(copies: float, longest: int) -> Array:
    """[a, b]: (n)ₐ₊ᵦ / ((n)ₐ (n)ᵦ) for n copies, which is 0 where a + b > n."""
    a, taken = np.ogrid[: longest + 1, :longest]
    steps = np.maximum(copies - a - taken, 0) / np.maximum(copies - taken, 1)
    return np.cumprod(np.hstack([a < copies + 1, steps]), axis=1)


def size_ratios(cards: float, longest: int) -> Array:
    """[a, b]: (N)ₐ (N)ᵦ / (N)ₐ₊ᵦ for a deck of N cards, and 0 where they cannot all be dealt."""
    together = overlap(cards, longest)
    return np.divide(1, together, out=np.zeros_like(together), where=together > 0)


def cancels_badly(rules: Rules) -> bool:
    """Whether likely hands take so much of the deck that sub-hand sums would lose digits.

    This estimates how far the sum's terms exceed its result. Long hands are made of small cards,
    so it tries hands from the lowest value alone, then from the lowest two, and so on.
    """
    cards = rules.shoe.size
    small = points = 0
    for value, copies in rules.shoe.items():
        small, points = small + copies, points + value * copies
        typical = max(math.ceil(rules.target * small / points) + 1, rules.start_cards)
        for held in range(1, min(typical, rules.most_cards, small, cards // 2) + 1):
            log_chance = _log_orders(small, held) - _log_orders(cards, held)
            crowding = _log_orders(cards, held) - _log_orders(cards - held, held)
            if log_chance + crowding + held**2 / small > math.log(MAX_CANCELLATION):
                return True
    return False


def _log_orders(cards: int, held: int) -> float:
    return math.lgamma(cards + 1) - math.lgamma(cards - held + 1)
