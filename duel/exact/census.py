"""Counts a game's hands before they are built, and refuses a game that is too large.

See "Hands are multisets" in docs/background/mathematics.md.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Floats
from duel.errors import DuelError, TooLargeError
from duel.game.rules import Rules
from duel.messages import setting

MAX_HANDS = 500_000
MAX_STEPS = 20_000_000  # hands × card values
MAX_SUB_HANDS = 50_000_000  # pairs of a hand and a sub-hand of it
MAX_TABLE = 40_000_000  # hands × sights, or hands × strategies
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
    totals = rules.steps(rules.target) + 1
    sizes = rules.most_cards + 1 if rules.most_cards < totals else 1
    unbusted = np.zeros((2, sizes, totals))  # [hands or sub-hands, size, hard total]
    unbusted[:, 0, 0] = 1
    busts = np.zeros(2)
    for value, copies in rules.shoe.items():
        most = min(rules.most_cards if rules.infinite else copies, rules.most_cards)
        grown = _with_value(unbusted, rules.steps(value), most)
        unbusted = grown[..., :totals]
        if with_busts:
            busts += grown[..., totals:].sum(axis=(1, 2))
        if unbusted[0].sum() + busts[0] > most_hands(rules):
            break
    if with_busts:
        busts += _busts_in_the_deal(rules)
    return Census(*(unbusted.sum(axis=(1, 2)) + busts).tolist())


def _with_value(before: Floats, value: int, copies: int) -> Floats:
    """Return the counts once hands may hold the next larger value r: H′(t) = Σⱼ H(t − j·r).

    For sub-hands, each term is multiplied by j + 1. Totals run up to the target plus r, as far as
    a last card can bust a hand. Sizes are told apart only where the rules cap them.
    """
    _, sizes, totals = before.shape
    most = min(copies, (totals - 1) // value + 1)
    after = np.zeros((2, sizes, totals + max(most, 1) * value))
    for taken in range(most + 1):
        cards, points = taken if sizes > 1 else 0, taken * value
        each = np.array([1, taken + 1])[:, None, None]
        after[:, cards:, points : points + totals] += each * before[:, : sizes - cards]
    return after[..., : totals + value]


def _busts_in_the_deal(rules: Rules) -> Census:
    """Return an upper bound for the hands that bust before the deal is over, and are dealt on."""
    values, start = len(rules.cards), rules.start_cards
    if (start - 1) * max(rules.cards) <= rules.target:
        return Census(0, 0)
    hands, sub_hands = math.comb(values + start, start), math.comb(2 * values + start, start)
    return Census(float(hands), float(sub_hands))


def most_hands(rules: Rules) -> int:
    """Return the largest number of hands that will be built under these rules."""
    return min(MAX_HANDS, MAX_STEPS // len(rules.cards))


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
