"""What play costs or earns: by the hour, against a bankroll, and with a bonus."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, NamedTuple

from duel.casino import betting
from duel.casino.analyses.edge import edge, way_to_play
from duel.casino.analyses.options import (
    MOST_MONEY,
    STANDARD,
    USUAL_PENETRATION,
    Bet,
    BetRamp,
    ChartToPlay,
    CountingSystem,
    HandsPerHour,
    IndicesToPlay,
    Penetration,
    TableRules,
    amount,
)
from duel.casino.analyses.simulate import Simulation, as_precise_as, dealt, shoes_job
from duel.casino.charts import CasinoChart, reading_notes
from duel.casino.counting import HI_LO, Ramp, System
from duel.casino.index_sets import IndicesLike
from duel.casino.rules import Rules
from duel.core.errors import DuelError
from duel.core.messages import setting
from duel.core.options import Option, checked, number, share, whole
from duel.core.results import Shown
from duel.core.status import Progress
from duel.simulation.runs.settings import MAX_COUNT, SEED

if TYPE_CHECKING:
    from duel.casino.simulation.job import Shoes

_ROUNDS_FOR_SPREAD = 1_000_000
_ROUNDS_FOR_CUT_CARD = 8_000_000
_ROUNDS_FOR_EDGE = 50_000_000
FEWEST_ROUNDS = 1000
_FEWEST_BETS = 10  # for the chance of going broke to be close


@dataclass(frozen=True, kw_only=True)
class Bankroll:
    amount: float
    ruin_ever: float  # the chance of going broke, playing for ever at these stakes
    ruin_in_time: float  # within the hours played
    kelly_bet: float  # the unit that makes it grow fastest; 0 if the expectation is a loss


@dataclass(frozen=True, kw_only=True)
class Bonus:
    """A bonus that can be cashed once it has been wagered some number of times."""

    amount: float
    wagered: float
    kept: float  # the share that is left on average, if all of that is wagered
    broke_first: float  # the chance of losing the bonus and the deposit before then
    value: float  # its mean worth, given that play stops on going broke


@dataclass(frozen=True, kw_only=True)
class Sticky:
    """A bonus that can never be cashed, staked whole again and again until it loses."""

    amount: float
    win_chance: float
    value: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Money(Shown):
    """Amounts are in the currency of `bet`. Results are the player's, so a loss is negative."""

    rules: Rules
    source: str  # of the edge: "exact", "simulated" or "given"
    penetration: float | None  # None if the edge is given, or the deck is infinite
    bet: float  # one unit
    mean_bet: float
    player_edge: float
    sd: float  # of one round, in units
    score: float | None = None  # None, like n0, unless the edge is positive
    n0: float | None = None
    hands_per_hour: float
    hours: float
    hourly: float
    hourly_stderr: float  # from simulating; 0 if the edge is exact or given
    hourly_sd: float
    hourly_comps: float
    total: float  # over the hours, with comps
    total_sd: float
    chance_ahead: float  # at the end of the hours, without comps
    bankroll: Bankroll | None
    bonus: Bonus | None
    sticky: Sticky | None
    notes: tuple[str, ...]

    @property
    def score_stderr(self) -> float | None:
        return self.score and 2 * self.score * self.hourly_stderr / self.hourly

    @property
    def too_close_to_tell(self) -> bool:
        """Whether the hourly result is within two standard errors of 0."""
        return abs(self.hourly) < 2 * self.hourly_stderr


class _Round(NamedTuple):
    """One round, in units."""

    source: str
    gain: float
    stderr: float
    sd: float
    bet: float = 1
    notes: tuple[str, ...] = ()


