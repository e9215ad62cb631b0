"""The compiled loops of `simulated`. A deal is a row of `left`: the copies left of each value."""

from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from duel.core.arrays import Array
from duel.engines.exact.listing import GONE
from duel.simulation.compiling import compiled
from duel.simulation.randomness import one_below

_COIN_SIDES = 2**31
_GOLDEN = (5**0.5 - 1) / 2  # steps of this size spread most evenly round a circle


class Dials(NamedTuple):
    """Deals that stand alike take turns at one dial, so their cards are spread over the deck.

    A dial starts at random, and no deal comes back to it. So each card is still a fair draw.
    """

    row: Array  # by deal
    column: Array  # by hand
    points_at: Array  # [row, column] → a share of the way through the deck; empty for no dials


@compiled
def play_hands(
    left: Array, plans: Array, stand: Array, child: Array, random: Array, dials: Dials, ended: Array
) -> None:
    """Play one more hand in each deal, by the chances in `stand[plan]`, and take out its cards.

    `ended` gets the hand, or GONE for a bust that is not listed. A negative plan sits out.
    """
    words = (random[0], random[1], random[2], random[3])
    for deal in range(len(left)):
        if plans[deal] < 0:
            continue
        copies, chances, hand = left[deal], stand[plans[deal]], 0
        cards = copies.sum()
        while hand != GONE:
            if chances[hand] >= 1:
                break
            if chances[hand] > 0:
                coin, words = one_below(words, _COIN_SIDES)
                if coin < chances[hand] * _COIN_SIDES:
                    break
            if dials.points_at.size:
                dial = dials.row[deal], dials.column[hand]
                share = dials.points_at[dial] + _GOLDEN
                dials.points_at[dial] = share = share - (share >= 1)
                place = np.uint32(share * cards)
            else:
                place, words = one_below(words, cards)
            value = passed = 0
            for count in copies:
                passed += count
                value += passed <= place
            copies[value] -= 1
            cards -= 1
            hand = child[hand, value]
        ended[deal] = hand
    random[0], random[1], random[2], random[3] = words


# Only a sum that may be reordered is vectorised.
@register_jitable(fastmath={"reassoc"}, forceinline=True)  # type: ignore[untyped-decorator]
def _one_card_more(before: Array, copies: Array, held: float, per_card: Array, out: Array) -> float:
    total = 0.0
    for deal in range(len(out)):
        chance = before[deal] * (copies[deal] - held) * per_card[deal]
        out[deal] = chance
        total += chance
    return total


@compiled
def sum_order_chances(left: Array, starts: Array, steps: Array, work: Array, sums: Array) -> None:
    """Add to `sums[group, step]` each deal's chance of giving a hand's cards in one order.

    Groups are the runs of deals between `starts`. `steps` walks the hands depth first, from the
    empty one: each row has a hand's size, its last card, and the copies of that held before.
    `work` is scratch space, [3, card values or sizes, deals at once].
    """
    copies, per_card, chances = work[0], work[1], work[2]
    at_once = work.shape[2]
    for group in range(len(starts) - 1):
        for start in range(starts[group], starts[group + 1], at_once):
            deals = min(at_once, starts[group + 1] - start)
            for deal in range(deals):
                cards = 0
                for value in range(left.shape[1]):
                    copies[value, deal] = left[start + deal, value]
                    cards += left[start + deal, value]
                for size in range(len(per_card)):
                    per_card[size, deal] = 1 / max(cards - size, 1)
                chances[0, deal] = 1
            sums[group, 0] += deals
            for step in range(1, len(steps)):
                size, value = steps[step, 0], steps[step, 1]
                sums[group, step] += _one_card_more(
                    chances[size - 1],
                    copies[value],
                    np.float64(steps[step, 2]),
                    per_card[size - 1],
                    chances[size, :deals],
                )
