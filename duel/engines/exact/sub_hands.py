"""The shared deck by way of sub-hands: plans are pushed down to them, and combined there."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from duel.core.arrays import Array, Floats, Ints
from duel.engines.exact.coupling import Coupling, Side, renumbered, size_ratios
from duel.engines.exact.hands import Hands, Sparse, in_order, whole_numbers
from duel.engines.exact.listing import GONE, count_multisets, with_one_more

# Lists the ways to pick a sub-hand k out of a hand a: C(a, k) = ∏ᵣ C(aᵣ, kᵣ) of each.

_EXACT_IN_FLOATS = 2.0**40  # a smaller count survives the rounding on the way to it


class Picks(NamedTuple):
    """An entry for each hand a and each sub-hand k of it."""

    hand: Ints
    sub_hand: Ints
    ways: Array  # C(a, k)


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


def in_integers(picks: Picks, hands: Hands, sub_hands: Hands) -> Picks:
    """Return the picks with C(a, k) as Python integers."""
    ways = np.minimum(picks.ways, _EXACT_IN_FLOATS).round().astype(np.int64).astype(object)
    for pick in np.flatnonzero(picks.ways >= _EXACT_IN_FLOATS):
        a, k = hands.held[picks.hand[pick]], sub_hands.held[picks.sub_hand[pick]]
        ways[pick] = math.prod(map(math.comb, a, k))
    return picks._replace(ways=ways)


# The shared deck by way of sub-hands: push plans down to them, combine, and push back up.
#
# With C(a, k) = ∏ᵣ C(aᵣ, kᵣ), the ways to pick the sub-hand k out of the hand a,
#
#     R(a, b) = size_ratio(|a|, |b|) · Σₖ C(a, k) · C(b, k) · w(k)
#
# So a sum over all pairs of hands becomes a sum over the sub-hands that both contain. See "Sub-
# hands" in docs/background/mathematics.md.

_CELLS_AT_ONCE = 2_000_000  # plans go through in batches of about this size, to bound memory


class FiledHands(NamedTuple):
    """One side's hands, filed under the sub-hands of one hard total.

    Its cells are [sub-hand, cards beyond it, outcome], with room only for those that can occur.
    """

    depth: int  # the length of the axis of cards beyond
    outcomes: Ints
    ways: Sparse  # [cell, hand]: C(a, k)


class Meeting(NamedTuple):
    """Both sides' blocks for one group of sub-hands, and the plans to take through them at once."""

    theirs: FiledHands
    kernel: Array
    mine: FiledHands
    batch: slice

    def payoff(self, table: Array) -> Array:
        """Return the part of a table that can occur here, as [my outcome, their outcome]."""
        return table.take(self.theirs.outcomes, axis=0).take(self.mine.outcomes, axis=1).T


def spread(ways: Sparse, plan_of: Ints, batch: slice) -> Sparse:
    """Return a block's ways as [(cell, plan of the batch), hand], with each hand in one plan."""
    width = batch.stop - batch.start
    plan = (plan_of - batch.start).take(ways.columns)
    inside = (plan >= 0) & (plan < width)
    kept = slice(None) if inside.all() else inside  # a slice copies nothing
    shape = (ways.shape[0] * width, ways.shape[1])
    return Sparse(
        ways.rows[kept] * width + plan[kept], ways.columns[kept], ways.weights[kept], shape
    )


def signed_weights(sub_hands: Hands, exact: bool) -> tuple[Array, int]:
    """Return w(k) = ∏ᵣ (−1)^kᵣ / C(nᵣ, kᵣ) for each sub-hand, and the number that stands for 1."""
    weights, unit = np.ones(len(sub_hands), dtype=object if exact else float), 1
    one: Any = Fraction(1) if exact else 1
    for copies, held in zip(sub_hands.copies.tolist(), sub_hands.held.T, strict=True):
        terms = [(-one) ** k / math.comb(copies, k) for k in range(held.max() + 1)]
        by_count, parts = whole_numbers(terms) if exact else (np.array(terms), 1)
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


def push_down(theirs: FiledHands, plans: Array) -> Array:
    """Return Σ_b y(b) · C(b, k), as [sub-hand, their cards beyond it, their outcome, plan]."""
    cells = np.ascontiguousarray(theirs.ways @ plans)
    return cells.reshape(-1, theirs.depth, len(theirs.outcomes), plans.shape[1])


def weigh(kernel: Array, pushed: Array) -> Array:
    """Return the sum over their sizes, as [sub-hand, my cards beyond it, their outcome, plan]."""
    sub_hands, depth, outcomes, plans = pushed.shape
    summed: Array = kernel @ pushed.reshape(sub_hands, depth, outcomes * plans)
    return summed.reshape(sub_hands, -1, outcomes, plans)


