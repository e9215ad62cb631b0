"""What the players should play, with its proof."""

import math
import os
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from numpy.typing import ArrayLike

from duel.analyses.engines import best_edge, engine_for, pairings
from duel.analyses.equilibria.named_solution import dominated_in, mixtures_in
from duel.analyses.equilibria.own_table import TableEquilibrium
from duel.analyses.equilibria.result import Equilibrium, Margin
from duel.analyses.lineup import (
    DEFAULT_GAP,
    Strategies,
    around,
    best_limits,
    best_pair,
    gathered,
    hard_and_soft,
    limits,
    paired,
    resolve,
    solved,
    unused_sight,
)
from duel.analyses.matrix import named
from duel.analyses.options import STANDARD, Fractions, Rows
from duel.basics.options import Option, as_given, checked, number, one_of
from duel.errors import DuelError
from duel.exact.payoffs import Payoffs
from duel.game.rules import Rules
from duel.game.seats import FIRST, SEAT_NAMES, SEATS, Seat, other_seat
from duel.messages import note, setting
from duel.reading.rules import rules_option
from duel.solver.matrix_game import Solution, solve_matrix
from duel.solver.proof import never_negative
from duel.strategies.policy import Strategy

if TYPE_CHECKING:
    pass

_TIED = 1e-12
_MOST_PAIRED = 20  # limits, for the table to have all their pairs
_NEAR = 7  # hard limits, and soft ones, around each pair that the search finds


@checked
def equilibrium(
    strategies: Rows = None,
    *,
    rules: Annotated[Rules | None, rules_option(Rules, "duel")] = None,
    over: Annotated[
        str, Option(one_of("limits", "soft", "all"), "Limits, hard/soft pairs, or every strategy.")
    ] = "limits",
    fractions: Fractions = False,
    matrix: Annotated[
        str | os.PathLike[str] | ArrayLike | None,
        Option(
            as_given("FILE"),
            "Solve your own zero-sum table instead: CSV, text, a workbook, JSON or .nfg; "
            "- reads standard input.",
        ),
    ] = None,
    gap: Annotated[
        float | None,
        Option(
            number(1e-8, 1 - 1e-12, "a number such as 1e-4, below 1 and no finer than 1e-8", "G"),
            "Over all strategies, with turns: how close the bounds must be (1e-4).",
        ),
    ] = None,
) -> "Equilibrium | TableEquilibrium":
    """The checked equilibrium among some strategies.

    With none named, it is `over` the "limits", the hard/"soft" pairs, or "all" strategies.
    `matrix` is a zero-sum table of your own to solve instead: a file or an array.

    A game of turns is solved over all strategies by a search, which stops once the bounds on its
    value are within `gap`: 1e-4 by default. After Ctrl-C, the result holds the bounds reached.

    With three or more players, the result also has `seats` and `edges`, by seat.
    """
    if gap is not None and over != "all":
        raise DuelError(
            setting("gap")
            + " is for the search over all strategies, so it needs "
            + setting("over", "all")
            + ".",
            field="gap",
        )
    if matrix is not None:
        from duel.analyses.equilibria.own_table import solve_table

        if gathered(strategies) or rules is not None or over != "limits":
            raise DuelError(
                setting("matrix")
                + " gives the whole game, so leave out "
                + setting("strategies")
                + ", "
                + setting("rules")
                + " and "
                + setting("over")
                + ".",
                field="matrix",
            )
        return solve_table(matrix, fractions)
    rules, given = rules or STANDARD, gathered(strategies)
    if given and over != "limits":
        raise DuelError(
            "Either name the strategies or give " + setting("over", over) + ", not both.",
            field="over",
        )
    if over == "all":
        if rules.players > 2:
            from duel.analyses.equilibria.many import over_all_at_table

            return over_all_at_table(rules, fractions)
        if fractions:
            raise DuelError(
                setting("fractions")
                + " is for named strategies, so it cannot go with "
                + setting("over", "all")
                + ".",
                field="fractions",
            )
        if rules.in_turns:
            from duel.analyses.equilibria.turns import over_all_in_turns

            return over_all_in_turns(rules, gap or DEFAULT_GAP)
        return _over_all(rules)
    listed, notes = _pairs(rules) if over == "soft" else (given or limits(rules.limits), ())
    result = _among(listed, rules, fractions)
    return replace(result, notes=(*notes, *result.notes))


