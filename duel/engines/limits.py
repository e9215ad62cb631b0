"""Limits and hard/soft pairs: the simple strategies, and the best of them."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from duel.core.arrays import Array
from duel.game.cards import Points
from duel.game.policy import Strategy
from duel.game.rules import Rules
from duel.game.strategies import Limit, limit_strategy

if TYPE_CHECKING:
    from duel.core.arrays import Payoffs
    from duel.engines.solver.matrix_game import MatrixSolution

Scorer = Callable[[list[Strategy]], Array | list[float]]  # a figure for each player; more is better

MOST_LIMITS_SHOWN = 25
SHOWN_AROUND = 15
_MOST_PAIRED = 50  # limits, for all their pairs to be scored
_SCORED_AT_ONCE = 400
_LEVEL = 1e-12


def limits(totals: Iterable[Points]) -> list[Strategy]:
    return [limit_strategy(Limit(total, total)) for total in totals]


def paired(hard: Iterable[Points], soft: Iterable[Points]) -> list[Strategy]:
    return [limit_strategy(Limit(*pair), paired=True) for pair in product(hard, soft)]


def best_pair(rules: Rules, limit: Points, scores: Scorer, slow: bool = False) -> Strategy:
    """The hard/soft pair that scores most, given the `limit` that does.

    All are scored, unless they are very many or `slow` to score. Then each of the two limits in
    turn moves to the best of all, until neither gains by it.
    """
    every = rules.limits
    if not rules.soft_cards:
        return limits([limit])[0]
    found: dict[Strategy, float] = {}

    def best_with(players: list[Strategy]) -> Strategy:
        new = [player for player in players if player not in found]
        for start in range(0, len(new), _SCORED_AT_ONCE):
            batch = new[start : start + _SCORED_AT_ONCE]
            found.update(zip(batch, np.round(scores(batch), 14).tolist(), strict=True))
        return max(found, key=found.__getitem__)

    if len(every) <= _MOST_PAIRED and not slow:
        return best_with(paired(every, every))
    best, before = best_with(paired([limit], every)), None
    while best != before:
        before = best
        best = best_with(paired(every, [hard_and_soft(best)[1]]))
        best = best_with(paired([hard_and_soft(best)[0]], every))
    return best


def hard_and_soft(pair: Strategy) -> tuple[Points, Points]:
    ((_, policy),) = pair.parts
    assert isinstance(policy, Limit)
    return policy.hard, policy.soft


def around(centres: Iterable[Points], count: int, rules: Rules) -> list[Points]:
    """The limits at these centres, and those nearest to them, up to `count` in all."""
    held = sorted(set(centres))
    distance = np.abs(np.subtract.outer(np.array(rules.limits), held)).min(axis=1)
    nearest = np.argsort(distance, kind="stable")[: max(count, len(held))]
    return [rules.limits[at] for at in sorted(nearest.tolist())]


@lru_cache(maxsize=2)
def _among_limits(rules: Rules) -> tuple["Payoffs", "MatrixSolution"]:
    """Every limit against every limit, and the equilibrium of that table."""
    from duel.engines.exact.game import Game
    from duel.engines.exact.plans import payoffs
    from duel.engines.solver.matrix_game import solve_matrix

    every = limits(rules.limits)
    cells = payoffs(Game(rules), every, every)
    return cells, solve_matrix(cells.edge)


def best_limits(rules: Rules) -> tuple[Points, Points]:
    """The limit that each seat uses most in the equilibrium among limits."""
    _, solution = _among_limits(rules)
    return rules.limits[int(solution.first.argmax())], rules.limits[int(solution.second.argmax())]


def limits_to_show(rules: Rules) -> list[Points]:
    """A few limits whose table has the equilibrium and the safest rows of the table of them all."""
    cells, solution = _among_limits(rules)
    played = [rules.limits[at] for at in np.flatnonzero(solution.first + solution.second).tolist()]
    shown = {rules.limits.index(total) for total in around(played, SHOWN_AROUND, rules)}
    if max(shown) - min(shown) < MOST_LIMITS_SHOWN:
        shown = set(range(min(shown), max(shown) + 1))
    while missing := _missing(cells, sorted(shown)):
        shown |= missing
    return [rules.limits[at] for at in sorted(shown)]


def _missing(cells: "Payoffs", shown: list[int]) -> set[int]:
    """The rows and columns that overturn what a square part of a table says."""
    from duel.engines.solver.matrix_game import solve_matrix

    square = np.ix_(shown, shown)
    part = solve_matrix(cells.edge[square])
    # Each of these has a figure for every limit, and the highest must be among those shown.
    contests = [cells.edge[:, shown] @ part.second, -part.first @ cells.edge[shown]]
    for table in (cells.edge, cells.win, cells.draw, -cells.loss):
        seems_safest = shown[table[square].min(axis=1).argmax()]
        contests += [table.min(axis=1), -table[seems_safest]]
    return {int(each.argmax()) for each in contests if each.max() > each[shown].max() + _LEVEL}


def blend(strategies: Sequence[Strategy], chances: Iterable[Any]) -> Strategy:
    """The strategy that picks one of these before each hand."""
    parts = tuple(
        (Fraction(chance) * weight, policy)
        for strategy, chance in zip(strategies, chances, strict=True)
        if chance > 0
        for weight, policy in strategy.parts
    )
    return Strategy("the mixture", parts)
