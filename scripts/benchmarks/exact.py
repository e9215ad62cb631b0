"""The exact engine."""

import duel
from benchmarks import BARE_IMPORTS, Case, command


def ten_times() -> None:
    for _ in range(10):
        duel.matrix()


CASES = [
    Case("10 x 10 matrix", lambda: duel.matrix(), 0.25),
    Case("10 x 10 matrix, ten calls v one", ten_times, 3, against=lambda: duel.matrix()),
    Case("10 x 10 matrix in fractions", lambda: duel.matrix(fractions=True), 30),
    Case("duel matrix v bare imports", command("matrix"), 1.5, against=BARE_IMPORTS, megabytes=150),
]
