"""The rules of a duel, as one frozen value that is checked when it is made."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from numbers import Real
from typing import Any

from duel.basics.checks import count_or_inf, flag, one_of, whole
from duel.errors import DuelError, quoted
from duel.game.deck import STANDARD_DECK, Deck, can_run_out
from duel.game.seats import SEAT_NAMES

SIGHTS = ("bust", "count", "total", "cards")

MAX_TARGET = 2_000
MAX_VALUES = 1_000
MAX_CARD_RULE = 100
MAX_DECK_SIZE = 10**9


@dataclass(frozen=True, repr=False, kw_only=True)
class Rules:
    """The keys and values of a rules file. `Rules()` is the standard game."""

    cards: Mapping[int, int] = STANDARD_DECK  # value → copies in one deck
    decks: int | str = 1  # "inf": every card is put back, as with dice
    separate_decks: bool = False  # each player draws from a deck of their own
    ace_bonus: int = 10  # a card worth 1 counts this much more while that does not bust
    target: int = 21
    start_cards: int = 2
    tie: str = "draw"  # or the winner: "first", "second"
    both_bust: str = "draw"  # or "first", "second", "closer"
    second_sees: Iterable[str] = ()  # of the first player's finished hand; see SIGHTS
    max_cards: int | None = None  # a player with this many cards must stand
    charlie: int | None = None  # this many cards unbusted ends the hand and beats any total
    natural: float | None = None  # the target on the starting cards beats all, and wins this much

    def __post_init__(self) -> None:
        checked: dict[str, object] = {
            "cards": _deck(self.cards),
            "decks": count_or_inf("decks", self.decks, 1, MAX_DECK_SIZE),
            "separate_decks": flag("separate_decks", self.separate_decks),
            "ace_bonus": whole("ace_bonus", self.ace_bonus, 0, MAX_TARGET),
            "target": whole("target", self.target, 1, MAX_TARGET),
            "start_cards": whole("start_cards", self.start_cards, 1, MAX_CARD_RULE),
            "tie": one_of("tie", self.tie, ("draw", *SEAT_NAMES)),
            "both_bust": one_of("both_bust", self.both_bust, ("draw", *SEAT_NAMES, "closer")),
            "second_sees": _sights(self.second_sees),
        }
        for key in ("max_cards", "charlie"):
            if getattr(self, key) is not None:
                checked[key] = whole(key, getattr(self, key), 1, MAX_CARD_RULE)
        if self.natural is not None:
            checked["natural"] = _payout(self.natural)
        for key, value in checked.items():
            object.__setattr__(self, key, value)
        self._check_together()

    def _check_together(self) -> None:
        start = f"start_cards = {self.start_cards}"
        if self.max_cards is not None and self.max_cards < self.start_cards:
            raise DuelError(f"max_cards = {self.max_cards} contradicts {start}: it is fewer.")
        if self.charlie is not None and self.charlie <= self.start_cards:
            raise DuelError(f"charlie = {self.charlie} contradicts {start}: it must be more.")
        if self.charlie and self.max_cards and self.charlie > self.max_cards:
            raise DuelError(
                f"charlie = {self.charlie} contradicts max_cards = {self.max_cards}: "
                "no one could hold that many cards."
            )
        if self.shoe.size > MAX_DECK_SIZE:
            raise DuelError(
                f"decks × cards is {self.shoe.size:,} cards; the most is {MAX_DECK_SIZE:,}. "
                'Use "inf".'
            )
        if self._runs_out(self.target - 1):
            raise DuelError(
                f"The deck can run out: its {self.shoe.size} cards, worth {self.shoe.points} in "
                f"all, may not finish both hands at target {self.target}. Add cards or decks, or "
                "lower the target."
            )

    def _runs_out(self, draws_up_to: int) -> bool:
        return not self.infinite and can_run_out(
            self.shoe,
            shared=self.shared,
            start=self.start_cards,
            most=self.most_cards,
            draws_up_to=draws_up_to,
        )

    @property
    def infinite(self) -> bool:
        """Whether every card is put back."""
        return self.decks == "inf"

    @property
    def shared(self) -> bool:
        """Whether one player's cards change the other's chances."""
        return not self.infinite and not self.separate_decks

    @cached_property
    def shoe(self) -> Deck:
        """All the cards that a player draws from; one deck's worth if they are put back."""
        return Deck(self.cards).times(1 if self.infinite else int(self.decks))

    @property
    def soft_cards(self) -> bool:
        """Whether a hand can be soft."""
        return 1 in self.cards and 0 < self.ace_bonus < self.target

    @property
    def most_cards(self) -> int:
        """No hand holds more cards than this."""
        return self.charlie or self.max_cards or self.start_cards + self.target + 1

    @cached_property
    def draws_up_to(self) -> int:
        """The highest hard total that may draw.

        That is the target, unless the deck is so small that this sure bust could empty it.
        """
        return self.target - self._runs_out(self.target)

    @property
    def symmetric(self) -> bool:
        """Whether the two seats are alike."""
        return self.tie == "draw" and self.both_bust in ("draw", "closer") and not self.second_sees

    @property
    def limits(self) -> range:
        """The limits worth comparing: from the lowest score that a draw can bust."""
        return range(max(1, self.target - max(self.cards) + 1), self.target + 1)

    def __repr__(self) -> str:
        return described(self)


def described(rules: Any) -> str:
    changes = ", ".join(f"{key}={value!r}" for key, value in differences(rules).items())
    return f"Rules({changes})"


def differences(rules: Any) -> dict[str, Any]:
    """The fields of a rules value that are not at their defaults."""
    return {
        field.name: getattr(rules, field.name)
        for field in fields(rules)
        if getattr(rules, field.name) != field.default
    }


def _deck(cards: object) -> Deck:
    if not isinstance(cards, Mapping):
        raise DuelError("cards must be a table of value = copies, such as { 1 = 4, 2 = 4 }.")
    copies: dict[int, int] = {}
    for key, count in cards.items():
        ends = key.split("..", 1) if isinstance(key, str) else [key]
        low, high = (whole("A value in cards", end, 1, MAX_TARGET) for end in (ends[0], ends[-1]))
        values = range(low, high + 1)
        if not values:
            raise DuelError(f"In cards, the range {quoted(key)} runs backwards.")
        if not copies.keys().isdisjoint(values):
            raise DuelError(f"cards gives one value twice, at {quoted(key)}.")
        count = whole(f"The number of copies of {key} in cards", count, 0, MAX_DECK_SIZE)
        copies.update(dict.fromkeys(values, count))
        if len(copies) > MAX_VALUES:
            raise DuelError(f"cards has over {MAX_VALUES:,} values, which is the most.")
    if not any(copies.values()):
        raise DuelError("cards is empty: the deck needs at least one card.")
    return Deck({value: count for value, count in copies.items() if count})


def _sights(sees: object) -> tuple[str, ...]:
    if isinstance(sees, str):
        sees = [] if sees.strip().lower() in ("none", "nothing") else sees.replace(",", " ").split()
    if not isinstance(sees, Iterable) or isinstance(sees, Mapping):
        raise DuelError(f"second_sees must be a list of {', '.join(SIGHTS)}; not {quoted(sees)}.")
    named = {one_of("second_sees", sight, SIGHTS) for sight in sees}
    return tuple(sight for sight in SIGHTS if sight in named)


def _payout(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or value <= 0 or not value <= 1000:
        raise DuelError(
            f"natural must be a payout above 0 and up to 1,000, such as 1.5; not {quoted(value)}."
        )
    return float(value) if math.modf(float(value))[0] else int(float(value))
