"""Who takes the pot: what a seat's figures are, given how many tie with it and none beats it."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from duel.basics.arrays import Array
from duel.game.rules import Rules


class Figures(NamedTuple):
    """One seat's results in a hand: floats, or Fractions if the table is exact."""

    edge: Any
    win: Any  # the chance of taking the whole pot
    draw: Any  # of sharing it
    loss: Any
    mean_square: Any  # of the gain


class Worth(NamedTuple):
    """What a seat's hands are worth against the others, as [hand, sight, one of `Figures`]."""

    ending: Array  # for ending on the hand, given the sight
    busting: Array  # for a bust that is not listed, with the hand's cards gone from the deck
    chance: Array  # of each sight


LOST = np.array(Figures(-1, 0, 0, 1, 1), dtype=object)


def over_losing(rules: Rules, sharers: int) -> Array:
    """Return the figures of a seat that is one of so many to share the pot, less `LOST`."""
    gain = Fraction(rules.players, sharers) - 1
    shared: Array = np.array(Figures(gain, int(sharers == 1), int(sharers > 1), 0, gain**2)) - LOST
    return shared


def settled_by(rules: Rules, strength: float) -> str:
    """Return who wins among the best hands, if they have this strength: first, second or draw."""
    if strength == 0 and rules.bust_ends:  # the last player left has won before they could bust
        return "second"
    rule = rules.tie if strength > 0 else rules.both_bust
    return "draw" if rule == "closer" else rule


def coefficients_from(points: Sequence[Fraction]) -> Array:
    """Return what each value of a polynomial adds to each coefficient, as [point, power]."""
    rows = []
    for point in points:
        basis = np.array([Fraction(1)])
        for other in points:
            if other != point:
                basis = (np.append(0, basis) - other * np.append(basis, 0)) / (point - other)
        rows.append(basis)
    return np.array(rows)
