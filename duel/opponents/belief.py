"""What to believe about a player: every model, weighted by how well the hands support it."""

from dataclasses import dataclass

import numpy as np

from duel.basics.arrays import Array, Ints
from duel.opponents.evidence import Evidence
from duel.opponents.models import FAMILY_PRIOR, Prior, candidates
from duel.opponents.posterior import Fitted, fit_model, quantiles
from duel.strategies.names import parse_name
from duel.strategies.policy import Strategy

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
