"""The exact value of splitting, with a fixed way to play each hand (CDZ−).

Cards can be dealt in any order without changing a chance. So each split hand may be valued as if
it were played first, and the dealer next; the cards that made the other hands then come from what
is left. See "A split is one weighted hand" in docs/background/casino-method.md.
"""

from collections.abc import Sequence

import numpy as np

from duel.basics.arrays import Array, Floats, Ints
from duel.casino.actions import DOUBLE, HIT, STAND, Play
from duel.casino.shoe import CARDS
from duel.casino.table import CasinoTable, Weight
from duel.exact.listing import GONE

_NEGLIGIBLE = 1e-19  # adds nothing to a float


def split_values(table: CasinoTable, play: Play, unsplit: Floats, cards: Sequence[int]) -> Floats:
    """Return the gain from splitting a pair of each card, where it is played out: [card, start].

    `unsplit` is that same gain for [action, two-card hand, start].
    """
    if table.rules.infinite:
        return np.array([_on_an_infinite_deck(table, play, unsplit, card) for card in cards])
    return np.array([_from_a_shoe(table, play, card) for card in cards])


def hands_made(
    matching: Array, cards: Array, most: float, finite: bool = True
) -> tuple[Floats, Floats]:
    """Return E₋ and E₌: the mean second cards that a split deals below `most` hands, and at it.

    Of the `cards` left, so many are `matching` the pair. Below the limit a match is split again,
    so only the other cards make a hand there; at the limit, any card does.
    """
    matching, cards = np.broadcast_arrays(matching, cards)
    below, at_limit = np.zeros((2, *cards.shape))
    reach = np.ones((1, *cards.shape))  # [matches so far, ...]: the chance, after `drawn` cards
    drawn = 0
    while len(reach) and reach.max() > _NEGLIGIBLE:
        matches = np.arange(len(reach)).reshape(-1, *[1] * cards.ndim)
        waiting = 2 + 2 * matches - drawn  # hands that still need a second card
        reach = reach * (waiting > 0)
        if len(reach) + 1 >= most:  # the last row has made the most hands
            at_limit += reach[-1] * waiting[-1]
            reach, matches = reach[:-1], matches[:-1]
        below += reach.sum(axis=0)
        match = _share(matching - matches * finite, cards - drawn * finite)
        reach, drawn = _after_a_card(reach, match), drawn + 1
    return below, at_limit


def _after_a_card(reach: Floats, match: Floats) -> Floats:
    """Return the chance of each number j of matches a card later: P(j) (1 − m) + P(j − 1) m."""
    after = np.zeros((len(reach) + 1, *reach.shape[1:]))
    after[:-1] = reach * (1 - match)
    after[1:] += reach * match
    return after


def _share(some: Array, among: Array) -> Floats:
    """Return the chance of drawing one of `some` cards from `among`; 0 if there are none."""
    share: Floats = some / np.maximum(among, 1)
    return share.clip(0, 1)


def split_starts(table: CasinoTable, card: int) -> tuple[Ints, Floats]:
    """Return, for each second card to this one, the two-card hand that it makes and its chance."""
    hands, first = table.hands, table.upcards[CARDS.index(card)]
    return hands.child[first] - table.two.start, hands.copies_left[first] / hands.cards_left[first]


def _actions(table: CasinoTable, play: Play, card: int) -> Ints:
    """Return what a split hand of this card does first, as [second card, start]."""
    two_cards, _ = split_starts(table, card)
    actions: Ints = play.after_split[two_cards]
    return actions if card != 1 or table.rules.hit_split_aces else np.full_like(actions, STAND)


def _on_an_infinite_deck(table: CasinoTable, play: Play, unsplit: Floats, card: int) -> Floats:
    """Return a split's gain for each start: E₋ · gain(no match) + E₌ · gain(any second card)."""
    two_cards, chances = split_starts(table, card)
    chances = chances * (1 - table.wild)
    actions = _actions(table, play, card)
    gains = np.take_along_axis(unsplit[:, two_cards], actions[None], axis=0)[0]
    match = chances[card - 1]
    any_card: Floats = chances @ gains + table.wild * gains.max(axis=0)
    no_match: Floats = any_card - match * gains[card - 1]
    below, at_limit = hands_made(match, np.ones(()), table.rules.most_hands(card), finite=False)
    return below * no_match + at_limit * any_card


