"""Whether a logged hand could have been played under the rules."""

from collections.abc import Sequence
from functools import cached_property

from duel.core.errors import DuelError
from duel.game.cards import Cards, Points, card_names, card_value, check_held
from duel.game.rules import Rules, check_one_hand
from duel.game.scoring import Ending, ending_of, has_bust_card, score_of
from duel.reading.logs.cells import ANY_BUST


class Referee:
    """Scores the hands of one game, and refuses those that cannot be."""

    def __init__(self, rules: Rules) -> None:
        check_one_hand(rules, "A log")
        self.rules = rules
        self._values = frozenset(rules.cards)
        self._scarcest = min(rules.shoe.values())

    def score(self, cards: Sequence[Points]) -> Points:
        return score_of(cards, self.rules).total

    def agrees(self, cards: Sequence[Points], stated: Points) -> bool:
        score = self.score(cards)
        if has_bust_card(cards, self.rules) and stated == sum(cards):
            return True
        return score > self.rules.highest if stated == ANY_BUST else score == stated

    def final_score(self, cards: Cards, stated: Points | None) -> Points:
        """Return the score of a finished hand, from its cards, its stated total or both."""
        if not cards:
            return self._total_alone(stated)
        self._check_cards(cards)
        if fault := self.late_draw(cards):
            raise DuelError(fault)
        if stated is not None and not self.agrees(cards, stated):
            said = "a bust" if stated == ANY_BUST else stated
            raise DuelError(
                f"The total contradicts the cards: {self._names(cards)} scores "
                f"{self.score(cards)}, not {said}."
            )
        return self.score(cards)

    def _check_cards(self, cards: Cards) -> None:
        rules = self.rules
        if not self._values.issuperset(cards):
            for card in cards:
                card_value(str(card), rules.cards)
        if len(cards) < rules.start_cards:
            raise DuelError(
                f"{self._names(cards)} is too few cards: a hand starts with {rules.start_cards}."
            )
        if len(cards) > self._scarcest and not rules.infinite:
            check_held(cards, rules.shoe)

    def late_draw(self, cards: Cards) -> str:
        """Return what is wrong if a card was drawn after the hand had ended, and else ""."""
        rules, start = self.rules, self.rules.start_cards
        if len(cards) <= start:
            return ""
        # A natural is over on the deal. Any other ending still holds before the last card.
        on_the_deal, before_last = ending_of(cards[:start], rules), ending_of(cards[:-1], rules)
        ending = on_the_deal if on_the_deal == Ending.NATURAL else before_last
        if rules.in_turns and not ending:  # a soft hand may have been on the target earlier
            earlier = (ending_of(cards[:held], rules) for held in range(start, len(cards) - 1))
            ending = next(filter(None, earlier), None)
        if ending is None:
            return ""
        rule = "charlie" if rules.charlie else "max_cards"
        end = {
            Ending.NATURAL: "a natural, which ends the hand",
            Ending.BUST: "a bust",
            Ending.DECK_TOO_SMALL: (
                f"hard {rules.highest}, where a hand must stand with so small a deck"
            ),
            Ending.ON_TARGET: f"{rules.highest}, where a hand must stand in a game of turns",
            Ending.MOST_CARDS: f"{rules.most_cards} cards, where {rule} ends the hand",
        }[ending]
        return f"{self._names(cards)} has a draw after {end}."

    def _names(self, cards: Cards) -> str:
        return card_names(cards[:20], self.rules.ace_bonus > 0) + " ..." * (len(cards) > 20)

    def _total_alone(self, stated: Points | None) -> Points:
        if stated is None:
            raise DuelError("This hand has neither cards nor a total.")
        lowest_bust = self.rules.steps(self.rules.highest) + 1
        if stated == ANY_BUST:
            if not (self._possible_scores >> lowest_bust or self.rules.bust_on):
                raise DuelError("No hand can bust under these rules.")
            return self.rules.points(lowest_bust)
        bust_by_card = self.rules.bust_on and stated > self.rules.highest
        if not (bust_by_card or self._possible_scores >> self.rules.steps(stated) & 1):
            raise DuelError(f"No hand can end on a total of {stated} under these rules.")
        return stated

    @cached_property
    def _possible_scores(self) -> int:
        """Bit t says that some hand can end on t steps.

        It allows the rare total of a tiny deck that only a draw on a natural could reach.
        """
        target, ace, bonus = map(self.rules.steps, (self.rules.highest, 1, self.rules.ace_bonus))
        unbusted = (2 << target) - 1
        room_for_an_ace = unbusted >> bonus  # on these scores, no ace is left low
        all_high = self._sums(ace + bonus, ace + bonus) & room_for_an_ace
        mixed = self._sums(ace, ace + bonus) & unbusted & ~room_for_an_ace
        return all_high | mixed | self._sums(ace, ace) & ~unbusted

    def _sums(self, *ace_counts: int) -> int:
        """The sums of finished hands, as bits, where each ace counts as either of two steps."""
        rules, start = self.rules, self.rules.start_cards
        capped = bool(rules.charlie or rules.max_cards)
        last = rules.most_cards if capped else start  # without a cap, all larger hands are alike
        may_draw = (2 << rules.steps(rules.draws_up_to)) - 1
        sums = [1] + [0] * last  # by the number of cards
        # Smallest first, since any hand that can be drawn at all can be drawn in that order.
        for value, copies in rules.shoe.items():
            low, high = ace_counts if value == 1 else (rules.steps(value),) * 2
            useful = start + int(rules.highest // value) + 1 if value else rules.most_cards
            if value in rules.bust_cards or rules.bust_on == "repeat":
                useful = int(value not in rules.bust_cards)
            for _ in range(useful if rules.infinite else min(copies, useful)):
                for held in reversed(range(last if capped else last + 1)):
                    before = sums[held] if held < start else sums[held] & may_draw
                    sums[min(held + 1, last)] |= before << low | before << high
        reached = 0
        for bits in sums[start:]:
            reached |= bits
        return reached
