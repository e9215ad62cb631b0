"""Deals real shoes, with a cut card, a count and a ramp of bets."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Annotated

import numpy as np

from duel.casino import betting
from duel.casino.analyses.chart import chart
from duel.casino.analyses.edge import way_to_play
from duel.casino.analyses.options import (
    STANDARD,
    USUAL_PENETRATION,
    BetRamp,
    ChartLike,
    ChartToPlay,
    CountingSystem,
    IndicesToPlay,
    Penetration,
    Players,
    TableRules,
)
from duel.casino.charts import CasinoChart, dealer_chart, reading_notes
from duel.casino.counting import HI_LO, Ramp, RunningScale, System, check_finite
from duel.casino.index_sets import IndicesLike, index_plays, parse_indices, with_counts
from duel.casino.rules import Rules
from duel.casino.simulation import layout
from duel.core.arrays import Array
from duel.core.errors import DuelError
from duel.core.messages import command, note, setting
from duel.core.options import Option, checked
from duel.core.results import Shown
from duel.core.status import Progress
from duel.simulation.runs import runner
from duel.simulation.runs.jobs import Played
from duel.simulation.runs.settings import (
    Checkpoint,
    Jobs,
    Precision,
    RunSettings,
    Scheduler,
    Seed,
    how_many,
)

if TYPE_CHECKING:
    from duel.casino.simulation.job import Shoes, Tallies

_ENOUGH_SHOES = 30
_MARGIN = 0.95  # rounds of one shoe offset each other a little, so plain dealing beats sd / √n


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

    @property
    def score_stderr(self) -> float | None:
        return self.score and 2 * self.score * self.gain_stderr / self.gain

    @property
    def too_close_to_tell(self) -> bool:
        """Whether the edge is within two standard errors of 0."""
        return abs(self.player_edge) <= 2 * self.stderr


@checked
def simulate(
    *,
    rules: TableRules = STANDARD,
    rounds: Annotated[
        int | None,
        Option(how_many, "Rounds to deal; by default 1e6. With a precision, the most to deal."),
    ] = None,
    seed: Seed = None,
    jobs: Jobs = None,
    penetration: Penetration = USUAL_PENETRATION,
    players: Players = 1,
    play: ChartToPlay = "chart",
    system: CountingSystem = HI_LO,
    indices: IndicesToPlay = None,
    ramp: BetRamp = None,
    progress: Progress = None,
    checkpoint: Checkpoint = None,
    precision: Precision = None,
    scheduler: Scheduler = None,
) -> Simulation:
    """Deal `rounds` rounds to `players` who all play by the "chart", the "dealer" or a chart file.

    `penetration` is the share of the shoe dealt before a shuffle. `indices` is "all", how many
    of the most valuable to use, "illustrious-18", "fab-4" or a file.
    The same seed gives the same numbers for any `jobs`.
    `progress(done, total)` follows the indices, if they must be computed, and then the rounds.
    After Ctrl-C, the result holds the rounds played so far.

    The run is saved in the file `checkpoint`, and goes on from it. With a `precision`, it lasts
    until the standard errors are that small, and `rounds` is a cap; without, `rounds` is a million
    by default. `scheduler` is the address of a dask cluster to deal on.
    """
    settings = RunSettings("rounds", rounds, seed, jobs, progress, checkpoint, precision, scheduler)
    job = shoes_job(rules, penetration, players, play, system, indices, ramp or Ramp(), progress)
    return summary(job, runner.run_job(settings, job, largest_stderr), settings.precision)


def dealt(rounds: float, job: "Shoes", seed: int, progress: Progress) -> Simulation:
    """Return a plain run of so many rounds."""
    settings = RunSettings("rounds", int(rounds), seed, progress=progress)
    return summary(job, runner.run_job(settings, job), None)


def as_precise_as(rounds: int, job: "Shoes", seed: int, progress: Progress) -> Simulation:
    """Return a run whose gain is as precise as that of so many rounds, from fewer if it can be."""
    precision = _MARGIN / math.sqrt(rounds)
    settings = RunSettings("rounds", rounds, seed, progress=progress, precision=precision)
    job = job.without_luck(job.ramp.counts[job.ramp.bets.index(max(job.ramp.bets))])
    return summary(job, runner.run_job(settings, job, stderr_in_deviations), None)


def shoes_job(
    rules: Rules,
    penetration: float,
    players: int,
    play: ChartLike,
    system: System,
    indices: IndicesLike | None,
    ramp: Ramp,
    progress: Progress,
) -> "Shoes":
    """Return the table to deal to, with its chart and its indices worked out."""
    wanted = parse_indices(indices, rules)
    _check_together(rules, ramp, wanted.most)
    name, way = _chart_to_play(play, rules)
    computed = wanted.most != 0 and not wanted.from_file
    if ramp.running and computed:
        scale = RunningScale.of(system, rules, penetration)
        like = scale.by_true_count(ramp)
        chosen, notes = with_counts(wanted, rules, system, penetration, like, progress)
        chosen = tuple(replace(i, true_count=scale.running_count(i.true_count)) for i in chosen)
    else:
        chosen, notes = with_counts(wanted, rules, system, penetration, ramp, progress)
    if ramp.running and wanted.from_file:
        notes += ("The ramp goes by the running count, so the file's indices do too.",)

    from duel.casino.simulation.job import Shoes
    from duel.casino.simulation.naming import joker_names

    return Shoes(
        rules=rules,
        chart=CasinoChart(way.columns, way.codes),
        chart_name=name,
        system=system,
        ramp=ramp,
        penetration=penetration,
        players=players,
        departures=index_plays(wanted, chosen, way),
        indices=len(chosen),
        indices_asked=(wanted.name or str(wanted.most or "all")) if computed else "",
        names=joker_names(_charted_for(rules), way) if rules.jokers else {},
        notes=reading_notes(way) + notes,
    )


def _check_together(rules: Rules, ramp: Ramp, indices: int | None) -> None:
    if indices != 0 or len(set(ramp.bets)) > 1 or ramp.running:
        check_finite(rules)
    if rules.jokers and indices != 0:
        raise DuelError(
            "Joker blackjack is exact for an infinite deck only, so it has no indices.",
            field="indices",
        )
    if not any(rules.shoe.values()):
        raise DuelError(setting("removed") + " leaves no cards to deal.", field="removed")


def _charted_for(rules: Rules) -> Rules:
    return replace(rules, decks="inf", removed="") if rules.jokers else rules


def _chart_to_play(play: ChartLike, rules: Rules) -> tuple[str, CasinoChart]:
    name, way = way_to_play(play, rules)
    if isinstance(way, CasinoChart):
        return name, way
    if way == "perfect":
        raise DuelError(
            "A simulation plays by totals, so it cannot play perfectly.",
            field="play",
            hint=[
                "Use " + setting("play", "chart") + ", or name a chart file.",
                "For the exact edge of perfect play, use " + command("casino edge") + ".",
            ],
        )
    return way, chart(rules=_charted_for(rules)) if way == "chart" else dealer_chart(rules)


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
