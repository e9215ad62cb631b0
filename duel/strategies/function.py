"""A plain Python function as a policy."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from duel.basics.arrays import Array
from duel.errors import DuelError, quoted
from duel.game.cards import Cards
from duel.game.deck import Points, points_of
from duel.game.holding import parse_held
from duel.game.rules import Rules
from duel.game.scoring import score_of
from duel.game.seen import NOTHING, Seen, parse_seen
from duel.strategies.policy import Detail, Holdings, Policy


@dataclass(frozen=True, init=False)
class Hand:
    """What a strategy written as a function is given.

    To try a function out, make one from cards: `Hand((10, 6))` or `Hand("A 7", rules=rules)`.
    """

    total: Points
    soft: bool
    seen: Seen  # its bust, size, total and cards are None where they were not shown
    _cards: Cards | None = field(repr=False)
    _ace_bonus: int = field(repr=False, compare=False)

    def __init__(
        self,
        total: Points | str | Iterable[Points | str],
        soft: bool | None = None,
        seen: Seen | str = NOTHING,
        _cards: Cards | None = None,
        *,
        rules: Rules | None = None,
    ) -> None:
        rules = rules or Rules()
        if isinstance(total, Iterable):
            if soft is not None:
                raise DuelError("The cards say whether a hand is soft, so leave that out.")
            _cards = tuple(sorted(parse_held(total, rules)))
            total, soft = score_of(_cards, rules)
        elif soft is None:
            raise DuelError(f"Give a hand's cards, such as Hand((10, 6)); not {quoted(total)}.")
        if isinstance(seen, str):
            seen = parse_seen(seen, rules)
        vars(self).update(  # it is frozen
            total=total, soft=soft, seen=seen, _cards=_cards, _ace_bonus=rules.ace_bonus
        )

    @property
    def cards(self) -> Cards:
        """The card values, smallest first; an ace is 1."""
        if self._cards is None:
            raise DuelError("This game has too many hands to list their cards: use hand.total.")
        return self._cards


def details_of(hand: Hand) -> tuple[Cards | None, int | None, int | None]:
    """A hand's cards, their number, and the aces that count high; or None for each, if unknown."""
    if hand._cards is None:
        return None, None, None
    return (
        hand.cards,
        len(hand.cards),
        int((hand.total - sum(hand.cards)) // (hand._ace_bonus or 1)),
    )


@dataclass(frozen=True)
class FunctionPolicy(Policy):
    """Asks the function once for each hand, so that every engine plays the same answers."""

    function: Callable[[Hand], float] = field(hash=False)
    with_cards: bool
    _answers: dict[Hand, float] = field(default_factory=dict, compare=False, repr=False)

    @property
    def detail(self) -> Detail:
        return Detail.CARDS if self.with_cards else Detail.TOTAL

    @property
    def uses_seen(self) -> bool:
        return True

    def stand(self, hands: Holdings, seen: Seen) -> Array:
        chance = np.ones(len(hands))
        totals, high_aces = hands.score.tolist(), hands.high_aces.tolist()
        for index in np.flatnonzero(hands.chooses).tolist():
            cards = hands.cards[index] if self.with_cards else None
            hand = Hand(
                points_of(totals[index]), high_aces[index] > 0, seen, cards, rules=hands.rules
            )
            if hand not in self._answers:
                self._answers[hand] = self._ask(hand)
            chance[index] = self._answers[hand]
        return chance

    def portable(self) -> Policy:
        """The function may not exist there, so the answers that it has given go instead."""
        return replace(self, function=self._answers.__getitem__)

    def _ask(self, hand: Hand) -> float:
        answer = self.function(hand)
        try:
            if not isinstance(answer, str) and 0 <= float(answer) <= 1:
                return float(answer)
        except (TypeError, ValueError):
            pass
        raise DuelError(
            f"A strategy must return a chance of standing, from 0 to 1. For {hand} it returned "
            f"{quoted(answer)}."
        )
