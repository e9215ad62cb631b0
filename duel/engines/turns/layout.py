"""A game's rules as the tables that the sweeps read.

A hand has two parts. Its face-up part is public. Its hidden part is known to its holder alone, so
the sweeps carry a vector with an entry for each hidden part of the right size. Whole hands and
parts are all numbered as in one graph of hands, which lists them by size.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from duel.core.arrays import Array, Bools, Floats, Ints
from duel.core.messages import setting
from duel.engines.exact.hands import Hands
from duel.engines.exact.listing import GONE, LOWER_TARGET, check_table

_MOST_KINDS = 400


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
    # Each hidden card multiplies its part's ways by this, and divides its node's chance, so that
    # neither leaves the range of a float in a long hand. As a power of 2, it rounds nothing.
    scale: float
    copies: Ints  # [rank]
    copies_from: Ints  # [rank] → the copies of that rank and of all higher ones
    kinds_tell_all: bool  # whether a hand's kind and a card settle the next kind, unless it busts
    # By hand:
    child: Ints  # [hand, rank] → the hand with that card added
    counts: Ints  # [hand, rank]
    counts_from: Ints  # [hand, rank] → its cards of that rank or higher
    size: Ints
    stem: Ints  # the hand without its largest card
    largest: Ints  # the rank of that card
    repeats: Ints  # how many copies of that rank the stem has taken from my deck
    ways: Floats  # to draw a hidden part in one order, from the full deck
    busting: Ints  # the lowest rank that busts it
    safety: Floats  # about the chance that a card does not bust it
    may_draw: Bools
    bust: Bools
    outcome: Ints
    kind: Ints  # hands of one kind have the same outcome and total; and size, if kinds stay few
    visible: Ints  # its column in a table by what the other player shows
    first_of_size: Ints  # [number of cards] → the first hand with that many
    whole: tuple[Ints, ...]  # for each seat, [face-up part, hidden part] → the hand that they make


class Player(NamedTuple):
    """A seat's play: by a script, and by a table wherever that is silent. See `Script`."""

    child: Array  # [line, move] → the next line, or NONE
    slot: Array  # [line] → where its chances start, or NONE
    stand: Floats  # [kind, slot]; below 0 for a kind that follows no script
    usual: Floats  # [kind, the other player's visible total, hand]; one total if it is ignored
    weights: Floats  # the chance of each kind
    whole_hand: bool
    trembles_for: int = 0  # so many moves from the deal on


def lay_out(hands: Hands, outcome: Ints, hidden_cards: Sequence[int]) -> Layout:
    """The tables for a graph of hands that has a level for each size, busts included."""
    rules, counts, values = hands.rules, hands.held, np.array(list(hands.rules.cards))
    ranks, longest = len(values), len(hands.levels) - 1
    face_down = tuple(min(cards, longest) for cards in hidden_cards)
    first_of_size = np.array([level.start for level in hands.levels] + [len(hands)] * 2)
    stem, largest = _stems(hands)
    repeats = counts[stem, largest].astype(np.intp) * (not rules.infinite)
    ways, scale = np.ones(len(hands)), 0.5 ** round(math.log2(rules.shoe.size))
    for level in hands.levels[1 : max(face_down) + 1]:
        ways[level] = ways[stem[level]] * (hands.copies[largest[level]] - repeats[level]) * scale
    busting = values.searchsorted(rules.highest - hands.hard, side="right")
    copies_from = _from_each_rank(hands.copies[None])[0]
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
        scale=scale,
        copies=hands.copies,
        copies_from=copies_from,
        child=np.ascontiguousarray(hands.child, dtype=np.int32),
        counts=counts.astype(np.uint16),
        counts_from=_from_each_rank(counts).astype(np.uint16),
        size=hands.size.astype(np.uint16),
        stem=stem.astype(np.uint32),
        largest=largest.astype(np.uint16),
        repeats=repeats,
        ways=ways,
        busting=busting.astype(np.uint16),
        safety=1 - copies_from[busting] / (rules.shoe.size + 1),
        may_draw=hands.chooses,
        bust=hands.hard > rules.highest,
        **paid_by(hands, outcome * hands.dealt),  # a part of a hand is never paid
        visible=np.unique(_in_order_of_sight(hands), return_inverse=True)[1],
        first_of_size=first_of_size.astype(np.uint32),
        whole=tuple(_whole_hands(hands, stem, largest, cards) for cards in face_down),
    )


def by_size(hands: Hands) -> Hands:
    """A graph of totals, put in order of size. Each hand holds one set of cards that makes it."""
    order = np.argsort(hands.size, kind="stable")
    child = np.append(order.argsort(), GONE)[hands.child[order]]
    starts = hands.size[order].searchsorted(np.arange(hands.longest + 2)).tolist()
    columns = ("score", "high_aces", "size", "chooses", "hard")
    hands = replace(
        hands,
        **{name: getattr(hands, name)[order] for name in columns},
        child=child,
        levels=[slice(*ends) for ends in pairwise(starts)],
    )
    (stem, last), counts = _stems(hands), np.zeros(child.shape, dtype=np.int16)
    for level in hands.levels[1:]:
        counts[level] = counts[stem[level]] + (np.arange(child.shape[1]) == last[level, None])
    return replace(hands, counts=counts)


def paid_by(hands: Hands, outcome: Ints) -> dict[str, Any]:
    """The fields of a layout that depend on the outcome by which each hand is paid."""
    rules, is_bust = hands.rules, hands.hard > hands.rules.highest
    size_counts = bool(rules.charlie or rules.max_cards)
    for with_size in (size_counts or not rules.infinite, False):
        facts = [hands.chooses, hands.in_steps(hands.hard), hands.high_aces, hands.size * with_size]
        rows = np.stack([outcome, is_bust, *(fact * ~is_bust for fact in facts)]).astype(np.intp)
        kind = np.unique(np.ravel_multi_index(tuple(rows), rows.max(axis=1) + 1), False, True)[1]
        if kind.max() < _MOST_KINDS:
            break
    return {
        "outcome": outcome.astype(np.uint16),
        "kind": kind.astype(np.uint16),
        "kinds_tell_all": with_size or not size_counts,
    }


def visible_totals(hands: Hands) -> Array:
    """The score of each hand as a face-up part. All that are past the target count as one."""
    return np.minimum(hands.score, hands.rules.highest + hands.rules.step)


def _in_order_of_sight(hands: Hands) -> Array:
    """A number for each sight that a face-up part makes: the soft totals come after all others."""
    return visible_totals(hands) + (hands.high_aces > 0) * 2 * hands.rules.highest


def _from_each_rank(counts: Ints) -> Ints:
    """[row, rank] → the sum from that rank up. One more rank has the sum of none."""
    return np.ascontiguousarray(np.pad(counts[:, ::-1].cumsum(axis=1)[:, ::-1], [(0, 0), (0, 1)]))


def _stems(hands: Hands) -> tuple[Ints, Ints]:
    """For each hand, the one that it comes from by the largest card that can be its last."""
    stem, largest = np.zeros((2, len(hands)), dtype=np.intp)
    for rank, longer in enumerate(hands.child.T):
        parents = np.flatnonzero(longer != GONE)
        stem[longer[parents]], largest[longer[parents]] = parents, rank
    return stem, largest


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
