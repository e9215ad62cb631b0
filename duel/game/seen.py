"""What a player is shown of the other's hand.

With `second_sees`, that is something of the first player's finished hand. In a game of turns, a
strategy that goes by totals is told the total of the other's face-up cards, and if it is soft.
"""

import re
from typing import NamedTuple

from duel.errors import DuelError, quoted
from duel.game.cards import Cards, card_names, check_held, parse_cards
from duel.game.deck import POINTS, Points, points_of
from duel.game.rules import Rules
from duel.game.scoring import score_of
from duel.messages import setting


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
    return Seen(
        bust=score > rules.target if sees - {"count"} else None,
        size=size if sees & {"count", "cards"} else None,
        total=points_of(score) if sees & {"total", "cards"} else None,
        cards=cards if "cards" in sees else None,
    )


def visible(rules: Rules, score: Points, soft: bool = False) -> Seen:
    """The sight that face-up cards with this score make. All that are past the target are one.

    A soft total is a sight of its own, as the hidden cards may make the whole hand score less.
    """
    if score > rules.target:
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
_FACT = re.compile(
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
        found = _FACT.match(rest)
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
        return Seen(bust=total > rules.target, total=total, soft=sight == "soft" or None)
    cards = tuple(sorted(parse_cards(text, rules.cards)))
    if not rules.infinite:
        check_held(cards, rules.shoe)
    score, _ = score_of(cards, rules)
    return Seen(score > rules.target, len(cards), score, cards)
