"""Going broke, for a bankroll that moves as a Brownian motion with a round's mean and variance.

Broke is being unable to cover one more bet. Real play stops between one bet above 0 and a lost
double or split below it, so a barrier at 0 needs no correction from ten bets up.
"""

import math

import numpy as np

from duel.basics.arrays import Array, Floats


def broke_ever(bankroll: float, mean: float, variance: float) -> float:
    """Return the chance of going broke when playing for ever."""
    return math.exp(-2 * mean * bankroll / variance) if mean > 0 else 1.0


def bankroll_for(risk: float, mean: float, variance: float) -> float:
    """Return the bankroll with that chance of ever going broke, in a game that gains."""
    return -math.log(risk) * variance / (2 * mean)


def broke_within(rounds: Array | float, bankroll: float, mean: float, variance: float) -> Floats:
    """Return the chance of going broke in time: of ending below 0, or touching 0 and recovering."""
    from scipy.special import log_ndtr, ndtr

    spread = np.sqrt(variance * rounds)
    ends_below = ndtr((-bankroll - mean * rounds) / spread)
    log_returns = log_ndtr((mean * rounds - bankroll) / spread) - 2 * mean * bankroll / variance
    returns = np.exp(np.minimum(log_returns, 0))
    broke: Floats = np.minimum(ends_below + returns, 1.0)
    return broke


def rounds_lasted(rounds: float, bankroll: float, mean: float, variance: float) -> float:
    """Return the mean number of rounds played, when play ends at `rounds` or on going broke."""
    times = rounds * np.geomspace(1e-12, 1, 20_000)
    return float(np.trapezoid(1 - broke_within(times, bankroll, mean, variance), times))
