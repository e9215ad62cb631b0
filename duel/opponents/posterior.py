"""Fits one model: its best parameters, a weighted sample of the others, and its support."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from duel.basics.arrays import Array, Floats
from duel.opponents.evidence import Evidence
from duel.opponents.models import FAMILY_PRIOR, Model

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
