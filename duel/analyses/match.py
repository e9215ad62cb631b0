"""The chance of winning a match: so many hands before the opponent does."""

import numpy as np

from duel.basics.arrays import Array, Grid
from duel.basics.options import refusal
from duel.game.rules import Rules, check_two_players
from duel.messages import setting

MAX_FIRST_TO = 10_000
MAX_IN_FRACTIONS = 100  # each further hand makes them longer
_ROUNDING = 1e-14


def check_match(first_to: int, rules: Rules, fractions: bool) -> None:
    check_two_players(rules, "A match (" + setting("first_to") + ")")
    if fractions and first_to > MAX_IN_FRACTIONS:
        raise refusal("first_to", f"from 1 to {MAX_IN_FRACTIONS} with fractions", first_to)


def match_chances(win: Grid, loss: Grid, first_to: int) -> tuple[Grid, tuple[str, ...]]:
    """The row's chance of each match, with draws played again; and a note if some never end."""
    decided = win.array + loss.array
    endless = decided <= (0 if decided.dtype == object else _ROUNDING)
    won = np.where(endless, 0 * decided, win.array) / np.where(endless, 1, decided)
    note = "Where every hand is a draw, the match never ends, and its chance is given as 0."
    return Grid(win.rows, win.columns, _race(won, first_to)), (note,) * bool(endless.any())


def _race(won: Array, first_to: int) -> Array:
    """The chance of so many wins before so many losses, in floats or in fractions.

    With p for a win and q for a loss, going from n to n + 1 adds C(2n - 1, n) (pq)^n (p - q).
    """
    split = won * (1 - won)
    term, total = split, 0 * won
    for n in range(1, first_to):
        total = total + term
        term = term * split * (4 * n + 2) / (n + 1)
    chance: Array = won + total * (2 * won - 1)
    return chance if chance.dtype == object else chance.clip(0, 1)
