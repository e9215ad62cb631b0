"""The ramp of bets with the highest SCORE, chosen on some shoes and measured on others."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated

import numpy as np

from duel.casino import betting
from duel.casino.analyses.edge import way_to_play
from duel.casino.analyses.money import FEWEST_ROUNDS
from duel.casino.analyses.options import (
    STANDARD,
    USUAL_PENETRATION,
    ChartToPlay,
    HandsPerHour,
    IndicesToPlay,
    Players,
    TableRules,
    amount,
    counting_system,
)
from duel.casino.analyses.simulate import running_indices, shoes_job
from duel.casino.betting import Sample
from duel.casino.counting import (
    HI_LO,
    Ramp,
    RunningScale,
    System,
    check_count_moves,
    check_finite,
    parse_any_ramp,
)
from duel.casino.rules import Rules
from duel.casino.simulation.layout import FARTHEST_COUNT
from duel.core.arrays import Array
from duel.core.errors import DuelError
from duel.core.messages import note, setting
from duel.core.options import Option, Parser, checked, list_of, share, whole
from duel.core.results import Shown
from duel.core.status import Progress
from duel.simulation.runs import runner
from duel.simulation.runs.jobs import Played
from duel.simulation.runs.settings import (
    MAX_COUNT,
    Checkpoint,
    Jobs,
    Precision,
    RunSettings,
    Scheduler,
    Seed,
)

if TYPE_CHECKING:
    from duel.casino.simulation.job import Shoes


# What a ramp earns and risks, on rounds that had no part in choosing it.

USUAL_BET = 10


@dataclass(frozen=True, kw_only=True)
class Rounding:
    """What it costs to bet whole chips."""

    bet: float  # the unit before it was rounded
    hourly_cost: float  # of rounding the unit; below 0 if a winning unit had to go up to one chip
    risk: float | None  # of ruin with the rounded unit, given a bankroll
    score_lost: float | None  # the share of the SCORE that goes by betting whole units


@dataclass(frozen=True, kw_only=True)
class RampFigures:
    """One system's best ramp at one penetration. Figures that need a gain are None without one."""

    system: str
    penetration: float
    ramp: str  # as `simulate` and `money` take it
    score: float | None
    score_stderr: float | None
    n0: float | None
    gain: float  # units a round; rounds that are sat out count too
    gain_stderr: float
    sd: float
    mean_bet: float
    played: float  # the share of rounds that are bet on
    unit: float | None  # the one that gives the bankroll the risk of ruin asked for
    bet: float  # the unit, in money, that the hourly figures are for
    hourly: float
    hourly_stderr: float
    hourly_sd: float
    indices: int  # how many were in use
    key_count: int | None  # the lowest running count with an edge, if play goes by that count
    pivot: float | None
    starting_count: float | None
    running_indices: Mapping[str, float]
    rounding: Rounding | None = None  # given a chip

    @property
    def steps(self) -> Ramp:
        """The ramp's counts, and the units that are bet from each."""
        return parse_any_ramp(self.ramp)

    @property
    def too_close_to_tell(self) -> bool:
        """Whether the gain is within two standard errors of 0."""
        return abs(self.gain) < 2 * self.gain_stderr


def ramp_figures(
    table: "Shoes",
    bets: Ramp,
    choosing: Sample,
    measuring: Sample,
    bet: float | None,
    hands_per_hour: float,
    bankroll: float | None,
    risk: float,
    chip: float | None,
    spread: tuple[int, int],
) -> RampFigures:
    mean_bet, gain, stderr, sd = measuring.figures(bets)
    score, running = betting.score(gain, sd), table.ramp.running
    unit = bankroll / betting.bankroll_for(risk, gain, sd**2) if bankroll and score else None
    bet, rounding = bet or unit or USUAL_BET, None
    if chip:
        # Down, so that the risk stays within what was accepted. In floats, 0.3 / 0.1 is under 3.
        unrounded, bet = bet, chip * max(1, math.floor(round(bet / chip, 9)))
        rounding = Rounding(
            bet=unrounded,
            hourly_cost=(unrounded - bet) * gain * hands_per_hour,
            risk=betting.broke_ever(bankroll / bet, gain, sd**2) if bankroll and sd else None,
            score_lost=betting.lost_to_whole_units(choosing, bets, spread) if score else None,
        )
    ahead = choosing.counts[choosing.smoothed()[0] > 0] if running else np.zeros(0)
    return RampFigures(
        system=table.system.name,
        penetration=table.penetration,
        ramp=str(replace(bets, running=running)),
        score=score,
        score_stderr=score and 2 * score * stderr / gain,
        n0=betting.n0(gain, sd),
        gain=gain,
        gain_stderr=stderr,
        sd=sd,
        mean_bet=mean_bet,
        played=float(np.average(bets.bet(measuring.counts) > 0, weights=measuring.seats)),
        unit=unit,
        bet=bet,
        hourly=bet * gain * hands_per_hour,
        hourly_stderr=bet * stderr * hands_per_hour,
        hourly_sd=bet * sd * math.sqrt(hands_per_hour),
        indices=table.indices,
        key_count=int(ahead[0]) if len(ahead) else None,
        pivot=table.system.pivot if running else None,
        starting_count=table.system.starting_count(int(table.rules.decks)) if running else None,
        running_indices=running_indices(table),
        rounding=rounding,
    )


