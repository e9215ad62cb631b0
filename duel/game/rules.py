"""The rules of a duel, as one frozen value that is checked when it is made."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from duel.basics.checks import count_or_inf, flag, one_of, whole
from duel.errors import DuelError
from duel.game.cards import card_names, check_held, parse_cards
from duel.game.deck import STANDARD_DECK, Deck, Points, can_run_out, points_of
from duel.game.rule_values import (
    MAX_CARD_RULE,
    MAX_DECK_SIZE,
    MAX_TARGET,
    checked_deck,
    checked_face_down,
    checked_payout,
    checked_points,
    checked_sights,
)
from duel.game.seats import MAX_PLAYERS, SEAT_NAMES


@dataclass(frozen=True, repr=False, kw_only=True)
class Rules:
    """The keys and values of a rules file. `Rules()` is the standard game."""

    cards: Mapping[Any, int] = STANDARD_DECK  # value → copies in one deck
    decks: int | str = 1  # "inf": every card is put back, as with dice
    separate_decks: bool = False  # each player draws from a deck of their own
    ace_bonus: int = 10  # a card worth 1 counts this much more while that does not bust
    target: Points = 21
    start_cards: int = 2
    tie: str = "draw"  # or the winner: "first", "second"
    both_bust: str = "draw"  # or "first", "second", "closer"
    second_sees: Iterable[str] = ()  # of the first player's finished hand: bust, count, total
    max_cards: int | None = None  # a player with this many cards must stand
    charlie: int | None = None  # this many cards unbusted ends the hand and beats any total
    natural: float | None = None  # the target on the starting cards beats all, and wins this much
    face_down: int | str = "all"  # or N: a player's first N cards are hidden, the rest are face up
    turns: str = "whole"  # each plays out their hand; or "alternate": one draw or stand at a time
    stand_is_final: bool = True  # False, with alternate turns: a stand is only a pass
    bust_ends: bool = False  # a bust is declared at once, and loses
    removed: str = ""  # cards that everyone knows are gone from the deck, such as "A 10 10"
    players: int = 2  # each stakes 1, and the best hands share the pot

    def __post_init__(self) -> None:
        checked: dict[str, object] = {
            "cards": checked_deck(self.cards),
            "decks": count_or_inf("decks", self.decks, 1, MAX_DECK_SIZE),
            "separate_decks": flag("separate_decks", self.separate_decks),
            "ace_bonus": whole("ace_bonus", self.ace_bonus, 0, MAX_TARGET),
            "target": checked_points("target", self.target),
            "start_cards": whole("start_cards", self.start_cards, 1, MAX_CARD_RULE),
            "tie": one_of("tie", self.tie, ("draw", *SEAT_NAMES)),
            "both_bust": one_of("both_bust", self.both_bust, ("draw", *SEAT_NAMES, "closer")),
            "second_sees": checked_sights(self.second_sees),
            "face_down": checked_face_down(self.face_down),
            "turns": one_of("turns", self.turns, ("whole", "alternate")),
            "stand_is_final": flag("stand_is_final", self.stand_is_final),
            "bust_ends": flag("bust_ends", self.bust_ends),
            "players": whole("players", self.players, 2, MAX_PLAYERS),
        }
        for key in ("max_cards", "charlie"):
            if getattr(self, key) is not None:
                checked[key] = whole(key, getattr(self, key), 1, MAX_CARD_RULE)
        if self.natural is not None:
            checked["natural"] = checked_payout(self.natural)
        for key, value in checked.items():
            object.__setattr__(self, key, value)
        object.__setattr__(self, "removed", self._checked_removed())
        self._check_turns()
        self._check_together()

    def _checked_removed(self) -> str:
        """The removed cards, smallest first, so that equal rules are equal values."""
        try:
            gone = sorted(parse_cards(self.removed, self.cards))
            if gone and self.infinite:
                raise DuelError('With decks = "inf" every card is put back, so none can be gone.')
            check_held(gone, self.full_shoe)
        except DuelError as error:
            raise DuelError(f"In removed: {error}") from None
        return card_names(gone, self.soft_cards)

    def _check_turns(self) -> None:
        if self.in_turns and self.second_sees:
            raise DuelError(
                "second_sees cannot go with face-up cards or alternate turns, where both players "
                'see every draw and stand. Set second_sees to "none".'
            )
        if not self.stand_is_final and self.turns != "alternate":
            raise DuelError(
                'stand_is_final = false needs turns = "alternate": with whole turns, no one moves '
                "again after a stand."
            )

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
        if not self.shoe.size or self._runs_out(self.target - self.step):
            hands = "both" if self.players == 2 else f"all {self.players}"
            raise DuelError(
                f"The deck can run out: its {self.shoe.size} cards, worth {self.shoe.points} in "
                f"all, may not finish {hands} hands at target {self.target}. Add cards or decks, "
                "or lower the target."
            )

    def _runs_out(self, draws_up_to: Points) -> bool:
        return not self.infinite and can_run_out(
            Deck({self.steps(value): copies for value, copies in self.shoe.items() if copies}),
            players=self.players if self.shared else 1,
            start=self.start_cards,
            most=self.most_cards,
            draws_up_to=self.steps(draws_up_to),
        )

    @property
    def infinite(self) -> bool:
        """Whether every card is put back."""
        return self.decks == "inf"

    @property
    def shared(self) -> bool:
        """Whether one player's cards change the other's chances."""
        return not self.infinite and not self.separate_decks

    @property
    def in_turns(self) -> bool:
        """Whether both players see each draw and stand as it happens."""
        return self.face_down != "all" or self.turns == "alternate"

    @property
    def full_shoe(self) -> Deck:
        """The shoe before any card is removed."""
        return Deck(self.cards).times(1 if self.infinite else int(self.decks))

    @cached_property
    def shoe(self) -> Deck:
        """All the cards that a player draws from; one deck's worth if they are put back.

        It lists every value in `cards`, even one that has no copy left.
        """
        gone = Counter(parse_cards(self.removed, self.cards))
        return Deck({value: copies - gone[value] for value, copies in self.full_shoe.items()})

    @cached_property
    def step(self) -> Points:
        """The least difference between two totals: 1, or 0.5 in a game with halves."""
        return 0.5 if any(points % 1 for points in (self.target, *self.cards)) else 1

    def steps(self, points: Points) -> int:
        """So many points, counted in steps. Tables by total are numbered in these."""
        return round(points / self.step)

    def points(self, steps: int) -> Points:
        """So many steps, counted in points: an `int` if that is a whole number."""
        return points_of(steps * self.step)

    @property
    def soft_cards(self) -> bool:
        """Whether a hand can be soft."""
        return 1 in self.cards and 0 < self.ace_bonus < self.target

    @property
    def most_cards(self) -> int:
        """No hand holds more cards than this."""
        return self.charlie or self.max_cards or self.start_cards + self.steps(self.target) + 1

    @cached_property
    def draws_up_to(self) -> Points:
        """The highest hard total that may draw.

        That is the target, unless the deck is so small that this sure bust could empty it.
        """
        return self.points(self.steps(self.target) - self._runs_out(self.target))

    @property
    def hidden_cards(self) -> int:
        """How many of a player's first cards are face down."""
        return self.most_cards if self.face_down == "all" else int(self.face_down)

    @property
    def symmetric(self) -> bool:
        """Whether the seats are alike."""
        order_counts = self.second_sees or self.in_turns or self.bust_ends
        return self.tie == "draw" and self.both_bust in ("draw", "closer") and not order_counts

    @property
    def limits(self) -> Sequence[Points]:
        """The limits worth comparing: from the lowest score that a draw can bust."""
        highest = self.steps(self.target)
        steps = range(max(1, highest - self.steps(max(self.cards)) + 1), highest + 1)
        return steps if self.step == 1 else tuple(map(self.points, steps))

    def __repr__(self) -> str:
        return described(self)


def check_two_players(rules: Rules, what: str = "This") -> None:
    """Refuse more players, on behalf of code that seats only two."""
    if rules.players > 2:
        raise DuelError(
            f"{what} is worked out only for two players, and the rules have {rules.players}. "
            "Set players = 2."
        )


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
