"""The ways that a person might play, and how likely each is before any hand is seen.

A model's free parameters are a point in a space where their prior is the standard normal, so one
optimiser and one sampler serve them all.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from scipy.special import expit, gammaln, logit, softmax

from duel.core.arrays import Array, Floats
from duel.game.cards import Points, points_between, points_of
from duel.game.hands import NOTHING
from duel.game.rules import Rules
from duel.game.strategies import Feel, Limit, Slips, limit_strategy
from duel.opponents.evidence import Evidence, weighted_logs

LIMIT, PAIR, SLIPS = "a limit", "a hard/soft pair", "a limit with slips"
MIXTURE, FEEL, SOFT_FEEL = "a mixture of limits", "feel", "feel with a soft centre"
FAMILY_PRIOR = {LIMIT: 0.1, PAIR: 0.1, SLIPS: 0.2, MIXTURE: 0.2, FEEL: 0.3, SOFT_FEEL: 0.1}

_TYPICAL_SLIPS = 0.05
_SLIPPING_TRIED = 4
_PAIRED_LIMITS = 10
_MOST_MIXED = 10
_FREELY_MIXED = 7
_MIXTURES_TRIED = 20
_FAR_BEHIND = 7.0  # in log support


@dataclass(frozen=True)
class Prior:
    """People stop near `centre`. Widths go with the largest card, so that they suit any game."""

    centre: Points
    largest_card: Points
    target: Points
    step: Points = 1

    @property
    def width(self) -> float:
        """Narrow on purpose: a wide prior expects wild players, and promises gains from them."""
        return max(self.step, 0.15 * self.largest_card)

    @property
    def mixed_width(self) -> float:
        """The limits of one player's mixture scatter further than players do."""
        return max(self.step, 0.25 * self.largest_card)

    @property
    def soft_width(self) -> float:
        return max(self.step, 0.2 * self.largest_card)

    @property
    def spread(self) -> float:
        return 0.1 * self.largest_card

    def log_chances(self, limits: Array | Points, centre: Points, width: float) -> Array:
        """Of these limits, among all up to the target."""
        every = np.arange(self.step, self.target + self.step, self.step)
        whole = np.logaddexp.reduce(-0.5 * ((every - centre) / width) ** 2)
        log_chances: Floats = -0.5 * ((limits - centre) / width) ** 2 - whole
        return log_chances

    def of_limit(self, limit: Limit) -> float:
        hard = self.log_chances(limit.hard, self.centre, self.width)
        if limit.soft == limit.hard:
            return float(hard)
        return float(hard + self.log_chances(limit.soft, limit.hard, self.soft_width))


@dataclass(frozen=True, eq=False)
class Model(ABC):
    """Points are [draw, free parameter]."""

    family: str
    log_prior: float  # of its fixed parts, within the family
    size: int  # the number of free parameters

    @abstractmethod
    def parameters(self, points: Array) -> dict[str, Any]:
        """Each parameter's value for each draw."""

    @abstractmethod
    def log_likelihood(self, evidence: Evidence, points: Array) -> Array: ...

    @abstractmethod
    def name(self, values: Mapping[str, float], digits: int) -> str:
        """The strategy with these parameters, as every command reads it."""


@dataclass(frozen=True, eq=False)
class ByLimit(Model):
    """A limit or a pair: kept exactly if `size` is 0, and else with slips."""

    limit: Limit

    def parameters(self, points: Array) -> dict[str, Any]:
        fixed = {"limit": self.limit.hard, "soft limit": self.limit.soft}
        values = {name: np.full(len(points), total) for name, total in fixed.items()}
        if self.size:
            values["slips"] = expit(logit(_TYPICAL_SLIPS) + 1.2 * points[:, 0])
        return values

    def log_likelihood(self, evidence: Evidence, points: Array) -> Array:
        if not self.size:
            return evidence.log_likelihood(self.limit.stand(evidence.spots, NOTHING)[:, None])
        policy = Slips(self.limit, self.parameters(points)["slips"][:, None])
        return evidence.log_likelihood(policy.stand(evidence.spots, NOTHING).T)

    def name(self, values: Mapping[str, float], digits: int) -> str:
        limit = limit_strategy(self.limit).name
        return f"slip:{limit},{values['slips']:.{digits}g}" if self.size else limit


@dataclass(frozen=True, eq=False)
class ByFeel(Model):
    """With a third parameter, soft hands have a centre of their own."""

    prior: Prior

    def parameters(self, points: Array) -> dict[str, Any]:
        prior = self.prior
        centre = prior.centre + prior.width * points[:, 0]
        values = {"centre": centre.clip(0, prior.target + 1)}
        if self.size == 3:
            values["soft centre"] = (centre + prior.soft_width * points[:, 2]).clip(
                0, prior.target + 1
            )
        return {**values, "spread": prior.spread * np.exp(0.8 * points[:, 1].clip(-50, 50))}

    def log_likelihood(self, evidence: Evidence, points: Array) -> Array:
        values = {name: value[:, None] for name, value in self.parameters(points).items()}
        policy = Feel(
            values["centre"], values.get("soft centre", values["centre"]), values["spread"]
        )
        return evidence.log_likelihood(policy.stand(evidence.spots, NOTHING).T)

    def name(self, values: Mapping[str, float], digits: int) -> str:
        centres = (f"{value:.{digits + 1}g}" for key, value in values.items() if key != "spread")
        return f"feel:{'/'.join(centres)},{values['spread']:.{digits}g}"


