"""What one hand is worth, and when it can take no more cards.

The simulator and the exact engine each work these out again, for many hands at once.
"""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from duel.game.cards import Points
from duel.game.rules import Rules


class Score(NamedTuple):
    total: Points
    soft: bool  # whether an ace counts high


class Ending(Enum):
    """Why a hand has to stand."""

    NATURAL = auto()
    BUST = auto()
    ENOUGH = auto()  # in a race with no target
    DECK_TOO_SMALL = auto()  # on the target, where a draw is a sure bust that could empty the deck
    MOST_CARDS = auto()
    ON_TARGET = auto()  # in a game of turns


def has_bust_card(cards: Sequence[Points], rules: Rules) -> bool:
    """Whether `bust_on` busts these cards."""
    if rules.bust_on == "repeat":
        return len(set(cards)) < len(cards)
    return any(card in cards for card in rules.bust_cards)


def is_bust(cards: Sequence[Points], rules: Rules) -> bool:
    return sum(cards) > rules.highest or has_bust_card(cards, rules)


def score_of(cards: Sequence[Points], rules: Rules) -> Score:
    """The score of some cards. As many aces count high as fit within the target.

    Every bust scores past `rules.highest`, even one by `bust_on`.
    """
    hard = sum(cards)
    if rules.bust_on and has_bust_card(cards, rules):
        hard = max(hard, rules.highest + rules.step)
    room = int(max(rules.highest - hard, 0) // rules.ace_bonus) if rules.ace_bonus else 0
    high_aces = min(cards.count(1), room)
    return Score(rules.points(rules.steps(hard + high_aces * rules.ace_bonus)), high_aces > 0)


def is_natural(cards: Sequence[Points], rules: Rules) -> bool:
    """Whether the starting cards make the target, under rules that pay for that."""
    on_the_deal = rules.natural is not None and len(cards) == rules.start_cards
    return on_the_deal and score_of(cards, rules).total == rules.highest


def ending_of(cards: Sequence[Points], rules: Rules) -> Ending | None:
    """Why a hand that has its starting cards may not draw, or None if it may."""
    if is_natural(cards, rules):
        return Ending.NATURAL
    if is_bust(cards, rules):
        return Ending.BUST
    if sum(cards) > rules.draws_up_to:
        return Ending.ENOUGH if rules.race_to else Ending.DECK_TOO_SMALL
    if rules.in_turns and score_of(cards, rules).total == rules.highest:
        return Ending.ON_TARGET
    return Ending.MOST_CARDS if len(cards) >= rules.most_cards else None


def strength_of(cards: Sequence[Points], rules: Rules) -> Points:
    """A number that is higher for a better finished hand, and above 0 unless it is bust."""
    total = score_of(cards, rules).total
    if total > rules.highest:
        return (
            (not rules.bust_on) * rules.highest - sum(cards) if rules.both_bust == "closer" else 0
        )
    if is_natural(cards, rules):
        return rules.highest + 2
    return rules.highest + 1 if len(cards) == rules.charlie else total or rules.step / 2


def points_banked(cards: Sequence[Points], rules: Rules) -> Points:
    """What a finished hand adds to a score in a race."""
    if is_bust(cards, rules):
        return 0
    return score_of(cards, rules).total + rules.charlie_bonus * (len(cards) == rules.charlie)
