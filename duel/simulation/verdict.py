"""Whether what was dealt could have come from the exact figures."""

import math
from collections.abc import Sequence

import numpy as np

from duel.basics.arrays import Array
from duel.exact.payoffs import Payoffs
from duel.game.rules import Rules

FALSE_ALARMS = 1e-3
ROUNDING = 1e-14  # an exact chance may be this far out, so none is taken for 0 or 1


def consistent(plays: int, means: Sequence[tuple[Array, Array]]) -> bool:
    """Return whether each observed mean, of values from 0 to 1, is near its expected one.

    A mean of n such values strays from p as far as q with a chance of at most exp(−n KL(q, p))
    (Hoeffding 1963, theorem 1), however small n or p is. Each direction of each mean gets an equal
    share of FALSE_ALARMS, so the means need not be independent.
    """
    directions = 2 * sum(observed.size for observed, _ in means)
    most = math.log(directions / FALSE_ALARMS)
    return all(bool(np.all(plays * _divergence(*pair) <= most)) for pair in means)


def _divergence(observed: Array, expected: Array) -> Array:
    """Return KL(q, p) for coins that fall heads with the chances q, observed, and p, expected."""
    q, p = (np.clip(mean, ROUNDING, 1 - ROUNDING) for mean in (observed, expected))
    divergence: Array = q * np.log(q / p) + (1 - q) * (np.log1p(-q) - np.log1p(-p))
    return divergence


def tallied(rules: Rules, tallies: Array) -> tuple[Payoffs, Array]:
    """The figures and the edge's standard error, from the simulator's counts of each result."""
    players, payout = rules.players, rules.natural or 1
    shared = [players / sharers - 1 for sharers in range(players, 0, -1)]
    gains = np.array([-payout, -1, *shared, payout * (players - 1)])
    hands = tallies.sum(axis=-1)
    edge, square = tallies @ gains / hands, tallies @ gains**2 / hands
    loss, draw, win = (part.sum(axis=-1) / hands for part in np.split(tallies, [2, -2], axis=-1))
    stderr = np.sqrt(np.maximum(square - edge**2, 0) / np.maximum(hands - 1, 1))
    return Payoffs(edge, win, draw, loss, square), stderr
