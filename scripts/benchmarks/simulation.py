"""Dealing real cards. Each time includes the exact figures that a tournament is checked by.

Those take the same time for any number of hands, so the long runs show the dealing alone.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import cache

import numpy as np

import duel
from benchmarks import Case, Work, command
from benchmarks.shoe import best_chart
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


def casino(jobs: int) -> Work:
    return lambda: duel.casino.simulate(rounds=1e8, seed=1, jobs=jobs, play=best_chart())


def two_cores(name: str, on_cores: Callable[[int], Work]) -> Case:
    return Case(f"two cores v one, {name}", on_cores(2), 1.8, against=on_cores(1), speedup=True)


def first_time(line: str) -> Work:
    """A whole command, with no compiled code to start from."""

    def run() -> None:
        with tempfile.TemporaryDirectory() as folder:
            words, variables = [sys.executable, *command(line)], {"NUMBA_CACHE_DIR": folder}
            subprocess.run(words, env=os.environ | variables, check=True, capture_output=True)

    return run


CASES = [
    Case("one pairing, 1e6 hands", tournament("17", "18"), 0.4),
    Case("one pairing, 2e7 hands", tournament("17", "18", hands=2e7), 14),
    Case("chart v feel, 1e6 hands", by_table(1e6), 1.5),
    Case("chart v feel, 2e7 hands", by_table(2e7), 30),
    Case("all pairings, 1e6 hands each", tournament(), 6),
    Case("three seats, 1e6 hands", three_seats, 2),
    two_cores("4e8 hands", lambda jobs: tournament("17", "18", hands=4e8, jobs=jobs)),
    two_cores("all pairings", lambda jobs: tournament(hands=5e7, jobs=jobs)),
    two_cores("1e8 rounds", casino),
    Case("compiling, turns", first_time("advise 3,7 --theirs 5 --rules eleven-open"), 100),
    Case("compiling, casino", first_time("casino simulate --rounds 1e3"), 100),
]