_SCORE_PRECISION = 0.05  # as a share of the SCORE
_MOST_ROUNDS = 300_000_000  # unless more are asked for
_CLEAR_LOSS = 5  # standard errors
_USUAL_SPREAD = (1, 12)
_MOST_TABLES = 24


@dataclass(frozen=True, eq=False, kw_only=True)
class BestRamp(RampFigures, Shown):
    """The figures of the best among `compared`, which has each system at each penetration."""

    rules: Rules
    spread: tuple[int, int]
    leave_below: int | None
    players: int
    play: str
    hands_per_hour: float
    bankroll: float | None
    risk: float
    chip: float | None
    rounds: int  # for each of those compared: a fifth to choose its ramp, the rest to measure it
    seed: int
    compared: tuple[RampFigures, ...]
    interrupted: bool
    precision: float | None
    precise: bool | None
    notes: tuple[str, ...]


def _systems(text: str) -> list[str]:
    """Split a list of names. Tags have commas of their own, so they stay whole."""
    names = text.split(",")
    are_names = all(name.strip()[:1].isalpha() and not {"=", ":"} & set(name) for name in names)
    return names if are_names else [text]


def _penetrations(text: str) -> list[str]:
    """Split a list of shares. "0,75" has a decimal comma, since 0 is no penetration to compare."""
    return [text] if text.startswith("0,") else text.split(",")


@checked
def ramp(
    spread: Annotated[
        tuple[int, int] | None,
        Option(
            Parser(betting.parse_spread, "A-B"),
            "Smallest and largest bet, in units; by default 1-12.",
        ),
    ] = None,
    *,
    rules: TableRules = STANDARD,
    leave_below: Annotated[
        int | None,
        Option(whole(1 - FARTHEST_COUNT, FARTHEST_COUNT), "Sit out the rounds below this count."),
    ] = None,
    system: Annotated[
        Sequence[System],
        Option(
            list_of(counting_system, _systems),
            "The counting system. Give several to compare: hi-lo,ko,zen.",
            repeats=True,
        ),
    ] = (HI_LO,),
    penetration: Annotated[
        Sequence[float],
        Option(
            list_of(share(), _penetrations),
            "The share of the shoe dealt. Give several to compare: 67%,5/6.",
            repeats=True,
        ),
    ] = (USUAL_PENETRATION,),
    players: Players = 1,
    play: ChartToPlay = "chart",
    indices: IndicesToPlay = None,
    bet: Annotated[
        float | None, Option(amount, "One unit; by default, what the bankroll affords, or 10.")
    ] = None,
    chip: Annotated[
        float | None, Option(amount, "Your smallest chip: bet whole chips, and see the cost.")
    ] = None,
    hands_per_hour: HandsPerHour = 100,
    bankroll: Annotated[
        float | None, Option(amount, "Your money, to find the unit that you can afford.")
    ] = None,
    risk: Annotated[float, Option(share(1e-9, 0.99), "The risk of ruin that you accept.")] = 0.05,
    rounds: Annotated[
        int | None,
        Option(
            whole(FEWEST_ROUNDS, MAX_COUNT),
            "Rounds to deal; by default, until the SCORE's standard error is 5% of it.",
        ),
    ] = None,
    seed: Seed = None,
    jobs: Jobs = None,
    progress: Progress = None,
    checkpoint: Checkpoint = None,
    precision: Precision = None,
    scheduler: Scheduler = None,
) -> BestRamp:
    """Return the ramp in whole units within `spread` that has the highest SCORE.

    Counts below `leave_below` are sat out. Lists of systems or penetrations are compared on the
    same shoes. KO goes by its running count. With a `bankroll`, the unit is the one whose chance
    of ruin is `risk`. Hourly figures are for `bet`, or else that unit, or else 10. With a `chip`,
    that is rounded down to whole chips, and `rounding` has the cost.

    The other options are those of `simulate`. Without `rounds` or `precision`, dealing goes on
    until the standard error is 5% of the SCORE.
    """
    check_finite(rules)
    spread = spread or _USUAL_SPREAD
    by_score = rounds is None and precision is None
    run = (_MOST_ROUNDS if by_score else rounds), seed, jobs, progress, checkpoint
    settings = RunSettings("rounds", *run, _SCORE_PRECISION if by_score else precision, scheduler)
    settings_to_compare = _settings_to_compare(system, penetration)
    _, play = way_to_play(play, rules)  # once, since a pipe cannot be read twice
    tables = []
    for tags, depth in settings_to_compare:
        rising = _rising_counts(rules, tags, depth)
        likely = _likely_ramp(rising, spread, leave_below, tags.goes_by_running_count)
        table = shoes_job(rules, depth, players, play, tags, indices, likely, progress)
        flat = replace(table, ramp=Ramp(running=likely.running))
        tables.append(flat.without_luck(rising[-2]))

    from duel.casino.simulation.job import Survey, samples_of

    def measure(tallies: Array) -> list[RampFigures]:
        stakes = bet, hands_per_hour, bankroll, risk, chip, spread
        return [
            ramp_figures(table, betting.best_ramp(one, spread, leave_below), one, other, *stakes)
            for table, (one, other) in zip(tables, samples_of(tallies), strict=True)
        ]

    def largest_stderr(played: Played) -> float:
        errors = (_stderr(each, by_score, spread[0]) for each in measure(played.tallies))
        return max(errors)

    outcome = runner.run_job(settings, Survey(tuple(tables)), largest_stderr)
    compared = measure(outcome.tallies)
    best = max(compared, key=lambda each: each.gain / each.sd if each.sd else -math.inf)
    return BestRamp(
        **vars(best),
        rules=rules,
        spread=spread,
        leave_below=leave_below,
        players=players,
        play=tables[0].chart_name,
        hands_per_hour=hands_per_hour,
        bankroll=bankroll,
        risk=risk,
        chip=chip,
        rounds=outcome.plays,
        seed=outcome.seed,
        compared=tuple(compared),
        interrupted=outcome.interrupted,
        precision=precision,
        precise=None if by_score else outcome.precise,
        notes=tables[0].notes + _notes(compared, leave_below),
    )


