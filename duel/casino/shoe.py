"""The duel's graph of hands, dealt from a casino shoe."""

import math
from dataclasses import replace

import numpy as np

from duel.basics.arrays import Array
from duel.casino.rules import Rules
from duel.errors import DuelError
from duel.exact.hands import Hands, build_hands
from duel.game.deck import Points
from duel.game.rules import Rules as DuelRules
from duel.messages import setting

CARDS = (2, 3, 4, 5, 6, 7, 8, 9, 10, 1)  # in the order of a chart
# Splits past this many hands are too rare to use up a shoe, unless their card is very common.
_HANDS_ALLOWED_FOR = 8
_COMMON = 0.45


def shoe_hands(rules: Rules) -> Hands:
    """Return every unbusted hand, with all cards and pairs, even those that the shoe has lost."""
    listed: dict[Points, int] = {value: max(copies, 2) for value, copies in rules.shoe.items()}
    graph = build_hands(DuelRules(cards=listed, decks="inf" if rules.infinite else 1))
    return dealt_from(graph, np.array(list(rules.shoe.values())))


def dealt_from(hands: Hands, copies: Array) -> Hands:
    """Return the same hands from another shoe, whose copies of 1 to 10 need not be whole."""
    return replace(hands, copies=copies)


def check_finishes(rules: Rules, copies: Array) -> None:
    """Refuse a shoe that a round could use up.

    A hand takes at most 20 points and one more card, and the dealer can want a card on 16.
    """
    values = np.flatnonzero(copies > 0) + 1
    points = float(copies @ np.arange(1, 11))
    most = np.where(copies > _COMMON * copies.sum(), np.inf, _HANDS_ALLOWED_FOR)
    splits = (min(rules.most_hands(int(v)), math.floor(copies[v - 1]), most[v - 1]) for v in values)
    hands = int(max([1, *splits]))
    needed = 17 + hands * (20 + values.max(initial=1))
    if not rules.infinite and points < needed:
        split = f" that is split to {hands} hands" if hands > 1 else ""
        raise DuelError(
            f"The shoe is too small to be sure of finishing a round{split}. With aces as 1, its "
            f"{copies.sum():.0f} cards total {points:.0f}, and a round can take {needed}.",
            field="removed" if rules.removed else "decks",
            hint=[
                "Remove fewer cards." if rules.removed else "Raise " + setting("decks") + ".",
                "Lower " + setting("split_hands") + "." if split else "",
            ],
        )
