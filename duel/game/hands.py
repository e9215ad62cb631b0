"""A hand as it is known: by its cards or its total, or by what another player sees of it."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from duel.core.errors import DuelError, quoted
from duel.core.messages import setting
from duel.game.cards import (
    POINTS,
    Cards,
    Points,
    card_names,
    cards_text,
    check_held,
    check_suits,
    parse_cards,
    points_of,
)
from duel.game.rules import Rules, Seat
from duel.game.scoring import score_of

# A hand as someone names it: by its cards, or only by its total.

_TOTAL = rf"(?:(?P<before>hard|soft|total)[ :=_-]*)?(?P<score>{POINTS})(?: ?(?P<after>hard|soft))?"


class Total(NamedTuple):
    score: Points
    soft: bool | None  # None if it was not said

    def __str__(self) -> str:
        kind = {True: "soft", False: "hard", None: "a total of"}[self.soft]
        return f"{kind} {self.score}"


def parse_total(text: str, deck: Mapping[Points, int], target: Points) -> Total | None:
    """The total in "soft 18" or "16", or None for cards. A number that is a card is that card."""
    written = re.fullmatch(_TOTAL, " ".join(text.lower().split()))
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


# What a player is shown of the other's hand.
#
# With `second_sees`, that is something of the first player's finished hand. In a game of turns, a
# strategy that goes by totals is told the total of the other's face-up cards, and if it is soft.


class Seen(NamedTuple):
    """Each field is None where it was not shown."""

    bust: bool | None = None
    size: int | None = None  # the number of cards
    total: Points | None = None
    cards: Cards | None = None  # smallest first
    soft: bool | None = None  # True for face-up cards in which an ace counts high; never False

    def __str__(self) -> str:
        return self.text()

    def text(self, aces: bool = True) -> str:
        """As `parse_seen` reads it back."""
        if self.cards is not None:
            return f"cards {card_names(self.cards, aces)}"
        parts = []
        if self.total is not None:
            parts.append(f"{'soft' if self.soft else 'total'} {self.total}")
        elif self.bust is not None:
            parts.append("bust" if self.bust else "no bust")
        if self.size is not None:
            parts.append(f"{self.size} card{'s' * (self.size != 1)}")
        return ", ".join(parts)


NOTHING = Seen()
BUST = Seen(bust=True)


def shows_size(rules: Rules) -> bool:
    """Whether the number of cards is shown and can matter.

    Cards that are put back tell no more than their total, and whether they are a natural or a
    charlie.
    """
    telling = not rules.infinite or rules.natural is not None or rules.charlie is not None
    return "count" in rules.second_sees or ("cards" in rules.second_sees and telling)


def shown(rules: Rules, score: Points, size: int, cards: Cards | None) -> Seen:
    """All that the second player is shown of a finished hand. Its `cards` are smallest first."""
    sees = set(rules.second_sees)
    has_total = score <= rules.highest or not rules.bust_on  # a card may bust any total
    return Seen(
        bust=score > rules.highest if sees - {"count"} else None,
        size=size if sees & {"count", "cards"} else None,
        total=points_of(score) if sees & {"total", "cards"} and has_total else None,
        cards=cards if "cards" in sees else None,
    )


def visible(rules: Rules, score: Points, soft: bool = False) -> Seen:
    """The sight that face-up cards with this score make. All that are past the target are one.

    A soft total is a sight of its own, as the hidden cards may make the whole hand score less.
    """
    if score > rules.highest:
        return BUST
    return Seen(bust=False, total=points_of(score), soft=True if soft else None)


def as_sight(seen: Seen, rules: Rules) -> Seen:
    """What was shown, less the details that cannot change the best play.

    All busts that show as busts are one sight: standing then wins, whatever else is known.
    """
    if seen.bust:
        return BUST
    return seen if seen.cards or shows_size(rules) else seen._replace(size=None)


SEEN_FORMS = '"bust", "no bust, 3 cards", "total 18" or "cards 10 8"'
_FACT = (
    r"[\s,;]*(?:and )?(?:(?P<safe>(?:no|not)[ -]?bust(?:ed)?|stood)|(?P<bust>bust(?:ed)?)"
    r"|(?P<size>[0-9]{1,5}) ?cards?|count[ =:]*(?P<count>[0-9]{1,5})"
    rf"|soft(?: total)?[ =:]*(?P<soft>{POINTS})"
    rf"|total[ =:]*(?P<total>{POINTS})|cards[ =:]+(?P<cards>.+))"
)


def parse_seen(text: str, rules: Rules) -> Seen:
    """What someone says was shown, with all that follows from it. Nothing is "" or "any"."""
    rest = " ".join(text.lower().split())
    facts: list[Seen] = []
    while rest not in ("", "any", "*", "-", "nothing"):
        found = re.match(_FACT, rest)
        if found is None:
            raise DuelError(f"Cannot read {quoted(text)} as what was seen. Write {SEEN_FORMS}.")
        facts.append(_fact(str(found.lastgroup), found[str(found.lastgroup)], rules))
        rest = rest[found.end() :].strip(" ,;")
    merged = [{value for value in field if value is not None} for field in zip(*facts, strict=True)]
    if any(len(values) > 1 for values in merged):
        raise DuelError(f"What was seen contradicts itself: {quoted(text)}.")
    return Seen(*(next(iter(values), None) for values in merged))


def _fact(kind: str, text: str, rules: Rules) -> Seen:
    sight = {"safe": "bust", "size": "count"}.get(kind, kind)
    shown_by = {sight, "cards", "total" if sight == "bust" else sight}
    if rules.in_turns:
        if sight not in ("bust", "total", "soft"):
            raise DuelError(
                'In a game of turns, what is seen is the total of the face-up cards: "total 5", '
                '"soft 15", "total 0" if there are none, or "bust".'
            )
    elif sight == "soft":
        raise DuelError("Only a game of turns shows that a total is soft.")
    elif not shown_by.intersection(rules.second_sees):
        raise DuelError(
            "These rules do not show that: " + setting("second_sees") + f' has no "{sight}".'
        )
    if sight == "bust":
        return Seen(bust=kind == "bust")
    if sight == "count":
        return Seen(size=int(text))
    if sight in ("total", "soft"):
        total = points_of(text)
        return Seen(bust=total > rules.highest, total=total, soft=sight == "soft" or None)
    cards = tuple(sorted(parse_cards(text, rules.cards)))
    if not rules.infinite:
        check_held(cards, rules.shoe)
    score, _ = score_of(cards, rules)
    bust = score > rules.highest
    return Seen(bust, len(cards), None if bust and rules.bust_on else score, cards)


class Logged(NamedTuple):
    """What is known of one hand that somebody played."""

    cards: Cards | None  # in the order drawn; None where only a total is known
    total: Points  # the final score; one step past the target for a bust of unknown size
    seat: Seat | None
    seen: Seen

    def cut_short(self, rules: Rules) -> bool:
        """Whether the opponent's bust ended the hand before the player had stood."""
        return rules.in_turns and bool(self.seen.bust)
