"""A game's rules as the tables that the sweeps read.

A hand has two parts. Its face-up part is public. Its hidden part is known to its holder alone, so
the sweeps carry a vector with an entry for each hidden part of the right size. Whole hands and
parts are all numbered as in the exact engine's graph of hands, which lists them by size.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array, Bools, Ints
from duel.exact.census import LOWER_TARGET, check_table
from duel.exact.hands import Hands
from duel.exact.listing import GONE
from duel.messages import setting


class Layout(NamedTuple):
    """A move is a number: the rank of a face-up card, or else `hidden_draw` or `stand_move`."""

    hidden_draw: int
    stand_move: int
    face_down: tuple[int, ...]  # by seat
    most_parts: int  # that a seat may hold at any one time
    alternate: bool
    stand_is_final: bool
    bust_ends: bool
    # How many copies leave my deck when I draw a card, and when the other player does: 1 or 0.
    own_draws: int
    other_draws: int
    deck_size: int
    copies: Ints  # [rank]
    # By hand:
    child: Ints  # [hand, rank] → the hand with that card added
    counts: Ints  # [hand, rank]
    size: Ints
    stem: Ints  # the hand without its largest card
    largest: Ints  # the rank of that card
    repeats: Ints  # how many copies of that rank the stem has taken from my deck
    may_draw: Bools
    bust: Bools
    outcome: Ints
    visible: Ints  # its column in a table by what the other player shows
    first_of_size: Ints  # [number of cards] → the first hand with that many
    whole: tuple[Ints, ...]  # for each seat, [face-up part, hidden part] → the hand that they make


def lay_out(hands: Hands, outcome: Ints, hidden_cards: Sequence[int]) -> Layout:
    """The tables for a graph of hands that tells them apart by their cards, busts included."""
    rules, counts = hands.rules, hands.held
    ranks, longest = len(rules.cards), len(hands.levels) - 1
    face_down = tuple(min(cards, longest) for cards in hidden_cards)
    first_of_size = np.array([level.start for level in hands.levels] + [len(hands)] * 2)
    largest = ranks - 1 - (counts[:, ::-1] > 0).argmax(axis=1)
    stem = _stems(hands, largest)
    # Small types keep the tables in the cache, and numba need not test an unsigned index.
    return Layout(
        hidden_draw=ranks,
        stand_move=ranks + 1,
        face_down=face_down,
        most_parts=int(np.diff(first_of_size)[: max(face_down) + 1].max()),
        alternate=rules.turns == "alternate",
        stand_is_final=rules.stand_is_final,
        bust_ends=rules.bust_ends,
        own_draws=int(not rules.infinite),
        other_draws=int(rules.shared),
        deck_size=rules.shoe.size,
        copies=hands.copies,
        child=np.ascontiguousarray(hands.child, dtype=np.int32),
        counts=counts.astype(np.uint16),
        size=hands.size.astype(np.uint16),
        stem=stem.astype(np.uint32),
        largest=largest.astype(np.uint16),
        repeats=counts[stem, largest].astype(np.intp) * (not rules.infinite),
        may_draw=hands.chooses,
        bust=hands.hard > rules.target,
        outcome=(outcome * hands.dealt).astype(np.uint16),  # a part of a hand is never paid
        visible=np.unique(_in_order_of_sight(hands), return_inverse=True)[1],
        first_of_size=first_of_size.astype(np.uint32),
        whole=tuple(_whole_hands(hands, stem, largest, cards) for cards in face_down),
    )


def visible_totals(hands: Hands) -> Array:
    """The score of each hand as a face-up part. All that are past the target count as one."""
    return np.minimum(hands.score, hands.rules.target + hands.rules.step)


def _in_order_of_sight(hands: Hands) -> Array:
    """A number for each sight that a face-up part makes: the soft totals come after all others."""
    return visible_totals(hands) + (hands.high_aces > 0) * 2 * hands.rules.target


def _stems(hands: Hands, largest: Ints) -> Ints:
    parent, rank = np.nonzero(hands.child != GONE)
    longer = hands.child[parent, rank]
    stem = np.zeros(len(hands), dtype=np.intp)
    stem[longer[rank == largest[longer]]] = parent[rank == largest[longer]]
    return stem


def _whole_hands(hands: Hands, stem: Ints, largest: Ints, face_down: int) -> Ints:
    """[face-up part, hidden part] → the hand that they make, or GONE if no play leads to it."""
    hidden_parts = hands.levels[face_down].stop
    face_up_levels = hands.levels[: len(hands.levels) - face_down]
    hints = [LOWER_TARGET, "Or hide fewer cards with " + setting("face_down") + "."]
    check_table(face_up_levels[-1].stop, hidden_parts, "its hidden cards", hints)
    whole = np.full((face_up_levels[-1].stop, hidden_parts), GONE, dtype=np.int32)
    whole[0] = np.arange(hidden_parts)
    for level in face_up_levels[1:]:
        shorter = whole[stem[level]]
        whole[level] = np.where(shorter == GONE, GONE, hands.child[shorter, largest[level, None]])
    return whole
