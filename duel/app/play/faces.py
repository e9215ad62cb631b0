"""Faces for cards. The game knows only their values, so ranks and suits are for show."""

from collections import Counter
from random import Random
from typing import Any

from duel.game.deck import Points
from duel.game.rules import Rules
from duel.output.words.rules import face_value

Face = dict[str, Any]
BACK: Face = {"kind": "back"}

_SUITS = ("spades", "hearts", "diamonds", "clubs")
_OCHKO = {2: "J", 3: "Q", 4: "K", **{value: str(value) for value in range(6, 11)}, 11: "A"}
_BY_NUMBER = {1: "A", **{value: str(value) for value in range(2, 11)}, 11: "J", 12: "Q", 13: "K"}
_SIDES_WITH_SPOTS = 6


class Faces:
    """Gives out faces for one hand, so that no card of a single deck shows twice.

    The person's faces come from one end of a shuffle and the others' from the other. Ask for cards
    in the order that they come into view: a face then never changes, and tells of no hidden card.
    """

    def __init__(self, rules: Rules, salt: str) -> None:
        self._rules, self._salt, self._ranks = rules, salt, _ranks(rules)
        self._given: Counter[tuple[bool, Points]] = Counter()

    def next(self, value: Points, mine: bool) -> Face:
        if not self._ranks:
            return {"kind": _plain_kind(self._rules), "value": value}
        faces = [(rank, suit) for rank in self._ranks[value] for suit in _SUITS]
        Random(f"{self._salt} {value}").shuffle(faces)
        taken = self._given[mine, value] % len(faces)
        self._given[mine, value] += 1
        rank, suit = faces[taken if mine else ~taken]
        return {"kind": "playing", "value": value, "rank": rank, "suit": suit}


def _ranks(rules: Rules) -> dict[Points, list[str]]:
    """The ranks that each value stands for; empty unless the deck is one of playing cards."""
    cards, court = rules.cards, face_value(rules)
    in_suits = all(copies % len(_SUITS) == 0 for copies in cards.values())
    if in_suits and set(cards) == set(_OCHKO):
        return {value: [rank] for value, rank in _OCHKO.items()}
    if not (court or in_suits) or not all(v in _BY_NUMBER or v == court for v in cards):
        return {}
    ranks: dict[Points, list[str]] = {value: [rank] for value, rank in _BY_NUMBER.items()}
    if court:
        has_tens = court in ranks and cards[court] != 3 * cards.get(9, 0)
        ranks[court] = ["10"] * has_tens + list("JQK")
    return ranks


def _plain_kind(rules: Rules) -> str:
    sides = len(rules.cards)
    is_die = set(rules.cards) == set(range(1, sides + 1)) and len(set(rules.cards.values())) == 1
    if not (rules.infinite and is_die):
        return "numbered"
    return "spots" if sides <= _SIDES_WITH_SPOTS else "die"
