"""What to believe about a player: every model, weighted by how well the hands support it."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from duel.core.arrays import Array, Floats, Ints
from duel.game.policy import Strategy
from duel.game.strategies import parse_name
from duel.opponents.evidence import Evidence
from duel.opponents.models import FAMILY_PRIOR, Model, Prior, candidates

# Fits one model: its best parameters, a weighted sample of the others, and its support.

_TAILS = 5  # degrees of freedom of the sampler, whose tails must be heavier than the posterior's
_STEP = 1e-4
HOPELESS = 25.0  # a model this far behind in log support is not worth sampling


@dataclass(frozen=True, eq=False)
class Fitted:
    model: Model
    best: Array
    log_likelihood: float  # at `best`
    # Prior × likelihood, averaged over the parameters. The averaging is the penalty for size.
    log_support: float
    points: Array  # [draw, parameter]
    weights: Array  # sum to 1


def fit_model(
    model: Model, evidence: Evidence, to_beat: float, random: np.random.Generator
) -> Fitted:
    """Find the peak with BFGS, then sample around it by importance unless it is hopeless."""

    def log_density(points: Array) -> Array:
        prior = -0.5 * ((points**2).sum(axis=1) + model.size * math.log(2 * math.pi))
        log_density: Floats = model.log_likelihood(evidence, points) + prior
        return log_density

    steps = _STEP * np.eye(model.size)

    def loss(point: Array) -> tuple[float, Array]:
        around = np.vstack([point, point + steps, point - steps])
        values = -log_density(around) / evidence.size
        return values[0], (values[1 : 1 + model.size] - values[1 + model.size :]) / (2 * _STEP)

    best = np.zeros(model.size)
    if model.size:
        tolerance = 1e-3 / evidence.size**0.5
        best = minimize(loss, best, jac=True, method="BFGS", options={"gtol": tolerance}).x
    log_likelihood = float(model.log_likelihood(evidence, best[None])[0])
    log_prior = math.log(FAMILY_PRIOR[model.family]) + model.log_prior
    peak = log_likelihood + log_prior - 0.5 * float(best @ best)
    if not model.size or peak < to_beat - HOPELESS:
        return Fitted(model, best, log_likelihood, peak, best[None], np.ones(1))
    curvature = np.array([loss(best + s)[1] - loss(best - s)[1] for s in steps]) / (2 * _STEP)
    sharpness, axes = np.linalg.eigh(evidence.size * (curvature + curvature.T) / 2)
    centre, covariance = best, (axes / np.maximum(sharpness, 0.5)) @ axes.T
    draws = 500 if evidence.finals.any() else 2_000  # totals cost a pass of the engine for each
    for _ in range(2):
        points, log_proposal = _student(centre, covariance, draws, random)
        log_weights = log_density(points) - log_proposal
        total = np.logaddexp.reduce(log_weights)
        weights = np.exp(log_weights - total)
        centre = weights @ points
        covariance = 0.3 * covariance + 0.7 * (weights * (points - centre).T) @ (points - centre)
    support = log_prior + float(total) - math.log(draws)
    return Fitted(model, best, log_likelihood, support, points, weights / weights.sum())


def _student(
    centre: Array, covariance: Array, draws: int, random: np.random.Generator
) -> tuple[Array, Array]:
    from scipy.stats import multivariate_t

    proposal = multivariate_t(centre, covariance, df=_TAILS)
    points = np.reshape(proposal.rvs(draws, random_state=random), (draws, -1))
    return points, np.atleast_1d(proposal.logpdf(points))


def quantiles(values: Array, weights: Array, levels: tuple[float, ...]) -> list[float]:
    found = np.quantile(values, levels, weights=weights, method="inverted_cdf")
    return [float(value) for value in found]


LEVELS = (0.025, 0.975)
_SEED = 0  # the same log always gives the same fit


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, kw_only=True)
class Candidate:
    """The best of one family of models. One that cannot produce the hands has no `strategy`."""

    family: str
    strategy: str | None
    chance: float  # that the player is of this family, given the hands
    log_likelihood: float | None
    parameters: dict[str, Estimate]


class Belief:
    def __init__(self, evidence: Evidence, prior: Prior) -> None:
        self.evidence = evidence
        self.random = np.random.default_rng(_SEED)
        self.fits: list[Fitted] = []
        to_beat = -np.inf
        # Feel comes last among the candidates, and is the likeliest to rule the others out.
        for model in reversed(list(candidates(evidence, prior))):
            fitted = fit_model(model, evidence, to_beat, self.random)
            if np.isfinite(fitted.log_support):
                self.fits.append(fitted)
                to_beat = max(to_beat, fitted.log_support)
        self.fits.sort(key=lambda fitted: -fitted.log_support)
        support = np.exp([fitted.log_support - to_beat for fitted in self.fits])
        self.chances = support / support.sum()

    def families(self) -> list[Candidate]:
        """The likeliest first."""
        found = [self._family(family) for family in FAMILY_PRIOR]
        return sorted(found, key=lambda c: (-c.chance, -(c.log_likelihood or -np.inf)))

    def _family(self, family: str) -> Candidate:
        members = [fitted for fitted in self.fits if fitted.model.family == family]
        chance = float(self.chances[[fitted.model.family == family for fitted in self.fits]].sum())
        if not members:
            return Candidate(
                family=family, strategy=None, chance=0, log_likelihood=None, parameters={}
            )
        best = members[0]
        values = _at(best, best.best)
        weights = np.concatenate(
            [f.weights * np.exp(f.log_support - best.log_support) for f in members]
        )
        samples = [fitted.model.parameters(fitted.points) for fitted in members]
        estimates = {}
        # A limit that a mixture leaves out has a share of 0 in it.
        for name in dict.fromkeys(name for sample in samples for name in sample):
            drawn = [
                sample.get(name, np.zeros(len(fitted.points)))
                for sample, fitted in zip(samples, members, strict=True)
            ]
            low, high = quantiles(np.concatenate(drawn), weights, LEVELS)
            value = values.get(name, 0.0)
            if name in values or high:
                estimates[name] = Estimate(value=value, low=min(low, value), high=max(high, value))
        if "limit" in values and values["limit"] == values["soft limit"]:
            del estimates["soft limit"]
        return Candidate(
            family=family,
            strategy=best.model.name(values, digits=3),
            chance=chance,
            log_likelihood=best.log_likelihood,
            parameters=estimates if len(best.points) > 1 or not best.model.size else {},
        )

    def draws(self, count: int) -> list[Strategy]:
        """Players who might have made these hands, each as likely as the others."""
        players = []
        for fitted, times in zip(self.fits, _shares(self.chances, count), strict=True):
            for point in fitted.points.repeat(_shares(fitted.weights, times), axis=0):
                players += (
                    parse_name(fitted.model.name(_at(fitted, point), 9), self.evidence.rules) or []
                )
        return players


def _at(fitted: Fitted, point: Array) -> dict[str, float]:
    return {name: value.item() for name, value in fitted.model.parameters(point[None]).items()}


def _shares(weights: Array, count: int) -> Array:
    """Whole numbers in proportion to the weights, which add up to `count`."""
    ends: Ints = np.round(np.cumsum([0, *weights]) * count).astype(int)
    return np.diff(ends)
