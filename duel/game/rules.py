"""The rules of a duel, as one frozen value that is checked when it is made."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Annotated, Any, TypeVar

from duel.core.errors import DuelError, UnsupportedError
from duel.core.messages import setting
from duel.core.options import (
    Option,
    Parser,
    as_given,
    one_of,
    or_none,
    parse_fields,
    switch,
    whole,
)
from duel.game.cards import (
    STANDARD_DECK,
    Cards,
    Deck,
    Points,
    can_run_out,
    card_names,
    cards_text,
    check_held,
    parse_cards,
    points_of,
)
from duel.game.rule_values import (
    MAX_DECK_SIZE,
    MAX_TARGET,
    SIGHT_WORDS,
    SIGHTS,
    read_deck,
    read_payout,
    read_sights,
    read_target,
)
from duel.game.safe_cards import SafeCards

# Seats are numbered from 0 inside the program. People, files and results know them by name.

Seat = int
Mine = TypeVar("Mine")

FIRST, SECOND = SEATS = (0, 1)
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
SEAT_NAMES = ORDINALS[:2]
MAX_PLAYERS = len(ORDINALS)


def other_seat(seat: Seat) -> Seat:
    return SECOND if seat == FIRST else FIRST


def by_seat(seat: Seat, mine: Mine, theirs: Mine) -> tuple[Mine, Mine]:
    """What a seat has and what the other has, with the first seat's first."""
    return (mine, theirs) if seat == FIRST else (theirs, mine)


def seat_named(name: object, players: int = 2) -> Seat:
    """The seat with a name such as "first", or a number from 1. One not in play is refused."""
    if str(name).strip().isdecimal():
        return int(whole(1, players)("seat", name)) - 1
    return ORDINALS.index(one_of(*ORDINALS[:players])("seat", name))


MAX_CARD_RULE = 100
MAX_RACE = 10_000
MOST_RACE_LIMITS = 25  # that are compared unless others are named
_OUT_OF_REACH = 1e-3  # the chance of a run of draws that no one needs to guard a lead against


