"""What each seat should play at a table of three to six, with its proof."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from duel.analyses.best_play import Equilibrium
from duel.analyses.lineup import Strategies, limits, resolve
from duel.analyses.many_tables import other_seats, solved_table, table_for
from duel.analyses.pairings import each_seat
from duel.basics.arrays import Floats
from duel.errors import DuelError, ProofError
from duel.game.rules import Rules
from duel.game.seats import FIRST, SECOND
from duel.many.equilibrium import Equilibrium as Found, equilibrium_among
from duel.many.replies import best_edge
from duel.many.scope import why_not_exact, why_not_solved
from duel.solver.proof import never_negative
from duel.strategies.policy import Strategy

_ROUNDING = 1e-14


@dataclass(frozen=True, eq=False, kw_only=True)
class ManyEquilibrium(Equilibrium):
    """No one gains by changing alone; two who act together may. Each tuple goes by seat.

    `exploitability` is the mean of `gains`. There is no `matrix`, `regrets` or `margin`.
    """

    seats: tuple[Mapping[str, Any], ...]  # name → chance, for those above zero
    edges: tuple[Any, ...]
    gains: tuple[float, ...]  # the most that the seat gains by changing alone
    gains_over: str = "all"  # strategies; or "named", where no best reply can be worked out
    # Over named strategies only: name → the edge of a seat that alone changes to it.
    alternatives: tuple[Mapping[str, float], ...] = ()
    exact: bool = True
    # Where it is not exact:
    stderr: tuple[float, ...] | None = None  # of `edges`
    alternatives_stderr: tuple[Mapping[str, float], ...] | None = None
    hands: int | None = None  # dealt for each figure


def over_all_at_table(rules: Rules, fractions: bool) -> ManyEquilibrium:
    plays, gains = solved_table(rules, fractions)
    seats = [{"optimal": Fraction(1) if fractions else 1}] * rules.players
    result = _result(rules, seats, [play.edge for play in plays], gains)
    return replace(result, playbooks={play.strategy.seat: play.strategy for play in plays})


def among_at_table(listed: Strategies, rules: Rules, fractions: bool) -> ManyEquilibrium:
    if rules.in_turns:
        raise DuelError(str(why_not_solved(rules)))
    if fractions and (reason := why_not_exact(rules, fractions)):
        raise DuelError(f"{reason} Or do not ask for fractions.")
    named = [resolve(listed, rules, seat) for seat in range(rules.players)]
    if reason := why_not_exact(rules):
        raise DuelError(reason)
    found = _exactly(rules, named)
    seats, edges = _mixtures(named, found), found.edges
    if fractions:
        if any(len(mixture) > 1 for mixture in seats):
            raise DuelError(
                "This equilibrium is a mixture, and with three or more players its chances need "
                "not be fractions. Do not ask for fractions."
            )
        seats = [dict.fromkeys(mixture, Fraction(1)) for mixture in seats]
        edges = each_seat(rules, found.strategies, fractions).edge.tolist()
    if why_not_solved(rules):
        result = replace(_result(rules, seats, edges, found.gains), gains_over="named")
    else:
        result = _result(rules, seats, edges, _gains_over_all(rules, named, found))
    return replace(result, alternatives=_by_name(named, found.values))


def equilibrium_limits(rules: Rules) -> list[Strategy]:
    """Each seat's play in the equilibrium among limits, for rules that are worked out exactly."""
    return _exactly(rules, [limits(rules.limits)] * rules.players).strategies


def _exactly(rules: Rules, named: Sequence[Sequence[Strategy]]) -> Found:
    table = table_for(rules, [strategy for own in named for strategy in own])
    return equilibrium_among(rules, table.edges, named, _likely_choices(rules, named))


def _likely_choices(rules: Rules, named: Sequence[Sequence[Strategy]]) -> list[int] | None:
    """Where to start a search on one deck: at the answer for a deck each, which is far quicker."""
    apart = replace(rules, separate_decks=True)
    if not rules.shared or rules.players < 4 or why_not_exact(apart):
        return None
    try:
        return [int(chances.argmax()) for chances in _exactly(apart, named).chances]
    except (DuelError, ProofError):  # the game on one deck may still have an answer
        return None


def _gains_over_all(rules: Rules, named: Sequence[Sequence[Strategy]], found: Found) -> list[float]:
    table = table_for(rules, [strategy for own in named for strategy in own])
    gains = []
    for seat, edge in enumerate(found.edges):
        others = [found.strategies[other] for other in other_seats(rules, seat)]
        gains.append(never_negative("the exploitability", best_edge(table, seat, others) - edge))
    return gains


def _by_name(
    named: Sequence[Sequence[Strategy]], figures: Sequence[Floats]
) -> tuple[dict[str, float], ...]:
    return tuple(
        {strategy.name: figure for strategy, figure in zip(own, row.tolist(), strict=True)}
        for own, row in zip(named, figures, strict=True)
    )


def _mixtures(named: Sequence[Sequence[Strategy]], found: Found) -> list[dict[str, Any]]:
    chances = _by_name(named, found.chances)
    return [{name: chance for name, chance in own.items() if chance} for own in chances]


def _result(
    rules: Rules, seats: Sequence[Mapping[str, Any]], edges: Sequence[Any], gains: Sequence[float]
) -> ManyEquilibrium:
    edges = [e if isinstance(e, Fraction) or abs(e) > _ROUNDING else 0.0 for e in edges]
    return ManyEquilibrium(
        rules=rules,
        value=edges[FIRST],
        first=seats[FIRST],
        second=seats[SECOND],
        exploitability=sum(gains) / len(gains),
        seats=tuple(seats),
        edges=tuple(edges),
        gains=tuple(gains),
    )
