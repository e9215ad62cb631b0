"""The cells of a log: cards and totals."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias, TypeVar

from duel.core.errors import DuelError, quoted
from duel.game.cards import Cards, Points, as_points, card_value, check_halves, points_of, ranks
from duel.game.rules import Rules
from duel.reading.cells import like_a_date, plain, plain_points, without_decimals

# A hand as written: its line, then player, cards, total, seat and seen, blank where not given.
Entry: TypeAlias = tuple[int, str, str, str, str, str]

ANY_BUST = -1  # a stated total that says no more than "bust"
BLANKS = ("", "-", "--", "n/a", "na", "nan", "null", "none")
# Jack, queen, king and ace, counted on from the ten.
NUMBERED: dict[Points, Points] = {11: 10, 12: 10, 13: 10, 14: 1}

_DATE_HINT = 'If a spreadsheet made a date of cards such as 10-7, write them as "10 7".'
_MOST_REMEMBERED = 100_000
_BUST = r"bust(?:ed|s)?"
_NATURAL = r"black ?jack|natural|bj"
_OUTCOME = rf"{_BUST}|{_NATURAL}|stands?|stood|stays?|wins?|won|winner|loses?|lost|charlie"
_SCORE = r"(?:[0-9]{1,6}(?:[.,][05]0*)?|\.5)"
_TOTAL = re.compile(
    rf"(?:(?:{_OUTCOME}|soft|hard|with|on|at)\b\W*)*"
    rf"(?:(?:(?P<low>{_SCORE}) ?(?:/|or) ?)?(?P<score>{_SCORE}))?"
    rf"(?:\W*(?:{_OUTCOME}|soft|hard|points?|pts)\b)*[^\w+%?]*"
)
_TOTAL_AFTER_CARDS = re.compile(
    r"\b(?:(?:for|with) (?:a )?)?(?:(?:final|current|hand) )?"
    r"(?:total(?:l?ing|s)?|score|sum|value)\b(?: of| is)?[\s:=]*"
    r"|=>?|->|→|[(\[](?=(?:soft |hard )?[0-9]+(?:\.5)?[)\]](?:\W|[a-z]{2,}+)*+$)"
    rf"|\b(?=(?:{_OUTCOME}|soft|hard)\b)",
    re.IGNORECASE,
)
_OBJECT = re.compile(r"\{([^{}]*)\}")
_RANK_KEYS = ("rank", "face", "card", "code", "name", "value")
_NOT_A_CARD = re.compile(r"\([0-9]+(?:\.5|½)?\)|\[[0-9]+(?:\.5|½)?\]")
_HIDDEN = re.compile(r"\?+|\bxx?\b|🂠|<?\b(?:hidden|face.down|hole)(?: card)?\b>?", re.IGNORECASE)
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")

T = TypeVar("T")


class Memo(dict[str, T]):
    """What a function makes of each text. A look-up costs less than a call to a cached function."""

    def __init__(self, read: Callable[[str], T]) -> None:
        self.read = read

    def __missing__(self, text: str) -> T:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        self[text] = value = self.read(text)
        return value


class CardReader:
    """Reduces cards to their values as text, "1 10 ", which many hands share.

    In a deck that ends at ten, 11 to 14 stay as written until the whole log has been seen.
    """

    def __init__(self, rules: Rules) -> None:
        self.rules, self.deck = rules, rules.cards
        self.may_be_numbered = max(self.deck) == 10 and 1 in self.deck
        self.has_face_letters = False
        self.word = Memo(self._word).__getitem__
        self.points = Memo(points_of).__getitem__

    def values(self, text: str) -> Cards:
        """Return the values of the cards in a cell."""
        try:
            values = "".join(map(self.word, text.replace(",", " ").split()))
        except DuelError:
            values = self.read(text)[0]
        return tuple(map(self.points, values.split()))

    def read(self, text: str) -> tuple[str, str]:
        """Return the values and any total after them. This is the slow way, for unusual cells."""
        if plain(text) in BLANKS:
            return "", ""
        if "{" in text:
            return "".join(map(self.word, without_objects(text).split())), ""
        if self._is_only_a_total(text):
            return "", text
        cards, total = split_total(plain_points(text))
        try:
            return self._values(cards + " "), total
        except DuelError as error:
            raise DuelError(error.message, hint=_DATE_HINT * like_a_date(cards)) from None

    def _is_only_a_total(self, text: str) -> bool:
        """Whether this is a lone number that is too high for a card."""
        points = as_points(without_decimals(text.strip())) or 0
        highest = max(self.deck) + self.may_be_numbered
        return bool(highest < points <= self.rules.highest + highest)

    def _word(self, word: str) -> str:
        if _NOT_A_CARD.search(word) or "{" in word:
            raise DuelError(f"Cannot read {quoted(word)} as a card.")
        return self._values(without_decimals(word) + " ")

    def _values(self, text: str) -> str:
        check_halves(text, self.deck)
        try:
            found = ranks(text)
        except DuelError:
            found = ranks(text.rstrip())  # for a message without the added space
        self.has_face_letters |= not {"j", "q", "k"}.isdisjoint(found)
        return "".join(f"{self._value(rank)} " for rank in found)

    def _value(self, rank: str) -> Points:
        if self.may_be_numbered and rank.isdigit() and int(rank) in NUMBERED:
            return int(rank)
        return card_value(rank, self.deck)


def without_objects(text: str) -> str:
    """Return the text with each card such as {rank: K, suit: clubs} reduced to its rank."""
    return _OBJECT.sub(lambda found: f" {_rank_in_object(found[1])} ", text)


@lru_cache(4096)
def _rank_in_object(inside: str) -> str:
    pairs = (pair.partition(":") for pair in inside.split(","))
    fields = {plain(key): value for key, _, value in pairs}
    for key in _RANK_KEYS:
        if fields.get(key, "").strip():
            return fields[key]
    raise DuelError(f"The card {quoted('{' + inside + '}')} has no rank.")


def without_hidden(text: str) -> str:
    """Return a dealer's cards without the mark for one that is face down."""
    return _HIDDEN.sub("", text)