def _pairs(rules: Rules) -> tuple[Strategies, tuple[str, ...]]:
    """The hard/soft pairs; of very many, enough to hold their equilibrium, and a note."""
    every = rules.limits
    if not rules.soft_cards:
        text = "No hand is soft under these rules, so the pairs are just the limits."
        return limits(every), (text,)
    if len(every) <= _MOST_PAIRED:
        return paired(every, every), ()
    centres = [(limit, limit) for limit in best_limits(rules)]
    listed: list[Strategy] = []
    while centres:
        near = (paired(*(around([x], _NEAR, rules) for x in centre)) for centre in centres)
        listed = sorted({*listed, *chain(*near)}, key=hard_and_soft)
        centres = [hard_and_soft(pair) for pair in _better_pairs(rules, listed)]
    return listed, (
        note(
            f"Of {len(every) ** 2:,} pairs, these are the {len(listed)} around the "
            "equilibrium. None of the others was found to do better against it.",
            "For every strategy, use " + setting("over", "all") + ".",
        ),
    )


def _better_pairs(rules: Rules, listed: list[Strategy]) -> list[Strategy]:
    """Each seat's best pair against the equilibrium of those listed, if it beats them all."""
    solution, better = solve_matrix(pairings(rules, listed, listed).edge), []
    for seat, sign, chances in zip(SEATS, (1, -1), (solution.second, solution.first), strict=True):
        edges = partial(engine_for(rules).edges, seat, opponent=blend(listed, chances.tolist()))
        pair = best_pair(rules, best_limits(rules)[seat], edges)
        if pair not in listed and edges([pair]).item() > sign * solution.value + _TIED:
            better.append(pair)
    return better


def _over_all(rules: Rules) -> Equilibrium:
    value, exploitability, playbooks = solved(rules)
    return Equilibrium(
        rules=rules,
        value=value,
        first={"optimal": 1},
        second={"optimal": 1},
        exploitability=exploitability,
        playbooks={book.seat: book for book in playbooks.values()},
    )


def _among(listed: Strategies, rules: Rules, fractions: bool) -> Equilibrium:
    if rules.players > 2:
        from duel.analyses.equilibria.many import among_at_table

        return among_at_table(listed, rules, fractions)
    sides = {seat: resolve(listed, rules, seat) for seat in SEATS}
    rows, columns = sides.values()
    cells = pairings(rules, rows, columns, fractions)
    solution = solve_matrix(cells.edge)
    chances = dict(zip(SEATS, (solution.first, solution.second), strict=True))
    played = {seat: blend(sides[seat], chances[seat].tolist()) for seat in SEATS}
    replies = [best_edge(rules, other_seat(seat), played[seat]) for seat in SEATS]
    table = named(cells, rules, rows, columns)
    first, second = mixtures_in(table.edge, solution)
    return Equilibrium(
        rules=rules,
        value=solution.value if fractions else float(solution.value),
        first=first,
        second=second,
        exploitability=never_negative("the exploitability", sum(replies) / 2),
        notes=unused_sight(rules, columns),
        regrets=(float(solution.regrets[0]), float(solution.regrets[1])),
        matrix=table,
        margin=_thinnest_margin(cells, solution, sides),
        dominated=dominated_in(table.edge, solution),
    )


def blend(strategies: list[Strategy], chances: Iterable[Any]) -> Strategy:
    """The strategy that picks one of these before each hand."""
    parts = tuple(
        (Fraction(chance) * weight, policy)
        for strategy, chance in zip(strategies, chances, strict=True)
        if chance > 0
        for weight, policy in strategy.parts
    )
    return Strategy("the mixture", parts)


def _thinnest_margin(
    cells: Payoffs, solution: Solution, sides: dict[Seat, list[Strategy]]
) -> Margin | None:
    margins = []
    for seat, sign, opponent in zip(SEATS, (1, -1), (solution.second, solution.first), strict=True):
        edge, square = (
            ((table if seat == FIRST else table.T) @ opponent).astype(float)
            for table in (cells.edge, cells.mean_square)
        )
        cost = sign * (float(solution.value) - edge)
        if (cost > _TIED).any():
            closest = int(np.where(cost > _TIED, cost, np.inf).argmin())
            variance = square[closest] - edge[closest] ** 2
            hands = max(1, math.ceil(4 * variance / cost[closest] ** 2))
            name = sides[seat][closest].name
            margins.append(
                Margin(seat=SEAT_NAMES[seat], strategy=name, cost=float(cost[closest]), hands=hands)
            )
    return min(margins, key=lambda margin: round(margin.cost, 13), default=None)
