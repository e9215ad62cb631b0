"""How one player's finished hands bear on the other's, on a shared deck or on separate ones."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from typing import NamedTuple, Protocol

import numpy as np

from duel.core.arrays import Array, Floats, Ints
from duel.engines.exact.hands import Hands, Sparse
from duel.engines.exact.listing import too_large
from duel.game.rules import Rules

# The shared-deck ratio R(a, b), and sums of it over pairs of hands, for the duel and the casino.
#
# R is a product of factors, each of which depends on only a few facts about the two hands. Hands
# that agree in those facts are of one kind, so each factor is a small table. See "The shared deck"
# in docs/background/mathematics.md.

_MOST_KINDS = 300  # card values share a factor while it has no more rows than this
_CELLS_AT_ONCE = 32_000  # small enough to stay in the cache, and for BLAS to use one thread
_ALL = slice(None)


class Factor(NamedTuple):
    """One factor of R for each pair of my hand and theirs."""

    table: Floats  # [kind of my hand, their hand]
    kind_of: Ints  # [my hand]


def overlap(copies: float, longest: int) -> Floats:
    """Return (n)ₐ₊ᵦ / ((n)ₐ (n)ᵦ) for n copies of a value, as [a, b]; 0 where a + b > n."""
    a, taken = np.arange(longest + 1.0)[:, None], np.arange(longest)
    steps = np.maximum(copies - a - taken, 0) / np.maximum(copies - taken, 1)
    ratio: Floats = np.hstack([a < copies + 1, steps]).cumprod(axis=1)
    return ratio


def size_ratios(cards: float, longest: int) -> Floats:
    """Return (N)ₐ (N)ᵦ / (N)ₐ₊ᵦ for a deck of N cards, as [a, b]; 0 where a + b > N."""
    together = overlap(cards, longest)
    return np.divide(1, together, out=np.zeros_like(together), where=together > 0)


def tabulate(formula: Callable[[Ints, Ints], Floats], mine: Ints, theirs: Ints) -> Factor:
    """Return a formula as a factor, working it out once for each pair of kinds.

    `mine` and `theirs` are [fact, hand], in small whole numbers. The formula gets them as
    [fact, kind], and gives [my kind, their kind].
    """
    my_facts, my_kind = _kinds(mine)
    their_facts, their_kind = _kinds(theirs)
    return Factor(formula(my_facts, their_facts).take(their_kind, axis=1), my_kind)


def value_factors(copies: Array, mine: Ints, theirs: Ints) -> list[Factor]:
    """Return factors whose product is ∏ᵣ overlap(nᵣ)[aᵣ, bᵣ], for hands as [hand, card value]."""
    return [
        tabulate(partial(_overlaps, copies[group]), mine.T[group], theirs.T[group])
        for group in _value_groups(mine)
    ]


def all_factors(mine: Hands, my_hands: Ints, theirs: Hands, their_hands: Ints) -> list[Factor]:
    """Return factors whose product is R, for some hands of each side."""
    ratio = size_ratios(mine.copies.sum(), max(mine.longest, theirs.longest))
    by_size = Factor(ratio.take(theirs.size[their_hands], axis=1), mine.size[my_hands])
    return [by_size, *value_factors(mine.copies, mine.held[my_hands], theirs.held[their_hands])]


def ratios(factors: Sequence[Factor], hands: Ints, theirs: slice = _ALL) -> Floats:
    """Return R as [one of these hands of mine, their hand]: the product of the factors."""
    first, *others = factors
    ratio = first.table[first.kind_of[hands], theirs]
    for table, kind_of in others:
        ratio *= table[kind_of[hands], theirs]
    return ratio


def paying_blocks(outcome: Ints, paid: Array) -> Iterator[tuple[int, slice, list[Ints]]]:
    """Yield each outcome that can pay, the run of their hands that pay it, and mine in batches.

    The run is shortest, and so the sums are fastest, when their hands are in order of strength.
    """
    pays = paid != 0
    for ending in np.bincount(outcome).nonzero()[0].tolist():
        (paying,) = pays[ending].nonzero()
        if len(paying):
            theirs = slice(int(paying[0]), int(paying[-1]) + 1)
            (alike,) = (outcome == ending).nonzero()
            at_once = 1 + _CELLS_AT_ONCE // (theirs.stop - theirs.start)
            yield ending, theirs, [alike[i : i + at_once] for i in range(0, len(alike), at_once)]


def sum_over_pairs(factors: Sequence[Factor], outcome: Ints, paid: Array, plans: Floats) -> Floats:
    """Return v(a) = Σ_b y(b) · R(a, b) · payoff(a, b), as [my hand, plan].

    `outcome` is that of each of my hands, `paid` is [my outcome, their hand], and `plans` is y, as
    [their hand, plan].
    """
    values = np.zeros((len(outcome), plans.shape[1]))
    by_plan = np.ascontiguousarray(plans.T)  # long rows multiply faster
    for ending, theirs, batches in paying_blocks(outcome, paid):
        paid_plans = (by_plan[:, theirs] * paid[ending, theirs]).T
        for hands in batches:
            values[hands] = ratios(factors, hands, theirs) @ paid_plans
    return values


def _overlaps(copies: Array, mine: Ints, theirs: Ints) -> Floats:
    """Return ∏ᵣ overlap(nᵣ)[aᵣ, bᵣ] as [a, b], for holdings given as [card value, holding]."""
    product = np.ones((mine.shape[1], theirs.shape[1]))
    for n, a, b in zip(copies, mine, theirs, strict=True):
        product *= overlap(n, max(a.max(), b.max(initial=0)))[:, b][a]
    return product


def _value_groups(held: Ints) -> list[list[int]]:
    """Return the card values in runs, each of which the hands hold in few different ways."""
    groups: list[list[int]] = [[]]
    kind_of = np.zeros(len(held), dtype=np.intp)
    for value, copies in enumerate(held.T):
        kind_of = _told_apart(kind_of, copies)
        if groups[-1] and kind_of.max() >= _MOST_KINDS:
            groups.append([])
            kind_of = copies.astype(np.intp)
        groups[-1].append(value)
    return groups


def _kinds(facts: Ints) -> tuple[Ints, Ints]:
    """Return the facts as [fact, kind] in place of [fact, hand], and each hand's kind."""
    kind_of = reduce(_told_apart, facts[1:], facts[0].astype(np.intp))
    example = np.zeros(kind_of.max(initial=-1) + 1, dtype=np.intp)  # a hand of each kind
    example[kind_of] = np.arange(len(kind_of))
    return facts.take(example, axis=1), kind_of


