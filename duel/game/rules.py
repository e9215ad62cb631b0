"""The rules of a duel, as one frozen value that is checked when it is made."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Annotated, Any

from duel.core.errors import DuelError, quoted
from duel.core.messages import setting
from duel.core.options import (
    Option,
    Parser,
    as_given,
    number,
    one_of,
    or_none,
    parse_fields,
    refusal,
    switch,
    whole,
)
from duel.game.cards import (
    STANDARD_DECK,
    Deck,
    Points,
    as_points,
    can_run_out,
    card_names,
    check_held,
    parse_cards,
    points_of,
)

# Seats are numbered from 0 inside the program. People, files and results know them by name.

Seat = int

FIRST, SECOND = SEATS = (0, 1)
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
SEAT_NAMES = ORDINALS[:2]
MAX_PLAYERS = len(ORDINALS)


def other_seat(seat: Seat) -> Seat:
    return SECOND if seat == FIRST else FIRST


def seat_named(name: object, players: int = 2) -> Seat:
    """The seat with a name such as "first", or a number from 1. One not in play is refused."""
    if str(name).strip().isdecimal():
        return int(whole(1, players)("seat", name)) - 1
    return ORDINALS.index(one_of(*ORDINALS[:players])("seat", name))


_SIGHT_WORDS = {
    "bust": "A bust",
    "count": "How many cards",
    "total": "The total",
    "cards": "The cards",
}
SIGHTS = tuple(_SIGHT_WORDS)

MAX_TARGET = 2_000
MAX_VALUES = 1_000
MAX_CARD_RULE = 100
MAX_DECK_SIZE = 10**9


def _read_points(name: str, given: object) -> Points:
    points = as_points(given)
    if points is None or not 0 < points <= MAX_TARGET:
        raise refusal(name, f"a whole number or a half, from 0.5 to {MAX_TARGET:,}", given)
    return points


def _read_deck(name: str, given: object) -> Deck:
    copies: dict[Points, int] = {}
    for key, count in _deck_entries(name, given):
        if isinstance(count, Mapping):  # TOML takes 0.5 without quotes for a table within a table
            raise DuelError(
                "In " + setting("cards") + ', put a half in quotes, such as { "0.5" = 12 }.'
            )
        ends = key.split("..", 1) if isinstance(key, str) else [key]
        low, high = (_card_value(end) for end in (ends[0], ends[-1]))
        if low > high:
            raise DuelError("In " + setting("cards") + f", the range {quoted(key)} runs backwards.")
        if (high - low) % 1:
            raise DuelError(
                "In " + setting("cards") + f", the range {quoted(key)} must go up by whole points."
            )
        values = [low + more for more in range(int(high - low) + 1)]
        if not copies.keys().isdisjoint(values):
            raise DuelError(setting("cards") + f" gives one value twice, at {quoted(key)}.")
        copies.update(dict.fromkeys(values, _copies(key, count)))
        if len(copies) > MAX_VALUES:
            raise DuelError(
                setting("cards") + f" has over {MAX_VALUES:,} values, which is the most."
            )
    if not any(copies.values()):
        raise DuelError(setting("cards") + " is empty: the deck needs at least one card.")
    return Deck({value: count for value, count in copies.items() if count})


def _card_value(given: object) -> Points:
    try:
        return _read_points("cards", given)
    except DuelError:
        raise DuelError(
            "A value in "
            + setting("cards")
            + f" must be a whole number or a half, from 0.5 to {MAX_TARGET:,}; not "
            f"{quoted(given)}."
        ) from None


def _copies(key: object, given: object) -> int:
    try:
        return int(whole(0, MAX_DECK_SIZE)("cards", given))
    except DuelError:
        raise DuelError(
            f"The number of copies of {key} in "
            + setting("cards")
            + f" must be a whole number from 0 to {MAX_DECK_SIZE:,}; not {quoted(given)}."
        ) from None


def _deck_entries(name: str, given: object) -> Iterable[tuple[Any, Any]]:
    """Return the values and copies of a table, or of text such as "1..9 = 4, 10 = 16"."""
    if isinstance(given, Mapping):
        return given.items()
    text = re.sub(r"\s*(=|\.\.)\s*", r"\1", re.sub('[{}",]', " ", str(given)))
    entries = [word.partition("=")[::2] for word in text.split()]
    if not isinstance(given, str) or not all(copies for _, copies in entries):
        raise refusal(name, "a table of value = copies, such as 1..9 = 4, 10 = 16", given)
    return entries


def _read_sights(name: str, given: object) -> tuple[str, ...]:
    if isinstance(given, str):
        nothing = given.strip().lower() in ("none", "nothing")
        given = [] if nothing else given.replace(",", " ").split()
    if not isinstance(given, Iterable) or isinstance(given, Mapping):
        raise refusal(name, f"a list of {', '.join(SIGHTS)}", given)
    named = {one_of(*SIGHTS)(name, sight) for sight in given}
    return tuple(sight for sight in SIGHTS if sight in named)


def _read_payout(name: str, given: object) -> float:
    payout: float = number(1e-9, 1000, "a payout above 0 and up to 1,000, such as 1.5")(name, given)
    return payout if payout % 1 else int(payout)


_TURNS, _DECK, _HANDS = "Turns and what is seen", "The deck", "Special hands"
_card_count = whole(1, MAX_CARD_RULE)
_face_down = replace(
    whole(0, MAX_CARD_RULE, "all"),
    choices={"all": "None", "2": "All but the first two", "1": "All but the first", "0": "All"},
)
_players = replace(
    whole(2, MAX_PLAYERS), choices={str(n): str(n) for n in range(2, MAX_PLAYERS + 1)}
)


@dataclass(frozen=True, repr=False, kw_only=True)
class Rules:
    """The keys and values of a rules file. `Rules()` is the standard game.

    A default may never change, since checkpoints record only the rules that differ from it.
    """

    cards: Annotated[
        Mapping[Any, int],
        Option(
            Parser(_read_deck, "DECK", several=True),
            "Each value, or range of values, = its copies in one deck.",
            label="Cards in a deck",
            group=_DECK,
        ),
    ] = STANDARD_DECK
    decks: Annotated[
        int | str,
        Option(
            whole(1, MAX_DECK_SIZE, "inf"),
            "Decks shuffled together. With inf, every card is put back, as with dice.",
            label="Decks",
            group=_DECK,
        ),
    ] = 1
    separate_decks: Annotated[
        bool,
        Option(
            switch, "Each player draws from a deck of their own.", label="A deck each", group=_DECK
        ),
    ] = False
    ace_bonus: Annotated[
        int,
        Option(
            whole(0, MAX_TARGET),
            "A 1 counts this much more while that does not bust.",
            label="Ace bonus",
            group=_DECK,
        ),
    ] = 10
    target: Annotated[
        Points,
        Option(Parser(_read_points, "N"), "The highest score that does not bust.", label="Target"),
    ] = 21
    start_cards: Annotated[
        int, Option(_card_count, "Cards dealt to each player.", label="Starting cards", group=_DECK)
    ] = 2
    tie: Annotated[
        str,
        Option(
            one_of(draw="Nobody", first="First seat", second="Last seat"),
            "Who wins a tie.",
            label="A tie goes to",
        ),
    ] = "draw"
    both_bust: Annotated[
        str,
        Option(
            one_of(draw="A draw", first="First wins", second="Last wins", closer="Least wins"),
            "Who wins if both bust; closer is the smaller total.",
            label="If all bust",
        ),
    ] = "draw"
    second_sees: Annotated[
        Iterable[str],
        Option(
            Parser(_read_sights, f"{','.join(SIGHTS)}|none", choices=_SIGHT_WORDS, several=True),
            "What the second player is shown of the first's finished hand.",
            label="The second player sees",
            group=_TURNS,
        ),
    ] = ()
    max_cards: Annotated[
        int | None,
        Option(
            or_none(_card_count),
            "A player with this many cards must stand.",
            label="Most cards",
            group=_HANDS,
        ),
    ] = None
    charlie: Annotated[
        int | None,
        Option(
            or_none(_card_count),
            "This many cards, unbusted, end the hand and beat any total.",
            label="Charlie",
            group=_HANDS,
        ),
    ] = None
    natural: Annotated[
        float | None,
        Option(
            or_none(Parser(_read_payout, "X")),
            "The target on the deal ends the hand, beats all and wins this much.",
            label="A natural pays",
            group=_HANDS,
        ),
    ] = None
    face_down: Annotated[
        int | str,
        Option(
            _face_down,
            "Each player's first N cards are hidden, and the rest are face up.",
            label="Face-up cards",
        ),
    ] = "all"
    turns: Annotated[
        str,
        Option(
            one_of(whole="A whole hand", alternate="One move"),
            "Each plays out their hand, or they take one move at a time.",
            label="A turn is",
            group=_TURNS,
        ),
    ] = "whole"
    stand_is_final: Annotated[
        bool,
        Option(
            switch,
            "A player who stands is done. If not, a stand is only a pass.",
            label="A stand is final",
            group=_TURNS,
        ),
    ] = True
    bust_ends: Annotated[
        bool,
        Option(
            switch,
            "A bust is declared at once, and loses.",
            label="A bust ends the hand",
            group=_TURNS,
        ),
    ] = False
    removed: Annotated[
        str,
        Option(
            replace(as_given("CARDS"), several=True),
            "Cards that everyone knows are gone from the deck, such as A 10.",
            label="Cards gone",
            group=_DECK,
        ),
    ] = ""
    players: Annotated[
        int,
        Option(
            _players,
            "Players at the table. Each stakes 1, and the best hands share the pot.",
            label="Players",
        ),
    ] = 2

    def __post_init__(self) -> None:
        parse_fields(self)
        object.__setattr__(self, "removed", self._checked_removed())
        self._check_turns()
        self._check_together()

    def _checked_removed(self) -> str:
        """The removed cards, smallest first, so that equal rules are equal values."""
        try:
            gone = sorted(parse_cards(self.removed, self.cards))
            if gone and self.infinite:
                raise DuelError(
                    "With "
                    + setting("decks", "inf")
                    + " every card is put back, so none can be gone."
                )
            check_held(gone, self.full_shoe)
        except DuelError as error:
            raise DuelError(
                "In " + setting("removed") + ": " + error.message, field="removed"
            ) from None
        return card_names(gone, self.soft_cards)

    def _check_turns(self) -> None:
        if self.in_turns and self.second_sees:
            name = "turns" if self.face_down == "all" else "face_down"
            other = setting(name, getattr(self, name))
            raise DuelError(
                setting("second_sees")
                + " cannot go with "
                + other
                + ", where both players see every draw and stand.",
                field="second_sees",
                hint="Set " + setting("second_sees", "none") + ".",
            )
        if not self.stand_is_final and self.turns != "alternate":
            raise DuelError(
                setting("stand_is_final", False)
                + " needs "
                + setting("turns", "alternate")
                + ": with whole turns, no one moves again after a stand.",
                field="stand_is_final",
            )

    def _check_together(self) -> None:
        start = setting("start_cards", self.start_cards)
        if self.max_cards is not None and self.max_cards < self.start_cards:
            raise DuelError(
                setting("max_cards", self.max_cards) + " contradicts " + start + ": it is fewer.",
                field="max_cards",
            )
        if self.charlie is not None and self.charlie <= self.start_cards:
            raise DuelError(
                setting("charlie", self.charlie) + " contradicts " + start + ": it must be more.",
                field="charlie",
            )
        if self.charlie and self.max_cards and self.charlie > self.max_cards:
            raise DuelError(
                setting("charlie", self.charlie)
                + " contradicts "
                + setting("max_cards", self.max_cards)
                + ": no one could hold that many cards.",
                field="charlie",
            )
        if self.shoe.size > MAX_DECK_SIZE:
            raise DuelError(
                setting("decks")
                + " × "
                + setting("cards")
                + f" is {self.shoe.size:,} cards; the most is {MAX_DECK_SIZE:,}.",
                field="decks",
                hint="Use " + setting("decks", "inf") + ".",
            )
        if not self.shoe.size or self._runs_out(self.target - self.step):
            hands = "both" if self.players == 2 else f"all {self.players}"
            raise DuelError(
                f"The deck can run out: its {self.shoe.size} cards, worth {self.shoe.points} "
                f"in all, may not finish {hands} hands at target {self.target}.",
                hint=[
                    "Add to " + setting("cards") + ".",
                    "Or raise " + setting("decks") + ".",
                    "Or use a lower " + setting("target") + ".",
                ],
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

    def shows_others_to(self, seat: Seat) -> bool:
        """Whether one who takes this seat may know something of another hand when they choose."""
        moves_later = seat != FIRST or self.players > 2  # at a larger table, seats may rotate
        return self.in_turns or (bool(self.second_sees) and moves_later)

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


def check_two_players(rules: Rules, what: str = "This", hints: Sequence[str] = ()) -> None:
    """Refuse more players, on behalf of code that seats only two."""
    if rules.players > 2:
        raise DuelError(
            what + f" is worked out only for two players, and the rules have {rules.players}.",
            field="players",
            hint=hints or "Set " + setting("players", 2) + ".",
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
