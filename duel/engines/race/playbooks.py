"""Best play in a race, as a person can use it: where it stops, and a rule of thumb near to it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np

from duel.core.arrays import Array, Ints
from duel.engines.race.solving import ByEdges, banking_of, limits_by_size, race
from duel.engines.race.turn import Banking, turn_for
from duel.engines.solver.charting import Playbook, ScoreGuide, limit_rows
from duel.game.charts import Chart
from duel.game.hands import NOTHING, Seen
from duel.game.policy import Detail, Holdings, Policy, Strategy, Ways, in_batches
from duel.game.rules import FIRST, SEAT_NAMES, Rules, Seat
from duel.game.strategies import Limit, Pace

_PACES = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 20, 30, 50, 0)  # values of `Pace.every`


@dataclass(frozen=True, eq=False, repr=False)
class LimitsBySize(Policy):
    """One seat's limits, for every pair of scores and number of cards held."""

    limits: Ints  # [way, cards held, hard or soft], in steps
    way_of: Ints  # [my score, theirs] → way

    @classmethod
    def nearest_to(cls, best: ByEdges) -> Self:
        limits, way_of = limits_by_size(best)
        distinct, number = np.unique(_in_range(limits, best.rules), axis=0, return_inverse=True)
        return cls(distinct, number.ravel()[way_of])

    @property
    def detail(self) -> Detail:
        return Detail.SIZE

    @property
    def uses_seen(self) -> bool:
        return True

    def stand(self, hands: Holdings, seen: Seen) -> Array:
        """Its play at the start of the race."""
        return self._stands(hands, self.way_of[0, 0])

    def by_scores(self, hands: Holdings, seat: Seat, scores: Ints) -> Iterator[Ways]:
        for batch in in_batches(scores, hands):
            ways, way_of = np.unique(self.way_of[tuple(batch.T)], return_inverse=True)
            yield Ways(self._stands(hands, ways), way_of)

    def _stands(self, hands: Holdings, ways: Ints) -> Array:
        size = np.minimum(hands.size, self.limits.shape[1] - 1)
        limits = self.limits[ways][..., size, np.minimum(hands.high_aces, 1)]
        return hands.in_steps(hands.score) >= limits


def _in_range(limits: Ints, rules: Rules) -> Ints:
    return limits.clip(1, rules.steps(rules.highest))


def results_against(rules: Rules, seat: Seat, own: Banking, rival: Banking) -> tuple[float, float]:
    """Return a seat's edge, and its chance of winning."""
    if seat == FIRST:
        win, _, loss = race(rules, own, rival).results.tolist()
    else:
        loss, _, win = race(rules, rival, own).results.tolist()
    return win - loss, win


def playbook(name: str, best: ByEdges, rival: Banking) -> Playbook:
    """Return the play, with the rule of thumb and the plain limit that do most against a rival."""
    rules, seat = best.rules, best.seat

    @cache
    def edge(policy: Policy) -> float:
        """Rounded, so that of two rules that play alike the first is kept."""
        return round(results_against(rules, seat, banking_of(rules, policy, seat), rival)[0], 12)

    limit = max((Limit(total, total) for total in rules.limits), key=edge)
    stops = _in_range(best.banking.limits[best.banking.way_of].transpose(2, 0, 1), rules)
    goal = rules.race_to or 0
    hard, soft = map(rules.points, stops[:, 0, 0].tolist())
    # Some limits are peaks of their own, such as a quarter of the goal, so it climbs twice.
    starts = [
        Pace(limit.hard, limit.soft, 0, goal),
        Pace(hard, soft if rules.soft_cards else hard, 8, 3 * goal // 4),
    ]
    pace = max((_climbed(start, rules, edge) for start in starts), key=edge)
    guide = ScoreGuide(
        stops=stops,
        rule_of_thumb=pace,
        rule_cost=round(edge(best) - edge(pace), 12) + 0.0,
        limit=limit.hard,
        limit_cost=round(edge(best) - edge(limit), 12) + 0.0,
    )
    rule = tuple(limit_rows(turn_for(rules).hands, [rules.steps(limit.hard)] * 2, NOTHING))
    return Playbook(
        name,
        Strategy.of(name, best).parts,
        seat=SEAT_NAMES[seat],
        rule=rule,
        exceptions=(),
        chart=Chart(rule, has_seen=False, source=name),
        simple=True,
        guide=guide,
    )


def _climbed(pace: Pace, rules: Rules, edge: Callable[[Policy], float]) -> Pace:
    """Change one number at a time, until no nearby rule does better."""
    while (better := max([pace, *_nearby(pace, rules)], key=edge)) != pace:
        pace = better
    return pace


def _nearby(pace: Pace, rules: Rules) -> Iterator[Pace]:
    goal, at = rules.race_to or 0, _PACES.index(pace.every)
    for way in (-1, 1):
        for more in (way * rules.step, way * 3 * rules.step):
            hard, soft = (
                rules.points(rules.steps(np.clip(total + more, rules.step, rules.highest)))
                for total in (pace.hard, pace.soft)
            )
            yield replace(pace, hard=hard, soft=soft)
            if rules.soft_cards:
                yield replace(pace, soft=soft)
        for more in (way, 3 * way):
            yield replace(pace, every=_PACES[min(max(at + more, 0), len(_PACES) - 1)])
        for more in (way, way * (goal // 16), way * (goal // 4)):
            yield replace(pace, sprint=min(max(pace.sprint + more, 0), goal))
