"""One strategy for all the other seats, and what a match can know about playing against it."""

from dataclasses import replace
from typing import NamedTuple

from duel.analyses.engines import engine_for
from duel.analyses.engines.protocol import Opposition
from duel.analyses.lineup import (
    Strategies,
    StrategyLike,
    gathered,
    is_optimal,
    resolve,
    resolve_one,
)
from duel.game.rules import Rules
from duel.game.seats import Seat, other_seat
from duel.strategies.policy import Strategy
from duel.strategies.seated import BySeat, in_seat


class Rival(NamedTuple):
    """`rules` is None if choices against it cannot be valued."""

    strategy: Strategy
    rules: Rules | None
    notes: tuple[str, ...] = ()  # how it differs from what was asked for


def rival_for(against: StrategyLike, rules: Rules, seat: Seat) -> Rival:
    """Whom a person in this seat faces. At a larger table, limits may stand in for `optimal`."""
    if rules.players == 2:
        return Rival(resolve_one(against, rules, other_seat(seat)), rules)
    from duel.analyses.many_opponents import opponents_of
    from duel.many.scope import why_no_values

    if not why_no_values(rules):
        found = opponents_of(against, rules, seat)
        return Rival(_seated(found.name, found.others, seat), rules, found.notes)
    notes = [
        f"Best play cannot be worked out for {rules.players} players under these rules, so your "
        "choices are not judged."
    ]
    if is_optimal(against):
        from duel.analyses.equilibria.many import equilibrium_limits

        hidden = {"face_down": "all", "turns": "whole", "stand_is_final": True, "second_sees": ()}
        simpler = replace(rules, separate_decks=True, bust_ends=False, **hidden)  # type: ignore[arg-type]
        against = equilibrium_limits(simpler)[0]
        notes.append(
            f"In place of optimal the others play {against.name}, a limit that does well when all "
            "hands are hidden."
        )
    return Rival(one_in_other_seats(against, rules, seat), None, tuple(notes))


def opposition_of(rival: Rival, seat: Seat) -> tuple[Opposition, float, float | None] | None:
    """The values of a person's choices, and their edge with best play, if those can be had.

    The last is the standard error of that edge, where the figures are simulated.
    """
    if rival.rules is None:
        return None
    if rival.rules.players > 2:
        from duel.analyses.engines.many import ManyOpposition

        at_table = ManyOpposition(rival.rules, seat, rival.strategy)
        return at_table, *at_table.best_edge()
    engine = engine_for(rival.rules)
    return engine.opposition(seat, rival.strategy), engine.best_edge(seat, rival.strategy), None


def in_other_seats(given: Strategies, rules: Rules, seat: Seat) -> list[Strategy]:
    """The strategies named, each read anew for every seat but this one."""
    given = gathered(given)
    if rules.players == 2 or rules.symmetric:
        return resolve(given, rules, other_seat(seat))
    by_seat = [
        [in_seat(each, other) for each in resolve(given, rules, other)]
        for other in range(rules.players)
        if other != seat
    ]
    return [_seated(own[0].name, list(own), seat) for own in zip(*by_seat, strict=True)]


def one_in_other_seats(given: StrategyLike, rules: Rules, seat: Seat) -> Strategy:
    """As `in_other_seats`, where only one strategy may be named."""
    strategy = resolve_one(given, rules, other_seat(seat))
    return strategy if rules.players == 2 else in_other_seats([given], rules, seat)[0]


def _seated(name: str, others: list[Strategy], seat: Seat) -> Strategy:
    if all(other.parts == others[0].parts for other in others):
        return others[0]
    return BySeat(name, others[0].parts, (*others[:seat], others[0], *others[seat:]))