def tidied(text: str) -> str:
    """Return the text evenly spaced, and without a terminal's colours."""
    return " ".join(_COLOUR.sub("", text).split())


def split_total(text: str) -> tuple[str, str]:
    """Return the cards and the total in "9 3 K, totaling 22 - BUST" or "10 7 (17)"."""
    found = _TOTAL_AFTER_CARDS.search(text)
    if found is None:
        return text, ""
    return text[: found.start()].rstrip(" ,;-–—(["), text[found.end() :]


def card_count(text: str) -> int:
    """Return how many cards some text names, or 0 if it is anything else."""
    try:
        return len(ranks(text))
    except DuelError:
        return 0


def is_total(cell: str) -> bool:
    """Whether a cell is a lone number or a word such as "bust"."""
    text = plain_points(cell)
    found = re.search(r"\w", text) and _TOTAL.fullmatch(text)
    return bool(found and not found["low"] and ",5" not in text)  # 10,5 may be two cards


def stated_total(rules: Rules, cell: str) -> Points | None:
    """Return the score that a cell gives, or ANY_BUST, or None if it gives none."""
    text = without_decimals(plain_points(cell).strip("[]'"))
    if text in BLANKS:
        return None
    lowest_bust = points_of(rules.highest + rules.step)
    if text in (f">{rules.highest}", f"> {rules.highest}", f"{lowest_bust}+", "b", "over"):
        return ANY_BUST
    found = _TOTAL.fullmatch(text)
    if found is None or (
        found["low"] and _score(found["low"]) + rules.ace_bonus != _score(found["score"])
    ):
        raise DuelError(f'Cannot read {quoted(cell.strip())} as a total. Write a number or "bust".')
    bust, natural = re.search(_BUST, text), re.search(_NATURAL, text)
    if found["score"] is None:
        return ANY_BUST if bust else rules.highest if natural else None
    score = _score(found["score"])
    if (bust and score <= rules.highest) or (natural and score != rules.highest):
        raise DuelError(
            f"The total {quoted(cell.strip())} contradicts itself: the target is {rules.highest}."
        )
    if score % rules.step:
        raise DuelError(f"Cannot read {quoted(cell.strip())} as a total: this game has no halves.")
    return score


def _score(text: str) -> Points:
    return points_of(text.replace(",", "."))
