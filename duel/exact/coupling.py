"""How one player's finished hands bear on the other's: the shared deck.

The chance of two hands together is the product of their chances alone, times a ratio that is 1
when no deck is shared. A coupling sums payoffs times that ratio over the opponent's hands.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from duel.basics.arrays import Array, Floats, Ints
from duel.exact.census import too_large
from duel.exact.hands import Hands
from duel.exact.shared_deck import all_factors, sum_over_pairs
from duel.exact.sparse import Sparse
from duel.game.rules import Rules

MAX_PAIRS = 60_000_000
MAX_CANCELLATION = 10_000  # four of a float's sixteen digits


class Side(NamedTuple):
    """One player's hands, with the outcome of each."""

    hands: Hands
    outcome: Ints


class Coupling(Protocol):
    """Values the hands of one side against plans of the other.

    The other methods follow from `values`; a coupling overrides them if it knows a quicker way.
    """

    unit: int = 1  # what stands for 1 in the values

    def values(
        self, theirs: Side, plans: Array, mine: Side, tables: Sequence[Array]
    ) -> list[Array]:
        """Return each table's mean given each of my hands, as [my hand, their plan].

        A table is [their outcome, my outcome], and `plans` is [their hand, their plan].
        """

    def values_met(
        self, theirs: Side, plans: Array, mine: Side, table: Array, plan_of: Ints
    ) -> Array:
        """Return `values` as [my hand], where each of my hands meets only the plan `plan_of` it."""
        (by_plan,) = self.values(theirs, plans, mine, [table])
        return by_plan[np.arange(len(by_plan)), plan_of]

    def values_by_part(
        self, theirs: Side, plan: Floats, mine: Side, table: Array, part_of: Ints
    ) -> Floats:
        """Return `values` of one plan as [my hand, part], where each of their hands has a part."""
        by_part = plan[:, None] * (part_of[:, None] == np.arange(part_of.max() + 1))
        return self.values(theirs, by_part, mine, [table])[0]


class Independent(Coupling):
    """Cards that are put back, or a deck each."""

    def values(
        self, theirs: Side, plans: Array, mine: Side, tables: Sequence[Array]
    ) -> list[Array]:
        """See `Coupling.values`. The ratio is 1, so only the chance of each outcome matters."""
        hands = np.arange(len(plans))
        shape = (len(tables[0]), len(plans))
        outcomes = Sparse(theirs.outcome, hands, np.ones_like(hands), shape) @ plans
        return [(table.T.astype(plans.dtype) @ outcomes)[mine.outcome] for table in tables]


class PairByPair(Coupling):
    """The shared deck, one pair of hands at a time: slow, but free of cancellation."""

    def values(
        self, theirs: Side, plans: Array, mine: Side, tables: Sequence[Array]
    ) -> list[Array]:
        """See `Coupling.values`."""
        if len(theirs.hands) * len(mine.hands) > MAX_PAIRS:
            raise too_large("pairs of hands that nearly use up the deck", MAX_PAIRS)
        reached = np.flatnonzero(plans.any(axis=1))
        factors = all_factors(mine.hands, np.arange(len(mine.hands)), theirs.hands, reached)
        return [
            sum_over_pairs(factors, mine.outcome, table[theirs.outcome[reached]].T, plans[reached])
            for table in tables
        ]


def cancels_badly(rules: Rules) -> bool:
    """Whether likely hands take so much of the deck that sub-hand sums would lose digits.

    This estimates how far the sum's terms exceed its result. Long hands are made of small cards,
    so it tries hands from the lowest value alone, then from the lowest two, and so on.
    """
    cards = rules.shoe.size
    small, points = 0, 0.0
    for value, copies in rules.shoe.items():
        small, points = small + copies, points + value * copies
        typical = max(math.ceil(rules.target * small / (points or 1)) + 1, rules.start_cards)
        log_chance = crowding = 0.0  # of (small)_held / (N)_held, and (N)_held / (N − held)_held
        for held in range(1, min(typical, rules.most_cards, small, cards // 2) + 1):
            left, both_left = cards - held + 1, cards - 2 * held + 1
            log_chance += math.log((small - held + 1) / left)
            crowding += math.log(left**2 / (both_left * (both_left + 1)))
            if log_chance + crowding + held**2 / small > math.log(MAX_CANCELLATION):
                return True
    return False
