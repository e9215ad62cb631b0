"""The exact engine."""

import duel
from benchmarks import BARE_IMPORTS, Case, command

CASES = [
    Case("10 x 10 matrix", lambda: duel.matrix(), 0.35),
    Case("10 x 10 matrix in fractions", lambda: duel.matrix(fractions=True), 30),
    Case("duel matrix v bare imports", command("matrix"), 1.5, against=BARE_IMPORTS, megabytes=150),
]
