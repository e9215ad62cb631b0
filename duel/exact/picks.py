"""Lists the ways to pick a sub-hand k out of a hand a: C(a, k) = ∏ᵣ C(aᵣ, kᵣ) of each."""

import math
from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array, Ints
from duel.exact.hands import Hands
from duel.exact.listing import GONE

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
