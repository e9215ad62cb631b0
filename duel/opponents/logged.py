"""What is known of one hand that somebody played."""

from typing import NamedTuple

from duel.game.cards import Cards
from duel.game.deck import Points
from duel.game.rules import Rules
from duel.game.seats import Seat
from duel.game.seen import Seen


class Logged(NamedTuple):
    cards: Cards | None  # in the order drawn; None where only a total is known
    total: Points  # the final score; one step past the target for a bust of unknown size
    seat: Seat | None
    seen: Seen

    def cut_short(self, rules: Rules) -> bool:
        """Whether the opponent's bust ended the hand before the player had stood."""
        return rules.in_turns and bool(self.seen.bust)
