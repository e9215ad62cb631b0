"""Counts a game's hands before they are built, and refuses a game that is too large."""

import math

import numpy as np

from duel.errors import DuelError
from duel.game.rules import Rules

MAX_HANDS = 500_000
MAX_STEPS = 20_000_000  # hands × card values
MAX_SUB_HANDS = 50_000_000  # pairs of a hand and a part of it
MAX_TABLE = 40_000_000  # hands × things seen, or hands × strategies
MAX_FRACTION_WORK = 2 * 10**11  # pairings × hands × the cost of one product of long integers


def too_large(what: str, limit: int, advice: str = "") -> DuelError:
    advice = (
        advice or 'Lower the target, use fewer card values, set max_cards, or try decks = "inf".'
    )
    return DuelError(f"This game is too large: it has over {limit:,} {what}. {advice}")


def most_hands(rules: Rules) -> int:
    return min(MAX_HANDS, MAX_STEPS // len(rules.cards))


def count_multisets(rules: Rules, with_busts: bool) -> tuple[float, float]:
    """The number of hands told apart by their cards, and of their parts.

    Counting stops early, with a number that is still too high, once past the limit.
    """
    target, start = rules.target, rules.start_cards
    capped = rules.most_cards <= target
    sizes = rules.most_cards + 1 if capped else 1
    # Axes: (hands, their parts), number of cards where that is capped, hard total.
    found = np.zeros((2, sizes, target + 1))
    found[:, 0, 0] = 1
    busts = np.zeros(2)
    for value, copies in rules.shoe.items():
        before = found.copy()
        most = min(target // value + 1, rules.most_cards)
        for taken in range(1, (most if rules.infinite else min(most, copies)) + 1):
            grown = before[:, : sizes - taken * capped] * np.array([1, taken + 1])[:, None, None]
            room = max(0, target + 1 - taken * value)
            found[:, taken * capped :, target + 1 - room :] += grown[:, :, :room]
            if with_busts:
                busts += grown[:, :, room : target + 1 - (taken - 1) * value].sum(axis=(1, 2))
        if found[0].sum() + busts[0] > most_hands(rules):
            break
    hands, parts = found.sum(axis=(1, 2)) + busts
    if with_busts and (start - 1) * max(rules.cards) > target:
        # The deal goes on after a bust. As a bound, add every hand of up to `start` cards.
        hands += float(math.comb(len(rules.cards) + start, start))
        parts += float(math.comb(2 * len(rules.cards) + start, start))
    return float(hands), float(parts)


def check_multisets(rules: Rules, with_busts: bool) -> None:
    hands, parts = count_multisets(rules, with_busts)
    if hands > most_hands(rules):
        advice = "Use strategies that look only at totals." if rules.infinite else ""
        raise too_large("different hands", most_hands(rules), advice)
    if rules.shared and parts > MAX_SUB_HANDS:
        raise too_large("ways to take part of a hand", MAX_SUB_HANDS)


def check_fractions(rules: Rules, hands: int, draws: int, pairings: int) -> None:
    words = draws * math.log2(rules.shoe.size) / 30  # of a denominator, as Python stores it
    most = max(1, int(MAX_FRACTION_WORK / (hands * (100 + words**2))))
    if pairings > most:
        raise DuelError(
            f"This table is too large for fractions: it has {pairings:,} pairings, and the most "
            f"under these rules is {most:,}. Name fewer strategies, or do not ask for fractions."
        )


def check_table(hands: int, others: int, what: str, advice: str) -> None:
    if hands * others > MAX_TABLE:
        raise too_large(f"pairs of a hand and {what} ({hands:,} × {others:,})", MAX_TABLE, advice)
