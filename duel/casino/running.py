"""Playing by the running count alone, as KO's users do, with no division by the decks left."""

import math
from dataclasses import dataclass

import numpy as np

from duel.basics.arrays import Array, Floats
from duel.casino.counting import Ramp, System
from duel.casino.rules import Rules

_DEPTHS = 200
_DEEPEST = 0.95


@dataclass(frozen=True)
class RunningScale:
    """What each whole running count says about the true count, over a shoe's rounds."""

    running: Array
    true: Floats  # the mean true count at each; it never falls

    @classmethod
    def of(cls, system: System, rules: Rules, penetration: float) -> "RunningScale":
        """Return the scale for a shoe dealt that far. At each depth, the count is normal."""
        shoe = np.array(list(rules.shoe.values()))
        size, start = shoe.sum(), system.pivot - shoe @ system.tags
        dealt = size * np.clip(penetration, 0.01, _DEEPEST) * (np.arange(_DEPTHS) + 0.5) / _DEPTHS
        mean = start + dealt * (shoe @ system.tags) / size
        spread = np.sqrt(system.variance(shoe) * dealt * (size - dealt) / max(size - 1, 1))
        spread = np.maximum(spread, 0.01)  # for a shoe whose cards all have one tag
        running = np.arange(
            math.floor((mean - 4 * spread).min()), math.ceil((mean + 4 * spread).max()) + 1
        )
        log_often = -0.5 * ((running[:, None] - mean) / spread) ** 2 - np.log(spread)
        often = np.exp(log_often - log_often.max(axis=1, keepdims=True))
        true = system.pivot + 52 * (running[:, None] - system.pivot) / (size - dealt)
        return cls(running, np.maximum.accumulate(np.average(true, axis=1, weights=often)))

    def running_count(self, true_count: float) -> int:
        """Return the lowest running count whose mean true count reaches this one."""
        return int(self.running[0] + np.searchsorted(self.true, true_count))

    def by_true_count(self, ramp: Ramp) -> Ramp:
        """Return the ramp by true counts that is most like one by running counts."""
        counts = np.interp(np.array(ramp.counts) - 0.5, self.running, self.true).round(2)
        steps = dict(zip(counts.tolist(), ramp.bets, strict=True))
        return Ramp(tuple(steps), tuple(steps.values()))
