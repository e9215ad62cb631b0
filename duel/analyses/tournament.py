"""Deals real hands for every pairing, and checks them against the exact figures."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from duel.analyses.lineup import rows_and_columns
from duel.analyses.options import STANDARD, Columns, GameRules, Rows
from duel.core.arrays import Array, Grid, Payoffs
from duel.core.options import Option, checked
from duel.core.results import Shown
from duel.core.status import Progress
from duel.engines.choose import dealing_job, engine_for, usual_hands
from duel.engines.interface import everyone
from duel.game.rules import FIRST, Rules
from duel.simulation.dealing import ROUNDING, consistent, tallied
from duel.simulation.runs import runner
from duel.simulation.runs.settings import (
    Checkpoint,
    Jobs,
    Precision,
    RunSettings,
    Scheduler,
    Seed,
    how_many,
)

_INTERVAL = 1.96  # standard errors to each side, for 95%
_UNSEEN = 3  # a result that n hands never gave may yet have a chance of 3/n, at 95%


@dataclass(frozen=True, eq=False, kw_only=True)
class Tournament(Shown):
    """Rows sit first, and all the other seats play the column; every figure is the row's."""

    rules: Rules
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    hands: int  # played for each pairing: fewer than were asked for, if interrupted
    seed: int
    edge: Grid
    stderr: Grid  # of `edge`, from the hands played
    low: Grid  # this and the next are the ends of the 95% interval of `edge`
    high: Grid
    exact: Grid | None  # this and the next two are None at a table that has no exact figures
    errors: Grid | None  # edge − exact, in the standard errors that the exact figures give
    agrees: bool | None  # wrongly False in under 1 tournament in 1,000
    interrupted: bool
    precision: float | None = None
    precise: bool | None = None  # whether that precision was reached
    notes: tuple[str, ...] = ()
    within: float | None = None  # the most that `exact` is off by; `agrees` allows for it

    @property
    def furthest_off(self) -> tuple[str, str] | None:
        """The row and the column of the largest error, if there are exact figures."""
        if self.errors is None:
            return None
        row, column = divmod(int(np.abs(self.errors.array).argmax()), len(self.columns))
        return self.rows[row], self.columns[column]


@checked
def tournament(
    strategies: Rows = None,
    against: Columns = None,
    *,
    rules: GameRules = STANDARD,
    hands: Annotated[
        int | None,
        Option(
            how_many, "Hands or races for each pairing, 1e6 by default; with a precision, a cap."
        ),
    ] = None,
    seed: Seed = None,
    jobs: Jobs = None,
    progress: Progress = None,
    checkpoint: Checkpoint = None,
    precision: Precision = None,
    scheduler: Scheduler = None,
) -> Tournament:
    """Play `hands` hands of each strategy against each opponent, on `jobs` cores or else on all.

    The same seed gives the same numbers for any `jobs`. `progress(done, total)` is called as hands
    are played. After Ctrl-C, the result holds the hands played so far.

    The run is saved in the file `checkpoint`, and goes on from it. With a `precision`, it lasts
    until the standard errors are that small, and `hands` is a cap; without, `hands` is a million
    by default, or fewer for a large table of races. `scheduler` is the address of a dask cluster
    to deal on.
    """
    rows, columns, notes = rows_and_columns(strategies, against, rules)
    if hands is None and precision is None:
        hands = usual_hands(rules, len(rows) * len(columns))
    settings = RunSettings("hands", hands, seed, jobs, progress, checkpoint, precision, scheduler)
    engine = engine_for(rules, [*rows, *columns])
    exact, within = None, None
    if reason := engine.why_simulated:
        notes = (reason, *notes)
    else:
        scores = engine.figures(FIRST, rows, [everyone(column, rules) for column in columns])
        exact, within, notes = scores.figures, scores.accuracy.within, (*notes, *scores.notes())

    def figures(tallies: Array) -> tuple[Payoffs, Array]:
        by_seat = tallies.reshape(len(rows), len(columns), -1, tallies.shape[-1])
        return tallied(rules, by_seat[:, :, FIRST])

    outcome = runner.run_job(
        settings,
        dealing_job(rules, rows, columns, check_gaps=exact is None),
        lambda so_far: float(figures(so_far.tallies)[1].max()),
    )
    played, (dealt, stderr) = outcome.plays, figures(outcome.tallies)
    names = tuple(s.name for s in rows), tuple(s.name for s in columns)
    low, high = _interval(rules, played, dealt.edge, stderr)
    return Tournament(
        rules=rules,
        rows=names[0],
        columns=names[1],
        hands=played,
        seed=outcome.seed,
        edge=Grid(*names, dealt.edge),
        stderr=Grid(*names, stderr),
        low=Grid(*names, low),
        high=Grid(*names, high),
        exact=Grid(*names, exact.edge) if exact else None,
        errors=Grid(*names, _errors(played, dealt, exact)) if exact else None,
        agrees=exact and _agrees(rules, played, dealt, _nearest(dealt, exact, within or 0)),
        within=within,
        interrupted=outcome.interrupted,
        precision=settings.precision,
        precise=outcome.precise,
        notes=notes,
    )


def _extremes(rules: Rules) -> tuple[float, float]:
    """The worst loss and the best win in one hand."""
    stake = max(rules.natural or 1, 1)
    return -stake, (rules.players - 1) * stake


def _interval(rules: Rules, hands: int, edge: Array, stderr: Array) -> tuple[Array, Array]:
    """The 95% interval. A few hands that all end alike have no spread, yet prove little."""
    worst, best = _extremes(rules)
    unseen = min(_UNSEEN / hands, 1)
    low = np.minimum(edge - _INTERVAL * stderr, edge + unseen * (worst - edge))
    high = np.maximum(edge + _INTERVAL * stderr, edge + unseen * (best - edge))
    return np.maximum(low, worst), np.minimum(high, best)


def _nearest(dealt: Payoffs, computed: Payoffs, within: float) -> Payoffs:
    """The figures nearest to those dealt, among all that are `within` of those computed."""
    both = zip(dealt, computed, strict=True)
    return Payoffs(*(np.clip(seen, known - within, known + within) for seen, known in both))


def _errors(hands: int, dealt: Payoffs, exact: Payoffs) -> Array:
    variance = np.maximum(exact.mean_square - exact.edge**2, ROUNDING)
    errors: Array = (dealt.edge - exact.edge) / np.sqrt(variance / hands)
    return errors


def _agrees(rules: Rules, hands: int, dealt: Payoffs, exact: Payoffs) -> bool:
    worst, best = _extremes(rules)
    span, even = best - worst, 1 / rules.players
    return consistent(
        hands,
        [
            (dealt.win, exact.win),
            (dealt.draw, exact.draw),
            (dealt.loss, exact.loss),
            (even + dealt.edge / span, even + exact.edge / span),
        ],
    )
