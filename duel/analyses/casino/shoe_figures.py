"""Turns the tallies of a run of shoes into edges, with their standard errors."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from duel.basics.arrays import Array
from duel.basics.notebook import Shown
from duel.casino import betting
from duel.casino.counting import Ramp
from duel.casino.rules import Rules
from duel.casino.simulation import layout
from duel.messages import note, setting
from duel.runs import runner
from duel.runs.batches import Played

if TYPE_CHECKING:
    from duel.casino.simulation.job import Shoes, Tallies

_ENOUGH_SHOES = 30


@dataclass(frozen=True, kw_only=True)
class AtCount:
    """The rounds that began at one true count, whatever was bet on them."""

    frequency: float
    edge: float
    stderr: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Simulation(Shown):
    """What dealt shoes gave, in the ramp's units. A standard error from one shoe is NaN."""

    rules: Rules
    rounds: int  # fewer than were asked for, if interrupted
    shoes: int
    seed: int
    penetration: float
    players: int
    play: str
    system: str
    indices: int  # how many were in use
    ramp: Ramp
    player_edge: float  # the gain for each unit of first bets; NaN if nothing was bet
    stderr: float
    gain: float  # units a round, for each player; rounds that are sat out count too
    gain_stderr: float
    mean_bet: float
    sd: float  # of one player's round, in units
    score: float | None = None  # None, like n0, unless the gain is positive
    n0: float | None = None
    results: Mapping[float, float]  # of a round that was bet on, in first bets → frequency
    by_count: Mapping[int, AtCount]  # by the ramp's count rounded down, from −100 to 100
    running_indices: Mapping[str, float] = field(default_factory=dict)  # with a running ramp
    interrupted: bool
    precision: float | None = None
    precise: bool | None = None  # whether that precision was reached
    notes: tuple[str, ...]


def _ratio(sums: Array) -> tuple[float, float]:
    """Return Σy / Σx and its standard error. Shoes are independent; their rounds are not."""
    shoes, x, y, xx, xy, yy = sums.tolist()
    ratio = y / x if x else math.nan
    if shoes < 2:
        return ratio, math.nan
    scatter = max(yy - 2 * ratio * xy + ratio**2 * xx, 0)
    return ratio, math.sqrt(scatter * shoes / (shoes - 1)) / x


def largest_stderr(played: Played) -> float:
    """Return the larger standard error: that of the edge, or of the gain in smallest bets.

    Those of single counts are left out, as rare counts would never get precise.
    """
    from duel.casino.simulation.job import Tallies

    sums = Tallies.unpacked(played.tallies).sums
    if sums[layout.PER_BET, layout.SAMPLES] < _ENOUGH_SHOES:
        return math.inf
    return max(_ratio(sums[ratio])[1] for ratio in (layout.PER_BET, layout.PER_ROUND))


def stderr_in_deviations(played: Played) -> float:
    """Return the gain's standard error, in standard deviations of one round."""
    from duel.casino.simulation.job import Tallies

    sums = Tallies.unpacked(played.tallies).sums
    if sums[layout.PER_BET, layout.SAMPLES] < _ENOUGH_SHOES:
        return math.inf
    square = sums[layout.PER_SEAT, layout.YY] / sums[layout.PER_ROUND, layout.X]
    return _ratio(sums[layout.PER_ROUND])[1] / math.sqrt(square) if square else math.inf


def summary(job: "Shoes", outcome: runner.Outcome, precision: float | None) -> Simulation:
    from duel.casino.simulation.job import Tallies

    rounds, tallies = outcome.plays, Tallies.unpacked(outcome.tallies)
    sums, seats = tallies.sums, rounds * job.players
    edge, stderr = _ratio(sums[layout.PER_BET])
    gain, gain_stderr = _ratio(sums[layout.PER_ROUND])
    shoes = round(sums[layout.PER_ROUND, layout.SAMPLES])
    sd = math.sqrt(max(sums[layout.PER_SEAT, layout.YY] / seats - gain**2, 0))
    return Simulation(
        rules=job.rules,
        rounds=rounds,
        shoes=shoes,
        seed=outcome.seed,
        penetration=job.penetration,
        players=job.players,
        play=job.chart_name,
        system=job.system.name,
        indices=job.indices,
        ramp=job.ramp,
        player_edge=edge,
        stderr=stderr,
        gain=gain * job.unit,
        gain_stderr=gain_stderr * job.unit,
        mean_bet=float(sums[layout.PER_BET, layout.X]) / seats * job.unit,
        sd=sd * job.unit,
        score=betting.score(gain, sd),
        n0=betting.n0(gain, sd),
        running_indices=running_indices(job),
        results=_results(tallies.results, job.rules),
        by_count={} if job.rules.infinite else _by_count(sums[: layout.COUNTS], seats),
        interrupted=outcome.interrupted,
        precision=precision,
        precise=outcome.precise,
        notes=job.notes + _notes(job, tallies),
    )


def running_indices(job: "Shoes") -> dict[str, float]:
    """Return the indices in use, if they are running counts: "hard 16 v 10: S from" → −8."""
    return {
        f"{each.hand} v {each.dealer}: {each.play} {'from' if each.above else 'below'}": (
            each.true_count
        )
        for each in job.departures
        if job.ramp.running
    }


def _results(tallies: Array, rules: Rules) -> dict[float, float]:
    times = Counter[float]()
    for paid, place in np.argwhere(tallies).tolist():
        result = (2 * paid * rules.payout + place - layout.EVEN) / 2
        times[float(result)] += int(tallies[paid, place])
    total = times.total()
    return {result: times[result] / total for result in sorted(times)}


def _by_count(sums: Array, seats: int) -> dict[int, AtCount]:
    found = {}
    for count, row in enumerate(sums, -layout.FARTHEST_COUNT):
        if row[layout.X]:
            edge, stderr = _ratio(row)
            found[count] = AtCount(frequency=float(row[layout.X]) / seats, edge=edge, stderr=stderr)
    return found


def _notes(job: "Shoes", tallies: "Tallies") -> tuple[str, ...]:
    notes = []
    if job.rules.jokers and not job.rules.infinite:
        notes.append("Jokers are named, and the best chart is found, as for an infinite deck.")
    if not all(job.ramp.bets):
        notes.append("A round that is sat out is still dealt and counted, with nothing at stake.")
    if tallies.run_outs:
        notes.append(
            f"The shoe ran out in {tallies.run_outs:,} of the rounds. Such a round goes on with "
            "the discards, shuffled, or with another shoe if they run out too; a shuffle follows."
        )
    if tallies.sums[[0, layout.COUNTS - 1], layout.X].any():
        far = layout.FARTHEST_COUNT
        notes.append(
            f"The {job.ramp.goes_by} counts -{far} and +{far} stand for all those beyond them too."
        )
    if 0 < tallies.sums[layout.PER_BET, layout.SAMPLES] < _ENOUGH_SHOES:
        advice = "Raise " + setting("rounds") + "."
        notes.append(note("So few shoes were bet on that the standard error is rough.", advice))
    return tuple(notes)
