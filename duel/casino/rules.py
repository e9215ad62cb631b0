"""The rules of a casino table, as one frozen value that is checked when it is made."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from duel.core.errors import DuelError
from duel.core.messages import setting
from duel.core.numbers import exact_number
from duel.core.options import Option, Parser, one_of, or_none, parse_fields, refusal, switch, whole
from duel.game.cards import STANDARD_DECK, card_names, check_held, parse_cards
from duel.game.rules import described

MAX_DECKS = 1_000
MAX_SPLIT_HANDS = 1_000
JOKERS = 2  # in each deck of Joker blackjack

_DOUBLE_TOTALS = {"any": range(2, 22), "9-11": range(9, 12), "10-11": range(10, 12)}


class _Unstated(int):
    """The usual number of decks, where nobody has asked for it."""


def _read_removed(name: str, given: object) -> str:
    if not isinstance(given, Iterable) or isinstance(given, dict):
        raise refusal(name, 'cards, such as "A 5 5"', given)
    try:
        return card_names(sorted(parse_cards(given, STANDARD_DECK)))
    except DuelError as error:
        raise DuelError(setting(name) + " must be cards. " + error.text, hint=error.hints) from None


def _read_odds(name: str, given: object) -> str:
    won, *staked = map(exact_number, re.split(r":|/|to", str(given).lower(), maxsplit=1))
    if won and (stake := staked[0] if staked else 1) and stake > 0:
        odds = (won / stake).limit_denominator(10**4)
        if 0 < odds <= 100:
            return f"{odds.numerator}:{odds.denominator}"
    raise refusal(name, "a payout above 0 and up to 100, such as 3:2 or 1.2", given)


def _contradiction(rule: str, value: object, other: str, reason: str) -> DuelError:
    return DuelError(setting(rule, value) + " contradicts " + other + f": {reason}.", field=rule)


_SPLITS, _OTHER = "Doubling and splitting", "Variants and cards gone"
_doubles = one_of(**{"any": "Any two", "9-11": "9 to 11", "10-11": "10 or 11"})
_variants = one_of(
    **{"standard": "Standard", "double-exposure": "Double Exposure", "joker": "Joker"}
)


@dataclass(frozen=True, repr=False, kw_only=True)
class Rules:
    """The keys and values of a casino rules file. `Rules()` is a six-deck S17 table."""

    decks: Annotated[
        int | str, Option(whole(1, MAX_DECKS, "inf"), "Decks in the shoe, or inf.", label="Decks")
    ] = _Unstated(6)
    h17: Annotated[bool, Option(switch, "The dealer hits soft 17.", flags=("--h17/--s17",))] = False
    das: Annotated[bool, Option(switch, "Double after a split.")] = True
    double: Annotated[
        str, Option(_doubles, "The totals that may double, with aces as 1.", label="Double on")
    ] = "any"
    split_hands: Annotated[
        int | str,
        Option(
            whole(1, MAX_SPLIT_HANDS, "inf"),
            "The most hands from splitting; 1 forbids it.",
            label="Most hands",
            group=_SPLITS,
        ),
    ] = 4
    resplit_aces: Annotated[bool, Option(switch, "Split aces again.", group=_SPLITS)] = False
    hit_split_aces: Annotated[
        bool,
        Option(
            switch,
            "Draw on to a split ace. If not, it gets one card and may not double.",
            label="Hit split aces",
            group=_SPLITS,
        ),
    ] = False
    surrender: Annotated[
        str,
        Option(
            one_of("none", "late", "early"),
            "Give up half the bet; early comes before the peek.",
            label="Surrender",
        ),
    ] = "none"
    peek: Annotated[
        bool,
        Option(
            switch,
            "The dealer checks for blackjack first. If not, it takes doubles and splits too.",
            label="The dealer peeks",
        ),
    ] = True
    blackjack: Annotated[
        str | float | None,
        Option(
            or_none(Parser(_read_odds, "ODDS")),
            "The payout, such as 6:5. Unset, it is 3:2, or 1:1 in Double Exposure.",
            label="Blackjack pays",
        ),
    ] = None
    variant: Annotated[
        str, Option(_variants, "The kind of game.", label="Variant", group=_OTHER)
    ] = "standard"
    tied_blackjack: Annotated[
        str,
        Option(
            one_of(push="Pushes", wins="Wins", loses="Loses"),
            "Your blackjack against the dealer's.",
            label="A tied blackjack",
            group=_OTHER,
        ),
    ] = "push"
    removed: Annotated[
        str | Iterable[int | str],
        Option(
            Parser(_read_removed, "CARDS", several=True),
            "Cards already gone from the shoe, such as 5 5 K.",
            label="Cards gone",
            group=_OTHER,
        ),
    ] = ""

    def __post_init__(self) -> None:
        parse_fields(self)
        if self.payout == self._usual_odds:
            object.__setattr__(self, "blackjack", None)
        self._check_together()

    def _check_together(self) -> None:
        hands = self.most_hands(2)
        limit, exposed = setting("split_hands", hands), setting("variant", "double-exposure")
        if self.resplit_aces and hands < 3:
            raise _contradiction("resplit_aces", None, limit, "resplitting makes 3 hands or more")
        if self.hit_split_aces and hands < 2:
            raise _contradiction("hit_split_aces", None, limit, "no pair may be split")
        if self.exposed and not self.peek:
            raise _contradiction("peek", False, exposed, "both dealer cards show")
        if self.exposed and self.surrender == "early":
            raise _contradiction("surrender", "early", exposed, "a blackjack shows at once")
        if self.removed and self.infinite:
            infinite = setting("decks", "inf")
            raise _contradiction("removed", None, infinite, "an infinite deck never changes")
        try:
            check_held(parse_cards(self.removed, STANDARD_DECK), self._full_shoe)
        except DuelError as error:
            raise DuelError(
                setting("removed") + " lists cards that the shoe does not hold. " + error.text,
                field="removed",
                hint=error.hints,
            ) from None

    @property
    def states_decks(self) -> bool:
        """Whether `decks` was given, even as its default."""
        return not isinstance(self.decks, _Unstated)

    @property
    def infinite(self) -> bool:
        return self.decks == "inf"

    @property
    def exposed(self) -> bool:
        """Whether both dealer cards show, and the dealer wins ties."""
        return self.variant == "double-exposure"

    @property
    def jokers(self) -> bool:
        return self.variant == "joker"

    @property
    def _full_shoe(self) -> dict[int, int]:
        decks = 1 if self.infinite else int(self.decks)
        return {int(value): copies * decks for value, copies in STANDARD_DECK.items()}

    @property
    def shoe(self) -> dict[int, int]:
        """Value → copies, for all of 1 to 10, jokers aside; one deck's worth if it is infinite."""
        gone = Counter(parse_cards(self.removed, STANDARD_DECK))
        return {value: copies - gone[value] for value, copies in self._full_shoe.items()}

    @property
    def _usual_odds(self) -> Fraction:
        return Fraction(1) if self.exposed else Fraction(3, 2)

    @property
    def payout(self) -> Fraction:
        """What a blackjack wins."""
        return Fraction(str(self.blackjack or self._usual_odds).replace(":", "/"))

    @property
    def tied_payout(self) -> Fraction:
        """What a blackjack wins against a blackjack."""
        return {"push": Fraction(0), "wins": self.payout, "loses": Fraction(-1)}[
            self.tied_blackjack
        ]

    @property
    def double_totals(self) -> range:
        """The two-card totals, with aces as 1, that may double."""
        return _DOUBLE_TOTALS[self.double]

    def most_hands(self, card: int) -> float:
        """The most hands that a pair of this card can become; infinite if there is no limit."""
        hands = float("inf") if self.split_hands == "inf" else int(self.split_hands)
        return min(hands, 2) if card == 1 and not self.resplit_aces else hands

    def __repr__(self) -> str:
        return described(self)
