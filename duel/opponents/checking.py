"""Sets a model's predictions beside what the player did, and says whether they agree."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr, betaincinv, chdtrc, xlogy

from duel.core.arrays import Array, Floats
from duel.game.cards import Points, points_of
from duel.game.charts import Chart, Row, Totals
from duel.game.hands import NOTHING
from duel.game.policy import Policy, Strategy
from duel.opponents.belief import LEVELS
from duel.opponents.evidence import Evidence

MISFIT = 0.001  # a model is doubted if hands so unlike it are rarer than this
_UNFAIR = 1e-6  # far lower, since a model that is slightly off moves the totals too


@dataclass(frozen=True, kw_only=True)
class Observed:
    """How often something happened, with its 95% interval, beside the model's chance."""

    total: Points | None  # None for a bust
    soft: bool
    times: int
    of: int
    low: float
    high: float
    fitted: float


@dataclass(frozen=True, kw_only=True)
class Point:
    """A model's chance of standing on a total that it reaches."""

    total: Points
    soft: bool
    stand: float


def _stand_by_part(evidence: Evidence, players: Sequence[Strategy]) -> tuple[Array, Array]:
    """The chances [spot, part] of all the parts of some players, and each part's weight."""
    weights: dict[Policy, float] = {}
    for weight, policy in (part for player in players for part in player.parts):
        weights[policy] = weights.get(policy, 0.0) + float(weight) / len(players)
    stand = np.stack([policy.stand(evidence.spots, NOTHING) for policy in weights], axis=1)
    return stand.astype(float), np.array(list(weights.values()))


def standing_curve(evidence: Evidence, players: Sequence[Strategy]) -> Array:
    """How often one of these players, picked at random, stands on each spot that they reach."""
    stand, weights = _stand_by_part(evidence, players)
    arrives, stands = np.zeros((2, len(evidence.hands)))
    for some in np.array_split(
        np.arange(len(weights)), 1 + len(weights) * len(arrives) // 2_000_000
    ):
        flow = evidence.hands.forward(evidence.on_hands(stand[:, some]))
        arrives += flow.arrives @ weights[some]
        stands += flow.stands @ weights[some]
    reached, stood = (
        np.bincount(evidence.spot_of, x, len(stand) + 1)[:-1] for x in (arrives, stands)
    )
    curve: Floats = np.divide(stood, reached, out=stand @ weights, where=reached > 0)
    return curve.clip(0, 1)


def points(evidence: Evidence, curve: Array) -> list[Point]:
    spots = zip(evidence.spots.score, evidence.spots.high_aces, curve, strict=True)
    return [Point(total=points_of(t), soft=bool(soft), stand=float(p)) for t, soft, p in spots]


def curve_strategy(name: str, evidence: Evidence, curve: Array) -> Strategy:
    rows = [Row(Totals(p.soft, p.total, p.total), p.stand) for p in points(evidence, curve)]
    return Strategy.of(name, Chart(rows, has_seen=False, rounded=True))


def choices(evidence: Evidence, model: Strategy) -> list[Observed]:
    """For each spot that came up in a hand with cards, how often the player stood.

    Whether a hand has its cards may depend on how it ended, as when a bust is logged only as
    "bust". That hides draws, so the model's chance is also for the hands with cards alone.
    """
    with_cards, every = evidence.ended.sum(axis=0), (evidence.ended + evidence.finals).sum(axis=0)
    shown = np.divide(with_cards, every, out=np.ones(len(every)), where=every > 0)
    fitted = points(evidence, _standing_where_shown(evidence, model, shown))
    return [
        _observed(point.total, point.soft, stood, stood + drew, point.stand)
        for point, stood, drew in zip(fitted, evidence.stood, evidence.drew, strict=True)
        if stood + drew
    ]


def _standing_where_shown(evidence: Evidence, model: Strategy, shown: Array) -> Array:
    """As `standing_curve`, where only this share of the hands that end on each total is seen."""
    curve = standing_curve(evidence, [model])
    if not evidence.finals.any():
        return curve
    hands, (stand, weights) = evidence.hands, _stand_by_part(evidence, [model])
    stand = evidence.on_hands(stand)
    flow, bust = hands.forward(stand), shown[-1]
    on_standing = shown[np.minimum(hands.in_steps(hands.score), len(shown) - 1), None]
    # The backward pass counts a bust as 0, so it is given each share less that of the busts.
    on_drawing = hands.backward(np.broadcast_to(on_standing - bust, stand.shape), stand)[1] + bust
    stood, drew = (
        np.bincount(evidence.spot_of, each @ weights, len(curve) + 1)[:-1]
        for each in (flow.stands * on_standing, (flow.arrives - flow.stands) * on_drawing)
    )
    seen: Floats = np.divide(stood, stood + drew, out=curve, where=stood + drew > 0)
    return seen.clip(0, 1)


def final_totals(evidence: Evidence, model: Strategy) -> list[Observed]:
    """How often each total came up, with or without its cards."""
    by_kind = evidence.finals + evidence.ended
    counts = by_kind.sum(axis=0)
    if not counts.any():
        return []
    stand, weights = _stand_by_part(evidence, [model])
    fitted = by_kind.sum(axis=1) @ (evidence.final_chances(stand, by_kind) @ weights) / counts.sum()
    totals = [*map(evidence.rules.points, range(len(counts) - 1)), None]
    return [
        _observed(totals[t], False, counts[t], counts.sum(), fitted[t])
        for t in np.flatnonzero((counts > 0) | (fitted > 0.005)).tolist()
    ]


def _observed(total: Points | None, soft: bool, times: float, of: float, fitted: float) -> Observed:
    """With the Jeffreys interval."""
    low, high = betaincinv(times + 0.5, of - times + 0.5, LEVELS).tolist()
    return Observed(
        total=total,
        soft=soft,
        times=int(times),
        of=int(of),
        low=low if times else 0.0,
        high=high if times < of else 1.0,
        fitted=min(1.0, float(fitted)),
    )


def agreement(rows: Sequence[Observed]) -> float:
    """A p-value: the G-test over all rows, and an exact test of the worst, corrected for both."""
    if not rows:
        return 1.0
    times, of = np.array([(row.times, row.of) for row in rows]).T
    fitted = np.clip([row.fitted for row in rows], 1e-15, 1 - 1e-15)
    tails = np.minimum(bdtr(times, of, fitted), bdtr(of - times, of, 1 - fitted))
    g = 2 * (
        xlogy(times, times / (of * fitted)) + xlogy(of - times, (1 - times / of) / (1 - fitted))
    )
    return min(1.0, 2 * float(chdtrc(len(rows), g.sum())), 4 * len(rows) * float(tails.min()))


def fairly_dealt(evidence: Evidence, model: Strategy) -> bool:
    """Whether the hands end as they should, given a model that fits their choices."""
    if evidence.drew_on_target or evidence.watches or evidence.interrupted:
        return True  # choices that the model leaves out may have moved the totals
    return agreement(final_totals(evidence, model)) >= _UNFAIR


def curves_from_counts(
    evidence: Evidence, model: Strategy, count: int, random: np.random.Generator
) -> list[Strategy]:
    """Possible players when no model fits: each spot by its counts, and the model as one more."""
    curve = standing_curve(evidence, [model]).clip(0.01, 0.99)
    drawn = random.beta(evidence.stood + curve, evidence.drew + 1 - curve, (count, len(curve)))
    return [curve_strategy("the counts", evidence, chances) for chances in drawn]