class _PlayedTable(NamedTuple):
    """A game as it is dealt, and the settings for dealing it."""

    rules: Rules
    penetration: float
    play: str | CasinoChart
    system: System
    rounds: int | None
    seed: int
    progress: Progress

    def flat(self, with_sd: bool) -> _Round:
        """Return a round of flat bets: the exact edge after a shuffle, and what a cut card does."""
        if self.rules.jokers and not self.rules.infinite:  # there is no exact edge to start from
            return self.simulated(None, None)
        exact, notes = -edge(rules=self.rules, play=self.play).house_edge, reading_notes(self.play)
        if self.rules.infinite or not self.penetration:
            return _Round("exact", exact, 0, self.sd() if with_sd else 0, notes=notes)
        from duel.casino.simulation.cut_card import cut_card

        rounds = self.rounds or _ROUNDS_FOR_CUT_CARD
        effect, stderr, sd = cut_card(self._job(None, None), rounds, self.seed, self.progress)
        return _Round("simulated", exact + effect, stderr, sd, notes=notes)

    def simulated(self, indices: IndicesLike | None, ramp: Ramp | None) -> _Round:
        job = self._job(indices, ramp)
        if self.rounds is None:
            run = _finished(as_precise_as(_ROUNDS_FOR_EDGE, job, self.seed, self.progress))
        else:
            run = _finished(dealt(self.rounds, job, self.seed, self.progress))
        return _Round("simulated", run.gain, run.gain_stderr, run.sd, run.mean_bet, run.notes)

    def sd(self) -> float:
        """Return the standard deviation of a round of flat bets."""
        job = self._replace(penetration=0)._job(None, None)
        return _finished(dealt(self.rounds or _ROUNDS_FOR_SPREAD, job, self.seed, self.progress)).sd

    def _job(self, indices: IndicesLike | None, ramp: Ramp | None) -> "Shoes":
        rules, depth, bets = self.rules, self.penetration, ramp or Ramp()
        return shoes_job(rules, depth, 1, self.play, self.system, indices, bets, self.progress)


def _finished(run: Simulation) -> Simulation:
    if run.interrupted:
        raise KeyboardInterrupt
    return run


@checked
def money(
    *,
    rules: TableRules = STANDARD,
    bet: Bet = 10,
    hands_per_hour: HandsPerHour = 100,
    hours: Annotated[float, Option(amount, "How many hours you play.")] = 1,
    comps: Annotated[
        float, Option(share(), "The share of a flat bettor's expected loss that is paid back.")
    ] = 0,
    bankroll: Annotated[
        float | None, Option(amount, "Your money, for the risk of ruin and the Kelly bet.")
    ] = None,
    bonus: Annotated[float | None, Option(amount, "A bonus with a wagering requirement.")] = None,
    wagering: Annotated[
        float | None, Option(amount, "How many times the bonus must be wagered.")
    ] = None,
    deposit: Annotated[
        float, Option(number(0, MOST_MONEY), "Your own money, played along with the bonus.")
    ] = 0,
    sticky: Annotated[float | None, Option(amount, "A bonus that can never be cashed.")] = None,
    win_chance: Annotated[
        float | None, Option(share(0, 0.99), "The chance of winning each bet of a sticky bonus.")
    ] = None,
    house_edge: Annotated[
        float | None,
        Option(share(-0.25, 0.25), "Use this edge, such as 0.5%, and not that of the rules."),
    ] = None,
    sd: Annotated[
        float | None, Option(amount, "Use this standard deviation, in units a round.")
    ] = None,
    play: ChartToPlay = "chart",
    system: CountingSystem = HI_LO,
    indices: IndicesToPlay = None,
    ramp: BetRamp = None,
    penetration: Penetration = USUAL_PENETRATION,
    rounds: Annotated[
        int | None,
        Option(
            whole(FEWEST_ROUNDS, MAX_COUNT),
            "Rounds to simulate; by default 8e6, and more with a ramp or indices.",
        ),
    ] = None,
    seed: Annotated[int, SEED] = 0,
    progress: Progress = None,
) -> Money:
    """Return what play at a table costs or earns in money.

    The edge is that of shoes dealt to the `penetration`, unless `house_edge` gives it.
    `comps` is the share of a flat bettor's expected loss that the casino gives back.
    `wagering` is in multiples of the `bonus`.
    """
    counting = ramp is not None or indices is not None
    if bonus is not None and wagering is None:
        raise DuelError(
            "A bonus needs its wagering requirement.",
            field="wagering",
            hint="Give it in times the bonus, such as " + setting("wagering", 20) + ".",
        )
    if bonus is None and (wagering or deposit):
        raise _needs("wagering" if wagering else "deposit", "a bonus", "bonus")
    if win_chance is not None and sticky is None:
        raise _needs("win_chance", "a sticky bonus", "sticky")
    if house_edge is not None and counting:
        raise DuelError(
            setting("house_edge") + " is for flat bets: a ramp or indices make their own edge.",
            field="house_edge",
            hint="Leave it out.",
        )
    if house_edge is not None and sd is not None and play != "chart":
        given = setting("house_edge") + " and " + setting("sd")
        raise DuelError(
            given + " leave nothing for " + setting("play") + " to change.",
            field="play",
            hint="Leave out one of the three.",
        )

    _, play = way_to_play(play, rules)  # once, since a pipe cannot be read twice
    table = _PlayedTable(rules, penetration, play, system, rounds, seed, progress)
    if house_edge is not None:
        one = _Round("given", -house_edge, 0, sd or table.sd(), notes=reading_notes(play))
    else:
        one = table.simulated(indices, ramp) if counting else table.flat(with_sd=sd is None)
    one = one._replace(sd=sd or one.sd)
    # Comps and a sticky bonus go by the edge of flat bets, whatever the count makes of it.
    flat_edge = table.flat(with_sd=False).gain if counting and (comps or sticky) else one.gain
    if not one.sd or not one.bet:
        raise DuelError(
            "Too few rounds were bet on to measure their standard deviation.",
            field="rounds",
            hint="Raise " + setting("rounds") + ".",
        )
    mean, variance, played = bet * one.gain, (bet * one.sd) ** 2, hands_per_hour * hours
    hourly_comps = comps * max(-flat_edge, 0) * bet * one.bet * hands_per_hour
    funds = [amount for amount in (bankroll, bonus and bonus + deposit) if amount]
    top_bet = bet * max((ramp or Ramp()).bets)
    return Money(
        rules=rules,
        source=one.source,
        penetration=None if rules.infinite or house_edge is not None else penetration,
        bet=bet,
        mean_bet=bet * one.bet,
        player_edge=one.gain / one.bet,
        sd=one.sd,
        score=betting.score(one.gain, one.sd),
        n0=betting.n0(one.gain, one.sd),
        hands_per_hour=hands_per_hour,
        hours=hours,
        hourly=mean * hands_per_hour,
        hourly_stderr=bet * one.stderr * hands_per_hour,
        hourly_sd=math.sqrt(variance * hands_per_hour),
        hourly_comps=hourly_comps,
        total=mean * played + hourly_comps * hours,
        total_sd=math.sqrt(variance * played),
        chance_ahead=math.erfc(-mean * math.sqrt(played / variance / 2)) / 2,
        bankroll=_bankroll(bankroll, played, bet, one) if bankroll else None,
        bonus=_bonus(bonus, wagering, deposit, bet, one) if bonus and wagering else None,
        sticky=_sticky(sticky, win_chance, flat_edge) if sticky else None,
        notes=one.notes + _cautions(min(funds, default=math.inf) / top_bet),
    )


