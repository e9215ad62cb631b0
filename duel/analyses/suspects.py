"""The mistakes that simulators make, and the table that each would give."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from duel.basics.arrays import Floats
from duel.engines.choose import pairings
from duel.errors import DuelError
from duel.exact.payoffs import Payoffs
from duel.game.rules import Rules
from duel.strategies.policy import Strategy
from duel.strategies.totals import Limit


class Suspect(NamedTuple):
    """A cause, with the mean and the variance of one hand in each cell."""

    cause: str
    mean: Floats
    variance: Floats

    @classmethod
    def of(cls, cause: str, cells: Payoffs) -> "Suspect":
        return cls(cause, cells.edge, cells.mean_square - cells.edge**2)


def suspects(
    rules: Rules, rows: Sequence[Strategy], columns: Sequence[Strategy]
) -> Iterator[Suspect]:
    """Every single mistake that can be made under these rules, the commonest first."""
    table = cache(lambda game: pairings(game, rows, columns))
    with suppress(DuelError):
        yield _unequal_busts_lose(rules, table)
    for cause, changes in _other_rules(rules):
        with suppress(DuelError):  # the change contradicts the rules, or makes too large a game
            if (game := replace(rules, **changes)) != rules:
                yield Suspect.of(cause, table(game))
    right = table(rules)
    yield Suspect.of("sign-flipped", right._replace(edge=-right.edge))
    yield Suspect("wins-only", right.win, right.win * (1 - right.win))
    decided = (1 - right.draw).clip(1e-9)
    mean = right.edge / decided
    yield Suspect("draws-left-out", mean, (right.mean_square / decided - mean**2) / decided)
    later = [[_one_later(strategy, rules) for strategy in side] for side in (rows, columns)]
    yield Suspect.of("hits-on-limit", pairings(rules, later[0], later[1]))


def _other_rules(rules: Rules) -> Iterator[tuple[str, dict[str, Any]]]:
    yield "double-bust-loses", {"both_bust": "second"}
    yield "tie-first", {"tie": "first"}
    yield "tie-second", {"tie": "second"}
    cards = dict(rules.cards)
    if rules.soft_cards:
        yield "aces-low", {"ace_bonus": 0}
        high = {value: copies for value, copies in cards.items() if value != 1}
        high[1 + rules.ace_bonus] = high.get(1 + rules.ace_bonus, 0) + cards[1]
        yield "aces-high", {"cards": high, "ace_bonus": 0}
    yield "cards-put-back", {"decks": "inf"}
    yield "one-deck", {"decks": 1}
    if rules.shared:
        yield "separate-decks", {"separate_decks": True}
    yield "tie-first", {"tie": "first", "both_bust": "first"}
    yield "tie-second", {"tie": "second", "both_bust": "second"}
    yield "tie-draws", {"tie": "draw"}
    yield "double-bust-wins", {"both_bust": "first"}
    yield "double-bust-closer", {"both_bust": "closer"}
    yield "double-bust-draws", {"both_bust": "draw"}
    for decks in (rules.decks, "inf"):
        yield "values-equally-likely", {"cards": dict.fromkeys(cards, 4), "decks": decks}
    for payout in (1, 1.5, None):
        yield "naturals", {"natural": payout}


def _unequal_busts_lose(rules: Rules, table: Callable[[Rules], Payoffs]) -> Suspect:
    """Equal totals are tested for first, so only two busts that differ go against the row."""
    loses, closer = (table(replace(rules, both_bust=way)) for way in ("second", "closer"))
    level = closer.draw - loses.draw
    cells = loses._replace(edge=loses.edge + level, mean_square=loses.mean_square - level)
    return Suspect.of("double-bust-loses", cells)


def _one_later(strategy: Strategy, rules: Rules) -> Strategy:
    """The strategy of a program that draws while its score is at most the limit."""
    parts = (
        (weight, Limit(p.hard + rules.step, p.soft + rules.step) if isinstance(p, Limit) else p)
        for weight, p in strategy.parts
    )
    return Strategy(strategy.name, tuple(parts))
