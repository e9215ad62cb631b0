"""A hand as someone names it: by its cards, or only by its total."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from duel.errors import DuelError
from duel.game.cards import Cards, cards_text, check_held, check_suits, parse_cards
from duel.game.deck import POINTS, Points, points_of
from duel.game.rules import Rules

_TOTAL = re.compile(
    rf"(?:(?P<before>hard|soft|total)[ :=_-]*)?(?P<score>{POINTS})(?: ?(?P<after>hard|soft))?"
)


class Total(NamedTuple):
    score: Points
    soft: bool | None  # None if it was not said

    def __str__(self) -> str:
        kind = {True: "soft", False: "hard", None: "a total of"}[self.soft]
        return f"{kind} {self.score}"


def parse_total(text: str, deck: Mapping[Points, int], target: Points) -> Total | None:
    """The total in "soft 18" or "16", or None for cards. A number that is a card is that card."""
    written = _TOTAL.fullmatch(" ".join(text.lower().split()))
    if written is None or (written["before"] and written["after"]):
        return None
    kind, score = written["before"] or written["after"], points_of(written["score"])
    if not kind and (score in deck or " " in written["score"]):  # "3 ½" is two cards
        return None
    if score % 1 and not any(card % 1 for card in deck):
        raise DuelError(f"No hand makes {score}: every card is worth a whole number.")
    if score > target:
        raise DuelError(f"{score} is bust: it is past {target}. There is no choice left.")
    return Total(score, {"soft": True, "hard": False}.get(kind))


def parse_held(cards: str | Iterable[Points | str], rules: Rules) -> Cards:
    """Card values in the order given, if one player can hold them all."""
    text = cards_text(cards)
    held = parse_cards(text, rules.cards)
    if not rules.infinite:
        check_held(held, rules.shoe)
    check_suits(text, rules.decks)
    return held


def too_few_cards(held: Cards, least: int) -> DuelError:
    """The refusal of a hand that is not yet dealt. A lone number may have been meant as a total."""
    hint = f'For a total, write "hard {held[0]}".' if len(held) == 1 and held[0] > least else ""
    return DuelError(
        f"A hand starts with {least} card{'s' * (least > 1)}, and that is {len(held)}. "
        f"{hint or 'Give all of them, or their total.'}"
    )