_TURNS, _DECK, _HANDS = "Turns and what is seen", "The deck", "Special hands"
_RACE = "Races"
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
            Parser(read_deck, "DECK", several=True),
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
        Points | str,
        Option(
            Parser(read_target, "N|none"), "The highest score that does not bust.", label="Target"
        ),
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
            Parser(read_sights, f"{','.join(SIGHTS)}|none", choices=SIGHT_WORDS, several=True),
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
            or_none(Parser(read_payout, "X")),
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
    bust_on: Annotated[
        str,
        Option(
            replace(as_given("CARDS|repeat"), several=True),
            "Cards that bust a hand whatever its total; or repeat, for a value that it holds.",
            label="Cards that bust",
            group=_HANDS,
        ),
    ] = ""
    race_to: Annotated[
        int | None,
        Option(
            or_none(whole(1, MAX_RACE)),
            "Players take turns, and bank each hand that they stand on, up to this score.",
            label="Race to",
            group=_RACE,
        ),
    ] = None
    race_ends: Annotated[
        str,
        Option(
            one_of(**{"at-once": "At once", "round": "With the round"}),
            "With round, the second seat has as many turns as the first.",
            label="A race ends",
            group=_RACE,
        ),
    ] = "at-once"
    charlie_bonus: Annotated[
        int,
        Option(
            whole(0, MAX_TARGET),
            "In a race, the points added for a charlie.",
            label="Charlie bonus",
            group=_RACE,
        ),
    ] = 0

    def __post_init__(self) -> None:
        parse_fields(self)
        object.__setattr__(self, "bust_on", self._checked_bust_on())
        object.__setattr__(self, "removed", self._checked_removed())
        self._check_turns()
        self._check_race()
        self._check_hands()
        self._check_together()

    def _checked_bust_on(self) -> str:
        """The word "repeat", or the cards that bust, smallest first."""
        text = cards_text(self.bust_on).strip().lower()
        if text in ("", "none", "repeat"):
            return text.replace("none", "")
        try:
            return card_names(sorted(set(parse_cards(text, self.cards))), aces=False)
        except DuelError as error:
            raise DuelError(
                "In " + setting("bust_on") + ": " + error.message,
                field="bust_on",
                hint="Name cards of the deck, or set " + setting("bust_on", "repeat") + ".",
            ) from None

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
        return card_names(gone, aces=bool(gone) and self.soft_cards)

    def _check_turns(self) -> None:
        if self.in_turns:
            name = "turns" if self.face_down == "all" else "face_down"
            hint = "Set " + setting("second_sees", "none") + "."
            self._refuse_beside(name, ["second_sees"], "both players see every move already", hint)
        if not self.stand_is_final and self.turns != "alternate":
            raise DuelError(
                setting("stand_is_final", False)
                + " needs "
                + setting("turns", "alternate")
                + ": with whole turns, no one moves again after a stand.",
                field="stand_is_final",
            )

    def _check_race(self) -> None:
        """Refuse the rules that mean nothing in a race, and those that mean nothing without one."""
        changed = differences(self)
        if self.race_to:
            why = "a race is for two, who take whole turns and know both scores"
            others = "players", "face_down", "turns", "second_sees", "bust_ends", "both_bust"
            self._refuse_beside("race_to", others, why)
            self._refuse_beside("race_to", ["natural"], "a hand in a race wins only points")
        for name, needed in (
            ("race_ends", "race_to"),
            ("charlie_bonus", "race_to"),
            ("charlie_bonus", "charlie"),
        ):
            if name in changed and needed not in changed:
                raise DuelError(
                    setting(name, changed[name]) + " needs " + setting(needed) + ".",
                    field=name,
                    hint=["Give that too.", "Or set " + setting(name, getattr(Rules, name)) + "."],
                )

    def _refuse_beside(self, name: str, others: Iterable[str], why: str, *hints: str) -> None:
        for other in (other for other in others if other in differences(self)):
            raise DuelError(
                setting(other, getattr(self, other))
                + " cannot go with "
                + setting(name, str(self.cards) if name == "cards" else getattr(self, name))
                + f": {why}.",
                field=other,
                hint=hints,
            )

    def _check_hands(self) -> None:
        """Refuse a bust by cards, no target or a 0 where hands would never score, or never end."""
        unusual = {"bust_on": self.bust_on, "target": self.target == "none"}
        unusual["cards"] = 0 in self.cards
        for name in (name for name in unusual if unusual[name]):
            what = "a card worth 0" if name == "cards" else "that"
            why = f"{what} is worked out only for two players who play out hidden hands"
            self._refuse_beside(name, ["players", "face_down", "turns"], why)
        if not (self.race_to or any(unusual.values())):
            return
        target = math.inf if isinstance(self.target, str) else self.target
        if not self._safe.can_score(self.start_cards, target):
            raise DuelError(
                "Nobody can ever score under these rules: every hand busts or is worth 0.",
                hint="Change " + setting("cards") + ", " + setting("bust_on") + " or the target.",
            )
        cap = "Or set " + setting("max_cards") + "."
        if self._safe.copies.get(0) == math.inf and not (self.charlie or self.max_cards):
            raise DuelError(
                "A turn need never end: a 0 is put back, and can be drawn for ever.",
                hint=["Make it bust, with " + setting("bust_on", "0") + ".", cap],
            )
        if self.target != "none":
            return
        self._refuse_beside("target", ["natural"], "a natural is the target on the deal")
        if not (self._safe.bust_chance or self.charlie or self.max_cards):
            raise DuelError(
                "A turn need never end: there is no target, and no card busts a hand.",
                field="target",
                hint=["Set " + setting("bust_on") + ".", cap],
            )
        if (most := self._most_points()) > MAX_TARGET:
            lower = "Use a lower " + setting("race_to") + "."
            raise DuelError(
                "A turn need never end: cards are put back, and no total is enough to stop on."
                if most == math.inf
                else f"This game is too large: a hand can be worth over {MAX_TARGET:,}.",
                field="race_to" if self.race_to else "target",
                hint=[lower if self.race_to else "Set " + setting("target") + ".", cap],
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
        if not self.shoe.size or self._runs_out(self.highest - self.step):
            hands = "both hands" if self.players == 2 else f"all {self.players} hands"
            raise DuelError(
                f"The deck can run out: its {self.shoe.size} cards, worth {self.shoe.points} "
                f"in all, may not finish {'a hand' if self.race_to else hands} at target "
                f"{self.target}.",
                hint=[
                    "Add to " + setting("cards") + ".",
                    "Or raise " + setting("decks") + ".",
                    "Or use a lower " + setting("target") + ".",
                ],
            )

    def _runs_out(self, draws_up_to: Points) -> bool:
        players, start, most = self.players if self.shared else 1, self.start_cards, self.most_cards
        deck = Deck({self.steps(value): copies for value, copies in self.shoe.items() if copies})
        if self.bust_on == "repeat":
            most = min(most, max(start, len(deck) + 1))
        # No hand takes more cards that bust than it starts with, so one is left for the last.
        busting = sum(self.shoe[card] for card in self.bust_cards)
        if busting > (players - 1) * start and deck.size >= players * start:
            return False
        return not self.infinite and can_run_out(
            deck,
            players=players,
            start=start,
            most=most,
            draws_up_to=self.steps(draws_up_to),
        )

    @property
    def infinite(self) -> bool:
        """Whether every card is put back."""
        return self.decks == "inf"

    @property
    def shared(self) -> bool:
        """Whether one player's cards change the other's chances."""
        return not (self.infinite or self.separate_decks or self.race_to)

    @property
    def in_turns(self) -> bool:
        """Whether both players see each draw and stand as it happens."""
        return self.face_down != "all" or self.turns == "alternate"

    def shows_others_to(self, seat: Seat) -> bool:
        """Whether one who takes this seat may know of another's hand or score when they choose."""
        moves_later = seat != FIRST or self.players > 2  # at a larger table, seats may rotate
        return bool(self.in_turns or self.race_to or (self.second_sees and moves_later))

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
        target = 0 if isinstance(self.target, str) else self.target
        return 0.5 if any(points % 1 for points in (target, *self.cards)) else 1

    def steps(self, points: Points) -> int:
        """So many points, counted in steps. Tables by total are numbered in these."""
        return round(points / self.step)

    def points(self, steps: int) -> Points:
        """So many steps, counted in points: an `int` if that is a whole number."""
        return points_of(steps * self.step)

    @cached_property
    def bust_cards(self) -> Cards:
        """The values that bust any hand."""
        return () if self.bust_on == "repeat" else tuple(map(points_of, self.bust_on.split()))

    @cached_property
    def _safe(self) -> SafeCards:
        return SafeCards(self.shoe, self.infinite, self.bust_cards, self.bust_on == "repeat")

    @cached_property
    def _enough(self) -> float:
        """The hard total on which a hand must stand in a race with no target, so that it ends.

        That wins the race from a score of 0. If the round is played out, it also leaves a lead
        that the other seat makes up under once in a thousand turns.
        """
        if self.target != "none" or not self.race_to:
            return math.inf
        if self.race_ends == "at-once":
            return self.race_to
        return self.race_to + self._safe.longest_run(_OUT_OF_REACH)

    def _most_points(self) -> float:
        """The highest score of a hand that `bust_on` spares, with every ace high."""
        hard, aces = self._safe.most_held(self.charlie or self.max_cards or math.inf)
        top = max(self._safe.copies)
        hard = min(hard, max(self._enough - self.step + top, self.start_cards * top))
        return hard + (self.ace_bonus and self.ace_bonus * min(aces, hard // 1))

    @cached_property
    def highest(self) -> Points:
        """The highest score that is not bust: the target, or with none, the most that can be held.

        Tables by total end here. A hand that `bust_on` busts is given a total past it.
        """
        return points_of(self._most_points()) if isinstance(self.target, str) else self.target

    @property
    def most_banked(self) -> Points:
        """No hand adds more than this to a score in a race."""
        return self.highest + self.charlie_bonus

    @property
    def soft_cards(self) -> bool:
        """Whether a hand can be soft."""
        fits = isinstance(self.target, str) or self.ace_bonus < self.target
        return 1 in self.cards and 1 not in self.bust_cards and self.ace_bonus > 0 and fits

    @cached_property
    def most_cards(self) -> int:
        """No hand holds more cards than this."""
        if capped := self.charlie or self.max_cards:
            return capped
        return self.start_cards + self.steps(self.highest) + 1 + int(self._safe.copies.get(0, 0))

    @cached_property
    def draws_up_to(self) -> Points:
        """The highest hard total that may draw.

        That is the target, unless the deck is so small that this sure bust could empty it, or a
        race ends the hand sooner.
        """
        safe = self.points(self.steps(self.highest) - self._runs_out(self.highest))
        return points_of(min(safe, self._enough - self.step))

    @property
    def hidden_cards(self) -> int:
        """How many of a player's first cards are face down."""
        return self.most_cards if self.face_down == "all" else int(self.face_down)

    @property
    def symmetric(self) -> bool:
        """Whether the seats are alike."""
        order_counts = self.second_sees or self.in_turns or self.bust_ends or self.race_to
        return self.tie == "draw" and self.both_bust in ("draw", "closer") and not order_counts

    @property
    def limits(self) -> Sequence[Points]:
        """The limits worth comparing: from the lowest score that a draw can bust.

        A race has only a few, around the total at which one more draw stops adding points.
        """
        high = self.steps(self.highest)
        low = safe = max(1, high - self.steps(max(self.cards)) + 1)
        stride = 1
        if self.bust_on:
            low = 1
        if self.race_to:
            if self.bust_on and self._safe.bust_chance:
                even = min(self._safe.break_even, self.points(safe))
                low, top = max(1, self.steps(0.75 * min(even, self.race_to))), 1.75 * even
                if self.race_ends == "round" and self.race_to < top:  # one turn, and then a lead
                    top = min(self.race_to + even, self.points(low + MOST_RACE_LIMITS - 1))
                high = min(high, self.steps(min(top, self._enough)))
                low = 1 if high <= MOST_RACE_LIMITS else low
            # Two who wait for more than a hand can hold would never bank.
            high = min(high, self._most_steps_held)
            low = min(low, high)
            stride = math.ceil((high + 1 - low) / MOST_RACE_LIMITS)
        steps = range(low, high + 1, stride)
        return steps if self.step == 1 else tuple(map(self.points, steps))

    @cached_property
    def _most_steps_held(self) -> int:
        return self._safe.highest_total(self.start_cards, self.steps(self.highest), self.step)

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


def check_one_hand(rules: Rules, what: str = "This", hints: Sequence[str] = ()) -> None:
    """Refuse a race, on behalf of code in which one hand settles the game."""
    if rules.race_to:
        raise UnsupportedError(
            what + " is for games of one hand. In a race, play goes by both scores as well.",
            field="race_to",
            hint=hints,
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
