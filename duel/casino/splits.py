"""The exact value of splitting, with a fixed way to play each hand (CDZ−).

Cards can be dealt in any order without changing a chance. So each split hand may be valued as if
it were played first, and the dealer next; the cards that made the other hands then come from what
is left. That makes a split the value of one hand, weighted by `hands_made`. See
docs/background/casino-method.md.
"""

from collections.abc import Sequence

import numpy as np

from duel.basics.arrays import Array
from duel.casino.actions import DOUBLE, HIT, STAND, Play
from duel.casino.shoe import CARDS
from duel.casino.table import CasinoTable
from duel.exact.listing import GONE

_NEGLIGIBLE = 1e-19  # adds nothing to a float


def hands_made(pairs: Array, cards: Array, most: float, finite: bool = True) -> tuple[Array, Array]:
    """The expected hands of a split that take their second card below the limit, and at it.

    `pairs` of the `cards` left match the pair. Below the limit a match is split again, so only
    the other cards make a hand there; at the limit, any card does.
    """
    pairs, cards = np.broadcast_arrays(pairs, cards)
    below, at_limit = np.zeros((2, *pairs.shape))
    reach = np.ones((1, *pairs.shape))  # [matches so far, ...], after `drawn` second cards
    drawn = 0
    while len(reach) and reach.max() > _NEGLIGIBLE:
        matches = np.arange(len(reach)).reshape(-1, *[1] * pairs.ndim)
        waiting = 2 + 2 * matches - drawn  # hands that still need a second card
        reach = reach * (waiting > 0)
        if len(reach) + 1 >= most:
            at_limit += reach[-1] * waiting[-1]
            reach, matches = reach[:-1], matches[:-1]
        below += reach.sum(axis=0)
        match = _share(pairs - matches * finite, cards - drawn * finite)
        grown = np.zeros((len(reach) + 1, *pairs.shape))
        grown[:-1] = reach * (1 - match)
        grown[1:] += reach * match
        reach, drawn = grown, drawn + 1
    return below, at_limit


def _share(some: Array, among: Array) -> Array:
    return np.asarray((some / np.maximum(among, 1)).clip(0, 1))


def split_values(table: CasinoTable, play: Play, unsplit: Array, cards: Sequence[int]) -> Array:
    """[card, start]: the gain from splitting each pair, where the dealer lets the hand be played.

    `unsplit` is that same gain for [action, two-card hand, start].
    """
    if not table.rules.infinite:
        return np.array([_from_a_shoe(table, play, card) for card in cards])
    return np.array([_put_back(table, play, unsplit, card) for card in cards])


def split_starts(table: CasinoTable, card: int) -> tuple[Array, Array]:
    """For each second card to this one, the two-card hand that it makes, and its chance."""
    hands, first = table.hands, table.upcards[CARDS.index(card)]
    return hands.child[first] - table.two.start, hands.copies_left[first] / hands.cards_left[first]


def _actions(table: CasinoTable, play: Play, card: int) -> Array:
    """[second card, start]"""
    actions = play.after_split[split_starts(table, card)[0]]
    return np.asarray(actions if card != 1 or table.rules.hit_split_aces else 0 * actions + STAND)


def _put_back(table: CasinoTable, play: Play, unsplit: Array, card: int) -> Array:
    seconds, chances = split_starts(table, card)
    values = np.take_along_axis(unsplit[:, seconds], _actions(table, play, card)[None], 0)[0]
    chances = chances * (1 - table.wild)
    any_card = chances @ values + table.wild * values.max(axis=0)
    match = chances[card - 1]
    below, at_limit = hands_made(match, np.ones(()), table.rules.most_hands(card), finite=False)
    return np.asarray(below * (any_card - match * values[card - 1]) + at_limit * any_card)


def _from_a_shoe(table: CasinoTable, play: Play, card: int) -> Array:
    value = np.zeros(len(table.starts))
    pair = table.dealt[table.two][table.pairs[CARDS.index(card)]]
    if not pair:
        return value
    for (ends, bets), scale in zip(_one_hand(table, play, card), _scales(table, card), strict=True):
        for chances, payoff in ((ends, table.returned), (-bets, table.at_stake)):
            if scale.any() and len(rows := np.flatnonzero(chances.any(axis=1))):
                value += (chances[rows] * table.mean(payoff, rows, (card, scale))).sum(axis=0)
    return np.asarray(value / pair)


def _scales(table: CasinoTable, card: int) -> tuple[Array, Array]:
    """The chance of the pair's other card, times the hands like this one that a split makes.

    Each is [copies of the card, cards in all] held by this hand and the dealer. The first is for
    a second card that does not match, and the other for one that does.
    """
    assert table.hands.counts is not None
    most_held, longest = table.hands.counts[:, card - 1].max(), table.hands.size.max()
    held, size = np.ogrid[: 2 * most_held + 1, : 2 * longest + 1]
    pairs, cards = table.hands.copies[card - 1] - held, table.hands.copies.sum() - size
    below, at_limit = hands_made(pairs - 1, cards - 1, table.rules.most_hands(card))
    return _share(pairs, cards) * (below + at_limit), _share(pairs, cards) * at_limit


def _one_hand(table: CasinoTable, play: Play, card: int) -> list[tuple[Array, Array]]:
    """Where a hand that starts with this card ends, and where it bets, as chance × bet.

    The first entry is for a second card that does not match, and the other for one that does.
    """
    hands, starts = table.hands, len(table.starts)
    (seconds, chance), actions = split_starts(table, card), _actions(table, play, card)
    seconds = seconds + table.two.start
    chance = chance * table.dealt[table.upcards[CARDS.index(card)]]
    matches = np.arange(1, 11) == card
    # [second card, matched × start]
    start = np.repeat(chance[:, None] * np.stack([~matches, matches], axis=1), starts, axis=1)
    actions = np.tile(actions, 2)
    bets = np.zeros((table.two.stop, 2 * starts))
    bets[seconds] = start * (1 + (actions == DOUBLE))
    hitting = np.zeros_like(bets)
    hitting[seconds] = start * (actions == HIT)
    stand = np.tile(play.stand, 2)
    stand[table.two] = False
    ends = hands.forward(stand, start=hitting).stands if hitting.any() else np.zeros(stand.shape)
    ends[seconds] += start * (actions == STAND)
    for second, doubled in zip(seconds, bets[seconds] * (actions == DOUBLE), strict=True):
        if doubled.any():
            safe = hands.child[second] != GONE
            third = hands.copies_left[second, safe] / hands.cards_left[second]
            ends[hands.child[second, safe]] += third[:, None] * doubled
    return list(zip(np.hsplit(ends, 2), np.hsplit(bets, 2), strict=True))
