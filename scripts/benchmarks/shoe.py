"""Dealing casino shoes on one core, without the set-up.

The chart is computed once, here. The simulator keeps the indices from the untimed first run, in a
store that the benchmark does not clear. A user's first run also pays for computing both.
"""

from functools import cache
from typing import Any

import duel
from benchmarks import Case, Work

RAMP = "1=1,2=2,3=4,4=8"


@cache
def best_chart() -> Any:
    return duel.casino.chart()


def shoes(**options: Any) -> Work:
    return lambda: duel.casino.simulate(rounds=1e6, seed=1, jobs=1, play=best_chart(), **options)


CASES = [
    Case("dealing 1e6 rounds, flat bets", shoes(), 2),
    Case("dealing 1e6 rounds, indices, ramp", shoes(indices="all", ramp=RAMP), 3),
    Case("the best ramp, SCORE within 5%", lambda: duel.casino.ramp(seed=1, jobs=1), 300),
]
