"""A field of strategies, ranked; and what a best reply gains against one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import Annotated, Any, cast

import numpy as np

from duel.analyses.engines import BestPlay, engine_for, seat_pairings
from duel.analyses.evolution import Evolution, check_population, evolution
from duel.analyses.lineup import (
    Strategies,
    best_limits,
    checked_one,
    checked_sides,
    gathered,
    names_of,
    resolve,
    resolve_one,
    unused_sight,
)
from duel.analyses.options import STANDARD, Columns, GameRules, OneStrategy, Rows, SeatName
from duel.analyses.rivals import in_other_seats
from duel.analyses.scores import scores
from duel.basics.arrays import Array, Floats
from duel.basics.notebook import Shown
from duel.basics.options import Option, Parser, checked, refusal, share, switch
from duel.errors import DuelError, quoted
from duel.game.rules import Rules
from duel.game.seats import FIRST, ORDINALS, SEATS, Seat, other_seat, seat_named
from duel.messages import command, note, setting
from duel.solver.proof import never_negative
from duel.strategies.policy import Strategy

MAX_WEIGHT = 1e100
_MOST_LISTED, _BEST_LISTED = 200, 15  # each strategy that is listed needs a best reply
_ALL_OTHERS = "In each hand, all the other seats play one and the same strategy of the field."
_UNSOLVED = note(
    "it is measured from best play, and this game is too large to solve.",
    "For what a best reply wins against a strategy, run: " + command("respond", "STRATEGY"),
)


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
class Ranking(Shown):
    """`ranking` starts with the strategy that has the most edge against the field."""

    rules: Rules
    seat: str
    field: Mapping[str, float]  # name → share
    ranking: tuple[Ranked, ...]
    notes: tuple[str, ...]
    exact: bool = True  # or else dealt


@dataclass(frozen=True, eq=False, kw_only=True)
class EvolvedRanking(Ranking):
    """A ranking, and what becomes of a population that starts as its field."""

    evolution: Evolution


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
            "Its weight in the field; the others have 1.",
            flags=("--weight",),
            repeats=True,
        ),
    ] = None,
    rules: GameRules = STANDARD,
    seat: SeatName = "first",
    evolve: Annotated[bool, Option(switch, "Show which take over a population of them.")] = False,
) -> Ranking:
    """Rank strategies against a field: by default themselves. Unlisted `weights` are 1.

    With `evolve`, the result also has the `evolution` of a population that starts as the field.
    """
    if evolve:
        return _evolved(strategies, against, weights, rules, seat)
    strategies, against = gathered(strategies), gathered(against)
    mine = seat_named(seat, rules.players)
    given, opponents = checked_sides(strategies, against, rules, mine)
    notes: tuple[str, ...] = ()
    weighed = partial(_shares, weights=weights or {}, rules=rules, seat=other_seat(mine))
    weighed(opponents)  # a bad weight is refused before any solving
    players, at_table = resolve(given, rules, mine), rules.players > 2
    # At a larger table a chart is read anew for each seat, so the names are needed again.
    named = (against or strategies or opponents) if at_table else opponents
    field = in_other_seats(named, rules, mine)
    shares = weighed(field)
    figures, dealt = scores(rules, mine, players, field)
    edges = figures.edge
    best = None if at_table else _best_play(rules)
    exploited = cache(lambda at: _exploitability(rules, players[at], mine, cast(BestPlay, best)))
    listed = list(range(len(players)))
    if best and not strategies and len(players) > _MOST_LISTED:
        start = rules.limits.index(best_limits(rules)[mine])
        listed = _best_and_safest(edges @ shares, exploited, start)
        notes += (
            note(
                f"All {len(players):,} limits were ranked. These are the {_BEST_LISTED} best "
                "and the least exploitable.",
                "For others, give a range as " + setting("strategies") + ".",
            ),
        )
    if at_table:
        found, said = _at_table(strategies or given, rules)
        exploitabilities = dict(enumerate(found or ()))
        notes += (_ALL_OTHERS, *([dealt.note()] if dealt else []), said)
    elif best is None:
        exploitabilities = {}
        notes += ("There is no exploitability: " + _UNSOLVED,)
    else:
        exploitabilities = {at: exploited(at) for at in listed}
        if best.doubt:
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
            exploitability=exploitabilities.get(at),
            stderr=float(dealt.stderr[at] @ shares) if dealt else None,
        )
        for at, (player, row, column) in enumerate(zip(players, edges, worst, strict=True))
        if at in listed
    ]
    return Ranking(
        rules=rules,
        seat=ORDINALS[mine],
        field={s.name: share for s, share in zip(field, shares.tolist(), strict=True)},
        ranking=tuple(sorted(ranking, key=lambda entry: -entry.edge)),
        notes=(*notes, *unused_sight(rules, field if mine == FIRST else players)),
        exact=dealt is None,
    )


def _best_and_safest(edges: Floats, exploited: Callable[[int], float], start: int) -> list[int]:
    """The limits with the most edge, and the least exploitable, found by going downhill."""
    here = start
    while True:
        near = range(max(here - 1, 0), min(here + 2, len(edges)))
        if exploited(lower := min(near, key=exploited)) >= exploited(here):
            return [*np.argsort(-edges, kind="stable")[:_BEST_LISTED].tolist(), here]
        here = lower


def _evolved(
    strategies: Strategies,
    against: Strategies,
    weights: Mapping[str, float] | None,
    rules: Rules,
    seat: str | int,
) -> EvolvedRanking:
    given, _ = checked_sides(strategies, None, rules, FIRST)
    check_population(len(names_of(given, rules, FIRST)), bool(gathered(against)), rules)
    found = rank(given, weights=weights, rules=rules, seat=seat)
    rows, columns = (resolve(given, rules, each) for each in SEATS)
    edges = seat_pairings(rules, FIRST, rows, columns).edge
    return EvolvedRanking(**vars(found), evolution=evolution(found.field, edges))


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
    if rules.players > 2:
        checked_one(strategy, rules, mine)
        found, why_not = _at_table([strategy], rules)
        if found is None:
            raise DuelError(why_not)
        return found[0]
    player = resolve_one(strategy, rules, mine)
    best = _best_play(rules)
    if best is None:
        raise DuelError(f"Cannot give the exploitability of {player.name}: " + _UNSOLVED)
    return _exploitability(rules, player, mine, best)


def _at_table(given: Strategies, rules: Rules) -> tuple[list[float] | None, str]:
    """Each strategy's exploitability among three or more, and what that means or why it is None."""
    from duel.many.scope import why_not_solved

    if reason := why_not_solved(rules):
        return None, "There is no exploitability. " + reason
    # When all play alike their edges sum to 0, so the mean gain is the mean of the best edges.
    engine, seats = engine_for(rules), range(1 if rules.symmetric else rules.players)
    best = [[engine.best_edge(s, each) for each in in_other_seats(given, rules, s)] for s in seats]
    means = np.mean(best, axis=0).tolist()
    return [never_negative("an exploitability", mean) for mean in means], (
        "Exploitability is the most that one player gains by changing alone when all play the "
        f"strategy{'' if rules.symmetric else ', averaged over the seats'}."
    )


def _best_play(rules: Rules) -> BestPlay | None:
    # Where the seats are alike, neither can be ahead, so the game need not be solved.
    return BestPlay(0.0, 0.0, ()) if rules.symmetric else engine_for(rules).best_play()


def _exploitability(rules: Rules, player: Strategy, seat: Seat, best: BestPlay) -> float:
    reply = engine_for(rules).best_edge(other_seat(seat), player)
    at_most = reply + (best.high if seat == FIRST else -best.low)
    return max(0.0, never_negative(f"the exploitability of {player.name}", at_most) - best.doubt)