def _needs(option: str, offer: str, amount_option: str) -> DuelError:
    """Return the error for an option that was given without the offer that it belongs to."""
    hint = "Give its amount with " + setting(amount_option) + "."
    return DuelError(setting(option) + f" is for {offer}.", field=option, hint=hint)


def _cautions(top_bets: float) -> tuple[str, ...]:
    caution = (
        f"With funds for under {_FEWEST_BETS} of your largest bets, the chance of going broke is "
        "rough."
    )
    return (caution,) * (top_bets < _FEWEST_BETS)


def _bankroll(amount: float, rounds: float, bet: float, one: _Round) -> Bankroll:
    units, variance = _in_units(amount, bet), one.sd**2
    return Bankroll(
        amount=amount,
        ruin_ever=betting.broke_ever(units, one.gain, variance),
        ruin_in_time=float(betting.broke_within(rounds, units, one.gain, variance)),
        kelly_bet=amount * max(one.gain, 0) / variance,
    )


def _in_units(funds: float, bet: float) -> float:
    if funds < bet:
        raise DuelError(
            f"{funds:g} does not cover one bet of {bet:g}.",
            field="bet",
            hint="Lower " + setting("bet") + ".",
        )
    return funds / bet


def _bonus(amount: float, times: float, deposit: float, bet: float, one: _Round) -> Bonus:
    rounds = amount * times / (bet * one.bet)
    walk = rounds, _in_units(amount + deposit, bet), one.gain, one.sd**2
    return Bonus(
        amount=amount,
        wagered=amount * times,
        kept=1 + times * one.gain / one.bet,
        broke_first=float(betting.broke_within(*walk)),
        value=amount + bet * one.gain * betting.rounds_lasted(*walk),
    )


def _sticky(amount: float, win_chance: float | None, flat_edge: float) -> Sticky:
    # By default, the chance that gives an even-money bet this game's edge.
    chance = min(0.99, (1 + flat_edge) / 2) if win_chance is None else win_chance
    return Sticky(amount=amount, win_chance=chance, value=amount * chance / (1 - chance))
