"""Dealing real cards. Each time includes the exact figures that a tournament is checked by.

Those take the same time for any number of hands, so the long runs show the dealing alone.
"""

from functools import cache

import numpy as np

import duel
from benchmarks import Case, Work
from duel.engines.limits import limits
from duel.game.policy import Strategy


def tournament(*names: str, hands: float = 1e6, jobs: int = 1) -> Work:
    """One row against one column, or with no names every pairing."""
    return lambda: duel.tournament(names[:1], names[1:], hands=hands, seed=1, jobs=jobs)


@cache
def solved_chart() -> Strategy:
    """A table by exact cards. Solving the game is timed in a case of its own."""
    return duel.respond("optimal").strategy


def by_table(hands: float) -> Work:
    return lambda: duel.tournament(solved_chart(), "feel:17,1", hands=hands, seed=1, jobs=1)


def three_seats() -> None:
    """Dealing alone, with no exact figures."""
    from duel.simulation.dealing import TableDealing

    job = TableDealing(duel.Rules(players=3), 0, limits([17]), [limits([18, 18])])
    job.play(10**6, np.random.SeedSequence(1))


def two_cores(hands: str) -> Case:
    two, one = (tournament(hands=float(hands), jobs=jobs) for jobs in (2, 1))
    return Case(f"two cores v one, {hands} hands", two, 1.8, against=one, speedup=True)


CASES = [
    Case("one pairing, 1e6 hands", tournament("17", "18"), 1),
    Case("one pairing, 2e7 hands", tournament("17", "18", hands=2e7), 14),
    Case("chart v feel, 1e6 hands", by_table(1e6), 1.5),
    Case("chart v feel, 2e7 hands", by_table(2e7), 30),
    Case("all pairings, 1e6 hands each", tournament(), 6),
    Case("three seats, 1e6 hands", three_seats, 2),
    two_cores("1e6"),
    two_cores("5e7"),
]
