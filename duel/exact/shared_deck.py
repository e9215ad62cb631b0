"""The shared-deck ratio R(a, b), and sums of it over pairs of hands, for the duel and the casino.

R is a product of factors, each of which depends on only a few facts about the two hands. Hands
that agree in those facts are of one kind, so each factor is a small table. See "The shared deck"
in docs/background/mathematics.md.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array, Floats, Ints
from duel.exact.hands import Hands

_MOST_KINDS = 300  # card values share a factor while it has no more rows than this
_CELLS_AT_ONCE = 32_000  # small enough to stay in the cache, and for BLAS to use one thread
_ALL = slice(None)


class Factor(NamedTuple):
    """One factor of R for each pair of my hand and theirs."""

    table: Floats  # [kind of my hand, their hand]
    kind_of: Ints  # [my hand]


def overlap(copies: float, longest: int) -> Floats:
    """Return (n)ₐ₊ᵦ / ((n)ₐ (n)ᵦ) for n copies of a value, as [a, b]; 0 where a + b > n."""
    a, taken = np.ogrid[: longest + 1, :longest]
    steps = np.maximum(copies - a - taken, 0) / np.maximum(copies - taken, 1)
    return np.cumprod(np.hstack([a < copies + 1, steps]), axis=1)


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
    for ending in np.flatnonzero(np.bincount(outcome)).tolist():
        paying = np.flatnonzero(paid[ending])
        if len(paying):
            theirs = slice(paying[0], paying[-1] + 1)
            alike = np.flatnonzero(outcome == ending)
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