def push_up(mine: FiledHands, paid: Array) -> Array:
    """Return Σₖ C(a, k) · paid(k, my cards beyond it, my outcome), as [my hand, plan]."""
    return mine.ways.transposed @ paid.reshape(-1, paid.shape[-1])


class SizedParts(NamedTuple):
    """Parts of one side's hands, split further until all hands of a piece have one size."""

    piece_of: Ints  # [hand]
    part: Ints  # [piece]
    size: Ints  # [piece]


def sized_parts(hands: Hands, part_of: Ints) -> SizedParts | None:
    """Return the pieces if there are only a few to a part, as when the count is seen."""
    sizes = hands.longest + 1
    keys = part_of * sizes + hands.size
    (found,) = np.bincount(keys).nonzero()
    if len(found) > 2.5 * (part_of.max() + 1):
        return None
    return SizedParts(renumbered(keys), *np.divmod(found, sizes))


class SubHands(Coupling):
    """The coupling for a shared deck. With `exact`, plans and values are Python integers.

    Without `by_size` it leaves out the size ratio, and so needs no axis of cards beyond.
    """

    def __init__(
        self,
        sub_hands: Hands,
        longest: int,
        exact: bool,
        cells_at_once: int = _CELLS_AT_ONCE,
        by_size: bool = True,
    ) -> None:
        self._cells_at_once, self._by_size = cells_at_once, by_size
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
        self._blocks: dict[Hands, list[FiledHands]] = {}
        self._kernels: dict[tuple[int, int, int], Array] = {}
        self._spreads: dict[bytes, dict[tuple[Sparse, int, int], Sparse]] = {}

    def values(
        self, theirs: Side, plans: Array, mine: Side, tables: Sequence[Array]
    ) -> list[Array]:
        """See `Coupling.values`."""
        values = [np.zeros((len(mine.hands), plans.shape[1]), plans.dtype) for _ in tables]
        tables = [table.astype(plans.dtype) for table in tables]
        for at in self._meetings(theirs, mine, plans.shape[1]):
            weighed = weigh(at.kernel, push_down(at.theirs, plans[:, at.batch]))
            for value, table in zip(values, tables, strict=True):
                value[:, at.batch] += push_up(at.mine, at.payoff(table) @ weighed)
        return values

    def values_met(
        self, theirs: Side, plans: Array, mine: Side, table: Array, plan_of: Ints
    ) -> Array:
        """See `Coupling.values_met`. Each of my hands is pushed up once, from its own plan."""
        if self._by_size and (pieces := sized_parts(mine.hands, plan_of)):
            plans = plans[:, pieces.part] * self.size_ratios[:, pieces.size][theirs.hands.size]
            return self._without_sizes.values_met(theirs, plans, mine, table, pieces.piece_of)
        value, table = np.zeros(len(mine.hands), plans.dtype), table.astype(plans.dtype)
        for at, ways in self._spread_over(theirs, mine, plan_of, mine):
            paid = weigh(at.kernel, at.payoff(table) @ push_down(at.theirs, plans[:, at.batch]))
            value += (ways.transposed @ paid.reshape(-1, 1))[:, 0]
        return value

    def values_by_part(
        self, theirs: Side, plan: Floats, mine: Side, table: Array, part_of: Ints
    ) -> Floats:
        """See `Coupling.values_by_part`. Each of their hands is pushed down once, to its part."""
        if self._by_size and (pieces := sized_parts(theirs.hands, part_of)):
            values = self._without_sizes.values_by_part(theirs, plan, mine, table, pieces.piece_of)
            values *= self.size_ratios[:, pieces.size][mine.hands.size]
            by_part: Floats = values @ (pieces.part[:, None] == np.arange(part_of.max() + 1))
            return by_part
        values, table = np.zeros((len(mine.hands), part_of.max() + 1)), table.astype(float)
        for at, ways in self._spread_over(theirs, mine, part_of, theirs):
            cells = ways @ plan[:, None]
            pushed = cells.reshape(len(at.kernel), at.theirs.depth, len(at.theirs.outcomes), -1)
            values[:, at.batch] += push_up(at.mine, at.payoff(table) @ weigh(at.kernel, pushed))
        return values

    @cached_property
    def _without_sizes(self) -> "SubHands":
        longest = len(self.size_ratios) - 1
        return SubHands(self.sub_hands, longest, self.exact, self._cells_at_once, by_size=False)

    def _spread_over(
        self, theirs: Side, mine: Side, plan_of: Ints, side: Side
    ) -> Iterator[tuple[Meeting, Sparse]]:
        """Yield each meeting with one side's ways `spread`, which are kept for the next call."""
        plans = int(plan_of.max()) + 1
        known = self._spreads.setdefault(plan_of.tobytes(), {})
        for at in self._meetings(theirs, mine, plans):
            ways = (at.mine if side is mine else at.theirs).ways
            key = ways, at.batch.start, at.batch.stop
            if key not in known:
                known[key] = spread(ways, plan_of, at.batch) if plans > 1 else ways
            yield at, known[key]

    def _meetings(self, theirs: Side, mine: Side, plans: int) -> Iterator[Meeting]:
        """Yield each group of sub-hands that both sides hold, once for each batch of plans."""
        blocks = zip(self.blocks(theirs), self.blocks(mine), strict=True)
        for number, (their_block, my_block) in enumerate(blocks):
            if not their_block.depth or not my_block.depth:
                continue
            kernel = self.kernel(number, my_block.depth, their_block.depth)
            cells = max(their_block.ways.shape[0], my_block.ways.shape[0])
            at_once = max(1, self._cells_at_once // cells)
            for start in range(0, plans, at_once):
                batch = slice(start, min(start + at_once, plans))
                yield Meeting(their_block, kernel, my_block, batch)

    def kernel(self, number: int, my_depth: int, their_depth: int) -> Array:
        """Return w(k) · size_ratio(|a|, |b|) for a group: [sub-hand, my cards beyond, theirs]."""
        key = number, my_depth, their_depth
        if key not in self._kernels:
            group = self.groups[number][:, None, None]
            size, longest = self.sub_hands.size[group], len(self.size_ratios) - 1
            # No hand is filed in a cell past the longest size, so any ratio will do there.
            my_size = np.minimum(size + np.arange(my_depth)[:, None], longest)
            their_size = np.minimum(size + np.arange(their_depth), longest)
            ratios = self.size_ratios[their_size, my_size] if self._by_size else 1
            self._kernels[key] = ratios * self.weights[group]
        return self._kernels[key]

    def blocks(self, side: Side) -> list[FiledHands]:
        """Return a side's block for each group of sub-hands."""
        if side.hands not in self._blocks:
            picks = list_picks(side.hands, self.sub_hands)
            if self.exact:
                picks = in_integers(picks, side.hands, self.sub_hands)
            by_group = grouped(self.group_of[picks.sub_hand], len(self.groups))
            self._blocks[side.hands] = [
                self._block(side, group, Picks(*(column[chosen] for column in picks)))
                for group, chosen in zip(self.groups, by_group, strict=True)
            ]
        return self._blocks[side.hands]

    def _block(self, side: Side, group: Ints, picks: Picks) -> FiledHands:
        """Return the block that files these picks, whose sub-hands are all in the group."""
        place = np.empty(len(self.sub_hands), dtype=np.intp)
        place[group] = np.arange(len(group))
        beyond = np.zeros_like(picks.hand)
        if self._by_size:
            beyond = side.hands.size[picks.hand] - self.sub_hands.size[picks.sub_hand]
        depth = int(beyond.max(initial=-1)) + 1
        outcome = side.outcome[picks.hand]
        occurs = np.bincount(outcome) > 0
        outcomes, slot = np.flatnonzero(occurs), occurs.cumsum() - 1
        cell = (place[picks.sub_hand] * depth + beyond) * len(outcomes) + slot[outcome]
        shape = (len(group) * depth * len(outcomes), len(side.hands))
        return FiledHands(depth, outcomes, Sparse(cell, picks.hand, picks.ways, shape))


def grouped(numbers: Ints, at_least: int = 0) -> list[Ints]:
    """Return the positions that hold 0, those that hold 1, and so on."""
    counts = np.bincount(numbers, minlength=at_least)
    return np.split(in_order(numbers, len(counts)), counts.cumsum()[:-1])


# A table of a few plans on a shared deck, by pushing them down one card at a time.
#
# This lists no pairs of a hand and a sub-hand, which is most of the work of `sub_hands` when it is
# asked only once. See "A table without picks" in docs/background/mathematics.md.

_MOST_PLANS = 24  # all go down together, and every pair of them meets
_MOST_CARDS = 60  # the factorials of a longer hand could overflow


class Endings(NamedTuple):
    """Each pair of a plan and an outcome that it reaches, by the highest hard total that has them.

    The highest comes first, so those that a sub-hand can still lead to are always the first few.
    """

    plan: Ints
    outcome: Ints
    last_total: Ints


def is_quicker(hands: Hands, plans: int) -> bool:
    """Return whether descending beats listing: hands have far more sub-hands than card values."""
    if plans > _MOST_PLANS or hands.longest > _MOST_CARDS:
        return False
    if 0 in hands.rules.cards or (hands.rules.bust_on and hands.with_busts):
        return False  # descending needs each card to raise the total by its own value
    return count_multisets(hands.rules, hands.with_busts).sub_hands > 2 * hands.child.size


def totals(side: Side, plans: Floats, tables: Sequence[Floats]) -> list[Floats]:
    """Return each table's mean, as [first player's plan, second's], if both have these hands."""
    hands, width, longest = side.hands, plans.shape[1], side.hands.longest
    factorial = np.append(1.0, np.arange(1.0, longest + 1).cumprod())
    repeats = factorial[hands.held.T].prod(axis=0)  # k! = ∏ᵣ kᵣ!
    weights = np.append(signed_weights(hands, exact=False)[0] / repeats**2, 0)  # 0 for GONE
    ratios = _ratios_by_size(hands) / np.outer(factorial, factorial)
    endings = _endings(side, plans)
    together = np.zeros((len(endings.plan),) * 2)  # the chance of each pair of endings
    for group, pushed in descend(side, plans * repeats[:, None], endings):
        _, depth, reached = pushed.shape
        kernel = ratios[hands.size[group], :depth, :depth] * weights[group, None, None]
        weighed = (kernel @ pushed).reshape(-1, reached)
        together[:reached, :reached] += pushed.reshape(-1, reached).T @ weighed
    of_plan = 1.0 * (endings.plan[:, None] == np.arange(width))
    paid = (table[endings.outcome][:, endings.outcome] for table in tables)
    return [of_plan.T @ (together * payoff) @ of_plan for payoff in paid]


def descend(side: Side, plans: Floats, endings: Endings) -> Iterator[tuple[Ints, Floats]]:
    """Yield the sub-hands k of each hard total, highest first, and Y as [k, d, ending].

    Y₀ is the plans, each hand under its own outcome, and Y_d(k) = Σᵣ Y_(d−1)(k + r). The last k
    of each total is GONE, whose Y is 0.
    """
    hands, last_total = side.hands, endings.last_total
    values = [hands.rules.steps(value) for value in hands.rules.shoe]
    groups = grouped(hands.in_steps(hands.hard))[: last_total[0] + 1]
    place = np.full(len(hands) + 1, len(hands))  # in its group; past the end for GONE
    for group in groups:
        place[group] = np.arange(len(group))
    one_more = np.vstack([with_one_more(hands.child, hands.with_busts), [GONE] * len(values)])
    least_points = np.repeat(values, np.minimum(hands.copies, hands.longest)).cumsum()
    done: dict[int, Floats] = {}
    for total, listed in reversed(list(enumerate(groups))):
        done.pop(total + values[-1] + 1, None)
        if not len(listed):
            continue
        group = np.append(listed, GONE)
        beyond = min(int(least_points.searchsorted(last_total[0] - total, "right")), hands.longest)
        reached = np.count_nonzero(last_total >= total)
        pushed = np.zeros((len(group), beyond + 1, reached))
        ends_so = side.outcome[listed, None] == endings.outcome[:reached]
        pushed[:-1, 0] = plans[listed].take(endings.plan[:reached], axis=1) * ends_so
        for value, larger in zip(values, place[one_more[group].T], strict=True):
            if total + value in done:
                terms = done[total + value].take(larger, axis=0, mode="clip")[:, :beyond]
                pushed[:, 1 : terms.shape[1] + 1, : terms.shape[2]] += terms
        done[total] = pushed
        yield group, pushed


def _ratios_by_size(hands: Hands) -> Floats:
    """Return size_ratio(|k| + d, |k| + e) as [|k|, d, e]."""
    cards = np.arange(hands.longest + 1)
    # No hand lies past the longest size, so any ratio will do there.
    size = np.minimum(cards[:, None] + cards, hands.longest)
    ratios: Floats = size_ratios(hands.rules.shoe.size, hands.longest)[
        size[..., None], size[:, None]
    ]
    return ratios


def _endings(side: Side, plans: Floats) -> Endings:
    hand, plan = np.nonzero(plans > 0)
    last_total = np.full((plans.shape[1], side.outcome.max() + 1), -1)
    np.maximum.at(
        last_total, (plan, side.outcome[hand]), side.hands.in_steps(side.hands.hard)[hand]
    )
    order = np.argsort(-last_total, axis=None, kind="stable")[: np.count_nonzero(last_total >= 0)]
    return Endings(*np.divmod(order, last_total.shape[1]), last_total.take(order))
