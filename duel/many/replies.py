"""The best play over all strategies against the other seats, and the values behind advice."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from duel.basics.arrays import Array
from duel.errors import DuelError
from duel.exact.hands import Hands
from duel.exact.replies import ROUNDING, ActionValues, Verdicts
from duel.game.rules import Rules
from duel.game.seats import ORDINALS, Seat
from duel.game.seen import Seen
from duel.many.lead import seen_of
from duel.many.pot import Figures, Worth
from duel.many.scope import why_not_solved
from duel.many.table import Table
from duel.solver.charting import Playbook, write_down
from duel.strategies.policy import Strategy
from duel.strategies.seated import ByHolders

MOST_EDGE = Figures(1, 0, 0, 0, 0)
MOST_WINS = Figures(1e-9, 1, 0, 0, 0)  # of two ways to win as often, the one with more edge


@dataclass(frozen=True, kw_only=True, repr=False)
class TablePlaybook(Playbook):
    """Where totals are seen, `rule` and `chart` are for when one earlier seat holds the best."""

    tied: tuple[Playbook, ...]  # for when 2, 3, … earlier seats hold it


class Reply(NamedTuple):
    """The best play of one seat."""

    edge: Any  # a float; in an equilibrium at an exact table, a Fraction
    strategy: TablePlaybook

    def in_seat(self, seat: Seat) -> "Reply":
        """Return the same play, named for a seat."""
        return self._replace(strategy=replace(self.strategy, seat=ORDINALS[seat]))


class _Charted(NamedTuple):
    rules: Rules
    hands: Sequence[Hands]
    sights: list[Seen]

    def sights_of(self, seat: Seat) -> list[Seen]:
        return self.sights


def best_edge(table: Table, seat: Seat, others: Sequence[Strategy]) -> float:
    """Return the most that any strategy gets in this seat."""
    return _best_play(table, seat, others)[0]


def best_reply(
    table: Table,
    seat: Seat,
    others: Sequence[Strategy],
    name: str = "best reply",
    goal: Figures = MOST_EDGE,
) -> Reply:
    """Return the strategy that gets the most in this seat. It stands if drawing is no better.

    The `goal` gives a weight to each figure, and the reply's `edge` is their weighted sum.
    """
    edge, margin = _best_play(table, seat, others, goal)
    lead = np.where(np.abs(margin) > 10 * ROUNDING, margin, 0)
    leads, chance = table.leads(seat), table.worth(seat, others).chance.astype(float)
    books = []
    for holders in range(1, max(leads[-1].holders, 1) + 1):
        sights = [0, *(n for n, each in enumerate(leads) if n and each.holders == holders)]
        seen = [seen_of(table.showdown, leads[sight]) for sight in sights]
        game = _Charted(table.rules, [table.hands] * table.rules.players, seen)
        anywhere = np.ones((len(margin), len(sights)), dtype=bool)
        advice = Verdicts(anywhere, anywhere, lead[:, sights], (margin * chance)[:, sights])
        books.append(write_down(name, game, seat, advice.stand, advice))
    alone, *tied = books
    policy = ByHolders(tuple(book.chart for book in books)) if tied else alone.chart
    whole = TablePlaybook(
        name,
        Strategy.of(name, policy).parts,
        seat=alone.seat,
        rule=alone.rule,
        exceptions=alone.exceptions,
        chart=alone.chart,
        tied=tuple(tied),
    )
    return Reply(edge, whole)


def action_values(table: Table, seat: Seat, others: Sequence[Strategy]) -> ActionValues:
    """Return what standing and hitting are worth, [hand, sight], given the sight.

    Their `chance` is therefore 1, even for a sight that these others never show.
    """
    _, margin = _best_play(table, seat, others)
    stand = table.worth(seat, others).ending[..., 0].astype(float)
    certain = np.ones_like(stand)
    safe = certain * (table.hands.hard <= table.rules.target)[:, None]
    _, next_is_safe = table.hands.backward(safe, certain)
    return ActionValues(certain, stand, stand - margin, 1 - next_is_safe)


def _best_play(
    table: Table, seat: Seat, others: Sequence[Strategy], goal: Figures = MOST_EDGE
) -> tuple[float, Array]:
    """Return the best edge, and what standing gains over drawing, as [hand, sight]."""
    if reason := why_not_solved(table.rules):
        raise DuelError(reason)
    ending, busting, chance = table.worth(seat, others)
    counted = np.flatnonzero(goal)
    figures = (each[..., counted].astype(float) for each in (ending, busting))
    standing = table.standing(Worth._make([*figures, chance])) @ np.array(goal)[counted]
    best, drawing = table.hands.backward(standing)
    return float((standing[0] + best[0]) @ chance.astype(float)), standing - drawing
