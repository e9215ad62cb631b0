"""What each seat should play at a table of three to six, with its proof."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

from duel.analyses.equilibria.result import Equilibrium
from duel.analyses.lineup import Strategies, limits, resolve
from duel.analyses.many_tables import other_seats, solved_table, table_for
from duel.analyses.pairings import each_seat
from duel.analyses.scores import DEFAULT_SEED, scores, seat_scores
from duel.basics.arrays import Floats
from duel.basics.status import announce
from duel.errors import DuelError, ProofError
from duel.game.rules import Rules
from duel.game.seats import FIRST, SECOND, Seat
from duel.many.equilibrium import Equilibrium as Found, equilibrium_among
from duel.many.replies import CLEAR, best_edge, scores_of, standard_error
from duel.many.scope import why_no_values, why_not_exact, why_not_solved
from duel.many.table import Table
from duel.messages import setting
from duel.solver.proof import never_negative
from duel.strategies.policy import Strategy
from duel.strategies.seated import BySeat

_ROUNDING = 1e-14
_SHARE_OF_DEALS = 0.45  # of a simulated table's usual number
_SURE = 3  # standard errors; a gain this large is worth another search

Estimates = Callable[[Seat, Sequence[Strategy], Sequence[Strategy]], tuple[Floats, Floats]]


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
    hands: int | None = None
    seed: int | None = None

    @property
    def too_close(self) -> bool:
        """Whether the dealt hands cannot tell the answer from another, as with any mixture."""
        unsure = (len(own) > 1 or self.close_to(seat) for seat, own in enumerate(self.seats))
        return not self.exact and any(unsure)

    def close_to(self, seat: Seat) -> list[str]:
        """The strategies that a seat does not play, and that are not clearly worse."""
        if self.alternatives_stderr is None:
            return []
        edges, errors = self.alternatives[seat], self.alternatives_stderr[seat]
        usual = max(self.seats[seat], key=self.seats[seat].__getitem__)
        return [
            name
            for name, edge in edges.items()
            if name not in self.seats[seat]
            and edges[usual] - edge < CLEAR * math.hypot(errors[usual], errors[name])
        ]


def over_all_at_table(rules: Rules, fractions: bool) -> ManyEquilibrium:
    plays, gains = solved_table(rules, fractions)
    seats = [{"optimal": Fraction(1) if fractions else 1}] * rules.players
    result = _result(rules, seats, [play.edge for play in plays], gains)
    return replace(result, playbooks={play.strategy.seat: play.strategy for play in plays})


def among_at_table(listed: Strategies, rules: Rules, fractions: bool) -> ManyEquilibrium:
    if rules.in_turns and (reason := why_not_solved(rules)):
        raise DuelError(reason)
    if fractions and (reason := why_not_exact(rules, fractions)):
        raise DuelError(
            reason, field="fractions", hint="Or leave out " + setting("fractions") + "."
        )
    named = [resolve(listed, rules, seat) for seat in range(rules.players)]
    if why_not_exact(rules):
        return _by_dealing(rules, named)
    table = table_for(rules, [strategy for own in named for strategy in own])
    found = equilibrium_among(rules, table.edges, named, _likely_choices(rules, named))
    seats, edges = _mixtures(named, found), found.edges
    if fractions:
        if any(len(mixture) > 1 for mixture in seats):
            raise DuelError(
                "This equilibrium is a mixture, and with three or more players its chances "
                "need not be fractions.",
                field="fractions",
                hint="Leave out " + setting("fractions") + ".",
            )
        seats = [dict.fromkeys(mixture, Fraction(1)) for mixture in seats]
        edges = each_seat(rules, found.strategies, fractions).edge.tolist()
    if why_not_solved(rules):
        result = replace(_result(rules, seats, edges, found.gains), gains_over="named")
    else:
        result = _result(rules, seats, edges, _gains_over_all(table, found))
    return replace(result, alternatives=_by_name(named, found.values))


@lru_cache(maxsize=4)
def equilibrium_limits(rules: Rules) -> tuple[Strategy, ...]:
    """Each seat's play in the equilibrium among limits, as `equilibrium` finds it."""
    named = [limits(rules.limits)] * rules.players
    if not why_not_exact(rules):
        return tuple(_exactly(rules, named).strategies)
    return tuple(_searched(rules, named, _estimator(rules, DEFAULT_SEED + 1)).strategies)


