"""A field of strategies, ranked; and what a best reply gains against one."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import Annotated, Any

import numpy as np

from duel.analyses.lineup import (
    Strategies,
    as_list,
    checked_one,
    checked_sides,
    in_other_seats,
    names_of,
    resolve,
    resolve_one,
)
from duel.analyses.options import STANDARD, Columns, GameRules, OneStrategy, Rows, SeatName
from duel.core.arrays import Array, Floats
from duel.core.errors import DuelError, UnsupportedError, quoted
from duel.core.messages import setting
from duel.core.options import Option, Parser, checked, refusal, share, switch
from duel.core.results import Shown
from duel.engines.accuracy import Accuracy
from duel.engines.choose import engine_for, pairings
from duel.engines.interface import everyone
from duel.engines.limits import best_limits
from duel.game.rules import (
    FIRST,
    ORDINALS,
    SEATS,
    Rules,
    Seat,
    check_two_players,
    other_seat,
    seat_named,
)

# Which strategies take over a population, when each spreads as fast as it wins.

MAX_EVOLVING = 200
_MOST_STEPS = 1_500
_AT_REST = 1e-9  # the most edge that any strategy has against a settled population
_STRIDE = 0.02  # of the population, moved in one step


@dataclass(frozen=True, eq=False, kw_only=True)
class Evolution(Shown):
    """A population under replicator dynamics. Its members take each seat half the time."""

    shares: Mapping[str, float]  # at the end; if not settled, the mean over the later half
    settled: bool  # whether it came to a mixture that none of its strategies beats
    times: tuple[float, ...]  # in hands: an edge of 1% grows a share by 1% of itself in each
    history: Mapping[str, tuple[float, ...]]  # name → its share at each time

    def share_after(self, name: str, hands: float) -> float:
        """Return a strategy's share once each member has played so many hands."""
        return float(np.interp(hands, self.times, self.history[name]))


def check_population(size: int, has_opponents: bool, rules: Rules) -> None:
    check_two_players(rules, "A population (" + setting("evolve") + ")")
    if has_opponents:
        raise DuelError(
            "In a population the strategies play each other.",
            field="against",
            hint="Leave out " + setting("against") + ".",
        )
    if not 2 <= size <= MAX_EVOLVING:
        raise DuelError(f"A population needs from 2 to {MAX_EVOLVING} strategies, not {size}.")


def evolution(start: Mapping[str, float], edges: Floats) -> Evolution:
    """Follow the shares from `start`. `edges` are those of the first seat, in the same order."""
    import nashpy

    payoffs = (edges - edges.T) / 2
    game = nashpy.Game(payoffs)
    times, path = [0.0], [np.array(list(start.values()))]
    while True:
        now = path[-1]
        growth = np.where(now > 0, payoffs @ now, 0)
        settled = bool(growth.max() <= _AT_REST)
        if settled or len(times) > _MOST_STEPS:
            break
        # Edges differ by orders of magnitude, so the steps lengthen as the population slows.
        step = min(0.1 + times[-1] / 20, _STRIDE / (now @ np.abs(growth)), 0.5 / growth.max())
        after = game.replicator_dynamics(y0=now, timepoints=np.array([0, step]))[-1]
        after = after.clip(0)  # a share rounded below 0 could grow without bound
        times.append(times[-1] + float(step))
        path.append(after / after.sum())
    # Where strategies beat each other in a circle, the shares go round for ever.
    spans = np.diff(np.maximum(times, times[-1] / 2))
    shares = now if settled else np.average(path[1:], axis=0, weights=spans)
    return Evolution(
        shares=dict(zip(start, shares.tolist(), strict=True)),
        settled=settled,
        times=tuple(times),
        history=dict(zip(start, map(tuple, np.transpose(path).tolist()), strict=True)),
    )


MAX_WEIGHT = 1e100
_MOST_LISTED, _BEST_LISTED = 200, 15  # each strategy that is listed needs a best reply


@dataclass(frozen=True, kw_only=True)
class Ranked:
    """One strategy's standing."""

    strategy: str
    edge: float  # against the field
    worst: float  # against its worst opponent in the field
    worst_against: str
    exploitability: float | None  # None where the game is too large to solve
    stderr: float | None = None  # at most, of `edge`, where that is dealt


@dataclass(frozen=True, eq=False, kw_only=True)
class Ranking(Accuracy[None], Shown):
    """`ranking` starts with the strategy that has the most edge against the field."""

    rules: Rules
    seat: str
    field: Mapping[str, float]  # name → share
    ranking: tuple[Ranked, ...]
    notes: tuple[str, ...]
    evolution: Evolution | None = None  # of a population that starts as the field, if asked for

    @property
    def close_to_best(self) -> list[str]:
        """The strategies that a simulation cannot tell from the first."""
        best, *others = self.ranking
        return [
            each.strategy
            for each in others
            if best.edge - each.edge < 2 * math.hypot(best.stderr or 0, each.stderr or 0)
        ]

    @property
    def safer(self) -> Ranked | None:
        """The least exploitable strategy, if the first is more exploitable."""
        safest = min(self.ranking, key=lambda each: round(each.exploitability or 0, 12))
        return None if safest is self.ranking[0] else safest


