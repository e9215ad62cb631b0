"""The figures of fixed strategies at any table: exact where they can be, and otherwise dealt."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from duel.analyses.lineup import Strategies, gathered, line_up, resolve
from duel.analyses.pairings import each_seat, seat_pairings, seats_are_alike, why_dealt
from duel.basics.arrays import Array
from duel.errors import DuelError
from duel.exact.payoffs import Payoffs
from duel.game.rules import Rules
from duel.game.seats import FIRST, Seat
from duel.messages import setting
from duel.runs.settings import RunSettings
from duel.strategies.policy import Strategy
from duel.strategies.seated import BySeat, in_seat

DEFAULT_SEED = 1  # so that a command repeats
_MOST_HANDS, _FEWEST_HANDS = 1_000_000, 10_000  # by default
_CARDS_TO_DEAL = 800_000_000  # by default; a few seconds' work


class Dealt(NamedTuple):
    """How figures that are not exact were found."""

    stderr: Array  # of each edge
    hands: int  # for each pairing
    seed: int
    reason: str

    def note(self, figures: str = "These figures") -> str:
        spread = f"The standard error of an edge is at most {self.stderr.max():.2%}."
        return (
            f"{figures} are simulated, not exact: {self.hands:,} hands each, with seed "
            f"{self.seed}. "
            f"{spread if self.stderr.any() else 'Seats that are alike are even.'} " + self.reason
        )


class Scores(NamedTuple):
    figures: Payoffs
    dealt: Dealt | None  # None if the figures are exact


def scores(
    rules: Rules,
    seat: Seat,
    players: Sequence[Strategy],
    opponents: Sequence[Strategy],
    fractions: bool = False,
    hands: int | None = None,
    seed: int | None = None,
) -> Scores:
    """The figures of players in this seat, as [player, opponent]. All the others play the opponent.

    `hands` and `seed` matter only if the figures are dealt.
    """
    own, fields = [in_seat(player, seat) for player in players], fields_of(rules, seat, opponents)
    # Where all the seats play alike under rules that favour none, each has an edge of exactly 0.
    even = np.zeros((len(own), len(fields)), dtype=bool)
    if rules.players > 2:
        even[:] = [[_like(rules, [one, *field], 0).all() for field in fields] for one in own]
    if not (reason := _why_dealt(rules, [*players, *opponents], fractions)):
        figures = seat_pairings(rules, seat, players, opponents, fractions=fractions)
        if not fractions:
            figures = figures._replace(edge=np.where(even, 0.0, figures.edge))
        return Scores(figures, None)
    tallies, played, seed = _deal(rules, seat, own, fields, hands, seed)
    pooled = np.where(even[..., None], tallies.sum(axis=2), tallies[:, :, seat])
    figures, stderr = tallied(rules, pooled)
    edge, stderr = np.where(even, 0.0, (figures.edge, stderr))
    return Scores(figures._replace(edge=edge), Dealt(stderr, played, seed, reason))


def seat_scores(
    rules: Rules,
    seated: Sequence[Strategy],
    fractions: bool = False,
    hands: int | None = None,
    seed: int | None = None,
) -> Scores:
    """As `scores`, but as [seat], when each seat plays its own strategy."""
    seated = [in_seat(strategy, seat) for seat, strategy in enumerate(seated)]
    alike = np.array([_like(rules, seated, seat) for seat in range(rules.players)])
    if not (reason := _why_dealt(rules, seated, fractions)):
        figures = Payoffs(*(x[alike.argmax(axis=1)] for x in each_seat(rules, seated, fractions)))
        if alike.all() and not fractions:
            figures = figures._replace(edge=np.zeros(rules.players))
        return Scores(figures, None)
    tallies, played, seed = _deal(rules, FIRST, seated[:1], [seated[1:]], hands, seed)
    figures, _ = tallied(rules, alike @ tallies[0, 0])
    if alike.all():
        figures = figures._replace(edge=np.zeros(rules.players))
    # Seats that are alike share their hands. Their mean is at least as precise as one of them, and
    # as the other seats' sum, which is minus theirs.
    _, single = tallied(rules, tallies[0, 0])
    stderr = np.minimum(alike @ single, ~alike @ single) / alike.sum(axis=1)
    return Scores(figures, Dealt(stderr, played, seed, reason))


def _like(rules: Rules, seated: Sequence[Strategy], seat: Seat) -> Array:
    """Which seats must get the same figures as this one, at a table of three or more."""
    if rules.players == 2 or not seats_are_alike(rules, seated):
        return np.array([other == seat for other in range(len(seated))])
    return np.array([each.parts == seated[seat].parts for each in seated])


def fields_of(rules: Rules, seat: Seat, opponents: Sequence[Strategy]) -> list[list[Strategy]]:
    """For each opponent, what it plays in each of the other seats."""
    others = [other for other in range(rules.players) if other != seat]
    return [[in_seat(opponent, other) for other in others] for opponent in opponents]


def tallied(rules: Rules, tallies: Array) -> tuple[Payoffs, Array]:
    """The figures and the edge's standard error, from the simulator's counts of each result."""
    players, payout = rules.players, rules.natural or 1
    shared = [players / sharers - 1 for sharers in range(players, 0, -1)]
    gains = np.array([-payout, -1, *shared, payout * (players - 1)])
    hands = tallies.sum(axis=-1)
    edge, square = tallies @ gains / hands, tallies @ gains**2 / hands
    loss, draw, win = (part.sum(axis=-1) / hands for part in np.split(tallies, [2, -2], axis=-1))
    stderr = np.sqrt(np.maximum(square - edge**2, 0) / np.maximum(hands - 1, 1))
    return Payoffs(edge, win, draw, loss, square), stderr


def rows_and_columns(
    strategies: Strategies, against: Strategies, rules: Rules
) -> tuple[list[Strategy], list[Strategy], tuple[str, ...]]:
    """As `line_up`; but a column such as `optimal` is read anew for each seat that plays it."""
    strategies, against = gathered(strategies), gathered(against)
    rows, columns, notes = line_up(strategies, against, rules)
    if rules.players == 2 or rules.symmetric or not (against or strategies):
        return rows, columns, notes
    later = [resolve(against or strategies, rules, seat) for seat in range(2, rules.players)]
    columns = [
        second
        if all(other.parts == second.parts for other in rest)
        else BySeat(second.name, second.parts, (second, second, *rest))
        for second, *rest in zip(columns, *later, strict=True)
    ]
    return rows, columns, notes


def _why_dealt(rules: Rules, strategies: Sequence[Strategy], fractions: bool) -> str | None:
    reason = why_dealt(rules, strategies, fractions)
    if reason and fractions:
        raise DuelError(
            reason,
            field="fractions",
            hint="Without " + setting("fractions") + ", these strategies can still be scored.",
        )
    return reason


def _deal(
    rules: Rules,
    seat: Seat,
    players: Sequence[Strategy],
    fields: Sequence[Sequence[Strategy]],
    hands: int | None,
    seed: int | None,
) -> tuple[Array, int, int]:
    """The tallies, the number of hands and the seed."""
    from duel.runs import runner
    from duel.simulation.table_dealing import TableDealing

    job = TableDealing(rules, seat, players, fields)
    job.dealer.check_no_gaps()
    if hands is None:
        affordable = int(float(f"{_CARDS_TO_DEAL / job.work:.1g}"))
        hands = min(max(affordable, _FEWEST_HANDS), _MOST_HANDS)
    seed = DEFAULT_SEED if seed is None else seed
    outcome = runner.follow(RunSettings("hands", hands, seed), job)
    if outcome.interrupted:
        raise KeyboardInterrupt
    return outcome.tallies, outcome.plays, outcome.seed
