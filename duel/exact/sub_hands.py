"""The shared deck by way of sub-hands: push plans down to them, combine, and push back up.

With C(a, k) = ∏ᵣ C(aᵣ, kᵣ), the ways to pick the sub-hand k out of the hand a,

    R(a, b) = size_ratio(|a|, |b|) · Σₖ C(a, k) · C(b, k) · w(k)

So a sum over all pairs of hands becomes a sum over the sub-hands that both contain. See
"Sub-hands" in docs/background/mathematics.md.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array, Ints
from duel.exact.coupling import Side
from duel.exact.hands import Hands, whole_numbers
from duel.exact.listing import GONE
from duel.exact.shared_deck import renumbered, size_ratios
from duel.exact.sparse import Sparse

_CELLS_AT_ONCE = 2_000_000  # plans go through in batches of about this size, to bound memory
_EXACT_IN_FLOATS = 2.0**40  # a smaller count survives the rounding on the way to it


class Picks(NamedTuple):
    """An entry for each hand a and each sub-hand k of it."""

    hand: Ints
    sub_hand: Ints
    ways: Array  # C(a, k)


class Block(NamedTuple):
    """One side's hands, filed under the sub-hands of one hard total.

    Its cells are [sub-hand, cards beyond it, outcome], with room only for those that can occur.
    """

    depth: int  # the length of the axis of cards beyond
    outcomes: Ints
    ways: Sparse  # [cell, hand]: C(a, k)


def list_picks(hands: Hands, sub_hands: Hands) -> Picks:
    """Return every way to take a sub-hand from a hand, built up one card value at a time."""
    hand = np.flatnonzero(hands.dealt | (hands.size == 0))
    picks = Picks(hand, np.zeros_like(hand), np.ones(len(hand)))
    # Small cards multiply the picks most, so they come last; but a bust is reached only by
    # adding its largest card last.
    values = range(len(hands.copies))
    for value in values if sub_hands.with_busts else reversed(values):
        picks = _with_value(picks, hands.held[:, value], sub_hands.child[:, value].copy())
    return picks


def _with_value(picks: Picks, copies: Ints, one_more: Ints) -> Picks:
    """Return the picks, each also with 1, 2, … cards of a value: C(a, k+1) = C(a, k) (a−k) / (k+1).

    `copies` is how many each hand holds, and `one_more` is where one leads from each sub-hand.
    """
    found = [picks]
    hand, sub_hand, ways = picks
    held = copies[hand]
    for taken in range(held.max()):
        sub_hand = one_more[sub_hand]
        keep = np.flatnonzero((held > taken) & (sub_hand != GONE))
        hand, sub_hand, held = hand[keep], sub_hand[keep], held[keep]
        ways = ways[keep] * (held - taken) / (taken + 1)
        found.append(Picks(hand, sub_hand, ways))
    return Picks(*(np.concatenate(column) for column in zip(*found, strict=True)))


def _in_integers(picks: Picks, hands: Hands, sub_hands: Hands) -> Picks:
    """Return the picks with C(a, k) as Python integers."""
    ways = np.minimum(picks.ways, _EXACT_IN_FLOATS).round().astype(np.int64).astype(object)
    for pick in np.flatnonzero(picks.ways >= _EXACT_IN_FLOATS):
        a, k = hands.held[picks.hand[pick]], sub_hands.held[picks.sub_hand[pick]]
        ways[pick] = math.prod(map(math.comb, a, k))
    return picks._replace(ways=ways)


def signed_weights(sub_hands: Hands, exact: bool) -> tuple[Array, int]:
    """Return w(k) = ∏ᵣ (−1)^kᵣ / C(nᵣ, kᵣ) for each sub-hand, and the number that stands for 1."""
    weights, unit = np.ones(len(sub_hands), dtype=object if exact else float), 1
    for copies, held in zip(sub_hands.copies.tolist(), sub_hands.held.T, strict=True):
        terms = [Fraction((-1) ** k, math.comb(copies, k)) for k in range(held.max() + 1)]
        by_count, parts = whole_numbers(terms) if exact else (np.array(terms, float), 1)
        weights, unit = weights * by_count[held], unit * parts
    return weights, unit


def exact_size_ratios(cards: int, longest: int) -> tuple[Array, int]:
    """Return `size_ratios` as Python integers, and the number that stands for 1."""
    sizes = range(longest + 1)
    ratios = [
        Fraction(math.perm(cards, b), math.perm(cards - a, b)) if a + b <= cards else Fraction(0)
        for a in sizes
        for b in sizes
    ]
    whole, unit = whole_numbers(ratios)
    return whole.reshape(len(sizes), len(sizes)), unit


def push_down(theirs: Block, plans: Array) -> Array:
    """Return Σ_b y(b) · C(b, k), as [sub-hand, their cards beyond it, their outcome, plan]."""
    cells = np.ascontiguousarray(theirs.ways @ plans)
    return cells.reshape(-1, theirs.depth, len(theirs.outcomes), plans.shape[1])


def weigh(kernel: Array, pushed: Array) -> Array:
    """Return the sum over their sizes, as [sub-hand, my cards beyond it, their outcome, plan]."""
    sub_hands, depth, outcomes, plans = pushed.shape
    summed: Array = kernel @ pushed.reshape(sub_hands, depth, outcomes * plans)
    return summed.reshape(sub_hands, -1, outcomes, plans)


def push_up(mine: Block, paid: Array) -> Array:
    """Return Σₖ C(a, k) · paid(k, my cards beyond it, my outcome), as [my hand, plan]."""
    return mine.ways.transposed @ paid.reshape(-1, paid.shape[-1])


class SubHands:
    """The coupling for a shared deck. With `exact`, plans and values are Python integers."""

    def __init__(self, sub_hands: Hands, longest: int, exact: bool) -> None:
        self.sub_hands = sub_hands
        self.exact = exact
        self.group_of = renumbered(sub_hands.in_steps(sub_hands.hard))  # one for each hard total
        self.groups = grouped(self.group_of)
        self.weights, weight_unit = signed_weights(sub_hands, exact)
        cards = sub_hands.rules.shoe.size
        self.size_ratios: Array
        self.size_ratios, size_unit = (
            exact_size_ratios(cards, longest) if exact else (size_ratios(cards, longest), 1)
        )
        self.unit = weight_unit * size_unit
        self._blocks: dict[Hands, list[Block]] = {}
        self._kernels: dict[tuple[int, int, int], Array] = {}

    def values(
        self, theirs: Side, plans: Array, mine: Side, tables: Sequence[Array]
    ) -> list[Array]:
        """See `Coupling.values`."""
        values = [np.zeros((len(mine.hands), plans.shape[1]), plans.dtype) for _ in tables]
        tables = [table.astype(plans.dtype) for table in tables]
        blocks = zip(self.blocks(theirs), self.blocks(mine), strict=True)
        for number, (their_block, my_block) in enumerate(blocks):
            if not their_block.depth or not my_block.depth:
                continue
            kernel = self.kernel(number, my_block.depth, their_block.depth)
            cells = max(their_block.ways.shape[0], my_block.ways.shape[0])
            at_once = max(1, _CELLS_AT_ONCE // cells)
            for start in range(0, plans.shape[1], at_once):
                batch = slice(start, start + at_once)
                weighed = weigh(kernel, push_down(their_block, plans[:, batch]))
                for value, table in zip(values, tables, strict=True):
                    payoff = table[their_block.outcomes][:, my_block.outcomes]
                    value[:, batch] += push_up(my_block, payoff.T @ weighed)
        return values

    def kernel(self, number: int, my_depth: int, their_depth: int) -> Array:
        """Return w(k) · size_ratio(|a|, |b|) for a group: [sub-hand, my cards beyond, theirs]."""
        key = number, my_depth, their_depth
        if key not in self._kernels:
            group = self.groups[number][:, None, None]
            size, longest = self.sub_hands.size[group], len(self.size_ratios) - 1
            # No hand is filed in a cell past the longest size, so any ratio will do there.
            my_size = np.minimum(size + np.arange(my_depth)[:, None], longest)
            their_size = np.minimum(size + np.arange(their_depth), longest)
            self._kernels[key] = self.size_ratios[their_size, my_size] * self.weights[group]
        return self._kernels[key]

    def blocks(self, side: Side) -> list[Block]:
        """Return a side's block for each group of sub-hands."""
        if side.hands not in self._blocks:
            picks = list_picks(side.hands, self.sub_hands)
            if self.exact:
                picks = _in_integers(picks, side.hands, self.sub_hands)
            by_group = grouped(self.group_of[picks.sub_hand], len(self.groups))
            self._blocks[side.hands] = [
                self._block(side, group, Picks(*(column[chosen] for column in picks)))
                for group, chosen in zip(self.groups, by_group, strict=True)
            ]
        return self._blocks[side.hands]

    def _block(self, side: Side, group: Ints, picks: Picks) -> Block:
        """Return the block that files these picks, whose sub-hands are all in the group."""
        place = np.empty(len(self.sub_hands), dtype=np.intp)
        place[group] = np.arange(len(group))
        beyond = side.hands.size[picks.hand] - self.sub_hands.size[picks.sub_hand]
        depth = int(beyond.max(initial=-1)) + 1
        outcome = side.outcome[picks.hand]
        outcomes, slot = np.flatnonzero(np.bincount(outcome)), renumbered(outcome)
        cell = (place[picks.sub_hand] * depth + beyond) * len(outcomes) + slot
        shape = (len(group) * depth * len(outcomes), len(side.hands))
        return Block(depth, outcomes, Sparse(cell, picks.hand, picks.ways, shape))


def grouped(numbers: Ints, at_least: int = 0) -> list[Ints]:
    """Return the positions that hold 0, those that hold 1, and so on."""
    counts = np.bincount(numbers, minlength=at_least)
    order = numbers.astype(np.min_scalar_type(len(counts))).argsort(kind="stable")  # a radix sort
    return np.split(order, counts.cumsum()[:-1])
