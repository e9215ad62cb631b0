"""From what a user names to strategies that can be played."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from itertools import product
from numbers import Real
from typing import TYPE_CHECKING, NoReturn, TypeAlias

import numpy as np

from duel.basics.arrays import Array
from duel.errors import DuelError, near_miss, quoted
from duel.exact.census import count_multisets, most_hands
from duel.game.cards import spans
from duel.game.deck import Points
from duel.game.rules import Rules
from duel.game.seats import FIRST, SECOND, Seat, other_seat
from duel.messages import command, note, setting
from duel.strategies.names import FORMS, limit_strategy, parse_name
from duel.strategies.policy import Strategy
from duel.strategies.totals import Limit

if TYPE_CHECKING:
    from duel.exact.payoffs import Payoffs
    from duel.solver.double_oracle import Solved
    from duel.solver.matrix_game import Solution
    from duel.strategies.function import Hand
    from duel.strategies.script import Opening
    from duel.turns.solving import SolvedTurns

StrategyLike: TypeAlias = "str | float | os.PathLike[str] | Callable[[Hand], float] | Strategy"
Strategies: TypeAlias = "StrategyLike | Iterable[StrategyLike] | Mapping[str, StrategyLike] | None"
Scores = Callable[[list[Strategy]], Array | list[float]]  # a figure for each player; more is better

MAX_STRATEGIES = 2_000
DEFAULT_GAP = 1e-4
_MOST_SHOWN = 25
_SHOWN_AROUND = 15
_MOST_PAIRED = 50  # limits, for all their pairs to be scored
_SCORED_AT_ONCE = 400
_LEVEL = 1e-12


def gathered(given: Strategies) -> list[StrategyLike] | Mapping[str, StrategyLike]:
    """Strategies in a form that can be read more than once."""
    if given is None:
        return []
    if isinstance(given, Mapping):
        return given
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def is_optimal(item: object) -> bool:
    return isinstance(item, str) and item.strip().lower() == "optimal"


def read_names(
    given: Strategies, rules: Rules, seat: Seat
) -> list[StrategyLike] | Mapping[str, StrategyLike]:
    """The strategies with every name and file read, so that a mistake is refused at once.

    Only `optimal` stays a name: solving for it is slow, and is left to `resolve`.
    """
    items = gathered(given)
    if isinstance(items, Mapping):
        return {name: checked_one(item, rules, seat) for name, item in items.items()}
    read: list[StrategyLike] = []
    for item in items:
        read += [item] if is_optimal(item) else _expand(item, rules, seat)
    return read


def checked_one(given: StrategyLike, rules: Rules, seat: Seat) -> StrategyLike:
    return given if is_optimal(given) else resolve_one(given, rules, seat)


def resolve(given: Strategies, rules: Rules, seat: Seat) -> list[Strategy]:
    """The strategies named, in order and each once. A mapping gives them names of its own."""
    items = read_names(given, rules, seat)
    if isinstance(items, Mapping):
        items = [
            Strategy(str(name), resolve_one(s, rules, seat).parts) for name, s in items.items()
        ]
    named: dict[str, Strategy] = {}
    for item in items:
        for strategy in _expand(item, rules, seat):
            name, number = strategy.name, 1
            while name in named and named[name].parts != strategy.parts:  # two lambdas, say
                number += 1
                name = f"{strategy.name} ({number})"
            named.setdefault(name, replace(strategy, name=name) if number > 1 else strategy)
        if len(named) > MAX_STRATEGIES:
            raise DuelError(f"That is over {MAX_STRATEGIES:,} strategies, the most for one side.")
    return list(named.values())


def names_of(given: Strategies, rules: Rules, seat: Seat) -> list[str]:
    """The names that `resolve` gives, without solving for `optimal`."""
    items = gathered(given)
    if isinstance(items, Mapping):
        return list(map(str, items))
    unsolved = [Strategy("optimal", ()) if is_optimal(item) else item for item in items]
    return [strategy.name for strategy in resolve(unsolved, rules, seat)]


def resolve_one(given: StrategyLike, rules: Rules, seat: Seat) -> Strategy:
    strategies = resolve(given, rules, seat)
    if len(strategies) != 1:
        raise DuelError(f"Name one strategy here; {quoted(given)} names {len(strategies)}.")
    return strategies[0]


def _expand(item: StrategyLike, rules: Rules, seat: Seat) -> list[Strategy]:
    if isinstance(item, Strategy):
        return [item]
    if callable(item):
        from duel.strategies.function import FunctionPolicy

        hands, _ = count_multisets(rules, with_busts=True)
        policy = FunctionPolicy(item, with_cards=not rules.infinite or hands <= most_hands(rules))
        return [Strategy.of(getattr(item, "__name__", type(item).__name__), policy)]
    if is_optimal(item):
        return [optimal(rules, seat)]
    lookup = partial(resolve_one, rules=rules, seat=seat)
    if isinstance(item, str | Real) and (strategies := parse_name(str(item), rules, lookup)):
        return strategies
    if isinstance(item, os.PathLike) or (isinstance(item, str) and _names_a_file(item)):
        from duel.reading.charts.duel_chart import read_chart

        return [Strategy.of(os.fspath(item), read_chart(item, rules, seat))]
    hint = near_miss(str(item), ["optimal", "random"]) or f"Strategies look like {FORMS}."
    raise DuelError(f"Unknown strategy {quoted(item)}.", hint=hint)


def _names_a_file(name: str) -> bool:
    return os.path.exists(name) or os.path.splitext(name)[1][1:].isalpha()


def optimal(rules: Rules, seat: Seat) -> Strategy:
    if rules.players > 2:
        from duel.analyses.many_tables import optimal_at_table

        return optimal_at_table(rules, seat)
    if not rules.in_turns:
        return solved(rules).playbooks[seat]
    return solved_in_turns(rules).strategies[seat]


@lru_cache(maxsize=2)
def solved_in_turns(rules: Rules, openings: "tuple[Opening, ...]" = ()) -> "SolvedTurns":
    """A game of turns, or some openings of it, solved to the default gap."""
    from duel.turns.game import turn_game
    from duel.turns.solving import solve

    solution = solve(turn_game(rules), DEFAULT_GAP, openings)
    if solution.interrupted:
        raise KeyboardInterrupt
    return solution


@lru_cache(maxsize=4)
def solved(rules: Rules) -> "Solved":
    """The game over all strategies, kept because `optimal` may be named many times."""
    from duel.analyses.solutions import recall_or_solve

    return recall_or_solve(rules)


def limits(totals: Iterable[Points]) -> list[Strategy]:
    return [limit_strategy(Limit(total, total)) for total in totals]


def paired(hard: Iterable[Points], soft: Iterable[Points]) -> list[Strategy]:
    return [limit_strategy(Limit(*pair), paired=True) for pair in product(hard, soft)]


def best_pair(rules: Rules, limit: Points, scores: Scores, slow: bool = False) -> Strategy:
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
def _among_limits(rules: Rules) -> tuple["Payoffs", "Solution"]:
    """Every limit against every limit, and the equilibrium of that table."""
    from duel.exact.game import Game
    from duel.exact.payoffs import payoffs
    from duel.solver.matrix_game import solve_matrix

    every = limits(rules.limits)
    cells = payoffs(Game(rules), every, every)
    return cells, solve_matrix(cells.edge)


def best_limits(rules: Rules) -> tuple[Points, Points]:
    """The limit that each seat uses most in the equilibrium among limits."""
    _, solution = _among_limits(rules)
    return rules.limits[int(solution.first.argmax())], rules.limits[int(solution.second.argmax())]


def line_up(
    strategies: Strategies,
    against: Strategies,
    rules: Rules,
    centres: Callable[[], list[Points]] | None = None,
) -> tuple[list[Strategy], list[Strategy], tuple[str, ...]]:
    """The rows and the columns of a table to show, and any notes on how they were chosen.

    With none named and too many limits for a square, those shown give the same answers as all.
    Three or more players need `centres`: the limits that their equilibrium plays.
    """
    opponents, given = read_names(against, rules, SECOND), gathered(strategies)
    notes: tuple[str, ...] = ()
    if not given and len(rules.limits) > _MOST_SHOWN and (rules.players > 2 or not opponents):
        if rules.players == 2:
            shown = _limits_to_show(rules)
        else:
            shown = around((centres and centres()) or _too_many_limits(rules), _SHOWN_AROUND, rules)
        given = [*limits(shown)]
        notes = (
            note(
                f"Of {len(rules.limits):,} limits, these are the {len(shown)} that matter "
                f"most: {spans(shown, rules.step)}.",
                "For others, give a range as " + setting("strategies") + ".",
            ),
        )
    mine, theirs = checked_sides(given, opponents, rules, FIRST)
    rows, columns = resolve(mine, rules, FIRST), resolve(theirs, rules, SECOND)
    return rows, columns, (*notes, *unused_sight(rules, columns))


def _limits_to_show(rules: Rules) -> list[Points]:
    """A few limits whose table has the equilibrium and the safest rows of the table of them all."""
    cells, solution = _among_limits(rules)
    played = [rules.limits[at] for at in np.flatnonzero(solution.first + solution.second).tolist()]
    shown = {rules.limits.index(total) for total in around(played, _SHOWN_AROUND, rules)}
    if max(shown) - min(shown) < _MOST_SHOWN:
        shown = set(range(min(shown), max(shown) + 1))
    while missing := _missing(cells, sorted(shown)):
        shown |= missing
    return [rules.limits[at] for at in sorted(shown)]


def _missing(cells: "Payoffs", shown: list[int]) -> set[int]:
    """The rows and columns that overturn what a square part of a table says."""
    from duel.solver.matrix_game import solve_matrix

    square = np.ix_(shown, shown)
    part = solve_matrix(cells.edge[square])
    # Each of these has a figure for every limit, and the highest must be among those shown.
    contests = [cells.edge[:, shown] @ part.second, -part.first @ cells.edge[shown]]
    for table in (cells.edge, cells.win, cells.draw, -cells.loss):
        seems_safest = shown[table[square].min(axis=1).argmax()]
        contests += [table.min(axis=1), -table[seems_safest]]
    return {int(each.argmax()) for each in contests if each.max() > each[shown].max() + _LEVEL}


def _too_many_limits(rules: Rules) -> NoReturn:
    raise DuelError(
        f"These rules have {len(rules.limits):,} limits, too many for one table. Name a range of "
        f"them, between {rules.limits[0]} and {rules.limits[-1]}."
    )


def checked_sides(
    strategies: Strategies, against: Strategies, rules: Rules, seat: Seat
) -> tuple[Strategies, Strategies]:
    """A seat's strategies, or else all the limits; and their opponents. Their names are read."""
    opponents, given = read_names(against, rules, other_seat(seat)), gathered(strategies)
    if not given and rules.players > 2 and len(rules.limits) > _MOST_SHOWN:
        _too_many_limits(rules)
    given = given or [*limits(rules.limits)]
    return read_names(given, rules, seat), opponents or read_names(given, rules, other_seat(seat))


def unused_sight(rules: Rules, second_players: list[Strategy]) -> tuple[str, ...]:
    """A note, if a later seat is shown something that these strategies mostly ignore."""
    uses = any(policy.uses_seen for strategy in second_players for _, policy in strategy.parts)
    if uses or not rules.second_sees:
        return ()
    hint = "For its full use, run: " + command("equilibrium", over="all")
    if rules.players > 2:
        from duel.many.scope import why_not_solved

        text = "These strategies make little use of what later seats see."
        return (text if why_not_solved(rules) else note(text, hint),)
    text = (
        "In the second seat these strategies only stand early on a certain win, so "
        "most of what is seen goes unused."
    )
    return (note(text, hint),)
