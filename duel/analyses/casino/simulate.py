"""Deals real shoes, with a cut card, a count and a ramp of bets."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from duel.analyses.casino.chart import chart
from duel.analyses.casino.edge import way_to_play
from duel.analyses.casino.index_sets import IndicesLike, index_plays, parse_indices, with_counts
from duel.analyses.casino.options import (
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
from duel.analyses.casino.shoe_figures import (
    Simulation,
    largest_stderr,
    stderr_in_deviations,
    summary,
)
from duel.basics.options import Option, checked
from duel.basics.status import Progress
from duel.casino.charts import CasinoChart, dealer_chart, reading_notes
from duel.casino.counting import HI_LO, Ramp, System, check_finite
from duel.casino.rules import Rules
from duel.casino.running import RunningScale
from duel.errors import DuelError
from duel.messages import command, setting
from duel.runs import runner
from duel.runs.settings import Checkpoint, Jobs, Precision, RunSettings, Scheduler, Seed, how_many

if TYPE_CHECKING:
    from duel.casino.simulation.job import Shoes

_MARGIN = 0.95  # rounds of one shoe offset each other a little, so plain dealing beats sd / √n


@checked
def simulate(
    *,
    rules: TableRules = STANDARD,
    rounds: Annotated[
        int | None, Option(how_many, "Rounds to deal (1e6); with a precision, a cap.")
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
