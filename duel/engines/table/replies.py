"""The best play over all strategies against the other seats, and the values behind advice.

The table may be exact or simulated. Figures come by batch: their mean is the estimate, and
`standard_error` is found from their spread. An exact table has one batch.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from duel.core.arrays import Array, is_too_close, standard_error
from duel.core.errors import DuelError
from duel.engines.exact.hands import Hands
from duel.engines.exact.replies import ROUNDING, ActionValues, Verdicts
from duel.engines.solver.charting import Playbook, write_down
from duel.engines.table.scope import why_no_values
from duel.engines.table.table import Endings, Seating
from duel.engines.table.worth import LOST, Figures, Lead, seen_of
from duel.game.hands import Seen
from duel.game.policy import ByHolders, Strategy
from duel.game.rules import ORDINALS, Rules, Seat

if TYPE_CHECKING:
    from duel.engines.table.simulated import SimulatedTable

_SHARING_MOVES = 0.02  # about how far sharing the deck moves what standing gains over drawing

MOST_EDGE = Figures(1, 0, 0, 0, 0)
MOST_WINS = Figures(1e-9, 1, 0, 0, 0)  # of two ways to win as often, the one with more edge


@dataclass(frozen=True, kw_only=True, repr=False)
class TablePlaybook(Playbook):
    """Where totals are seen, `rule` and `chart` are for when one earlier seat holds the best."""

    tied: tuple[Playbook, ...]  # for when 2, 3, … earlier seats hold it


class TableReply(NamedTuple):
    """The best play of one seat."""

    edge: Any  # a float; in an equilibrium at an exact table, a Fraction
    strategy: TablePlaybook

    def in_seat(self, seat: Seat) -> "TableReply":
        """Return the same play, named for a seat."""
        return self._replace(strategy=replace(self.strategy, seat=ORDINALS[seat]))


class _Charted(NamedTuple):
    rules: Rules
    hands: Sequence[Hands]
    sights: list[Seen]

    def sights_of(self, seat: Seat) -> list[Seen]:
        return self.sights


def draws_on(hands: Hands, stand: Array, hit: Array, lost: float = -1) -> Array:
    """Return whether to draw, [hand, sight]: it is better, or standing is a certain loss."""
    hopeless = (stand <= lost + ROUNDING) & (hands.score < hands.rules.highest)[:, None]
    better = hit - stand > np.where(hopeless, -ROUNDING, ROUNDING)
    return np.asarray(hands.chooses[:, None] & better)


def scores_of(
    table: Seating,
    seat: Seat,
    players: Sequence[Strategy],
    others: Sequence[Strategy],
    goal: Figures = MOST_EDGE,
) -> Array:
    """Return what each of some players gets in this seat, as [player, batch]."""
    endings = table.endings(seat, others, goal, table.leads(seat))
    paid = table.over_bust(endings.ending, endings.busting) * endings.chance[:, None]
    scores = np.array([np.tensordot(table.plan(player, seat), paid) for player in players])
    return np.asarray(scores - _luck(table, seat, others, endings) * (goal == MOST_EDGE))


def best_edges(table: Seating, seat: Seat, others: Sequence[Strategy]) -> Array:
    """Return the most that any strategy gets in this seat, by batch."""
    endings = _endings(table, seat, others, MOST_EDGE, table.leads(seat))
    return np.asarray(_best_play(table, endings)[0] - _luck(table, seat, others, endings))


def best_edge(table: Seating, seat: Seat, others: Sequence[Strategy]) -> float:
    return float(best_edges(table, seat, others).mean())


def best_reply(
    table: Seating,
    seat: Seat,
    others: Sequence[Strategy],
    name: str = "best reply",
    goal: Figures = MOST_EDGE,
) -> TableReply:
    """Return the strategy that gets the most in this seat. It stands if drawing is no better.

    It never stands on a certain loss below the target. The `goal` gives a weight to each figure,
    and the reply's `edge` is their weighted sum.
    """
    leads = table.leads(seat)
    endings = _endings(table, seat, others, goal, leads)
    edges, margins = _best_play(table, endings)
    edge, margin, chance = float(edges.mean()), margins.mean(axis=-1), endings.chance
    lead, stand = margin, endings.ending.mean(axis=-1)
    if table.deals:
        guess = cast("SimulatedTable", table).independent_endings(seat, others, goal)
        lead, stand = _with_guess(margins, endings, _best_play(table, guess)[1], guess)
    lead = np.where(np.abs(lead) > 10 * ROUNDING, lead, 0)
    stands = ~draws_on(table.hands, stand, stand - lead, float(LOST @ goal))
    books = []
    for holders in range(1, max(leads[-1].holders, 1) + 1):
        sights = [0, *(n for n, each in enumerate(leads) if n and each.holders == holders)]
        seen = [seen_of(table.showdown, leads[sight]) for sight in sights]
        game = _Charted(table.rules, [table.hands] * table.rules.players, seen)
        anywhere = np.ones((len(margin), len(sights)), dtype=bool)
        advice = Verdicts(anywhere, anywhere, lead[:, sights], (margin * chance)[:, sights])
        books.append(write_down(name, game, seat, stands[:, sights], advice))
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
    return TableReply(edge, whole)


def action_values(
    table: Seating, seat: Seat, others: Sequence[Strategy], leads: Sequence[Lead] | None = None
) -> ActionValues:
    """Return what standing and hitting are worth after some leads, as [hand, lead, batch].

    Their `chance` is the `odds` of `Endings`, so it is about 1 even for a lead that is never shown.
    """
    endings = _endings(table, seat, others, MOST_EDGE, leads or table.leads(seat))
    _, margin = _best_play(table, endings)
    stand, odds = endings.ending, endings.odds
    safe = odds.reshape(len(odds), -1) * (table.hands.hard <= table.rules.highest)[:, None]
    _, next_is_safe = table.hands.backward(safe, np.ones_like(safe))
    return ActionValues(odds, stand, stand - margin, odds - next_is_safe.reshape(odds.shape))


def _endings(
    table: Seating, seat: Seat, others: Sequence[Strategy], goal: Figures, leads: Sequence[Lead]
) -> Endings:
    if reason := why_no_values(table.rules):
        raise DuelError(reason)
    return table.endings(seat, others, goal, leads)


def _best_play(table: Seating, endings: Endings) -> tuple[Array, Array]:
    """Return the best edge by batch, and what standing gains over drawing: [hand, sight, batch].

    Each batch is played by the choices that the other batches favour. Choices made on the same
    deals would favour luck, and flatter drawing.
    """
    standing = table.over_bust(endings.ending, endings.busting)
    shape, stand = standing.shape, None
    if shape[-1] > 1:
        rest = (standing.sum(axis=-1, keepdims=True) - standing).reshape(len(standing), -1)
        stand = rest >= table.hands.backward(rest)[1]
    best, drawing = table.hands.backward(standing.reshape(len(standing), -1), stand)
    edges = endings.chance @ (standing[0] + best[0].reshape(shape[1:]))
    return edges, standing - drawing.reshape(shape)


def _with_guess(
    margins: Array, endings: Endings, guessed_margins: Array, guess: Endings
) -> tuple[Array, Array]:
    """Return what standing gains over drawing, and what it is worth, for writing a chart.

    Where the deals leave a choice in doubt, they are weighed with a guess, each by its precision.
    Otherwise every rare hand would be an exception that is only luck.
    """
    odds = endings.odds.mean(axis=-1)
    known, given = odds > 0, np.where(odds > 0, odds, 1)
    lead, error = margins.mean(axis=-1) / given, standard_error(margins) / given
    trust = known / (1 + (error / _SHARING_MOVES) ** 2 * is_too_close(lead, error))
    stand = np.where(known, endings.ending.mean(axis=-1) / given, guess.ending[..., 0])
    return trust * lead + (1 - trust) * guessed_margins[..., 0], stand


def _luck(table: Seating, seat: Seat, others: Sequence[Strategy], endings: Endings) -> Array:
    """Return by batch the edge of one more player like the others, where it is known to be 0."""
    alike = table.rules.symmetric and all(each.parts == others[0].parts for each in others)
    if not (table.deals and alike):
        return np.zeros(1)
    paid = table.over_bust(endings.ending, endings.busting)
    return np.tensordot(table.plan(others[0], seat), paid)
