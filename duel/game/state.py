"""One hand of the game as it is played, a card or a choice at a time.

This is the slow and obvious definition of the game. The fast engines are tested against it.
"""

from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

from duel.errors import DuelError
from duel.game.cards import Cards
from duel.game.rules import Rules
from duel.game.scoring import ending_of, is_natural, score_of, strength_of
from duel.game.seats import FIRST, SEATS, Seat
from duel.game.seen import NOTHING, Seen, shown

STAND, HIT = 0, 1
CHANCE, NOBODY = -1, -2  # in place of a seat to move: a card is due, or the hand is over


class Observation(NamedTuple):
    """All that one seat knows."""

    cards: Cards  # its own, in the order drawn
    seen: Seen  # of the other player's hand


@dataclass(frozen=True)
class State:
    """`State(rules)` is the start, before any card is dealt. `apply` gives the next state."""

    rules: Rules
    hands: tuple[Cards, ...] = ((),) * len(SEATS)  # by seat, each in the order drawn
    stood: frozenset[Seat] = frozenset()  # the seats that chose to stand
    hitting: Seat | None = None  # the seat that has asked for a card and not yet got it

    @property
    def to_move(self) -> int:
        """The seat that has a choice; CHANCE if a card is due; NOBODY once the hand is over."""
        if self._receiver is not None:
            return CHANCE
        return next((seat for seat in SEATS if not self._finished(seat)), NOBODY)

    def legal_actions(self) -> tuple[int, ...]:
        """What `apply` takes now: STAND and HIT for a seat, or the values of the cards left."""
        if self.to_move == CHANCE:
            return tuple(self.cards_left())
        return () if self.to_move == NOBODY else (STAND, HIT)

    def cards_left(self) -> Counter[int]:
        """Value → copies, in the deck that the next card comes from."""
        left = Counter(self.rules.shoe)
        if self.rules.infinite or self._receiver is None:
            return left
        return left - Counter(
            chain(*self.hands) if self.rules.shared else self.hands[self._receiver]
        )

    def chance_outcomes(self) -> dict[int, Fraction]:
        """Value → the chance that it is the card now due. It is empty when no card is due."""
        left = self.cards_left() if self.to_move == CHANCE else Counter()
        return {card: Fraction(copies, left.total()) for card, copies in left.items()}

    def apply(self, action: int) -> "State":
        """The state after a seat's choice, or after the card of this value is dealt."""
        if action not in self.legal_actions():
            raise DuelError(f"The action {action} is not one of {self.legal_actions()}.")
        if (seat := self._receiver) is not None:
            hands = (*self.hands[:seat], (*self.hands[seat], action), *self.hands[seat + 1 :])
            return replace(self, hands=hands, hitting=None)
        if action == HIT:
            return replace(self, hitting=self.to_move)
        return replace(self, stood=self.stood | {self.to_move})

    def observation(self, seat: Seat) -> Observation:
        """A seat's cards, and what the rules show it of the first seat's, once that is finished."""
        if seat == FIRST or not self._finished(FIRST):
            return Observation(self.hands[seat], NOTHING)
        first = tuple(sorted(self.hands[FIRST]))
        total = score_of(first, self.rules).total
        return Observation(self.hands[seat], shown(self.rules, total, len(first), first))

    def returns(self) -> tuple[float, ...]:
        """What each seat gains, for a stake of 1. All are 0 until the hand is over."""
        winners = self._winners() if self.to_move == NOBODY else SEATS
        paid_extra = len(winners) == 1 == sum(is_natural(hand, self.rules) for hand in self.hands)
        stake = self.rules.natural if self.rules.natural and paid_extra else 1
        share = len(SEATS) / len(winners)
        return tuple(stake * (share * (seat in winners) - 1) for seat in SEATS)

    def _winners(self) -> tuple[Seat, ...]:
        """The seats that share the pot."""
        strengths = [strength_of(hand, self.rules) for hand in self.hands]
        level = tuple(seat for seat in SEATS if strengths[seat] == max(strengths))
        settled_by = self.rules.tie if max(strengths) > 0 else self.rules.both_bust
        return {"first": level[:1], "second": level[-1:]}.get(settled_by, level)

    @property
    def _receiver(self) -> Seat | None:
        """The seat that the next card goes to, if one is due. Starting cards come first."""
        short = (seat for seat in SEATS if len(self.hands[seat]) < self.rules.start_cards)
        return next(short, self.hitting)

    def _finished(self, seat: Seat) -> bool:
        cards = self.hands[seat]
        dealt = len(cards) >= self.rules.start_cards
        return seat in self.stood or (dealt and ending_of(cards, self.rules) is not None)
