"""A table of a few plans on a shared deck, by pushing them down one card at a time.

This lists no pairs of a hand and a sub-hand, which is most of the work of `sub_hands` when it is
asked only once. See "A table without picks" in docs/background/mathematics.md.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from duel.basics.arrays import Floats, Ints
from duel.exact.census import count_multisets
from duel.exact.coupling import Side
from duel.exact.hands import Hands
from duel.exact.listing import GONE, with_one_more
from duel.exact.shared_deck import size_ratios
from duel.exact.sub_hands import grouped, signed_weights, weigh

_MOST_PLANS = 24  # all go down together, and every pair of them meets
_MOST_CARDS = 60  # the factorials of a longer hand could overflow


def is_quicker(hands: Hands, plans: int) -> bool:
    """Return whether descending beats listing: hands have far more sub-hands than card values."""
    if plans > _MOST_PLANS or hands.longest > _MOST_CARDS:
        return False
    return count_multisets(hands.rules, hands.with_busts).sub_hands > 2 * hands.child.size


def totals(side: Side, plans: Floats, tables: Sequence[Floats]) -> list[Floats]:
    """Return each table's mean, as [first player's plan, second's], if both have these hands."""
    hands, width, longest = side.hands, plans.shape[1], side.hands.longest
    factorial = np.append(1.0, np.arange(1.0, longest + 1).cumprod())
    repeats = factorial[hands.held.T].prod(axis=0)  # k! = ∏ᵣ kᵣ!
    weights = np.append(signed_weights(hands, exact=False)[0] / repeats**2, 0)  # 0 for GONE
    ratios = _ratios_by_size(hands) / np.outer(factorial, factorial)
    outcomes, last_total = _outcomes_by_total(side, plans)
    tables = [table[outcomes][:, outcomes] for table in tables]
    sums = [np.zeros((width, width)) for _ in tables]
    for group, pushed in descend(side, plans * repeats[:, None], outcomes, last_total):
        _, depth, reached, _ = pushed.shape
        kernel = ratios[hands.size[group], :depth, :depth] * weights[group, None, None]
        weighed = weigh(kernel, pushed)
        for total, table in zip(sums, tables, strict=True):
            paid = table[:reached, :reached] @ weighed
            total += pushed.reshape(-1, width).T @ paid.reshape(-1, width)
    return sums


def descend(
    side: Side, plans: Floats, outcomes: Ints, last_total: Ints
) -> Iterator[tuple[Ints, Floats]]:
    """Yield the sub-hands k of each hard total, highest first, and Y as [k, d, outcome, plan].

    Y₀ is the plans, each hand under its own outcome, and Y_d(k) = Σᵣ Y_(d−1)(k + r). The last k
    of each total is GONE, whose Y is 0.
    """
    hands = side.hands
    values = [hands.rules.steps(value) for value in hands.rules.shoe]
    groups = grouped(hands.in_steps(hands.hard))[: last_total[0] + 1]
    place = np.full(len(hands) + 1, len(hands))  # in its group; past the end for GONE
    for group in groups:
        place[group] = np.arange(len(group))
    one_more = np.vstack([with_one_more(hands.child, hands.with_busts), [GONE] * len(values)])
    slot = np.zeros(side.outcome.max() + 1, dtype=np.intp)
    slot[outcomes] = np.arange(len(outcomes))
    can_end = plans.sum(axis=1) > 0
    least_points = np.repeat(values, np.minimum(hands.copies, hands.longest)).cumsum()
    done: dict[int, Floats] = {}
    for total, listed in reversed(list(enumerate(groups))):
        done.pop(total + values[-1] + 1, None)
        if not len(listed):
            continue
        group, ends = np.append(listed, GONE), listed[can_end[listed]]
        beyond = min(int(least_points.searchsorted(last_total[0] - total, "right")), hands.longest)
        reached = np.count_nonzero(last_total >= total)
        pushed = np.zeros((len(group), beyond + 1, reached, plans.shape[1]))
        pushed[place[ends], 0, slot[side.outcome[ends]]] = plans[ends]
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


def _outcomes_by_total(side: Side, plans: Floats) -> tuple[Ints, Ints]:
    """Return the outcomes that the plans reach, and the highest hard total of each, in its order.

    The highest comes first, so those that a sub-hand can still lead to are always the first few.
    """
    ends = np.flatnonzero(plans.any(axis=1))
    last_total = np.full(side.outcome.max() + 1, -1)
    np.maximum.at(last_total, side.outcome[ends], side.hands.in_steps(side.hands.hard)[ends])
    outcomes = np.argsort(-last_total)[: np.count_nonzero(last_total >= 0)]
    return outcomes, last_total[outcomes]
