"""Whom `respond`, `advise` and `values` face at a table of three to six, and under what rules."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from duel.analyses.equilibria.many import equilibrium_limits
from duel.analyses.lineup import StrategyLike, is_optimal, resolve_one
from duel.analyses.many_tables import check_solvable, other_seats, solved_table, table_for
from duel.errors import DuelError
from duel.game.rules import Rules
from duel.game.seats import ORDINALS, Seat
from duel.many.scope import why_not_solved
from duel.strategies.policy import Strategy
from duel.strategies.seated import in_seat

_MOST_HANDS_TO_TRY = 1_000  # with more, a search that fails takes seconds for four on one deck


class Opponents(NamedTuple):
    """The question that is answered. `notes` say how it differs from the one that was asked."""

    rules: Rules
    others: list[Strategy]  # the other seats, in order
    name: str
    notes: tuple[str, ...]


def workable(rules: Rules) -> tuple[Rules, tuple[str, ...]]:
    """The rules; or with a note, those with a deck each, if only they allow a best reply."""
    apart = replace(rules, separate_decks=True)
    if why_not_solved(rules) and not why_not_solved(apart):
        return apart, (
            f"This is approximate: it is worked out as if each of the {rules.players} players had "
            "a deck of their own, since that cannot be done here for a shared one. Close choices "
            "may differ.",
        )
    check_solvable(rules)
    return rules, ()


def opponents_of(against: StrategyLike, rules: Rules, seat: Seat) -> Opponents:
    """The other seats. Where `optimal` is not to be had, they play the equilibrium among limits."""
    rules, notes = workable(rules)
    seats = other_seats(rules, seat)
    if not is_optimal(against) or _has_optimal(rules):
        others = [in_seat(resolve_one(against, rules, other), other) for other in seats]
        return Opponents(rules, others, others[0].name, notes)
    seated = equilibrium_limits(rules)
    others = [seated[other] for other in seats]
    if len({other.name for other in others}) == 1:
        name = plays = others[0].name
    else:
        name = "the equilibrium limits"
        plays = "; ".join(f"{seated[other].name} in the {ORDINALS[other]} seat" for other in seats)
    note = (
        f"No equilibrium over all strategies is at hand for {rules.players} players under these "
        f"rules, so in place of optimal the others play the equilibrium among limits: {plays}."
    )
    return Opponents(rules, others, name, (*notes, note))


def _has_optimal(rules: Rules) -> bool:
    """A slow search is tried only if the quick one, with a deck each, finds an equilibrium."""
    with suppress(DuelError):
        if rules.shared and rules.players > 3 and len(table_for(rules).hands) > _MOST_HANDS_TO_TRY:
            solved_table(replace(rules, separate_decks=True))
        solved_table(rules)
        return True
    return False
