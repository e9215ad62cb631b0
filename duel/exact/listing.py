"""Lists every hand that a player can hold, and the hand that each card leads to."""

from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array, Bools, Ints
from duel.exact.census import (
    CAP_CARDS,
    LOWER_TARGET,
    MAX_TABLE,
    check_multisets,
    most_hands,
    too_large,
)
from duel.game.deck import Points
from duel.game.rules import Rules
from duel.messages import setting

GONE = -1  # in `child`: no such card is left, or it makes a bust that is not listed

_FEWER_SIZES = (LOWER_TARGET, CAP_CARDS, "Or take count out of " + setting("second_sees") + ".")


class Listing(NamedTuple):
    """Hands in an order in which every draw leads to a later level. Hand 0 is empty."""

    hard: Array  # the total with every ace low
    aces: Array
    size: Array
    counts: Array | None  # [hand, card value]
    child: Array  # [hand, card value]
    level_starts: list[int]


def high_aces(hard: Array, aces: Ints, target: Points, bonus: int) -> Ints:
    """Return how many aces count high in each hand: as many as fit."""
    if bonus == 0:
        return np.zeros(hard.shape, dtype=np.intp)
    high: Ints = np.minimum(aces, (np.maximum(target - hard, 0) // bonus).astype(np.intp))
    return high


def _may_add(rules: Rules, hard: Array, size: Ints, with_busts: bool) -> Bools:
    """Return whether each hand with a card added is listed, as [hand, card value]."""
    values = np.array(list(rules.cards))
    room = (size < rules.most_cards)[:, None]
    if with_busts:
        draws = (hard <= rules.target) | (size < rules.start_cards)
        return np.repeat(room & draws[:, None], len(values), axis=1)
    fits: Bools = hard[:, None] + values <= rules.target
    return room & fits


def multisets(rules: Rules, with_busts: bool) -> Listing:
    """Return the hands told apart by their cards, with a level for each size."""
    check_multisets(rules, with_busts)
    values = np.array(list(rules.shoe))
    copies = np.array([rules.most_cards if rules.infinite else n for n in rules.shoe.values()])
    ranks = np.arange(len(values))
    counts = [np.zeros((1, len(values)), dtype=np.int16)]
    hard = [np.zeros(1, dtype=np.intp)]
    child: list[Array] = []
    starts = [0, 1]
    # A hand is made once: from its `stem`, by adding its `largest` card.
    stem = largest = np.zeros(1, dtype=np.intp)
    while len(stem):
        size = np.full(len(stem), len(child))
        allowed = _may_add(rules, hard[-1], size, with_busts) & (counts[-1] < copies)
        in_order = ranks >= largest[:, None]
        next_stem, next_largest = np.nonzero(allowed & in_order)
        leads_to = np.full(allowed.shape, GONE)
        leads_to[next_stem, next_largest] = np.arange(len(next_stem)) + starts[-1]
        if child:
            # A smaller card leads where it would if it had come before the largest.
            hand, rank = np.nonzero(allowed & ~in_order)
            swapped = child[-1][stem[hand], rank] - starts[-2]
            leads_to[hand, rank] = leads_to[swapped, largest[hand]]
        child.append(leads_to)
        stem, largest = next_stem, next_largest
        counts.append(counts[-1][stem] + (ranks == largest[:, None]))
        hard.append(hard[-1][stem] + values[largest])
        starts.append(starts[-1] + len(stem))
    held = np.concatenate(counts)
    aces = held[:, values == 1].sum(axis=1, dtype=np.intp)
    size = np.repeat(np.arange(len(child)), np.diff(starts[:-1]))
    return Listing(np.concatenate(hard), aces, size, held, np.concatenate(child), starts[:-1])


def with_one_more(child: Ints, with_busts: bool) -> Ints:
    """Return the multiset that has one more card than each, as [hand, card value], or GONE.

    That is `child`, but for busts. One draws nothing, yet it may be part of a larger bust, in
    which its largest card came later.
    """
    if not with_busts:
        return child
    stem, largest = np.zeros((2, len(child)), dtype=np.intp)
    for value, drawn in enumerate(child.T):
        parent = np.flatnonzero(drawn != GONE)
        stem[drawn[parent]], largest[drawn[parent]] = parent, value
    sooner = child[stem]
    return np.where((child == GONE) & (sooner != GONE), child[sooner, largest[:, None]], child)


def totals(rules: Rules, with_busts: bool, with_size: bool) -> Listing:
    """Return the hands merged by total, for cards that are put back; a level is one hard total."""
    values, ace = np.array([rules.steps(value) for value in rules.cards]), rules.steps(1)
    target, bonus = rules.steps(rules.target), rules.steps(rules.ace_bonus) * (1 in rules.cards)
    sizes = rules.most_cards if with_size else rules.start_cards + (rules.natural is not None)
    highest = max(target + values[-1], rules.start_cards * values[-1]) if with_busts else target
    shape = (highest + 1, target // (bonus + ace) + 1 if bonus else 1, sizes + 1)
    if np.prod(shape) > MAX_TABLE:
        raise too_large("combinations of a total and a number of cards", MAX_TABLE, _FEWER_SIZES)
    reached = np.zeros(shape, dtype=bool)
    reached[0, 0, 0] = True
    steps: list[Array] = []
    starts = [0]
    for total in range(highest + 1):
        aces, size = np.nonzero(reached[total])
        if not len(size):
            continue
        starts.append(starts[-1] + len(size))
        if starts[-1] > most_hands(rules):
            raise too_large("different hands", most_hands(rules), _FEWER_SIZES)
        allowed = _may_add(rules, np.full(len(size), total * rules.step), size, with_busts)
        next_hard = total + values
        next_aces = high_aces(next_hard, aces[:, None] + (values == ace), target, bonus)
        step = (next_hard * shape[1] + next_aces) * shape[2] + np.minimum(size + 1, sizes)[:, None]
        reached.flat[step[allowed]] = True
        steps.append(np.where(allowed, step, GONE))
    cells = np.flatnonzero(reached)
    index = np.full(reached.size + 1, GONE)
    index[cells] = np.arange(len(cells))
    hard, aces, size = np.unravel_index(cells, shape)
    return Listing(hard * rules.step, aces, size, None, index[np.concatenate(steps)], starts)
