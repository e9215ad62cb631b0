"""A field of strategies, ranked; and what a best reply gains against one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real

import numpy as np

from duel.analyses.engines import BestPlay, engine_for, seat_pairings
from duel.analyses.evolution import Evolution, check_population, evolution
from duel.analyses.lineup import (
    Strategies,
    StrategyLike,
    checked_rules,
    checked_sides,
    gathered,
    names_of,
    resolve,
    resolve_one,
    unused_sight,
)
from duel.basics.arrays import Array, Floats
from duel.basics.checks import flag
from duel.basics.notebook import Shown
from duel.errors import DuelError, quoted
from duel.game.rules import Rules
from duel.game.seats import FIRST, SEAT_NAMES, SEATS, Seat, other_seat, seat_named
from duel.solver.proof import never_negative
from duel.strategies.policy import Strategy

MAX_WEIGHT = 1e100
_UNSOLVED = (
    "it is measured from best play, and this game is too large to solve. For what a best reply "
    "wins against a strategy, run: duel respond STRATEGY"
)


@dataclass(frozen=True, kw_only=True)
class Ranked:
    """One strategy's standing."""

    strategy: str
    edge: float  # against the field
    worst: float  # against its worst opponent in the field
    worst_against: str
    exploitability: float | None  # None where the game is too large to solve


@dataclass(frozen=True, eq=False, kw_only=True)
class Ranking(Shown):
    """`ranking` starts with the strategy that has the most edge against the field."""

    rules: Rules
    seat: str
    field: Mapping[str, float]  # name → share
    ranking: tuple[Ranked, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class EvolvedRanking(Ranking):
    """A ranking, and what becomes of a population that starts as its field."""

    evolution: Evolution


def rank(
    strategies: Strategies = None,
    against: Strategies = None,
    *,
    weights: Mapping[str, float] | None = None,
    rules: Rules | None = None,
    seat: str = "first",
    evolve: bool = False,
) -> Ranking:
    """Rank strategies against a field: by default themselves. Unlisted `weights` are 1.

    With `evolve`, the result also has the `evolution` of a population that starts as the field.
    """
    if flag("evolve", evolve):
        return _evolved(strategies, against, weights, checked_rules(rules), seat)
    rules, mine = checked_rules(rules), seat_named(seat)
    if not isinstance(weights, Mapping | None):
        raise DuelError(f"weights must map strategies to numbers, not {quoted(weights)}.")
    given, opponents, notes = checked_sides(strategies, against, rules, mine)
    weighed = partial(_shares, weights=weights or {}, rules=rules, seat=other_seat(mine))
    weighed(opponents)  # a bad weight is refused before any solving
    players, field = resolve(given, rules, mine), resolve(opponents, rules, other_seat(mine))
    shares = weighed(field)
    edges = seat_pairings(rules, mine, players, field).edge
    best = _best_play(rules)
    if best is None:
        notes += (f"There is no exploitability: {_UNSOLVED}",)
    elif best.doubt:
        notes += (
            "The game's value is known only between bounds, so exploitability may be off by "
            f"{best.doubt:.3%}.",
        )
    worst = np.where(shares > 0, edges, np.inf).argmin(axis=1)
    ranking = [
        Ranked(
            strategy=player.name,
            edge=float(row @ shares),
            worst=float(row[column]),
            worst_against=field[column].name,
            exploitability=_exploitability(rules, player, mine, best) if best else None,
        )
        for player, row, column in zip(players, edges, worst, strict=True)
    ]
    return Ranking(
        rules=rules,
        seat=SEAT_NAMES[mine],
        field={s.name: share for s, share in zip(field, shares.tolist(), strict=True)},
        ranking=tuple(sorted(ranking, key=lambda entry: -entry.edge)),
        notes=(*notes, *unused_sight(rules, field if mine == FIRST else players)),
    )


def _evolved(
    strategies: Strategies,
    against: Strategies,
    weights: Mapping[str, float] | None,
    rules: Rules,
    seat: str,
) -> EvolvedRanking:
    given, _, notes = checked_sides(strategies, None, rules, FIRST)
    check_population(len(names_of(given, rules, FIRST)), bool(gathered(against)), rules)
    found = rank(given, weights=weights, rules=rules, seat=seat)
    rows, columns = (resolve(given, rules, each) for each in SEATS)
    edges = seat_pairings(rules, FIRST, rows, columns).edge
    found = replace(found, notes=notes + found.notes)
    return EvolvedRanking(**vars(found), evolution=evolution(found.field, edges))


def _shares(field: Strategies, weights: Mapping[str, float], rules: Rules, seat: Seat) -> Array:
    by_name = dict.fromkeys(names_of(field, rules, seat), 1.0)
    for given, weight in weights.items():
        if not isinstance(weight, Real) or weight < 0 or not weight <= MAX_WEIGHT:
            raise DuelError(
                f"The weight of {quoted(given)} must be 0 or more, up to {MAX_WEIGHT:g}; "
                f"not {quoted(weight)}."
            )
        for name in [given] if given in by_name else names_of(given, rules, seat):
            if name not in by_name:
                raise DuelError(f"{quoted(name)} has a weight, but it is not in the field.")
            by_name[name] = float(weight)
    shares: Floats = np.array(list(by_name.values()))
    if not shares.any():
        raise DuelError("The weights of the field are all 0.")
    return shares / float(shares.sum())


def exploitability(
    strategy: StrategyLike, *, rules: Rules | None = None, seat: str = "first"
) -> float:
    """What a best reply gains against a strategy, above what it gets against the best play."""
    rules, mine = checked_rules(rules), seat_named(seat)
    player = resolve_one(strategy, rules, mine)
    best = _best_play(rules)
    if best is None:
        raise DuelError(f"Cannot give the exploitability of {player.name}: {_UNSOLVED}")
    return _exploitability(rules, player, mine, best)


def _best_play(rules: Rules) -> BestPlay | None:
    # Where the seats are alike, neither can be ahead, so the game need not be solved.
    return BestPlay(0.0, 0.0, ()) if rules.symmetric else engine_for(rules).best_play()


def _exploitability(rules: Rules, player: Strategy, seat: Seat, best: BestPlay) -> float:
    reply = engine_for(rules).best_edge(other_seat(seat), player)
    at_most = reply + (best.high if seat == FIRST else -best.low)
    return max(0.0, never_negative(f"the exploitability of {player.name}", at_most) - best.doubt)
