"""From what a user names to strategies that can be played."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from numbers import Real
from typing import TYPE_CHECKING, NoReturn, TypeAlias

from duel.core.errors import DuelError, near_miss, quoted
from duel.core.messages import note, setting
from duel.engines.choose import engine_for
from duel.engines.exact.listing import can_list_cards
from duel.engines.interface import Opponents, Profile, everyone
from duel.engines.limits import MOST_LIMITS_SHOWN, SHOWN_AROUND, around, limits, limits_to_show
from duel.game.cards import Points, spans
from duel.game.policy import BySeat, Strategy, in_seat
from duel.game.rules import FIRST, SECOND, Rules, Seat, other_seat
from duel.game.strategies import FORMS, parse_name

if TYPE_CHECKING:
    from duel.engines.advice import Question
    from duel.game.policy import Hand

StrategyLike: TypeAlias = "str | float | os.PathLike[str] | Callable[[Hand], float] | Strategy"
Strategies: TypeAlias = "StrategyLike | Iterable[StrategyLike] | Mapping[str, StrategyLike] | None"
MAX_STRATEGIES = 2_000


def as_list(given: Strategies) -> list[StrategyLike] | Mapping[str, StrategyLike]:
    """The strategies as a list, or as their mapping, so that they can be read more than once."""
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
    items = as_list(given)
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
    items = as_list(given)
    if isinstance(items, Mapping):
        return list(map(str, items))
    unsolved = [Strategy("optimal", ()) if is_optimal(item) else item for item in items]
    return [strategy.name for strategy in resolve(unsolved, rules, seat)]


def resolve_one(given: StrategyLike, rules: Rules, seat: Seat) -> Strategy:
    return _only(resolve(given, rules, seat), given)


def _only(strategies: list[Strategy], given: StrategyLike) -> Strategy:
    if len(strategies) != 1:
        raise DuelError(f"Name one strategy here; {quoted(given)} names {len(strategies)}.")
    return strategies[0]


def _expand(item: StrategyLike, rules: Rules, seat: Seat) -> list[Strategy]:
    if isinstance(item, Strategy):
        return [item]
    if callable(item):
        from duel.game.policy import FunctionPolicy

        policy = FunctionPolicy(item, with_cards=can_list_cards(rules))
        return [Strategy.of(getattr(item, "__name__", type(item).__name__), policy)]
    if is_optimal(item):
        return [optimal(rules, seat)]
    lookup = partial(resolve_one, rules=rules, seat=seat)
    if isinstance(item, str | Real) and (strategies := parse_name(str(item), rules, lookup)):
        return strategies
    if isinstance(item, os.PathLike) or (isinstance(item, str) and _names_a_file(item)):
        from duel.reading.charts import read_chart

        return [Strategy.of(os.fspath(item), read_chart(item, rules, seat))]
    hint = near_miss(str(item), ["optimal", "random"]) or f"Strategies look like {FORMS}."
    raise DuelError(f"Unknown strategy {quoted(item)}.", hint=hint)


def _names_a_file(name: str) -> bool:
    return os.path.exists(name) or os.path.splitext(name)[1][1:].isalpha()


def optimal(rules: Rules, seat: Seat) -> Strategy:
    return engine_for(rules).best_play().profile[seat]


def in_other_seats(given: Strategies, rules: Rules, seat: Seat) -> list[Strategy]:
    """The strategies named, each read anew for every seat but this one."""
    given, others = as_list(given), [other for other in range(rules.players) if other != seat]
    by_seat = [
        [in_seat(each, other) for each in resolve(given, rules, other)]
        for other in others[: 1 if rules.symmetric else None]
    ]
    return [_as_one(plays, seat) for plays in zip(*by_seat, strict=True)]


def _as_one(others: Sequence[Strategy], seat: Seat) -> Strategy:
    """One strategy that plays as each of the other seats does."""
    first = others[0]
    if all(other.parts == first.parts for other in others):
        return first
    return BySeat(first.name, first.parts, (*others[:seat], first, *others[seat:]))


def profile_facing(given: StrategyLike, rules: Rules, seat: Seat) -> Profile:
    """The profile in which all the other seats play the one strategy named."""
    return everyone(_only(in_other_seats([given], rules, seat), given), rules)


def opponents_of(
    against: StrategyLike, rules: Rules, seat: Seat, question: "Question | None" = None
) -> Opponents:
    """The other seats. Where `optimal` is not to be had, they play the nearest thing that is."""
    if is_optimal(against):
        return engine_for(rules).nearest_to_optimal(seat, question)
    return Opponents(profile_facing(against, rules, seat))


def rows_and_columns(
    strategies: Strategies,
    against: Strategies,
    rules: Rules,
    centres: Callable[[], list[Points]] | None = None,
) -> tuple[list[Strategy], list[Strategy], tuple[str, ...]]:
    """The rows and the columns of a table to show, and any notes on how they were chosen.

    With none named and too many limits for a square, those shown give the same answers as all. An
    engine that cannot pair them all needs `centres`: the limits that its equilibrium plays.
    """
    engine, given, against = engine_for(rules), as_list(strategies), as_list(against)
    read_names(against, rules, SECOND)  # a bad name is refused before any slow work
    notes: tuple[str, ...] = ()
    too_many = not given and len(rules.limits) > MOST_LIMITS_SHOWN
    if too_many and not (against and engine.pairs_all_limits):
        if engine.pairs_all_limits:
            shown = limits_to_show(rules)
        else:
            shown = around((centres and centres()) or _too_many_limits(rules), SHOWN_AROUND, rules)
        given = [*limits(shown)]
        notes = (
            note(
                f"Of {len(rules.limits):,} limits, these are the {len(shown)} that matter "
                f"most: {spans(shown, rules.step)}.",
                "For others, give a range as " + setting("strategies") + ".",
            ),
        )
    mine, _ = checked_sides(given, against, rules, FIRST)
    rows = resolve(mine, rules, FIRST)
    columns = in_other_seats(against or given or mine, rules, FIRST)
    return rows, columns, (*notes, *engine.unused_sight(columns))


def _too_many_limits(rules: Rules) -> NoReturn:
    raise DuelError(
        f"These rules have {len(rules.limits):,} limits, too many for one table. Name a range of "
        f"them, between {rules.limits[0]} and {rules.limits[-1]}."
    )


def checked_sides(
    strategies: Strategies, against: Strategies, rules: Rules, seat: Seat
) -> tuple[Strategies, Strategies]:
    """A seat's strategies, or else all the limits; and their opponents. Their names are read."""
    opponents, given = read_names(against, rules, other_seat(seat)), as_list(strategies)
    if (
        not given
        and len(rules.limits) > MOST_LIMITS_SHOWN
        and not engine_for(rules).pairs_all_limits
    ):
        _too_many_limits(rules)
    given = given or [*limits(rules.limits)]
    return read_names(given, rules, seat), opponents or read_names(given, rules, other_seat(seat))
