"""The shared deck by way of sub-hands: push plans down to them, combine, and push back up.

For each rank, (n)ₐ₊ᵦ / ((n)ₐ (n)ᵦ) = Σₖ C(a,k) C(b,k) (−1)ᵏ k! / (n)ₖ. So a sum over all pairs of
hands becomes a sum over the sub-hands k that both contain. See docs/background/mathematics.md.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array
from duel.exact.coupling import Side, size_ratios
from duel.exact.hands import Hands
from duel.exact.listing import GONE
from duel.exact.sparse import Sparse

# Plans go through in groups that fill about this many cells, to bound memory.
_CELLS_AT_ONCE = 2_000_000


def sub_hand_pairs(hands: Hands, parts: Hands) -> tuple[Array, Array, Array]:
    """Each hand, each part of it that `parts` lists, and the ways to pick that part out."""
    assert hands.counts is not None
    hand = np.flatnonzero(hands.dealt | (hands.size == 0))
    part = np.zeros(len(hand), dtype=np.intp)
    ways = np.ones(len(hand))
    # Small cards multiply the pairs most, so they come last; but a bust is reached only by
    # adding its largest card last.
    for rank in range(hands.counts.shape[1])[:: 1 if parts.with_busts else -1]:
        held = hands.counts[:, rank].take(hand)
        one_more = parts.child[:, rank].copy()
        found = [(hand, part, ways)]
        for taken in range(held.max()):
            part = one_more.take(part)
            keep = np.flatnonzero((held > taken) & (part != GONE))
            hand, part, held = hand.take(keep), part.take(keep), held.take(keep)
            ways = ways.take(keep) * (held - taken) / (taken + 1)
            found.append((hand, part, ways))
        hand, part, ways = (np.concatenate(column) for column in zip(*found, strict=True))
    return hand, part, ways


class Block(NamedTuple):
    """One side's cells for the sub-hands of one hard total: [sub-hand, cards beyond it, outcome].

    It has room only for the sizes and the outcomes that those sub-hands can grow into.
    """

    depth: int
    outcomes: Array
    down: Sparse  # [cell, hand]: the ways to pick the cell's sub-hand out of the hand


def lay_out(side: Side, parts: Hands, groups: list[Array], exact: bool) -> list[Block]:
    """A block for each group of sub-hands."""
    hand, part, ways = sub_hand_pairs(side.hands, parts)
    if exact:
        ways = _exact_ways(side.hands, hand, parts, part, ways)
    group_of, place = np.empty(len(parts), dtype=np.uint16), np.empty(len(parts), dtype=np.intp)
    for number, members in enumerate(groups):
        group_of[members], place[members] = number, np.arange(len(members))
    group = group_of.take(part)
    cuts = np.bincount(group, minlength=len(groups)).cumsum()[:-1]
    blocks = []
    for members, pairs in zip(groups, np.split(group.argsort(kind="stable"), cuts), strict=True):
        hands, subs = hand.take(pairs), part.take(pairs)
        beyond = side.hands.size.take(hands) - parts.size.take(subs)
        outcome = side.outcome.take(hands)
        occurs = np.bincount(outcome) > 0
        depth, outcomes = int(beyond.max(initial=-1)) + 1, np.flatnonzero(occurs)
        slot = (occurs.cumsum() - 1).take(outcome)
        cell = (place.take(subs) * depth + beyond) * len(outcomes) + slot
        shape = (len(members) * depth * len(outcomes), len(side.hands))
        blocks.append(Block(depth, outcomes, Sparse(cell, hands, ways.take(pairs), shape)))
    return blocks


def _exact_ways(hands: Hands, hand: Array, parts: Hands, part: Array, ways: Array) -> Array:
    whole = np.minimum(ways, 2.0**40).round().astype(np.int64).astype(object)
    assert hands.counts is not None
    assert parts.counts is not None
    for pair in np.flatnonzero(ways >= 2.0**40):  # floats may have rounded these
        whole[pair] = math.prod(map(math.comb, hands.counts[hand[pair]], parts.counts[part[pair]]))
    return whole


class SubHands:
    """A coupling for a shared deck. With `exact`, plans and values are Python integers."""

    def __init__(self, parts: Hands, longest: int, exact: bool) -> None:
        self.parts = parts
        self.longest = longest
        self.exact = exact
        order = np.argsort(parts.hard, kind="stable")
        self.groups = np.split(order, np.flatnonzero(np.diff(parts.hard[order])) + 1)
        self._layouts: dict[Hands, list[Block]] = {}
        self._kernels: dict[tuple[int, int, int], Array] = {}

    @property
    def unit(self) -> int:
        return self._weights[1] * self._size_ratios[1]

    @cached_property
    def _weights(self) -> tuple[Array, int]:
        """∏ (−1)ᵏ k! / (n)ₖ for each sub-hand, and its unit."""
        assert self.parts.counts is not None
        weights, unit = np.ones(len(self.parts), dtype=object if self.exact else float), 1
        for copies, held in zip(self.parts.rules.shoe.values(), self.parts.counts.T, strict=True):
            terms = [Fraction((-1) ** k, math.comb(copies, k)) for k in range(held.max() + 1)]
            table, parts = _whole_numbers(terms) if self.exact else (np.array(terms, float), 1)
            weights, unit = weights * table[held], unit * parts
        return weights, unit

    @cached_property
    def _size_ratios(self) -> tuple[Array, int]:
        """The ratio for [their size, my size], padded for cells that stay empty, and its unit."""
        cards, sizes = self.parts.rules.shoe.size, range(self.longest + 1)
        if self.exact:
            table, unit = _whole_numbers(
                [
                    Fraction(math.perm(cards, b), math.perm(cards - a, b)) if a + b <= cards else 0
                    for a in sizes
                    for b in sizes
                ]
            )
        else:
            table, unit = size_ratios(cards, self.longest), 1
        padded = np.zeros((2 * len(sizes), 2 * len(sizes)), dtype=table.dtype)
        padded[: len(sizes), : len(sizes)] = table.reshape(len(sizes), -1)
        return padded, unit

    def _blocks(self, side: Side) -> list[Block]:
        if side.hands not in self._layouts:
            self._layouts[side.hands] = lay_out(side, self.parts, self.groups, self.exact)
        return self._layouts[side.hands]

    def values(
        self, theirs: Side, plans: Array, mine: Side, tables: Sequence[Array]
    ) -> list[Array]:
        values = [np.zeros((len(mine.hands), plans.shape[1]), plans.dtype) for _ in tables]
        tables = [table.astype(plans.dtype) for table in tables]
        blocks = zip(self.groups, self._blocks(theirs), self._blocks(mine), strict=True)
        for members, source, goal in blocks:
            if not source.depth or not goal.depth:
                continue
            key = int(members[0]), source.depth, goal.depth
            if (kernel := self._kernels.get(key)) is None:
                kernel = self._kernels[key] = self._kernel(members, source.depth, goal.depth)
            at_once = max(1, _CELLS_AT_ONCE // max(source.down.shape[0], goal.down.shape[0]))
            for start in range(0, plans.shape[1], at_once):
                some = slice(start, start + at_once)
                pushed = np.ascontiguousarray(source.down @ plans[:, some])
                by_my_size = kernel @ pushed.reshape(len(members), source.depth, -1)
                by_my_size = by_my_size.reshape(-1, len(source.outcomes), pushed.shape[1])
                for value, table in zip(values, tables, strict=True):
                    paid = table[source.outcomes][:, goal.outcomes].T @ by_my_size
                    value[:, some] += goal.down.transposed @ paid.reshape(-1, pushed.shape[1])
        return values

    def _kernel(self, members: Array, their_depth: int, my_depth: int) -> Array:
        """[sub-hand, my cards beyond it, theirs]: its weight times the ratio for those sizes."""
        size = self.parts.size[members, None, None]
        ratio = self._size_ratios[0][
            size + np.arange(their_depth), size + np.arange(my_depth)[:, None]
        ]
        return np.asarray(ratio * self._weights[0][members, None, None])


def _whole_numbers(fractions: Sequence[Fraction | int]) -> tuple[Array, int]:
    unit = math.lcm(*(fraction.denominator for fraction in fractions))
    return np.array([int(fraction * unit) for fraction in fractions], dtype=object), unit