def _exactly(rules: Rules, named: Sequence[Sequence[Strategy]]) -> Found:
    table = table_for(rules, [strategy for own in named for strategy in own])
    return equilibrium_among(rules, table.edges, named, _likely_choices(rules, named))


def _estimator(rules: Rules, seed: int) -> Estimates:
    """What gives players' edges in a seat most precisely, with their standard errors.

    Where the seats are alike, summing a player's own draws is ten times as precise as dealing them.
    """
    if not rules.symmetric or why_no_values(rules):
        return _dealer(rules, seed)
    from duel.many.simulated import SimulatedTable

    table = SimulatedTable(rules, _SHARE_OF_DEALS, seed)

    def summed(
        seat: Seat, players: Sequence[Strategy], others: Sequence[Strategy]
    ) -> tuple[Floats, Floats]:
        batches = scores_of(table, seat, players, others).round(14) + 0.0
        return batches.mean(axis=-1), standard_error(batches)

    return summed


def _dealer(rules: Rules, seed: int) -> Estimates:
    def dealt(
        seat: Seat, players: Sequence[Strategy], others: Sequence[Strategy]
    ) -> tuple[Floats, Floats]:
        announce(f"Dealing against {', '.join(other.name for other in others)}")
        seated = (*others[:seat], players[0], *others[seat:])
        opponent = BySeat("the others", others[0].parts, seated)
        figures, how = scores(rules, seat, players, [opponent], seed=seed)
        assert how is not None
        return figures.edge[:, 0], how.stderr[:, 0]

    return dealt


def _searched(rules: Rules, named: Sequence[Sequence[Strategy]], check: Estimates) -> Found:
    """A quick search on dealt hands; or, if the `check` shows that to be wrong, a slower one."""

    def search(estimate: Estimates, start: list[int] | None) -> Found:
        return equilibrium_among(rules, lambda *asked: estimate(*asked)[0], named, start)

    found = search(_dealer(rules, DEFAULT_SEED), _likely_choices(rules, named))
    if rules.symmetric and not why_no_values(rules):
        edges, errors = check(FIRST, named[FIRST], found.strategies[1:])
        if (edges - edges @ found.chances[FIRST] > _SURE * errors + _ROUNDING).any():
            start = [int(chances.argmax()) for chances in found.chances]
            return search(_estimator(rules, DEFAULT_SEED), start)
    return found


def _by_dealing(rules: Rules, named: Sequence[Sequence[Strategy]]) -> ManyEquilibrium:
    """Search on one set of hands. The figures are from another, since a search favours luck."""
    fresh = DEFAULT_SEED + 1
    estimate = _estimator(rules, fresh)
    found = _searched(rules, named, estimate)
    seated, seats = found.strategies, _mixtures(named, found)
    alike = rules.symmetric and all(own == seated[FIRST] for own in seated)
    checks = [
        estimate(seat, named[seat], seated[:seat] + seated[seat + 1 :])
        for seat in range(1 if alike else rules.players)
    ]
    values, errors = zip(*checks * (rules.players if alike else 1), strict=True)
    gains = [
        max(0.0, float(v.max() - v @ own)) for v, own in zip(values, found.chances, strict=True)
    ]
    figures, how = seat_scores(rules, seated, seed=fresh)
    assert how is not None
    return replace(
        _result(rules, seats, figures.edge.tolist(), gains),
        gains_over="named",
        alternatives=_by_name(named, values),
        exact=False,
        stderr=tuple(how.stderr.tolist()),
        alternatives_stderr=_by_name(named, errors),
        hands=how.hands,
        seed=how.seed,
        notes=(how.reason,),
    )


def _likely_choices(rules: Rules, named: Sequence[Sequence[Strategy]]) -> list[int] | None:
    """Where to start a search on one deck: at the answer for a deck each, which is far quicker."""
    apart = replace(rules, separate_decks=True)
    if not rules.shared or rules.players < 4 or why_not_exact(apart):
        return None
    try:
        return [int(chances.argmax()) for chances in _exactly(apart, named).chances]
    except (DuelError, ProofError):  # the game on one deck may still have an answer
        return None


def _gains_over_all(table: Table, found: Found) -> list[float]:
    gains = []
    for seat, edge in enumerate(found.edges):
        others = [found.strategies[other] for other in other_seats(table.rules, seat)]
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