def _read_weights(name: str, given: Any) -> dict[str, float]:
    """Read a mapping of strategies to weights, or texts such as "17=3"."""
    if isinstance(given, Mapping):
        pairs = list(given.items())
    else:
        texts = given if isinstance(given, list | tuple) else [given]
        pairs = [str(text).rpartition("=")[::2] for text in texts]
    if len(dict(pairs)) < len(pairs) or "" in dict(pairs):
        raise refusal(name, "each strategy once, with its weight, such as 17=3", given)
    weight = share(0, MAX_WEIGHT, f"0 or more and up to {MAX_WEIGHT:g} for each strategy")
    return {strategy: weight(name, amount) for strategy, amount in pairs}


@checked
def rank(
    strategies: Rows = None,
    against: Columns = None,
    *,
    weights: Annotated[
        Mapping[str, float] | None,
        Option(
            Parser(_read_weights, "STRATEGY=W"),
            "A strategy's weight in the field; the others have 1.",
            flags=("--weight",),
            repeats=True,
        ),
    ] = None,
    rules: GameRules = STANDARD,
    seat: SeatName = "first",
    evolve: Annotated[
        bool, Option(switch, "Show which strategies take over a population.")
    ] = False,
) -> Ranking:
    """Rank strategies against a field: by default themselves. Unlisted `weights` are 1.

    With `evolve`, the result also has the `evolution` of a population that starts as the field.
    """
    strategies, against = as_list(strategies), as_list(against)
    engine, mine = engine_for(rules), seat_named(seat, rules.players)
    given, opponents = checked_sides(strategies, against, rules, mine)
    if evolve:
        check_population(len(names_of(given, rules, mine)), bool(against), rules)
    weighed = partial(_shares, weights=weights or {}, rules=rules, seat=other_seat(mine))
    weighed(opponents)  # a bad weight is refused before any solving
    read = cache(lambda at: resolve(strategies or given, rules, at))
    players, field = read(mine), in_other_seats(against or strategies or given, rules, mine)
    shares, profiles = weighed(field), [everyone(each, rules) for each in field]
    scores = engine_for(rules, [*players, *field]).figures(mine, players, profiles)
    edges, listed = scores.figures.edge, list(range(len(players)))
    notes = list(scores.notes())
    exploited = cache(lambda at: engine.exploitability(mine, lambda own: read(own)[at]))
    try:
        engine.exploitability_notes()  # any refusal comes before the slow work
        if not strategies and len(players) > _MOST_LISTED:
            start = rules.limits.index(best_limits(rules)[mine])
            listed = _best_and_safest(edges @ shares, exploited, start)
            notes.append(
                f"All {len(players):,} limits were ranked. These are the {_BEST_LISTED} best and "
                "the least exploitable. Name a range for others."
            )
        exploitabilities = {at: exploited(at) for at in listed}
        about = engine.exploitability_notes()
    except UnsupportedError as error:
        exploitabilities, about = {}, ("The exploitability is unknown. " + error.message,)
    worst = np.where(shares > 0, edges, np.inf).argmin(axis=1)
    ranking = [
        Ranked(
            strategy=player.name,
            edge=float(row @ shares),
            worst=float(row[column]),
            worst_against=field[column].name,
            exploitability=exploitabilities.get(at),
            stderr=float(scores.stderr()[at] @ shares) if scores.accuracy.simulated else None,
        )
        for at, (player, row, column) in enumerate(zip(players, edges, worst, strict=True))
        if at in listed
    ]
    by_name = {each.name: share for each, share in zip(field, shares.tolist(), strict=True)}
    evolved = evolution(by_name, pairings(rules, *map(read, SEATS)).edge) if evolve else None
    return Ranking(
        **scores.accuracy.with_stderr(),
        rules=rules,
        seat=ORDINALS[mine],
        field=by_name,
        ranking=tuple(sorted(ranking, key=lambda entry: -entry.edge)),
        notes=(*notes, *about, *engine.unused_sight(field if mine == FIRST else players)),
        evolution=evolved,
    )


def _best_and_safest(edges: Floats, exploited: Callable[[int], float], start: int) -> list[int]:
    """The limits with the most edge, and the least exploitable, found by going downhill."""
    here = start
    while True:
        near = range(max(here - 1, 0), min(here + 2, len(edges)))
        if exploited(lower := min(near, key=exploited)) >= exploited(here):
            return [*np.argsort(-edges, kind="stable")[:_BEST_LISTED].tolist(), here]
        here = lower


def _shares(field: Strategies, weights: Mapping[str, float], rules: Rules, seat: Seat) -> Array:
    by_name = dict.fromkeys(names_of(field, rules, seat), 1.0)
    for given, weight in weights.items():
        for name in [given] if given in by_name else names_of(given, rules, seat):
            if name not in by_name:
                raise DuelError(
                    f"{quoted(name)} has a weight, but it is not in the field.", field="weights"
                )
            by_name[name] = float(weight)
    shares: Floats = np.array(list(by_name.values()))
    if not shares.any():
        raise DuelError("The weights of the field are all 0.", field="weights")
    return shares / float(shares.sum())


@checked
def exploitability(
    strategy: OneStrategy, *, rules: GameRules = STANDARD, seat: SeatName = "first"
) -> float:
    """What a best reply gains against a strategy, above what it gets against the best play.

    With three or more players: what one gains by changing alone when all play it, averaged over
    the seats.
    """
    mine = seat_named(seat, rules.players)
    checked_one(strategy, rules, mine)
    try:
        return engine_for(rules).exploitability(mine, partial(resolve_one, strategy, rules))
    except UnsupportedError as error:
        raise type(error)("The exploitability is unknown. " + error.message) from None