def _settings_to_compare(
    systems: Sequence[System], depths: Sequence[float]
) -> list[tuple[System, float]]:
    pairs = dict.fromkeys((system, depth) for system in systems for depth in depths)
    if not 1 <= len(pairs) <= _MOST_TABLES:
        raise DuelError(
            f"Compare 1 to {_MOST_TABLES} pairs of a system and a penetration, not {len(pairs)}.",
            field="system" if len(systems) != 1 else "penetration",
        )
    check_count_moves(min(depths))
    return list(pairs)


def _rising_counts(rules: Rules, system: System, depth: float) -> list[float]:
    """Return the counts of a system that are like Hi-Lo's +1 to +5, over which bets rise."""
    counts = np.arange(1, 6) * math.sqrt(system.variance() / HI_LO.variance())
    if system.goes_by_running_count:
        scale = RunningScale.of(system, rules, depth)
        return [scale.running_count(count) for count in counts]
    return [float(count) for count in counts]


def _likely_ramp(
    counts: list[float], spread: tuple[int, int], leave_below: int | None, running: bool
) -> Ramp:
    """Return an even ramp, to rank indices by before the best is known."""
    steps = dict(zip(counts, np.linspace(*spread, len(counts)).tolist(), strict=True))
    if leave_below is not None:
        higher = {count: bet for count, bet in steps.items() if count > leave_below}
        lowest = max((steps[count] for count in steps if count not in higher), default=spread[0])
        steps = {leave_below - 1: 0, leave_below: lowest} | higher
    return Ramp(tuple(steps), tuple(steps.values()), running)


def _stderr(figures: RampFigures, by_score: bool, smallest_bet: int) -> float:
    """Return the error that dealing must bring down: the SCORE's share, or as for `simulate`."""
    gain, stderr = figures.gain, figures.gain_stderr
    if not stderr:  # nothing was bet
        return 0
    if not by_score:
        return stderr / min(smallest_bet, figures.mean_bet)
    return 0 if gain < -_CLEAR_LOSS * stderr else 2 * stderr / max(abs(gain), 1e-12)


def _notes(compared: list[RampFigures], leave_below: int | None) -> tuple[str, ...]:
    notes = []
    if leave_below is not None:
        notes.append("Rounds that you sit out count towards N0, the SCORE and the hour.")
        if len({each.system for each in compared}) > 1:
            notes.append(f"Each system leaves below {leave_below:+} on its own scale of counts.")
    if any(_stderr(each, True, 1) > _SCORE_PRECISION for each in compared):
        advice = "To lower it, raise " + setting("rounds") + "."
        notes.append(note("The standard error is over 5% of the SCORE.", advice))
    return tuple(notes)
