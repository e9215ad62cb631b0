"""Reads the values of rules that have a form of their own: a target, a deck, sights, a payout."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from duel.core.errors import DuelError, quoted
from duel.core.messages import setting
from duel.core.options import number, one_of, refusal, whole
from duel.game.cards import Deck, Points, as_points

MAX_TARGET = 2_000
MAX_VALUES = 1_000
MAX_DECK_SIZE = 10**9

SIGHT_WORDS = {
    "bust": "A bust",
    "count": "How many cards",
    "total": "The total",
    "cards": "The cards",
}
SIGHTS = tuple(SIGHT_WORDS)


def read_target(name: str, given: object) -> Points | str:
    if str(given).strip().lower() == "none":
        return "none"
    points = as_points(given)
    if points is None or not 0 < points <= MAX_TARGET:
        wanted = f'a whole number or a half, from 0.5 to {MAX_TARGET:,}, or "none"'
        raise refusal(name, wanted, given)
    return points


def read_deck(name: str, given: object) -> Deck:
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
    points = as_points(given)
    if points is None or points > MAX_TARGET:
        raise DuelError(
            "A value in "
            + setting("cards")
            + f" must be a whole number or a half, from 0 to {MAX_TARGET:,}; not {quoted(given)}."
        )
    return points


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


def read_sights(name: str, given: object) -> tuple[str, ...]:
    if isinstance(given, str):
        nothing = given.strip().lower() in ("none", "nothing")
        given = [] if nothing else given.replace(",", " ").split()
    if not isinstance(given, Iterable) or isinstance(given, Mapping):
        raise refusal(name, f"a list of {', '.join(SIGHTS)}", given)
    named = {one_of(*SIGHTS)(name, sight) for sight in given}
    return tuple(sight for sight in SIGHTS if sight in named)


def read_payout(name: str, given: object) -> float:
    payout: float = number(1e-9, 1000, "a payout above 0 and up to 1,000, such as 1.5")(name, given)
    return payout if payout % 1 else int(payout)
