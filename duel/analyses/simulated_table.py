"""Someone's simulated table: whom it pairs, which cells were dealt, and how well a mean fits."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from duel.analyses.suspects import Suspect
from duel.basics.arrays import Bools, Floats, Grid
from duel.errors import DuelError, quoted
from duel.game.deck import POINTS
from duel.game.rules import Rules
from duel.strategies.names import parse_name
from duel.strategies.policy import Strategy

UNITS = ("edge", "percent", "net")
_LABEL = re.compile(rf"(?:[^\W\d]|[ _=:>≥-])*({POINTS})\+?")  # as in "stand on 17"
_MOST_PLACES = 12


class Agreement(NamedTuple):
    """How some cells stand beside a suspect's. Arrays are NaN in the other cells."""

    unit: str
    edge: Floats
    z: Floats  # the difference, in standard errors
    chance: float  # of a fit this bad, if the suspect is right
    misfit: float  # −2 × the log of the likelihood, to compare suspects by


def strategy_named(label: str, rules: Rules) -> Strategy:
    limit = _LABEL.fullmatch(label.strip())
    named = parse_name(limit[1] if limit else label, rules)
    if not named or len(named) > 1:
        raise DuelError(
            f"The table names {quoted(label)}, which is not a limit such as 17 or 17/19. Rename or "
            "remove it."
        )
    return named[0]


class Simulated:
    """`halves` are the cells that were dealt: all, or in a mirrored table either triangle."""

    def __init__(self, grid: Grid, hands: int, units: Sequence[str]) -> None:
        self.hands, self.notes = hands, list[str]()
        self.values = np.array(grid.array, dtype=float)
        self._scales = {unit: {"edge": 1, "percent": 100, "net": hands}[unit] for unit in units}
        self._rounding = _rounding(grid)
        self.halves = self._dealt(grid)

    def _dealt(self, grid: Grid) -> tuple[Bools, ...]:
        values = self.values
        if not np.nan_to_num(values).any():
            raise DuelError("The table has nothing to check: every cell is 0 or blank.")
        place = {name: at for at, name in enumerate(dict.fromkeys(grid.columns + grid.rows))}
        down, across = ([place[name] for name in side] for side in (grid.rows, grid.columns))
        side = np.sign(np.subtract.outer(down, across))  # −1 above the diagonal
        square = np.full((len(place), len(place)), np.nan)
        square[np.ix_(down, across)] = values
        opposite = square.T[np.ix_(down, across)]
        filled = ~np.isnan(values)
        paired = filled & ~np.isnan(opposite) & (side != 0)
        mirrored = paired.any() and (values == -opposite)[paired].all()
        for part, name in ((0, "diagonal"), (1, "lower triangle"), (-1, "upper triangle")):
            cells = filled & (side == part)
            if cells.sum() > 1 and not values[cells].any():
                filled &= ~cells
                self.notes.append(f"The {name} is all 0, so it was taken as not dealt.")
        if not mirrored:
            return (filled,)
        self.notes.append("One triangle mirrors the other, so each pairing counts once.")
        return filled & ~(paired & (side == 1)), filled & ~(paired & (side == -1))

    def beside(self, suspect: Suspect, cells: Bools) -> Agreement:
        """Compare in the likeliest unit. Heavy tails find that even where the suspect is wrong."""
        fits = []
        for unit, scale in self._scales.items():
            # The 1 / hands keeps a result that is all but certain from having no error at all.
            variance = (suspect.variance.clip(0) + 1 / self.hands) / self.hands
            error = np.sqrt(variance + (self._rounding / scale) ** 2 / 12)
            edge = np.where(cells, self.values / scale, np.nan)
            z = (edge - suspect.mean) / error
            spread = np.log(error * scale)[cells].sum()
            fits.append((spread + np.log1p(z[cells] ** 2).sum(), unit, edge, z, spread))
        _, unit, edge, z, spread = min(fits, key=lambda fit: fit[0])
        return Agreement(unit, edge, z, _chance(z[cells]), (z[cells] ** 2).sum() + 2 * spread)


def _chance(z: Floats) -> float:
    """Two tests share the chance: χ² for many small errors, and the worst cell for one large."""
    from scipy.special import chdtrc

    overall = float(chdtrc(len(z), (z**2).sum()))
    worst = len(z) * math.erfc(float(np.abs(z).max()) / math.sqrt(2))
    return min(1.0, 2 * overall, 2 * worst)


def _rounding(grid: Grid) -> Floats:
    """The step that each cell was rounded to, whether by decimal places or significant digits."""
    cells = np.array([[cell or Fraction() for cell in row] for row in grid.array])

    def places(cell: Fraction) -> int:
        return next((n for n in range(_MOST_PLACES) if 10**n % cell.denominator == 0), _MOST_PLACES)

    decimals = np.vectorize(places)(cells)
    size = np.floor(np.log10(np.abs(cells.astype(float)).clip(1e-30)))
    digits = (decimals + size).max()
    return np.asarray(10.0 ** np.maximum(-decimals.max(), size - digits))