def _from_a_shoe(table: CasinoTable, play: Play, card: int) -> Floats:
    """Return a split's gain for each start: one weighted hand, over the chance of the pair."""
    gain = np.zeros(len(table.starts))
    pair = float(table.dealt[table.two][table.pairs[CARDS.index(card)]])
    if not pair:
        return gain
    _, second = split_starts(table, card)
    dealt = table.dealt[table.upcards[CARDS.index(card)]] * second  # [second card]
    matches = np.arange(1, 11) == card
    for chances, weight in zip(
        (dealt * ~matches, dealt * matches), _weights(table, card), strict=True
    ):
        if weight.table.any():
            bets, ends = _one_hand(table, play, card, chances)
            gain += _weighted_sum(table, ends, table.returned, weight)
            gain -= _weighted_sum(table, bets, table.at_stake, weight)
    return gain / pair


def _weights(table: CasinoTable, card: int) -> tuple[Weight, Weight]:
    """Return W for a hand whose second card differs, m (E₋ + E₌), and for one that matches, m E₌.

    m is the chance of the pair's other card. All are dealt from what the hand and dealer leave.
    """
    hands = table.hands
    held, size = np.ogrid[: 2 * hands.held[:, card - 1].max() + 1, : 2 * hands.longest + 1]
    matching, cards = hands.copies[card - 1] - held, hands.copies.sum() - size
    other_card = _share(matching, cards)
    below, at_limit = hands_made(matching - 1, cards - 1, table.rules.most_hands(card))
    return Weight(card, other_card * (below + at_limit)), Weight(card, other_card * at_limit)


def _one_hand(table: CasinoTable, play: Play, card: int, chances: Floats) -> tuple[Floats, Floats]:
    """Return where a split hand bets and where it ends, each as chance × bet: [hand, start].

    It holds `card` and each second card with these chances.
    """
    two_cards = split_starts(table, card)[0] + table.two.start
    actions = _actions(table, play, card)
    bets = np.zeros((table.two.stop, len(table.starts)))
    bets[two_cards] = chances[:, None] * np.where(actions == DOUBLE, 2, 1)
    hitting = np.zeros_like(bets)
    hitting[two_cards] = bets[two_cards] * (actions == HIT)
    ends = _after_hitting(table, play, hitting)
    ends[two_cards] += bets[two_cards] * (actions == STAND)
    hands = table.hands
    for hand, doubled in zip(two_cards, bets[two_cards] * (actions == DOUBLE), strict=True):
        if doubled.any():
            safe = hands.child[hand] != GONE
            third_card = hands.copies_left[hand, safe] / hands.cards_left[hand]
            ends[hands.child[hand, safe]] += third_card[:, None] * doubled
    return bets, ends


def _after_hitting(table: CasinoTable, play: Play, hitting: Floats) -> Floats:
    """Return the chance of ending on each hand, from that of hitting on each two-card hand."""
    ends = np.zeros(play.stand.shape)
    starts = np.flatnonzero(hitting.any(axis=0))  # against the others, it never hits
    if len(starts):
        stand = play.stand.take(starts, axis=1)
        stand[table.two] = False
        ends[:, starts] = table.hands.forward(stand, start=hitting[:, starts]).stands
    return ends


def _weighted_sum(table: CasinoTable, plan: Floats, payoff: Floats, weight: Weight) -> Floats:
    """Return Σₐ x(a) Σ_b yᵤ(b) · R(a, b) · W(a, b) · payoff(a, b) for each start u."""
    reached = np.flatnonzero(plan.any(axis=1))
    total: Floats = (plan[reached] * table.mean(payoff, reached, weight)).sum(axis=0)
    return total
