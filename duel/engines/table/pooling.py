"""Sums over two or three opponents who draw from my deck.

The chance of all the hands depends only on the cards that they hold between them. So two opponents
are pooled into one large hand, I am pooled with the third, and the two pools meet through their
sub-hands. See "One deck" in docs/background/larger-tables.md.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

import numpy as np

from duel.core.arrays import Array, Bools
from duel.engines.exact.coupling import size_ratios
from duel.engines.exact.hands import Hands, Sparse, build_hands, whole_numbers
from duel.engines.exact.listing import GONE
from duel.engines.exact.sub_hands import exact_size_ratios, signed_weights
from duel.engines.table.scope import needs_integers, pooled_rules

_CELLS_AT_ONCE = 8_000_000  # events and pairs go through in batches, to bound memory

_as_fractions = np.frompyfunc(Fraction, 1, 1)


class Pooling:
    """All that depends on the rules alone. With `exact`, it takes and gives Fractions."""

    def __init__(self, hands: Hands, exact: bool) -> None:
        self.hands = hands
        self.pools = build_hands(pooled_rules(hands.rules))
        self._in_integers = exact or needs_integers(hands.rules)
        self._pool_of = _pools_of_pairs(hands, self.pools)
        self._down = [_one_card_less(self.pools, *both) for both in pairwise(self.pools.levels)]
        in_order = _chances_in_one_order(self.pools, self._in_integers)
        self._hand_in_order = in_order[self._pool_of[0]]
        self._in_order, order_unit = self._whole(in_order)
        self._weights, weight_unit = signed_weights(self.pools, self._in_integers)
        self._kernels, kernel_unit = _kernels(self.pools, self._in_integers)
        self._unit = order_unit**2 * weight_unit * kernel_unit

    def together(self, events: Sequence[Array], wanted: Bools) -> Array:
        """Return the chance that every opponent meets an event, given my hand: [hand, event].

        For each opponent, `events` has their chance of ending on each hand when alone with the
        deck, times the weight that the event gives it. Only the `wanted` cells are filled in.
        """
        dtype = events[0].dtype
        if len(events) == 2:  # the third opponent holds nothing, for certain
            events = [*events, np.zeros_like(events[0])]
            events[2][0] = 1
        if self._in_integers:
            events = [np.asarray(_as_fractions(each)) for each in events]
        scaled = [self._whole(each / self._hand_in_order[:, None]) for each in events]
        first, second, third = (orders.T for orders, _ in scaled)
        sums = np.zeros(wanted.shape, dtype=first.dtype)
        at_once = max(1, _CELLS_AT_ONCE // (len(self.pools) * len(self.pools.levels) // 2))
        for start in range(0, len(first), at_once):
            batch = range(start, min(start + at_once, len(first)))
            theirs = np.stack([self._pooled(first[event], second[event]) for event in batch], 1)
            met = self._meet(theirs * self._in_order[:, None]) * self._in_order[:, None]
            for event, by_pool in zip(batch, met.T, strict=True):
                mine = np.flatnonzero(wanted[:, event])
                sums[mine, event] = self._beside(mine, third[event], np.append(by_pool, 0))
        unit = self._unit * math.prod(unit for _, unit in scaled)
        chances: Array = (sums / (self._hand_in_order[:, None] * unit)).astype(dtype)
        return chances

    def _whole(self, numbers: Array) -> tuple[Array, int]:
        """Return Fractions as integers, and the number that stands for 1. Floats are kept."""
        if not self._in_integers:
            return numbers, 1
        whole, unit = whole_numbers(numbers.ravel().tolist())
        return whole.reshape(numbers.shape), unit

    def _pooled(self, first: Array, second: Array) -> Array:
        """Return the orders in which two players can draw each pool, from those for each hand."""
        orders = np.zeros(len(self.pools) + 1, dtype=first.dtype)
        columns = np.flatnonzero(second)
        for rows in _in_batches(np.flatnonzero(first), len(columns)):
            pools = self._pool_of[rows].take(columns, axis=1)
            np.add.at(orders, pools.ravel(), np.outer(first[rows], second[columns]).ravel())
        return orders[:GONE]

    def _beside(self, mine: Array, other: Array, by_pool: Array) -> Array:
        """Return Σ_b other(b) · by_pool(a + b), for each of my hands a."""
        columns = np.flatnonzero(other)
        sums = [
            by_pool[self._pool_of[np.ix_(rows, columns)]] @ other[columns]
            for rows in _in_batches(mine, len(columns))
        ]
        return np.concatenate(sums)

    def _meet(self, theirs: Array) -> Array:
        """Return Σ_w theirs(w) · R(u, w) for each pool u, as [pool, event].

        Each level of sub-hands is [sub-hand, cards beyond it, event]. Their pools are pushed down
        a card at a time, and mine are pushed up.
        """
        levels, events = self.pools.levels, theirs.shape[1]
        pushed = [theirs[levels[-1], None]]
        for level, down in zip(levels[-2::-1], self._down[::-1], strict=True):
            pushed.append(np.concatenate([theirs[level, None], _times(down, pushed[-1])], axis=1))
        met, below = np.zeros((len(theirs), events), dtype=theirs.dtype), theirs
        for size, level in enumerate(levels):
            here = self._kernels[size] @ pushed.pop() * self._weights[level, None, None]
            if size:
                here += _times(self._down[size - 1].transposed, below)
            met[level], below = here[:, 0], here[:, 1:]
        return met


def _in_batches(rows: Array, width: int) -> list[Array]:
    return np.array_split(rows, 1 + len(rows) * width // _CELLS_AT_ONCE)


def _times(matrix: Sparse, cells: Array) -> Array:
    return (matrix @ cells.reshape(len(cells), -1)).reshape(-1, *cells.shape[1:])


def _pools_of_pairs(hands: Hands, pools: Hands) -> Array:
    """Return the pool that two hands make, [hand, hand]; GONE if the deck lacks the cards."""
    child = np.vstack([pools.child, np.full(len(pools.copies), GONE)]).astype(np.int32)
    stem, card = np.zeros((2, len(hands)), dtype=np.intp)  # one way to reach each hand
    parents, values = np.nonzero(hands.child != GONE)
    stem[hands.child[parents, values]], card[hands.child[parents, values]] = parents, values
    pool_of = np.zeros((len(hands), len(hands)), dtype=np.int32)
    for level in hands.levels[1:]:
        pool_of[0, level] = child[pool_of[0, stem[level]], card[level]]
    for hand in range(1, len(hands)):
        pool_of[hand] = child[pool_of[stem[hand]], card[hand]]
    return pool_of


def _one_card_less(pools: Hands, smaller: slice, larger: slice) -> Sparse:
    """Return the ways to get each pool by taking a card from one of the next level."""
    pool, value = np.nonzero(pools.child[smaller] != GONE)
    source = pools.child[smaller][pool, value] - larger.start
    shape = (smaller.stop - smaller.start, larger.stop - larger.start)
    return Sparse(pool, source, pools.held[smaller][pool, value] + 1, shape)


def _chances_in_one_order(pools: Hands, exact: bool) -> Array:
    """Return the chance of drawing each pool's cards in one given order."""

    def orders(cards: int) -> Array:
        counts = [Fraction(math.perm(cards, taken)) for taken in range(pools.longest + 1)]
        return np.array(counts, dtype=object if exact else float)

    chances: Array = 1 / orders(pools.rules.shoe.size)[pools.size]
    for copies, held in zip(pools.copies.tolist(), pools.held.T, strict=True):
        chances *= orders(copies)[held]
    return chances


def _kernels(pools: Hands, exact: bool) -> tuple[list[Array], int]:
    """Return size_ratio / (d! e!) for each size of sub-hand, and the number that stands for 1.

    They are [d, e], the cards beyond the sub-hand on each side. Pushing reaches a sub-hand once
    for each order of those cards, which the factorials undo.
    """
    cards, longest = pools.rules.shoe.size, pools.longest
    ratios, unit = exact_size_ratios(cards, longest) if exact else (size_ratios(cards, longest), 1)
    once = [Fraction(1, math.factorial(beyond)) for beyond in range(longest + 1)]
    scale, parts = whole_numbers(once) if exact else (np.array(once, dtype=float), 1)
    both = np.outer(scale, scale)
    kernels = [
        ratios[size:, size:] * both[: len(once) - size, : len(once) - size]
        for size in range(len(once))
    ]
    return kernels, unit * parts**2
