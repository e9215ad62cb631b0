"""The rules of a casino table, as one frozen value that is checked when it is made."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from duel.basics.checks import count_or_inf, flag, one_of
from duel.basics.numbers import exact_number
from duel.errors import DuelError, quoted
from duel.game.cards import card_names, check_held, parse_cards
from duel.game.deck import STANDARD_DECK
from duel.game.rules import described

MAX_DECKS = 1_000
MAX_SPLIT_HANDS = 1_000
JOKERS = 2  # in each deck of Joker blackjack

_DOUBLE_TOTALS = {"any": range(2, 22), "9-11": range(9, 12), "10-11": range(10, 12)}


class _Unstated(int):
    """The usual number of decks, where nobody has asked for it."""


@dataclass(frozen=True, repr=False, kw_only=True)
class Rules:
    """The keys and values of a casino rules file. `Rules()` is a six-deck S17 table."""

    decks: int | str = _Unstated(6)  # or "inf"
    h17: bool = False  # the dealer hits soft 17
    das: bool = True  # doubling after a split
    double: str = "any"  # or the totals "9-11", "10-11", with aces as 1
    split_hands: int | str = 4  # the most hands, or "inf"; 1 forbids splitting
    resplit_aces: bool = False
    hit_split_aces: bool = False
    surrender: str = "none"  # "late": after the dealer's blackjack is ruled out; or "early"
    peek: bool = True  # if False, doubles and splits lose in full to a blackjack
    blackjack: str | float | None = None  # "3:2" by default; "1:1" in Double Exposure
    variant: str = "standard"  # or "double-exposure", "joker"
    tied_blackjack: str = "push"  # or "wins", "loses"
    removed: str | Iterable[int | str] = ""  # cards that are already gone from the shoe

    def __post_init__(self) -> None:
        checked: dict[str, object] = {
            "decks": count_or_inf("decks", self.decks, 1, MAX_DECKS)
            if self.states_decks
            else self.decks,
            "double": one_of("double", self.double, tuple(_DOUBLE_TOTALS)),
            "split_hands": count_or_inf("split_hands", self.split_hands, 1, MAX_SPLIT_HANDS),
            "surrender": one_of("surrender", self.surrender, ("none", "late", "early")),
            "variant": one_of("variant", self.variant, ("standard", "double-exposure", "joker")),
            "tied_blackjack": one_of(
                "tied_blackjack", self.tied_blackjack, ("push", "wins", "loses")
            ),
            "removed": _removed(self.removed),
        }
        for key in ("h17", "das", "resplit_aces", "hit_split_aces", "peek"):
            checked[key] = flag(key, getattr(self, key))
        for key, value in checked.items():
            object.__setattr__(self, key, value)
        if self.blackjack is not None:
            odds = _odds(self.blackjack)
            usual = odds == self._usual_odds
            written = None if usual else f"{odds.numerator}:{odds.denominator}"
            object.__setattr__(self, "blackjack", written)
        self._check_together()

    def _check_together(self) -> None:
        hands = self.most_hands(2)
        if self.resplit_aces and hands < 3:
            raise DuelError(f"resplit_aces contradicts split_hands = {hands}: it needs 3 or more.")
        if self.hit_split_aces and hands < 2:
            raise DuelError("hit_split_aces contradicts split_hands = 1, which forbids splitting.")
        if self.exposed and not self.peek:
            raise DuelError(
                "peek = false contradicts Double Exposure, where both dealer cards show."
            )
        if self.exposed and self.surrender == "early":
            raise DuelError(
                'surrender = "early" contradicts Double Exposure, where a blackjack shows at once.'
            )
        if self.removed and self.infinite:
            raise DuelError('removed contradicts decks = "inf": an infinite deck never changes.')
        try:
            check_held(parse_cards(self.removed, STANDARD_DECK), self._full_shoe)
        except DuelError as error:
            raise DuelError(f"removed lists cards that the shoe does not hold. {error}") from None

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
        return self._usual_odds if self.blackjack is None else _odds(self.blackjack)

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


def checked_rules(rules: Rules | None) -> Rules:
    if rules is not None and not isinstance(rules, Rules):
        raise DuelError(f"rules must be a duel.casino.Rules, not {quoted(rules)}.")
    return rules or Rules()


def _removed(cards: object) -> str:
    if not isinstance(cards, Iterable) or isinstance(cards, dict):
        raise DuelError(f'removed must be cards, such as "A 5 5"; not {quoted(cards)}.')
    try:
        return card_names(sorted(parse_cards(cards, STANDARD_DECK)))
    except DuelError as error:
        raise DuelError(f"removed must be cards. {error}") from None


def _odds(value: object) -> Fraction:
    won, *staked = map(exact_number, re.split(r":|/|to", str(value).lower(), maxsplit=1))
    if won and (stake := staked[0] if staked else 1) and stake > 0:
        odds = (won / stake).limit_denominator(10**4)
        if 0 < odds <= 100:
            return odds
    raise DuelError(
        f"blackjack must be a payout above 0 and up to 100, such as 3:2 or 1.2; "
        f"not {quoted(value)}."
    )
