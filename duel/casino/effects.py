"""The edge of one play with each card removed in turn, from one pass over the full shoe.

A round that uses k of the N cards, j of them among the n copies of a card, has its chance
multiplied by (n − j) / n · N / (N − k) when one copy is removed. See "Effects of removal" in
docs/background/casino-method.md.
"""

import numpy as np

from duel.basics.arrays import Floats
from duel.casino.actions import SPLIT, STAND, SURRENDER, Play
from duel.casino.shoe import CARDS
from duel.casino.splits import split_terms, split_weights
from duel.casino.table import ANY, NO_BLACKJACK, CasinoTable
from duel.casino.terms import Plan, Term, as_pairs, played_out, total, weight_grid
from duel.casino.values import settled_by_the_deal
from duel.exact.shared_deck import paying_blocks, ratios

_ANY_CARD = 10  # for a weight that counts no card's copies


def edges_less_one(table: CasinoTable, play: Play) -> Floats:
    """Return the player's edge with one of each card, 1 to 10, removed; 0 if the shoe has none."""
    copies = table.hands.copies
    unsplit = _unsplit_terms(table, play, _per_card_left(table, _ANY_CARD))
    sums = _times_copies_left(table, unsplit, _ANY_CARD)
    for card, pair in zip(CARDS, table.pairs, strict=True):
        splits = play.first[pair] == SPLIT
        if splits.any() and copies[card - 1] > 1:
            sums += _split_sums(table, play, card, splits * 1.0)
    edges: Floats = sums * copies.sum() / np.maximum(copies, 1)
    return edges


def _per_card_left(table: CasinoTable, card: int) -> Floats:
    """Return the weight 1 / (N − k)."""
    held, size = weight_grid(table.hands, card)
    weight: Floats = np.ones(held.shape) / np.maximum(table.hands.copies.sum() - size, 1)
    return weight


def _unsplit_terms(table: CasinoTable, play: Play, weight: Floats) -> list[Term]:
    """Return the terms of a round, apart from what its splits gain."""
    hands, natural = np.arange(len(table.hands))[table.two], table.natural[table.two, None]
    dealt = np.broadcast_to(table.dealt[table.two, None], play.first.shape)
    surrenders, paid_at_once = play.first == SURRENDER, natural & (play.first == STAND)
    plays_on = Plan(hands, dealt * ~surrenders * ~paid_at_once)
    surrender, blackjack = settled_by_the_deal(table.rules, NO_BLACKJACK, ANY - NO_BLACKJACK)
    return [
        Term(Plan(hands, dealt * surrenders), surrender, weight),
        Term(Plan(hands, dealt * paid_at_once), blackjack, weight),
        Term(plays_on, table.at_stake - ANY, weight),  # lost to the peek
        *played_out(table, play, plays_on, play.first, weight),
    ]


def _split_sums(table: CasinoTable, play: Play, card: int, where: Floats) -> Floats:
    """Return the ten sums for the splits of a card, which are made against the starts `where`.

    W is dealt from the smaller shoe, so it differs when the card removed is the pair's own.
    """
    copies, cards = table.hands.copies[card - 1], table.hands.copies.sum()
    per_card, (held, _) = _per_card_left(table, card), weight_grid(table.hands, card)
    other = split_weights(table, card, copies, cards - 1) * per_card
    own = split_weights(table, card, copies - 1, cards - 1) * per_card * (copies - held)
    sums = _times_copies_left(table, split_terms(table, play, card, other, where), card)
    sums[card - 1] = total(table, split_terms(table, play, card, own, where), card).sum()
    return sums


def _times_copies_left(table: CasinoTable, terms: list[Term], card: int) -> Floats:
    """Return ten sums of the terms, with each pair of hands multiplied by n − j for one card.

    As j is the player's copies plus the dealer's, the sums by hand on each side are enough.
    """
    plan, factors, outcome, paid = as_pairs(table, terms, card)
    dealer, hands = table.dealer, table.hands
    by_mine, by_theirs = np.zeros(len(plan.hands)), np.zeros(len(dealer.hands))
    for ending, theirs, batches in paying_blocks(outcome, paid):
        paid_plans = dealer.chances[theirs].T * paid[ending, theirs]
        for mine in batches:
            pairs = ratios(factors, mine, theirs) * (plan.chances[mine] @ paid_plans)
            by_mine[mine] = pairs.sum(axis=1)
            by_theirs[theirs] += pairs.sum(axis=0)
    used = by_mine @ hands.held[plan.hands] + by_theirs @ hands.held[dealer.hands]
    sums: Floats = by_mine.sum() * hands.copies - used
    return sums
