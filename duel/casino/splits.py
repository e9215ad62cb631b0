"""The exact value of splitting, with a fixed way to play each hand (CDZ−).

Cards can be dealt in any order without changing a chance. So each split hand may be valued as if
it were played first, and the dealer next; the cards that made the other hands then come from what
is left. See "A split is one weighted hand" in docs/background/casino-method.md.
"""

from collections.abc import Sequence

import numpy as np

from duel.basics.arrays import Array, Floats, Ints
from duel.casino.actions import STAND, Play
from duel.casino.shoe import CARDS
from duel.casino.table import CasinoTable
from duel.casino.terms import Plan, Term, played_out, total, weight_grid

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
    share: Floats = np.maximum(some, 0) / np.maximum(np.maximum(among, some), 1)
    return share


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
    pair, copies = float(table.dealt[table.two][table.pairs[CARDS.index(card)]]), table.hands.copies
    if not pair:
        return np.zeros(len(table.starts))
    weights = split_weights(table, card, copies[card - 1], copies.sum())
    return total(table, split_terms(table, play, card, weights), card) / pair


def split_weights(table: CasinoTable, card: int, copies: float, cards: float) -> Floats:
    """Return W for a hand whose second card differs, m (E₋ + E₌), and for one that matches, m E₌.

    m is the chance of the pair's other card. All are dealt from what the hand and dealer leave of
    a shoe with so many `cards`, and `copies` of this one.
    """
    held, size = weight_grid(table.hands, card)
    matching, left = copies - held, cards - size
    below, at_limit = hands_made(matching - 1, left - 1, table.rules.most_hands(card))
    return _share(matching, left) * np.array([below + at_limit, at_limit])


def split_terms(
    table: CasinoTable, play: Play, card: int, weights: Floats, where: Floats | float = 1
) -> list[Term]:
    """Return the terms of one split hand with those two weights, times `where` for each start."""
    two_cards, second = split_starts(table, card)
    dealt = table.dealt[table.upcards[CARDS.index(card)]] * second  # [second card]
    actions, matches = _actions(table, play, card), np.arange(1, 11) == card
    terms = []
    for chances, weight in zip((dealt * ~matches, dealt * matches), weights, strict=True):
        plan = Plan(two_cards + table.two.start, chances[:, None] * where * weight.any())
        terms += played_out(table, play, plan, actions, weight)
    return terms