def _told_apart(kind_of: Ints, fact: Ints) -> Ints:
    """Return each hand's kind, numbered from 0, once one more fact tells hands apart."""
    return renumbered(kind_of * (int(fact.max(initial=0)) + 1) + fact)


def renumbered(numbers: Ints) -> Ints:
    """Return each small number's place among those that occur: 5 2 5 9 gives 1 0 1 2."""
    place: Ints = (np.bincount(numbers) > 0).cumsum() - 1
    return place.take(numbers)


# How one player's finished hands bear on the other's: the shared deck.
#
# The chance of two hands together is the product of their chances alone, times a ratio that is 1
# when no deck is shared. A coupling sums payoffs times that ratio over the opponent's hands.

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
        typical = max(math.ceil(rules.highest * small / (points or 1)) + 1, rules.start_cards)
        log_chance = crowding = 0.0  # of (small)_held / (N)_held, and (N)_held / (N − held)_held
        for held in range(1, min(typical, rules.most_cards, small, cards // 2) + 1):
            left, both_left = cards - held + 1, cards - 2 * held + 1
            log_chance += math.log((small - held + 1) / left)
            crowding += math.log(left**2 / (both_left * (both_left + 1)))
            if log_chance + crowding + held**2 / small > math.log(MAX_CANCELLATION):
                return True
    return False
