"""Whom `respond`, `advise` and `values` face at a table of three to six."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from duel.analyses.equilibria.many import equilibrium_limits
from duel.analyses.lineup import StrategyLike, is_optimal, resolve_one
from duel.analyses.many_tables import check_has_values, other_seats, solved_table, table_for
from duel.errors import DuelError
from duel.game.rules import Rules
from duel.game.seats import ORDINALS, Seat
from duel.many.scope import why_not_solved
from duel.strategies.policy import Strategy
from duel.strategies.seated import in_seat

_NEAR_OPTIMAL = "near-optimal"
_MOST_HANDS_TO_TRY = 1_000  # with more, a search that fails takes seconds for four on one deck


class Opponents(NamedTuple):
    """`notes` say if they are not the opponents that were asked for."""

    others: list[Strategy]  # the other seats, in order
    name: str
    notes: tuple[str, ...]


def opponents_of(against: StrategyLike, rules: Rules, seat: Seat) -> Opponents:
    """The other seats. Where `optimal` is not to be had, they play the nearest thing that is."""
    check_has_values(rules)
    seats = other_seats(rules, seat)
    if not is_optimal(against) or _has_optimal(rules):
        others = [in_seat(resolve_one(against, rules, other), other) for other in seats]
        return Opponents(others, others[0].name, ())
    lacking = (
        f"No equilibrium over all strategies is at hand for {rules.players} players under these "
        "rules, so in place of optimal the others play"
    )
    apart = replace(rules, separate_decks=True)
    # Limits do not look at what is seen, and a simulated search among unlike seats takes minutes.
    if why_not_solved(rules) and not rules.symmetric:
        near = [play.strategy for play in solved_table(apart).plays] if _has_optimal(apart) else []
        near_plays = near or equilibrium_limits(apart)
        others = [Strategy(_NEAR_OPTIMAL, near_plays[other].parts) for other in seats]
        note = (
            f"{lacking} {_NEAR_OPTIMAL}: the {'charts' if near else 'limits'} that are best with "
            "separate decks, here played from the shared one."
        )
        return Opponents(others, _NEAR_OPTIMAL, (note,))
    seated = equilibrium_limits(rules)
    others = [seated[other] for other in seats]
    if len({other.name for other in others}) == 1:
        name = limits = others[0].name
    else:
        name = "the equilibrium limits"
        limits = "; ".join(f"{seated[other].name} in the {ORDINALS[other]} seat" for other in seats)
    return Opponents(others, name, (f"{lacking} the equilibrium among limits: {limits}.",))


def _has_optimal(rules: Rules) -> bool:
    """A slow search is tried only if the quick one, with a deck each, finds an equilibrium."""
    if why_not_solved(rules):
        return False
    with suppress(DuelError):
        if rules.shared and rules.players > 3 and len(table_for(rules).hands) > _MOST_HANDS_TO_TRY:
            solved_table(replace(rules, separate_decks=True))
        solved_table(rules)
        return True
    return False
