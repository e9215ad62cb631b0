"""What can be said of any game in a few seconds, for someone who has not asked to wait."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple, cast

from duel.analyses.bot import Bot, made_easier, make_bot, usual_slips
from duel.analyses.equilibrium import Equilibrium, equilibrium
from duel.analyses.lineup import optimal, resolve_one
from duel.analyses.matrix import Matrix, matrix, tabulate
from duel.core.errors import DuelError
from duel.engines.choose import engine_for
from duel.engines.interface import Profile, Wait
from duel.engines.limits import MOST_LIMITS_SHOWN, SHOWN_AROUND, limits
from duel.game.policy import Strategy, in_seat
from duel.game.rules import FIRST, ORDINALS, Rules, Seat
from duel.game.strategies import Limit, limit_strategy


class SimplePlay(NamedTuple):
    """The equilibrium among limits; or, where that is not at hand, what bots play instead."""

    rules: Rules
    profile: Profile
    among_limits: Equilibrium | None
    can_improve: bool  # whether a longer search may find better play


def takes_minutes(rules: Rules) -> bool:
    return engine_for(rules).solving_time() >= Wait.MINUTES


def limits_table(rules: Rules) -> Matrix:
    """Return the usual table; or, if it cannot be told which limits matter, an even spread."""
    every = rules.limits
    if engine_for(rules).pairs_all_limits or len(every) <= MOST_LIMITS_SHOWN:
        return matrix(rules=rules)
    apart = math.ceil(len(every) / (SHOWN_AROUND + 5))
    shown = limits(every[::-apart][::-1])
    text = f"Of {len(every):,} limits, these are one in {apart}."
    return tabulate(rules, shown, shown, (text,))


def simple_play(rules: Rules, patient: bool) -> SimplePlay:
    """Unless one is `patient`, there is no search that takes minutes."""
    engine = engine_for(rules)
    put_off = engine.is_slow_among_named and not patient
    if put_off or (found := _among_limits(rules)) is None:
        return SimplePlay(rules, engine.opponents_in_play(FIRST).profile, None, put_off)
    profile = tuple(resolve_one(_name(own), rules, seat) for seat, own in enumerate(found.seats))
    return SimplePlay(rules, profile, found, found.gains_over != "named")


@lru_cache(maxsize=4)
def _among_limits(rules: Rules) -> Equilibrium | None:
    with suppress(DuelError):
        return cast(Equilibrium, equilibrium(rules=rules))
    return None


def _name(mixture: Mapping[str, Any]) -> str:
    parts = [f"{limit}={chance:.6g}" for limit, chance in mixture.items()]
    return "mix:" + ",".join(parts) if len(parts) > 1 else next(iter(mixture))


def bot_of(rules: Rules, seat: Seat, loses: float | None, patient: bool) -> tuple[Bot, Strategy]:
    """Return a bot of best play, if that is to be had in the time; or else of the simple play.

    Where no slips can be found to cost what it `loses`, it has those that do in the standard game.
    """
    name, best = ORDINALS[seat], _best_play(rules, seat, patient)
    if best:
        with suppress(DuelError):
            return make_bot(best, rules, name, loses, to_ship=True)
        play = best
    else:
        rules, play = _as_charted(rules, seat, simple_play(rules, patient).profile[seat])
    if slips := usual_slips(loses) if loses else "":
        play = made_easier(play, rules, seat, slips)
    if best:
        return make_bot(play, rules, name, None, to_ship=True)
    unmeasured = Bot(rules=rules, strategy=play.name, seat=name, edge=None, loses=None)
    return replace(unmeasured, slips=float(slips or 0)), play


def _best_play(rules: Rules, seat: Seat, patient: bool) -> Strategy | None:
    with suppress(DuelError):
        if patient or not takes_minutes(rules):
            return optimal(rules, seat)
    return None


def _as_charted(rules: Rules, seat: Seat, play: Strategy) -> tuple[Rules, Strategy]:
    """Return the play; or, if no chart can hold it, its commonest part with nothing seen."""
    play = in_seat(play, seat)
    try:
        engine_for(rules).charts(seat, play)
    except DuelError:
        _, usual = max(play.parts, key=lambda part: part[0])
        if not isinstance(usual, Limit):
            raise
        return replace(rules, second_sees=()), limit_strategy(usual)
    return rules, play
