"""Best play in a race, as a person can use it: where it stops, and a rule of thumb near to it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from duel.core.arrays import Ints
from duel.engines.race.solving import ByEdges, banking_of, race
from duel.engines.race.turn import Banking, turn_for
from duel.engines.solver.charting import Playbook, ScoreGuide, limit_rows
from duel.game.charts import Chart
from duel.game.hands import NOTHING
from duel.game.policy import Policy, Strategy
from duel.game.rules import FIRST, SEAT_NAMES, Rules, Seat
from duel.game.strategies import Limit, LimitByScores, Pace

_PACES = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 20, 30, 50, 0)  # values of `Pace.every`


@dataclass(frozen=True, eq=False, repr=False)
class LimitTable(LimitByScores):
    """One seat's limits, listed for every pair of scores."""

    limits: Ints  # [hard or soft, my score, theirs], in steps

    def limits_at(self, rules: Rules, seat: Seat, scores: Ints) -> Ints:
        mine, theirs = scores.T
        return self.limits[:, mine, np.minimum(theirs, self.limits.shape[2] - 1)]


def usual_limits(best: ByEdges) -> Ints:
    """Return the limits that make the most choices as best play does, as in `LimitTable`."""
    limits: Ints = best.banking.limits[best.banking.way_of].transpose(2, 0, 1)
    return limits.clip(1, best.rules.steps(best.rules.highest))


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
    stops, goal = usual_limits(best), rules.race_to or 0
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
