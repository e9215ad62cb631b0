"""Reads the value of one rule. Each function gives it back in its one standard form."""

import math
from collections.abc import Iterable, Mapping
from numbers import Real

from duel.basics.checks import one_of, whole
from duel.errors import DuelError, quoted
from duel.game.deck import Deck, Points, as_points

SIGHTS = ("bust", "count", "total", "cards")

MAX_TARGET = 2_000
MAX_VALUES = 1_000
MAX_CARD_RULE = 100
MAX_DECK_SIZE = 10**9


def checked_points(key: str, value: object) -> Points:
    """A card's value or a target: a whole number, or one that ends in a half."""
    points = as_points(value)
    if points is None or not 0 < points <= MAX_TARGET:
        raise DuelError(
            f"{key} must be a whole number or a half, from 0.5 to {MAX_TARGET:,}; "
            f"not {quoted(value)}."
        )
    return points


def checked_deck(cards: object) -> Deck:
    if not isinstance(cards, Mapping):
        raise DuelError("cards must be a table of value = copies, such as { 1 = 4, 2 = 4 }.")
    copies: dict[Points, int] = {}
    for key, count in cards.items():
        if isinstance(count, Mapping):  # TOML takes 0.5 without quotes for a table within a table
            raise DuelError('In cards, put a half in quotes, such as { "0.5" = 12 }.')
        ends = key.split("..", 1) if isinstance(key, str) else [key]
        low, high = (checked_points("A value in cards", end) for end in (ends[0], ends[-1]))
        if low > high:
            raise DuelError(f"In cards, the range {quoted(key)} runs backwards.")
        if (high - low) % 1:
            raise DuelError(f"In cards, the range {quoted(key)} must go up by whole points.")
        values = [low + more for more in range(int(high - low) + 1)]
        if not copies.keys().isdisjoint(values):
            raise DuelError(f"cards gives one value twice, at {quoted(key)}.")
        count = whole(f"The number of copies of {key} in cards", count, 0, MAX_DECK_SIZE)
        copies.update(dict.fromkeys(values, count))
        if len(copies) > MAX_VALUES:
            raise DuelError(f"cards has over {MAX_VALUES:,} values, which is the most.")
    if not any(copies.values()):
        raise DuelError("cards is empty: the deck needs at least one card.")
    return Deck({value: count for value, count in copies.items() if count})


def checked_face_down(value: object) -> int | str:
    if str(value).strip().lower() == "all":
        return "all"
    try:
        return whole("face_down", value, 0, MAX_CARD_RULE)
    except DuelError:
        raise DuelError(
            f'face_down must be "all", or a number of cards from 0 to {MAX_CARD_RULE}; '
            f"not {quoted(value)}."
        ) from None


def checked_sights(sees: object) -> tuple[str, ...]:
    if isinstance(sees, str):
        sees = [] if sees.strip().lower() in ("none", "nothing") else sees.replace(",", " ").split()
    if not isinstance(sees, Iterable) or isinstance(sees, Mapping):
        raise DuelError(f"second_sees must be a list of {', '.join(SIGHTS)}; not {quoted(sees)}.")
    named = {one_of("second_sees", sight, SIGHTS) for sight in sees}
    return tuple(sight for sight in SIGHTS if sight in named)


def checked_payout(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or value <= 0 or not value <= 1000:
        raise DuelError(
            f"natural must be a payout above 0 and up to 1,000, such as 1.5; not {quoted(value)}."
        )
    return float(value) if math.modf(float(value))[0] else int(float(value))
