"""Counts a game's hands, refuses a game that is too large, and lists the hands of any other."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from duel.core.arrays import Array, Bools, Floats, Ints
from duel.core.errors import DuelError, TooLargeError
from duel.core.messages import setting
from duel.game.cards import Points
from duel.game.rules import Rules

# Counts a game's hands before they are built, and refuses a game that is too large.
#
# See "Hands are multisets" in docs/background/mathematics.md.

MAX_HANDS = 500_000
MAX_STEPS = 20_000_000  # hands × card values
MAX_SUB_HANDS = 50_000_000  # pairs of a hand and a sub-hand of it
MAX_TABLE = 40_000_000  # hands × sights, or hands × strategies
MAX_RACE_STEPS = 6 * 10**9  # pairs of scores × hands × card values
MAX_FRACTION_WORK = 2 * 10**11  # pairings × hands × the cost of one product of long integers
_SMALL_STEPS, _SMALL_SUB_HANDS = 500_000, 2_000_000  # some tens of megabytes each

# Hints for a game that is too large.
LOWER_TARGET = "Use a lower " + setting("target") + "."
CAP_CARDS = "Or set " + setting("max_cards") + "."
FEWER_VALUES = "Or have fewer values in " + setting("cards") + "."
PUT_CARDS_BACK = "Or try " + setting("decks", "inf") + "."
SHOW_LESS = (LOWER_TARGET, "Or show less with " + setting("second_sees") + ".")
SMALLER_GAME = (LOWER_TARGET, FEWER_VALUES, CAP_CARDS, PUT_CARDS_BACK)


class Census(NamedTuple):
    """How many hands a game has, and how many pairs of a hand and a sub-hand of it."""

    hands: float
    sub_hands: float


@lru_cache(16)  # several checks ask
def count_multisets(rules: Rules, with_busts: bool) -> Census:
    """Return the number of hands that differ in their cards, and of their sub-hands.

    Counting stops once there are more than `most_hands`, so a larger figure means only "too many".
    """
    totals = rules.steps(rules.highest) + 1
    sizes = rules.most_cards + 1 if rules.most_cards < totals else 1
    unbusted = np.zeros((2, sizes, totals))  # [hands or sub-hands, size, hard total]
    unbusted[:, 0, 0] = 1
    busts = np.zeros(2)
    for value, most in zip(rules.shoe, _most_copies(rules, with_busts), strict=True):
        grown = _with_value(unbusted, rules.steps(value), most)
        unbusted = grown[..., :totals]
        if with_busts:
            busts += grown[..., totals:].sum(axis=(1, 2))
        if unbusted[0].sum() + busts[0] > most_hands(rules):
            break
    if with_busts:
        busts += _busts_in_the_deal(rules)
    return Census(*(unbusted.sum(axis=(1, 2)) + busts).tolist())


def _most_copies(rules: Rules, with_busts: bool) -> list[int]:
    """Return the most copies of each value in a listed hand."""
    most = dict.fromkeys(rules.cards, rules.most_cards)
    most |= dict.fromkeys(rules.bust_cards, rules.start_cards * with_busts)
    if rules.bust_on == "repeat":
        most = dict.fromkeys(most, max(2, rules.start_cards) if with_busts else 1)
    return [most[card] if rules.infinite else min(n, most[card]) for card, n in rules.shoe.items()]


def needs_cards(rules: Rules, with_busts: bool = False) -> bool:
    """Return whether hands must be listed by their cards, whatever the strategies look at."""
    # A list by totals needs every draw to raise the total.
    holds_zero = 0 in rules.cards and (with_busts or 0 not in rules.bust_cards)
    return not rules.infinite or rules.bust_on == "repeat" or holds_zero


def _with_value(before: Floats, value: int, copies: int) -> Floats:
    """Return the counts once hands may hold the next larger value r: H′(t) = Σⱼ H(t − j·r).

    For sub-hands, each term is multiplied by j + 1. Totals run up to the target plus r, as far as
    a last card can bust a hand. Sizes are told apart only where the rules cap them.
    """
    _, sizes, totals = before.shape
    most = min(copies, (totals - 1) // value + 1) if value else copies
    after = np.zeros((2, sizes, totals + max(most, 1) * value))
    for taken in range(most + 1):
        cards, points = taken if sizes > 1 else 0, taken * value
        each = np.array([1, taken + 1])[:, None, None]
        after[:, cards:, points : points + totals] += each * before[:, : sizes - cards]
    return after[..., : totals + value]


def _busts_in_the_deal(rules: Rules) -> Census:
    """Return an upper bound for the hands that bust before the deal is over, and are dealt on."""
    values, start = len(rules.cards), rules.start_cards
    if (start - 1) * max(rules.cards) <= rules.highest:
        return Census(0, 0)
    hands, sub_hands = math.comb(values + start, start), math.comb(2 * values + start, start)
    return Census(float(hands), float(sub_hands))


def most_hands(rules: Rules) -> int:
    """Return the largest number of hands that will be built under these rules."""
    return min(MAX_HANDS, MAX_STEPS // len(rules.cards))


def can_list_cards(rules: Rules) -> bool:
    """Return whether hands can be told apart by their cards, at every pair of scores."""
    pairs = rules.steps(rules.race_to or 0) ** 2 or 1
    most = min(most_hands(rules), MAX_RACE_STEPS // (10 * pairs * len(rules.cards)))
    return needs_cards(rules) or count_multisets(rules, with_busts=True).hands <= most


def is_small(rules: Rules, with_busts: bool) -> bool:
    """Return whether a game takes so little memory that it may be kept for the next question."""
    hands, sub_hands = count_multisets(rules, with_busts)
    few_sub_hands = not rules.shared or sub_hands <= _SMALL_SUB_HANDS
    return few_sub_hands and hands * len(rules.cards) <= _SMALL_STEPS


def too_large(what: str, limit: int, hints: Sequence[str] = SMALLER_GAME) -> DuelError:
    """Return the error for a game that has more than `limit` of something."""
    return TooLargeError(f"This game is too large: it has over {limit:,} {what}.", hint=hints)


def check_multisets(rules: Rules, with_busts: bool) -> None:
    """Refuse a game with too many hands, or with too many sub-hands for a shared deck."""
    census = count_multisets(rules, with_busts)
    if census.hands > most_hands(rules):
        hints = ["Use strategies that look only at totals."] if rules.infinite else SMALLER_GAME
        raise too_large("different hands", most_hands(rules), hints)
    if rules.shared and census.sub_hands > MAX_SUB_HANDS:
        raise too_large("ways to take part of a hand", MAX_SUB_HANDS)


def check_fractions(rules: Rules, hands: int, draws: int, pairings: int) -> None:
    """Refuse a table of pairings that would take too long in exact fractions."""
    words = draws * math.log2(rules.shoe.size) / 30  # of a denominator, as Python stores it
    most = max(1, int(MAX_FRACTION_WORK / (hands * (100 + words**2))))
    if pairings > most:
        raise DuelError(
            f"This table is too large for fractions: it has {pairings:,} pairings, and the "
            f"most under these rules is {most:,}.",
            field="fractions",
            hint=["Name fewer strategies.", "Or leave out " + setting("fractions") + "."],
        )


def check_table(hands: int, others: int, what: str, hints: Sequence[str]) -> None:
    """Refuse an array of hands by `others` that would take too much memory."""
    if hands * others > MAX_TABLE:
        raise too_large(f"pairs of a hand and {what} ({hands:,} × {others:,})", MAX_TABLE, hints)


# Lists every hand that a player can hold, and the hand that each card leads to.

GONE = -1  # in `child`: no such card is left, or it makes a bust that is not listed

_FEWER_SIZES = (LOWER_TARGET, CAP_CARDS, "Or take count out of " + setting("second_sees") + ".")


class Listing(NamedTuple):
    """Hands in an order in which every draw leads to a later level. Hand 0 is empty."""

    hard: Array  # the total with every ace low; with `bust_on`, a bust's is raised past the target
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
        draws = (hard <= rules.highest) | (size < rules.start_cards)
        return np.repeat(room & draws[:, None], len(values), axis=1)
    fits: Bools = hard[:, None] + values <= rules.highest
    return room & fits


def multisets(rules: Rules, with_busts: bool) -> Listing:
    """Return the hands told apart by their cards, with a level for each size.

    With busts and `bust_on`, some of them hold cards drawn after a bust, and are never reached.
    """
    check_multisets(rules, with_busts)
    values = np.array(list(rules.shoe))
    copies = np.array(_most_copies(rules, with_busts))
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
    total = np.concatenate(hard)
    if rules.bust_on:
        repeats = (held > 1) & (rules.bust_on == "repeat")
        bust = (repeats | (held > 0) & _busting(rules)).any(axis=1) | (total > rules.highest)
        total = total + bust * (rules.highest + rules.step)
    return Listing(total, aces, size, held, np.concatenate(child), starts[:-1])


def _busting(rules: Rules) -> Bools:
    """Return whether each card value busts any hand."""
    return np.array([card in rules.bust_cards for card in rules.cards])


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
    target, bonus = rules.steps(rules.highest), rules.steps(rules.ace_bonus) * (1 in rules.cards)
    busting, raised = _busting(rules), (target + 1) * bool(rules.bust_on and with_busts)
    sizes = rules.most_cards if with_size else rules.start_cards + (rules.natural is not None)
    highest = max(target + values[-1], rules.start_cards * values[-1]) if with_busts else target
    highest += raised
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
        allowed &= with_busts | ~busting
        next_hard = total + values
        next_hard += raised * (total <= target) * (busting | (next_hard > target))
        next_aces = high_aces(next_hard, aces[:, None] + (values == ace), target, bonus)
        step = (next_hard * shape[1] + next_aces) * shape[2] + np.minimum(size + 1, sizes)[:, None]
        reached.flat[step[allowed]] = True
        steps.append(np.where(allowed, step, GONE))
    cells = np.flatnonzero(reached)
    index = np.full(reached.size + 1, GONE)
    index[cells] = np.arange(len(cells))
    hard, aces, size = np.unravel_index(cells, shape)
    return Listing(hard * rules.step, aces, size, None, index[np.concatenate(steps)], starts)
