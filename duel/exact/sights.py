"""What the second player may see of the first player's finished hand. Each such thing is a sight.

See "What is seen" in docs/background/mathematics.md.
"""

import numpy as np

from duel.basics.arrays import Array, Floats, Ints
from duel.exact.coupling import Side
from duel.exact.hands import Hands
from duel.exact.shared_deck import all_factors, ratios
from duel.game.seen import NOTHING, Seen, as_sight, shown


def list_sights(first: Hands) -> tuple[list[Seen], Ints]:
    """Return every sight, in order, and the number of the sight that each hand shows."""
    rules = first.rules
    sight_of = np.zeros(len(first), dtype=np.intp)
    if not rules.second_sees:
        return [NOTHING], sight_of
    hands = np.flatnonzero(first.possible)
    open_cards = "cards" in rules.second_sees and first.counts is not None
    facts = [
        (score, size, first.cards[hand] if open_cards and score <= rules.target else None)
        for hand, score, size in zip(
            hands.tolist(), first.score[hands].tolist(), first.size[hands].tolist(), strict=True
        )
    ]
    seen = {fact: as_sight(shown(rules, *fact), rules) for fact in set(facts)}
    sights = sorted(set(seen.values()), key=lambda s: (bool(s.bust), s.total, s.size, s.cards))
    number = {sight: index for index, sight in enumerate(sights)}
    sight_of[hands] = [number[seen[fact]] for fact in facts]
    return sights, sight_of


class FaceUp:
    """The first player's hands that are shown card by card.

    Each is a sight of its own, and thousands of sights are quicker taken pair by pair.
    """

    def __init__(self, first: Side, hands: Ints, second: Side) -> None:
        self.hands = hands
        self._outcomes = first.outcome[hands], second.outcome
        self._ratios: Floats | float = 1.0
        if first.hands.rules.shared:
            factors = all_factors(first.hands, hands, second.hands, np.arange(len(second.hands)))
            self._ratios = ratios(factors, np.arange(len(hands)))

    def payoffs(self, table: Array) -> Floats:
        """Return R(a, b) · payoff(a, b), as [face-up hand, second player's hand]."""
        first, second = self._outcomes
        paid: Floats = table[:, second][first]
        return self._ratios * paid
