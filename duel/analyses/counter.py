"""The reply to a player who is known only up to a sample of possible strategies."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from duel.analyses.lineup import resolve_one
from duel.analyses.rank import exploitability
from duel.analyses.respond import respond
from duel.basics.arrays import Array
from duel.engines.choose import engine_for
from duel.engines.interface import Wait
from duel.engines.limits import best_limits, best_pair, hard_and_soft, limits
from duel.exact.game import Game
from duel.exact.plans import make_plans
from duel.exact.replies import standing_values, values_of
from duel.game.deck import points_of
from duel.game.rules import Rules
from duel.game.seats import SEAT_NAMES, SECOND, Seat, other_seat
from duel.opponents.belief import LEVELS, Estimate
from duel.solver.charting import Playbook, limit_in_turns
from duel.strategies.policy import Strategy
from duel.strategies.totals import Limit

FEWEST_HANDS = 30  # below this, the prior says as much as the log does
WORTH_HAVING = 1e-4  # a smaller gain over optimal is not worth any risk
_CELLS_AT_ONCE = 4_000_000


@dataclass(frozen=True, eq=False, kw_only=True)
class Counterplay:
    """Edges are averages over all the players who might have made the hands.

    In a game of turns nothing is solved: the reply is the simple rule, the `baseline` is the best
    limit against good limits, and the figures that need `optimal` are None. The reply also
    draws wherever what shows makes standing a certain loss, which its edge leaves out.
    """

    seat: str
    strategy: Playbook  # the full reply
    edge: Estimate
    gain: Estimate  # over playing the baseline
    risk: float | None  # its exploitability: the most it can lose beside optimal's guarantee
    simple: str  # the best limit or hard/soft pair
    simple_edge: Estimate
    simple_risk: float | None
    optimal_edge: Estimate | None
    baseline: str  # what to play without a model: "optimal", or in a game of turns a limit
    baseline_edge: Estimate
    recommended: str  # "reply", or the baseline
    reason: str  # "gain", or why not: "few hands", "unsure" or "no gain"
    more_hands: int | None  # to settle it; None if it is settled, or more of the same would not

    @property
    def simple_will_do(self) -> bool:
        """Whether the simple rule gets three quarters of the gain. It can be worse than optimal."""
        return self.edge.value - self.simple_edge.value < self.gain.value / 4


def is_solved_for_fit(rules: Rules) -> bool:
    """Whether best play takes no longer to find than a fit does."""
    return engine_for(rules).solving_time() <= Wait.SECONDS


def counter(
    game: Game, seat: Seat, typical: Strategy, possible: Sequence[Strategy], hands: int
) -> Counterplay:
    """Reply from this seat to the `typical` opponent, and score it against all `possible` ones."""
    rules = game.rules
    solves = is_solved_for_fit(rules)
    if not solves:
        simple, baseline = _best_simple(game, seat, possible), str(best_limits(rules)[seat])
        limit = Limit(*hard_and_soft(resolve_one(simple, rules, seat)))
        reply = limit_in_turns("reply", game, seat, limit)
    else:
        response = respond(typical, rules=rules, seat=SEAT_NAMES[seat])
        reply, baseline = replace(response.strategy, name="reply"), "optimal"
        pair_helps = response.best_pair_edge > response.best_limit_edge + WORTH_HAVING / 10
        simple = response.best_pair if pair_helps else response.best_limit
    mine = [reply, *(resolve_one(name, rules, seat) for name in (simple, baseline))]
    full_edges, simple_edges, baseline_edges = _edges(game, seat, mine, possible)
    gains = full_edges - baseline_edges
    gain = _estimate(gains)
    worthwhile = gain.value > WORTH_HAVING
    settled = hands >= FEWEST_HANDS and (
        gain.low > 0 if worthwhile else gain.high < 5 * WORTH_HAVING
    )
    # The interval narrows with the square root of the hands, until it clears 0.
    needed = hands * (2 * gains.std() / max(gain.value, WORTH_HAVING)) ** 2
    more = math.ceil(max(needed - hands, FEWEST_HANDS - hands, hands / 2))
    if settled:
        reason = "gain" if worthwhile else "no gain"
    else:
        reason = "few hands" if hands < FEWEST_HANDS else "unsure"
    risk, simple_risk = (
        exploitability(each, rules=rules, seat=SEAT_NAMES[seat]) if solves else None
        for each in mine[:2]
    )
    return Counterplay(
        seat=SEAT_NAMES[seat],
        strategy=reply,
        edge=_estimate(full_edges),
        gain=gain,
        risk=risk,
        simple=simple,
        simple_edge=_estimate(simple_edges),
        simple_risk=simple_risk,
        optimal_edge=_estimate(baseline_edges) if solves else None,
        baseline=baseline,
        baseline_edge=_estimate(baseline_edges),
        recommended="reply" if reason == "gain" else baseline,
        reason=reason,
        more_hands=more if reason in ("few hands", "unsure") else None,
    )


def _best_simple(game: Game, seat: Seat, possible: Sequence[Strategy]) -> str:
    """The limit or hard/soft pair with the most edge, on average over the possible opponents."""

    def means(players: list[Strategy]) -> Array:
        return np.asarray(_edges(game, seat, players, possible).mean(axis=1))

    def best_of(players: list[Strategy]) -> tuple[str, float]:
        edges = means(players)
        return players[edges.argmax()].name, float(edges.max())

    limit, limit_edge = best_of(limits(game.rules.limits))
    pair, pair_edge = best_of([best_pair(game.rules, points_of(limit), means)])
    return pair if pair_edge > limit_edge + WORTH_HAVING / 10 else limit


def _edges(game: Game, seat: Seat, mine: list[Strategy], possible: Sequence[Strategy]) -> Array:
    """[my strategy, possible opponent]"""
    theirs = other_seat(seat)
    standing = [standing_values(game, theirs, make_plans(game, [s], seat)) for s in mine]
    ways = len(game.sure_wins[0]) if theirs == SECOND and game.rules.second_sees else 1
    at_once = max(1, _CELLS_AT_ONCE // (ways * len(game.hands[theirs])))
    edges = []
    for start in range(0, len(possible), at_once):
        plans = make_plans(game, possible[start : start + at_once], theirs)
        edges.append([-values_of(plans, values) for values in standing])
    return np.hstack(edges)


def _estimate(sample: Array) -> Estimate:
    mean, (low, high) = float(sample.mean()), np.quantile(sample, LEVELS).tolist()
    return Estimate(value=mean, low=min(low, mean), high=max(high, mean))
