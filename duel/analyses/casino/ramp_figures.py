"""What a ramp earns and risks, on rounds that had no part in choosing it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from duel.analyses.casino.simulate import running_indices
from duel.casino import betting, ruin
from duel.casino.betting import Sample
from duel.casino.counting import Ramp, parse_any_ramp

if TYPE_CHECKING:
    from duel.casino.simulation.job import Shoes

USUAL_BET = 10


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
) -> RampFigures:
    mean_bet, gain, stderr, sd = measuring.figures(bets)
    score, running = betting.score(gain, sd), table.ramp.running
    unit = bankroll / ruin.bankroll_for(risk, gain, sd**2) if bankroll and score else None
    bet = bet or unit or USUAL_BET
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
    )
