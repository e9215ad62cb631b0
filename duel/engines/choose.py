"""The one place that asks what kind of game some rules make, or falls back to simulation."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from duel.core.arrays import Payoffs
from duel.core.errors import UnsupportedError
from duel.engines.interface import Engine, everyone
from duel.game.policy import Strategy
from duel.game.rules import FIRST, Rules

if TYPE_CHECKING:
    from duel.simulation.runs.jobs import Job

_RACES_IN_SECONDS = 10**7


def engine_for(
    rules: Rules,
    playing: Sequence[Strategy] | None = None,
    hands: int | None = None,
    seed: int | None = None,
) -> Engine:
    """Return the engine for these rules. No other is loaded.

    If only the strategies `playing` are to be scored, an exact engine may do where it otherwise
    would not. `hands` and `seed` matter only if their figures are simulated.
    """
    if rules.players > 2:
        from duel.engines.table.engine import TableEngine, without_idle_turns
        from duel.engines.table.scope import why_not_exact

        if reason := why_not_exact(without_idle_turns(rules, playing) if playing else rules):
            from duel.engines.simulated import SimulatedEngine

            return SimulatedEngine(rules, reason, hands, seed)
        return TableEngine(rules)
    if rules.race_to:
        from duel.engines.race.engine import RaceEngine

        return RaceEngine(rules)
    if rules.in_turns:
        from duel.engines.turns.engine import TurnEngine

        return TurnEngine(rules)
    from duel.engines.hidden.engine import HiddenEngine

    return HiddenEngine(rules)


def pairings(rules: Rules, rows: Sequence[Strategy], columns: Sequence[Strategy]) -> Payoffs:
    """Return the exact figures of each row, sitting first, when all the others play a column."""
    engine = engine_for(rules, [*rows, *columns])
    if engine.why_simulated:
        raise UnsupportedError(engine.why_simulated)
    return engine.figures(FIRST, rows, [everyone(column, rules) for column in columns]).figures


def usual_hands(rules: Rules, pairings: int) -> int:
    """Return how many games of each pairing to deal, unless someone says. Races are long."""
    from duel.simulation.runs.settings import DEFAULT_COUNT

    in_seconds: int = 10 ** (len(str(_RACES_IN_SECONDS // pairings)) - 1)
    return min(DEFAULT_COUNT, in_seconds) if rules.race_to else DEFAULT_COUNT


def dealing_job(
    rules: Rules, rows: Sequence[Strategy], columns: Sequence[Strategy], check_gaps: bool
) -> "Job":
    """Return the simulator's job for the same pairings. Its tallies may have an axis for seats.

    Ask it to `check_gaps` in the charts unless an exact engine has done so.
    """
    if rules.race_to:
        from duel.simulation.races import Racing

        return Racing(rules, rows, columns)
    if rules.players == 2:
        from duel.simulation.dealing import Dealing

        return Dealing(rules, rows, columns)
    from duel.simulation.dealing import TableDealing

    job = TableDealing(rules, FIRST, rows, [everyone(column, rules)[1:] for column in columns])
    if check_gaps:
        job.dealer.check_no_gaps()
    return job
