"""What each card is worth to the player, and how well counting systems track that."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Annotated, Any

import numpy as np

from duel.casino.analyses.options import STANDARD, TableRules, counting_system
from duel.casino.counting import SYSTEMS, System, countable, parse_system
from duel.casino.rules import Rules
from duel.casino.table import CasinoTable, check_finishes, dealt_from, table_of
from duel.casino.values import edges_less_one, evaluate, perfect_play
from duel.core.arrays import Array
from duel.core.errors import DuelError
from duel.core.options import Option, checked
from duel.core.results import Shown
from duel.game.cards import card_names

_TEN = 9
_EDGES_KEPT = 64
_SHARES_OF_TENS = (0.15, 0.2, 0.25, 0.35, 0.4, 0.45, 0.5)


@dataclass(frozen=True, kw_only=True)
class Correlations:
    """Of a system's tags with the effects of removal on a bet, and on insurance."""

    betting: float
    insurance: float | None  # None where both dealer cards show


@dataclass(frozen=True, kw_only=True)
class TensPoint:
    """The shoe with tens added or taken out, played perfectly."""

    tens: int
    share: float
    player_edge: float


class _OnFirstUse:
    """The default of a field that comes of the curve by tens, which takes ten more analyses."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __set__(self, result: "Removal", value: object) -> None:
        if value is not self:
            vars(result)[self.name] = value

    def __get__(self, result: "Removal | None", owner: type) -> Any:
        if result is None:
            return self
        if self.name not in vars(result):
            found = _by_tens(table_of(result.rules), result.player_edge)
            vars(result)[self.name] = found[self.name]
        return vars(result)[self.name]


def _on_first_use() -> Any:
    return _OnFirstUse()


@dataclass(frozen=True, eq=False, kw_only=True)
class Removal(Shown):
    """What taking one card out of the shoe does to the player's edge."""

    rules: Rules
    player_edge: float  # of the full shoe
    effects: Mapping[str, float]  # card → change in that with one gone, keeping the same play
    correlations: Mapping[str, Correlations]
    tens: tuple[TensPoint, ...] = _on_first_use()
    # The share of tens above which the player is ahead; None if it is out of range.
    turning_share: float | None = _on_first_use()

    @property
    def starting_share(self) -> float:
        """The share of tens in the full shoe."""
        return self.rules.shoe[10] / sum(self.rules.shoe.values())


@checked
def removal(
    *,
    rules: TableRules = STANDARD,
    system: Annotated[System | None, Option(counting_system, "Rate your own tags too.")] = None,
) -> Removal:
    """Return the exact effects of removal, and ratings of the named systems and of `system`."""
    rules = countable(rules)
    systems = [*map(parse_system, SYSTEMS), *filter(None, [system])]
    table = table_of(rules)
    full, copies = perfect_play(table), table.hands.copies
    held = np.flatnonzero(copies)
    for card in held:
        check_finishes(rules, copies - (np.arange(10) == card))
    effects = np.where(copies > 0, edges_less_one(table, full.play) - full.edge, 0)
    insurance = 1.0 - (np.arange(10) == _TEN)
    return Removal(
        rules=rules,
        player_edge=full.edge,
        effects={card_names([int(card) + 1]): float(effects[card]) for card in held},
        correlations={
            each.name: Correlations(
                betting=_correlation(each, effects, copies),
                insurance=None if rules.exposed else _correlation(each, insurance, copies),
            )
            for each in systems
        },
    )


@lru_cache(_EDGES_KEPT)
def _edge_with_tens(rules: Rules, tens: int) -> float:
    """Return the player's edge with perfect play, if the shoe held this many tens."""
    hands = table_of(rules).hands
    return evaluate(
        CasinoTable(rules, dealt_from(hands, np.append(hands.copies[:_TEN], tens)))
    ).edge


def _correlation(system: System, effects: Array, copies: Array) -> float:
    """Return the correlation of tags and effects over the shoe's cards; 0 if either is constant."""
    cards = np.repeat([system.tags, effects.tolist()], copies.astype(int), axis=1)
    return float(np.corrcoef(cards)[0, 1]) if np.ptp(cards, axis=1).all() else 0.0


def _by_tens(table: CasinoTable, full_edge: float) -> dict[str, object]:
    """Return the edges of shoes that differ only in tens, and the share at which the edge is 0."""
    copies = table.hands.copies
    others, edges = int(copies[:_TEN].sum()), {int(copies[_TEN]): full_edge}

    def add(tens: int) -> None:
        if tens not in edges:
            edges[tens] = _edge_with_tens(table.rules, tens)

    def share(tens: float) -> float:
        return tens / (tens + others)

    for wanted in _SHARES_OF_TENS:
        with suppress(DuelError):  # that shoe would be too small
            add(round(others * wanted / (1 - wanted)))
    turning = None
    while turns := [(a, b) for a, b in pairwise(sorted(edges)) if edges[a] <= 0 < edges[b]]:
        low, high = turns[-1]
        guess = low + (high - low) * edges[low] / (edges[low] - edges[high])
        if high == low + 1:
            turning = share(guess)
            break
        add(min(max(round(guess), low + 1), high - 1))
    points = (TensPoint(tens=n, share=share(n), player_edge=edges[n]) for n in sorted(edges))
    return {"tens": tuple(points), "turning_share": turning}
