"""A strategy to put in someone's game: how strong it is, and the slips that make it easier."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial

from duel.analyses.lineup import StrategyLike, resolve_one
from duel.basics.notebook import Shown
from duel.engines.choose import engine_for
from duel.errors import DuelError, quoted
from duel.game.rules import Rules
from duel.game.seats import FIRST, ORDINALS, Seat, seat_named
from duel.strategies.policy import Strategy
from duel.strategies.slips import slipping

_CLOSE = 1e-8  # to the loss asked for, before the chance of a slip is rounded
_MOST_STEPS = 60


@dataclass(frozen=True, kw_only=True)
class Bot(Shown):
    """The figures are against `optimal`, and None where that cannot be found."""

    rules: Rules
    strategy: str  # a name that every command accepts, if it was given by name
    seat: str
    edge: float | None
    loses: float | None  # the edge given up, beside that of `optimal` in this seat
    slips: float | None = None  # the chance of a slip, if a loss was asked for
    file: str | None = None
    notes: tuple[str, ...] = ()

    @property
    def seat_edge(self) -> float | None:
        """The edge of `optimal` in the bot's seat."""
        return None if self.edge is None or self.loses is None else self.edge + self.loses


def make_bot(
    given: StrategyLike, rules: Rules, seat_name: str | int, wanted: float | None
) -> tuple[Bot, Strategy]:
    """The bot's figures, and its play: with enough slips to give up the edge `wanted`, if any."""
    seat = seat_named(seat_name, rules.players)
    strategy = resolve_one(given, rules, seat)
    bot = Bot(rules=rules, strategy=strategy.name, seat=ORDINALS[seat], edge=None, loses=None)
    engine = engine_for(rules)
    try:
        profile = engine.best_play().profile
    except DuelError as error:
        if wanted is not None:
            raise
        return replace(
            bot, notes=("Its edge against optimal is unknown. " + error.message,)
        ), strategy

    @cache
    def edge(player: Strategy) -> float:
        return float(engine.figures(seat, [player], [profile]).figures.edge.item())

    meant, best = strategy, profile[seat]
    with_slips = partial(made_easier, meant, rules, seat)
    if wanted is not None:
        slips = _slips_for(wanted, lambda x: edge(best) - edge(with_slips(repr(x))), meant.name)
        strategy = with_slips(f"{slips:.6g}") if slips else meant
        bot = replace(bot, strategy=strategy.name, slips=float(f"{slips:.6g}"))
    return replace(bot, edge=edge(strategy), loses=edge(best) - edge(strategy)), strategy


def made_easier(meant: Strategy, rules: Rules, seat: Seat, chance: str) -> Strategy:
    """The strategy with slips. One that sees another hand slips only by drawing.

    A blind slip could stand on a certain loss. At a larger table, one bot may play in any seat.
    """
    rash = rules.in_turns or (bool(rules.second_sees) and (seat != FIRST or rules.players > 2))
    name = f"{'rash' if rash else 'slip'}:{meant.name},{chance}"
    return slipping(name, meant, Fraction(chance), rash)


def _slips_for(wanted: float, loss: Callable[[float], float], name: str) -> float:
    """The chance of a slip at which the loss is the one wanted.

    This is false position with the Illinois step. Importing scipy's takes longer than the search.
    """
    if abs((least := loss(0.0)) - wanted) <= _CLOSE:
        return 0.0
    if least > wanted:
        raise DuelError(
            f"With no slips, {quoted(name)} already loses {least:.3%}, which is over {wanted:.3%}.",
            field="loses",
            hint="Start from a stronger strategy, such as optimal.",
        )
    # Past an even chance it mostly does the opposite of what it means, so that is a last resort.
    end = next((chance for chance in (0.5, 1.0) if loss(chance) >= wanted), None)
    if end is None:
        raise DuelError(
            f"Slips cannot make {quoted(name)} lose {wanted:.3%}: ask for "
            f"{math.floor(max(loss(0.5), loss(1.0)) * 1000) / 1000:.1%} or less.",
            field="loses",
        )
    kept, kept_miss, chance, miss = 0.0, least - wanted, end, loss(end) - wanted
    for _ in range(_MOST_STEPS):
        if abs(miss) <= _CLOSE:
            break
        guess = chance - miss * (chance - kept) / (miss - kept_miss)
        guess_miss = loss(guess) - wanted
        kept, kept_miss = (chance, miss) if guess_miss * miss < 0 else (kept, kept_miss / 2)
        chance, miss = guess, guess_miss
    return chance
