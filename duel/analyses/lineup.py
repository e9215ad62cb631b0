"""From what a user names to strategies that can be played."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from numbers import Real
from typing import TYPE_CHECKING, TypeAlias

from duel.errors import DuelError, near_miss, quoted
from duel.exact.census import count_multisets, most_hands
from duel.game.deck import Points
from duel.game.rules import Rules
from duel.game.seats import FIRST, SEAT_NAMES, SECOND, Seat, other_seat
from duel.strategies.names import FORMS, limit_strategy, parse_name
from duel.strategies.policy import Strategy
from duel.strategies.totals import Limit

if TYPE_CHECKING:
    from duel.solver.double_oracle import Solved
    from duel.strategies.function import Hand
    from duel.strategies.script import Opening
    from duel.turns.solving import SolvedTurns

StrategyLike: TypeAlias = "str | float | os.PathLike[str] | Callable[[Hand], float] | Strategy"
Strategies: TypeAlias = "StrategyLike | Iterable[StrategyLike] | Mapping[str, StrategyLike] | None"
Centres = Callable[[Rules], tuple[Points, Points]]  # for each seat, the limit to centre a table on

MAX_STRATEGIES = 2_000
DEFAULT_GAP, FINEST_GAP = 1e-4, 1e-8
_MOST_SHOWN = 25
_SHOWN_AROUND = 15
_MOST_PAIRED = 20


def checked_rules(rules: Rules | None) -> Rules:
    if rules is not None and not isinstance(rules, Rules):
        raise DuelError(f"rules must be a duel.Rules, not {quoted(rules)}.")
    return rules or Rules()


def checked_gap(gap: object) -> float:
    if gap is None:
        return DEFAULT_GAP
    if isinstance(gap, Real) and FINEST_GAP <= float(gap) < 1:
        return float(gap)
    raise DuelError(
        f"gap must be a number such as 1e-4, below 1 and no finer than {FINEST_GAP:g}; "
        f"not {quoted(gap)}."
    )


def gathered(given: Strategies) -> list[StrategyLike] | Mapping[str, StrategyLike]:
    """Strategies in a form that can be read more than once."""
    if given is None:
        return []
    if isinstance(given, Mapping):
        return given
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def is_optimal(item: object) -> bool:
    return isinstance(item, str) and item.strip().lower() == "optimal"


def checked(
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
    items = checked(given, rules, seat)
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
    raise DuelError(f"Unknown strategy {quoted(item)}. {hint}")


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


def pairs(rules: Rules, centre: Callable[[], Points]) -> list[Strategy]:
    """The hard/soft pairs; where there are very many, those around a limit."""
    if not rules.soft_cards:
        return limits(rules.limits)
    totals = rules.limits
    if len(totals) > _MOST_PAIRED:
        totals = around(centre(), _MOST_PAIRED, rules)
    return [limit_strategy(Limit(hard, soft), paired=True) for hard in totals for soft in totals]


def around(centre: Points, count: int, rules: Rules) -> Sequence[Points]:
    start = max(
        0, min(rules.steps(centre - rules.limits[0]) - count // 2, len(rules.limits) - count)
    )
    return rules.limits[start : start + count]


def best_limits(rules: Rules) -> tuple[Points, Points]:
    """The limit that each seat uses most in the equilibrium among limits."""
    from duel.exact.game import Game
    from duel.exact.payoffs import payoffs
    from duel.solver.matrix_game import solve_matrix

    every = limits(rules.limits)
    solution = solve_matrix(payoffs(Game(rules), every, every).edge)
    return rules.limits[int(solution.first.argmax())], rules.limits[int(solution.second.argmax())]


def line_up(
    strategies: Strategies, against: Strategies, rules: Rules, centres: Centres = best_limits
) -> tuple[list[Strategy], list[Strategy], tuple[str, ...]]:
    """The rows and the columns of a table, and any notes on how they were chosen."""
    mine, theirs, notes = checked_sides(strategies, against, rules, FIRST, centres)
    rows, columns = resolve(mine, rules, FIRST), resolve(theirs, rules, SECOND)
    return rows, columns, (*notes, *unused_sight(rules, columns))


def checked_sides(
    strategies: Strategies,
    against: Strategies,
    rules: Rules,
    seat: Seat,
    centres: Centres = best_limits,
) -> tuple[Strategies, Strategies, tuple[str, ...]]:
    """A seat's strategies and their opponents, both `checked`; and notes on the choice."""
    opponents = checked(against, rules, other_seat(seat))
    given, notes = given_or_limits(strategies, rules, seat, centres)
    return checked(given, rules, seat), opponents or checked(given, rules, other_seat(seat)), notes


def given_or_limits(
    strategies: Strategies, rules: Rules, seat: Seat, centres: Centres = best_limits
) -> tuple[Strategies, tuple[str, ...]]:
    """The strategies named, or else the limits; and a note, if some of those are left out."""
    if given := gathered(strategies):
        return given, ()
    if len(rules.limits) <= _MOST_SHOWN:
        return limits(rules.limits), ()
    best, other = centres(rules), other_seat(seat)
    totals = around(best[seat], _SHOWN_AROUND, rules)
    elsewhere = (
        "" if best[other] in totals else f" (the {SEAT_NAMES[other]} seat's is {best[other]})"
    )
    return limits(totals), (
        f"Of {len(rules.limits):,} limits, these are the {len(totals)} around the "
        f"equilibrium, {totals[0]} to {totals[-1]}{elsewhere}. Name a range for others.",
    )


def unused_sight(rules: Rules, second_players: list[Strategy]) -> tuple[str, ...]:
    """A note, if a later seat is shown something that these strategies mostly ignore."""
    uses = any(policy.uses_seen for strategy in second_players for _, policy in strategy.parts)
    if uses or not rules.second_sees:
        return ()
    if rules.players > 2:
        from duel.many.scope import why_not_solved

        note = "These strategies make little use of what later seats see."
        how = "" if why_not_solved(rules) else " For its full use, run: duel equilibrium --over all"
        return (note + how,)
    return (
        "In the second seat these strategies only stand early on a certain win, so most of what "
        "is seen goes unused. For its full use, run: duel equilibrium --over all",
    )
