"""Dealing casino shoes on one core, without the set-up.

The chart is computed once, here, and the indices by a short run that is not timed. A user's first
run also pays for computing both.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import duel
from benchmarks import Case

RAMP = "1=1,2=2,3=4,4=8"


@cache
def best_chart() -> Any:
    return duel.casino.chart()


def shoes(rounds: float = 1e6, **options: Any) -> Callable[[], object]:
    return lambda: duel.casino.simulate(rounds=rounds, seed=1, jobs=1, play=best_chart(), **options)


CASES = [
    Case("dealing 1e6 rounds, flat bets", shoes(), 2),
    Case(
        "dealing 1e6 rounds, indices, ramp",
        shoes(indices="all", ramp=RAMP),
        3,
        after=shoes(1e3, indices="all", ramp=RAMP),
    ),
    Case("the best ramp, SCORE within 5%", lambda: duel.casino.ramp(seed=1, jobs=1), 300),
]
