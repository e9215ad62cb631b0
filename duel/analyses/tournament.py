"""Deals real hands for every pairing, and checks them against the exact figures."""

from dataclasses import dataclass

import numpy as np

from duel.analyses.engines import pairings
from duel.analyses.lineup import Strategies, checked_rules, line_up
from duel.basics.arrays import Array, Grid
from duel.basics.notebook import Shown
from duel.exact.payoffs import Payoffs
from duel.game.rules import Rules
from duel.runs import runner
from duel.simulation.verdict import ROUNDING, consistent


@dataclass(frozen=True, eq=False, kw_only=True)
class Tournament(Shown):
    """Rows sit first and columns second; every figure is the row's."""

    rules: Rules
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    hands: int  # played for each pairing: fewer than were asked for, if interrupted
    seed: int
    edge: Grid
    stderr: Grid  # of `edge`, from the hands played
    exact: Grid
    errors: Grid  # edge − exact, in the standard errors that the exact figures give
    agrees: bool  # wrongly False in under 1 tournament in 1,000
    interrupted: bool
    precision: float | None = None
    precise: bool | None = None  # whether that precision was reached
    notes: tuple[str, ...] = ()


def tournament(
    strategies: Strategies = None,
    against: Strategies = None,
    *,
    rules: Rules | None = None,
    hands: int | float | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    progress: runner.Progress | None = None,
    checkpoint: runner.File | None = None,
    precision: float | None = None,
    scheduler: str | None = None,
) -> Tournament:
    """Play `hands` hands of each strategy against each opponent, on `jobs` cores or else on all.

    The same seed gives the same numbers for any `jobs`. `progress(done, total)` is called as hands
    are played. After Ctrl-C, the result holds the hands played so far.

    The run is saved in the file `checkpoint`, and goes on from it. With a `precision`, it lasts
    until the standard errors are that small, and `hands` is a cap; without, `hands` is a million
    by default. `scheduler` is the address of a dask cluster to deal on.
    """
    rules = checked_rules(rules)
    settings = runner.checked_settings(
        "hands", hands, seed, jobs, progress, checkpoint, precision, scheduler
    )
    rows, columns, notes = line_up(strategies, against, rules)
    exact = pairings(rules, rows, columns)

    from duel.simulation import kernel
    from duel.simulation.dealing import Dealing

    payout = rules.natural or 1
    outcome = runner.follow(
        settings,
        Dealing(rules, rows, columns),
        lambda so_far: float(_edge_and_stderr(*so_far, payout)[1].max()),
    )
    played, tallies = outcome.plays, outcome.tallies
    edge, stderr = _edge_and_stderr(played, tallies, payout)
    wins = tallies[..., kernel.WIN] + tallies[..., kernel.NATURAL_WIN]
    losses = tallies[..., kernel.LOSS] + tallies[..., kernel.NATURAL_LOSS]
    exact_stderr = np.sqrt(np.maximum(exact.mean_square - exact.edge**2, ROUNDING) / played)
    names = tuple(s.name for s in rows), tuple(s.name for s in columns)
    return Tournament(
        rules=rules,
        rows=names[0],
        columns=names[1],
        hands=played,
        seed=outcome.seed,
        edge=Grid(*names, edge),
        stderr=Grid(*names, stderr),
        exact=Grid(*names, exact.edge),
        errors=Grid(*names, (edge - exact.edge) / exact_stderr),
        agrees=_agrees(exact, payout, played, edge, wins, losses),
        interrupted=outcome.interrupted,
        precision=settings.precision,
        precise=outcome.precise,
        notes=notes,
    )


def _edge_and_stderr(hands: int, tallies: Array, payout: float) -> tuple[Array, Array]:
    from duel.simulation.kernel import LOSS, NATURAL_LOSS, NATURAL_WIN, WIN

    wins, losses = tallies[..., WIN], tallies[..., LOSS]
    natural_wins, natural_losses = tallies[..., NATURAL_WIN], tallies[..., NATURAL_LOSS]
    edge = (wins - losses + payout * (natural_wins - natural_losses)) / hands
    square = (wins + losses + payout**2 * (natural_wins + natural_losses)) / hands
    return edge, np.sqrt(np.maximum(square - edge**2, 0) / max(hands - 1, 1))


def _agrees(
    exact: Payoffs, payout: float, hands: int, edge: Array, wins: Array, losses: Array
) -> bool:
    span = 2 * max(payout, 1)
    return consistent(
        hands,
        [
            (wins / hands, exact.win),
            ((hands - wins - losses) / hands, exact.draw),
            (losses / hands, exact.loss),
            (0.5 + edge / span, 0.5 + exact.edge / span),
        ],
    )