@dataclass(frozen=True, eq=False)
class Mixture(Model):
    limits: tuple[Points, ...]
    counts: Array
    chances: Array  # [kind of hand, limit]

    def parameters(self, points: Array) -> dict[str, Any]:
        from scipy.linalg import helmert

        # Contrasts treat all the limits alike, where a baseline limit would not.
        weights = softmax(1.2 * points @ helmert(len(self.limits)), axis=1)
        return {f"share of {limit}": w for limit, w in zip(self.limits, weights.T, strict=True)}

    def log_likelihood(self, evidence: Evidence, points: Array) -> Array:
        weights = np.array(list(self.parameters(points).values()))
        return weighted_logs(self.counts, self.chances @ weights)

    def name(self, values: Mapping[str, float], digits: int) -> str:
        parts = zip(self.limits, values.values(), strict=True)
        return "mix:" + ",".join(f"{limit}={weight:.{digits}g}" for limit, weight in parts)


def candidates(evidence: Evidence, prior: Prior) -> Iterator[Model]:
    """The models worth fitting. Those left out have next to no chance beside these."""
    totals = points_between(min(evidence.spots.score), prior.target, prior.step)
    singles = _likeliest([Limit(t, t) for t in totals], evidence, prior)
    near = [limit.hard for limit in singles[:_PAIRED_LIMITS]]
    soft_spots = evidence.spots.score[evidence.spots.high_aces > 0]
    soft_totals = (
        {*map(points_of, soft_spots[-2 * _PAIRED_LIMITS :]), prior.target}
        if len(soft_spots)
        else ()
    )
    paired = [Limit(hard, soft) for hard in near for soft in sorted(soft_totals) if soft != hard]
    for family, limits in ((LIMIT, singles), (PAIR, _likeliest(paired, evidence, prior))):
        for place, limit in enumerate(limits):
            yield ByLimit(family, prior.of_limit(limit), 0, limit)
            if place < _SLIPPING_TRIED:
                yield ByLimit(SLIPS, prior.of_limit(limit) - math.log(2), 1, limit)
    yield from _mixtures(evidence, prior, np.array(totals))
    yield ByFeel(FEEL, 0, 2, prior)
    if len(soft_spots):
        yield ByFeel(SOFT_FEEL, 0, 3, prior)


def _likeliest(limits: list[Limit], evidence: Evidence, prior: Prior) -> list[Limit]:
    if not limits:
        return []
    stand = [Slips(limit, _TYPICAL_SLIPS).stand(evidence.spots, NOTHING) for limit in limits]
    fit = evidence.log_likelihood(np.stack(stand, axis=1)) + [prior.of_limit(x) for x in limits]
    return [limits[index] for index in np.argsort(-fit, kind="stable")]


def _mixtures(evidence: Evidence, prior: Prior, totals: Array) -> Iterator[Mixture]:
    """The likeliest sets among the limits that weigh most in the best mixture of all."""
    counts, chances = evidence.by_limit(totals)
    if not chances.any(axis=1).all():
        return  # some hand fits no limit
    log_chances = prior.log_chances(totals, prior.centre, prior.mixed_width)
    shares = _best_shares(counts, chances, np.exp(log_chances)[:, None] + 1e-6)[:, 0]
    # One more hand, shared out by the prior, keeps the limits that few hands say little against.
    heaviest = np.argsort(-(shares * counts.sum() + np.exp(log_chances)), kind="stable").tolist()
    sets = [used for size in (2, 3) for used in combinations(heaviest[:_FREELY_MIXED], size)]
    sets += [tuple(heaviest[:size]) for size in range(4, min(len(totals), _MOST_MIXED) + 1)]
    sets = [used for used in sets if chances[:, used].any(axis=1).all()]
    if not sets:
        return
    members = np.array([np.isin(np.arange(len(totals)), used) for used in sets]).T
    sizes = members.sum(axis=0)
    # Each further limit halves the prior, and the limits are drawn as single ones are.
    log_priors = log_chances @ members + gammaln(sizes + 1) - (sizes - 1) * math.log(2)
    best = weighted_logs(counts, chances @ _best_shares(counts, chances, members / sizes))
    promise = log_priors + best - (sizes - 1) * math.log(counts.sum()) / 2
    for index in np.argsort(-promise, kind="stable")[:_MIXTURES_TRIED]:
        if promise[index] > promise.max() - _FAR_BEHIND:
            used = members[:, index]
            limits = tuple(map(points_of, totals[used]))
            yield Mixture(
                MIXTURE, log_priors[index], len(limits) - 1, limits, counts, chances[:, used]
            )


def _best_shares(counts: Array, chances: Array, shares: Array) -> Array:
    """Expectation-maximisation from these [limit, mixture]. A share of 0 stays 0."""
    for _ in range(300):
        shares = shares * (chances.T @ (counts[:, None] / (chances @ shares))) / counts.sum()
    return shares


def left_out_of_models(rules: Rules) -> tuple[str, ...]:
    """What a log and the models leave out of a game of turns."""
    if not rules.in_turns:
        return ()
    notes = [
        "The models go by the player's own total, so the edges hold only if the player ignores "
        "your cards and moves."
    ]
    if not rules.stand_is_final:
        notes.append(
            "A log does not show passes. The model says where the player stops for good, and the "
            "edges suppose that they never draw after a pass."
        )
    if rules.bust_ends:
        notes.append(
            "A hand that the opponent's bust cut short counts as a stand, unless its column seen "
            'says "bust".'
        )
    return tuple(notes)
