"""The best play over all strategies against the other seats, and the values behind advice."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np

from duel.basics.arrays import Array
from duel.errors import DuelError
from duel.exact.game import Game
from duel.exact.hands import Hands
from duel.exact.replies import ROUNDING, ActionValues, Verdicts
from duel.game.rules import Rules
from duel.game.seats import ORDINALS, SECOND, Seat
from duel.game.seen import Seen
from duel.many.lead import seen_of
from duel.many.pot import Worth
from duel.many.scope import why_not_solved
from duel.many.table import Table
from duel.solver.charting import Playbook, write_down
from duel.strategies.policy import Strategy
from duel.strategies.seated import ByHolders


class Reply(NamedTuple):
    """The best play of one seat."""

    edge: float
    strategy: Strategy
    # One, unless earlier totals are seen: then for when 1, 2, … earlier seats hold the best.
    playbooks: tuple[Playbook, ...]

    def in_seat(self, seat: Seat) -> "Reply":
        """Return the same play, with its playbooks named for a seat."""
        books = tuple(replace(book, seat=ORDINALS[seat]) for book in self.playbooks)
        return Reply(self.edge, books[0] if len(books) == 1 else self.strategy, books)


class _Charted(NamedTuple):
    """As much of a `Game` as `write_down` reads."""

    rules: Rules
    hands: tuple[Hands, Hands]
    sights: list[Seen]

    def sights_of(self, seat: Seat) -> list[Seen]:
        return self.sights


def best_edge(table: Table, seat: Seat, others: Sequence[Strategy]) -> float:
    """Return the most that any strategy gets in this seat."""
    return _best_play(table, seat, others)[0]


def best_reply(
    table: Table, seat: Seat, others: Sequence[Strategy], name: str = "best reply"
) -> Reply:
    """Return the strategy that gets the most in this seat. It stands if drawing is no better."""
    edge, margin = _best_play(table, seat, others)
    lead = np.where(np.abs(margin) > 10 * ROUNDING, margin, 0)
    leads, chance = table.leads(seat), table.worth(seat, others).chance.astype(float)
    books = []
    for holders in range(1, max(leads[-1].holders, 1) + 1):
        sights = [0, *(n for n, each in enumerate(leads) if n and each.holders == holders)]
        seen = [seen_of(table.showdown, leads[sight]) for sight in sights]
        game = cast(Game, _Charted(table.rules, (table.hands, table.hands), seen))
        anywhere = np.ones((len(margin), len(sights)), dtype=bool)
        advice = Verdicts(anywhere, anywhere, lead[:, sights], (margin * chance)[:, sights])
        books.append(write_down(name, game, min(seat, SECOND), advice.stand, advice))
    policy = ByHolders(tuple(book.chart for book in books))
    return Reply(edge, Strategy.of(name, policy), tuple(books)).in_seat(seat)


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


def _best_play(table: Table, seat: Seat, others: Sequence[Strategy]) -> tuple[float, Array]:
    """Return the best edge, and what standing gains over drawing, as [hand, sight]."""
    if reason := why_not_solved(table.rules):
        raise DuelError(reason)
    ending, busting, chance = table.worth(seat, others)
    edges = Worth(ending[..., :1].astype(float), busting[..., :1].astype(float), chance)
    standing = table.standing(edges)[..., 0]
    best, drawing = table.hands.backward(standing)
    return float((standing[0] + best[0]) @ chance.astype(float)), standing - drawing
