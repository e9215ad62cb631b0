"""Whether someone's simulated table is right, and if not, which mistake would give it."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from typing import Annotated, Any, NamedTuple

import numpy as np

from duel.analyses.lineup import names_of
from duel.analyses.options import STANDARD, GameRules
from duel.core.arrays import Bools, Floats, Grid, Payoffs
from duel.core.errors import DuelError, quoted
from duel.core.messages import setting
from duel.core.options import Option, as_given, checked, one_of, whole
from duel.core.results import Shown
from duel.engines.choose import pairings
from duel.game.cards import POINTS
from duel.game.policy import Strategy
from duel.game.rules import FIRST, Rules
from duel.game.strategies import Limit, parse_name
from duel.reading.payoffs.table import read_partial

# The mistakes that simulators make, and the table that each would give.


class Suspect(NamedTuple):
    """A cause, with the mean and the variance of one hand in each cell."""

    cause: str
    mean: Floats
    variance: Floats

    @classmethod
    def of(cls, cause: str, cells: Payoffs) -> "Suspect":
        return cls(cause, cells.edge, cells.mean_square - cells.edge**2)


def suspects(
    rules: Rules, rows: Sequence[Strategy], columns: Sequence[Strategy]
) -> Iterator[Suspect]:
    """Every single mistake that can be made under these rules, the commonest first."""
    table = cache(lambda game: pairings(game, rows, columns))
    with suppress(DuelError):
        yield _unequal_busts_lose(rules, table)
    for cause, changes in _other_rules(rules):
        with suppress(DuelError):  # the change contradicts the rules, or makes too large a game
            if (game := replace(rules, **changes)) != rules:
                yield Suspect.of(cause, table(game))
    right = table(rules)
    yield Suspect.of("sign-flipped", right._replace(edge=-right.edge))
    yield Suspect("wins-only", right.win, right.win * (1 - right.win))
    decided = (1 - right.draw).clip(1e-9)
    mean = right.edge / decided
    yield Suspect("draws-left-out", mean, (right.mean_square / decided - mean**2) / decided)
    later = [[_one_later(strategy, rules) for strategy in side] for side in (rows, columns)]
    yield Suspect.of("hits-on-limit", pairings(rules, later[0], later[1]))


def _other_rules(rules: Rules) -> Iterator[tuple[str, dict[str, Any]]]:
    yield "double-bust-loses", {"both_bust": "second"}
    yield "tie-first", {"tie": "first"}
    yield "tie-second", {"tie": "second"}
    cards = dict(rules.cards)
    if rules.soft_cards:
        yield "aces-low", {"ace_bonus": 0}
        high = {value: copies for value, copies in cards.items() if value != 1}
        high[1 + rules.ace_bonus] = high.get(1 + rules.ace_bonus, 0) + cards[1]
        yield "aces-high", {"cards": high, "ace_bonus": 0}
    yield "cards-put-back", {"decks": "inf"}
    yield "one-deck", {"decks": 1}
    if rules.shared:
        yield "separate-decks", {"separate_decks": True}
    yield "tie-first", {"tie": "first", "both_bust": "first"}
    yield "tie-second", {"tie": "second", "both_bust": "second"}
    yield "tie-draws", {"tie": "draw"}
    yield "double-bust-wins", {"both_bust": "first"}
    yield "double-bust-closer", {"both_bust": "closer"}
    yield "double-bust-draws", {"both_bust": "draw"}
    for decks in (rules.decks, "inf"):
        yield "values-equally-likely", {"cards": dict.fromkeys(cards, 4), "decks": decks}
    for payout in (1, 1.5, None):
        yield "naturals", {"natural": payout}


def _unequal_busts_lose(rules: Rules, table: Callable[[Rules], Payoffs]) -> Suspect:
    """Equal totals are tested for first, so only two busts that differ go against the row."""
    loses, closer = (table(replace(rules, both_bust=way)) for way in ("second", "closer"))
    level = closer.draw - loses.draw
    cells = loses._replace(edge=loses.edge + level, mean_square=loses.mean_square - level)
    return Suspect.of("double-bust-loses", cells)


def _one_later(strategy: Strategy, rules: Rules) -> Strategy:
    """The strategy of a program that draws while its score is at most the limit."""
    parts = (
        (weight, Limit(p.hard + rules.step, p.soft + rules.step) if isinstance(p, Limit) else p)
        for weight, p in strategy.parts
    )
    return Strategy(strategy.name, tuple(parts))


# Someone's simulated table: whom it pairs, which cells were dealt, and how well a mean fits.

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


FALSE_ALARMS = 1e-3  # the share of right tables that may be called wrong
FEWEST_HANDS, MOST_HANDS = 100, 10**18
_MOST_CELLS_SHOWN = 5
_HEAD_START = 0.2  # in misfit, of each suspect over the next, which is a rarer mistake


@dataclass(frozen=True, kw_only=True)
class CheckedCell:
    row: str
    column: str
    edge: float  # the table's
    exact: float
    z: float  # their difference, in standard errors


@dataclass(frozen=True, eq=False, kw_only=True)
class Check(Shown):
    """`cause` is None for a table that agrees, and "unknown" if no mistake tried explains it."""

    rules: Rules
    agrees: bool
    cause: str | None
    other_causes: tuple[str, ...]  # these fit too, though less well
    chance: float  # that a right simulator is this far off
    hands: int
    unit: str
    cells: int  # how many were compared
    mirrored: bool
    worst: tuple[CheckedCell, ...]
    notes: tuple[str, ...]


@checked
def check(
    table: Annotated[
        Any,
        Option(
            as_given("TABLE"), "Your table of what each limit gains. Rows sit first.", argument=True
        ),
    ],
    hands: Annotated[
        int, Option(whole(FEWEST_HANDS, MOST_HANDS), "Hands that were dealt for each pairing.")
    ],
    *,
    rules: GameRules = STANDARD,
    limits: Annotated[
        Any, Option(as_given("RANGE"), "The limits of a table with no names, such as 14..19.")
    ] = None,
    unit: Annotated[
        str | None, Option(one_of(*UNITS), "What a cell holds; by default, the likeliest.")
    ] = None,
) -> Check:
    """Compare a simulated table, of so many hands a pairing, with the exact one.

    The table is a file, an array or a data frame of the row's gains, and rows sit first. `limits`
    name both of its sides. The `unit` is "edge", "percent" or "net"; by default, the likeliest.
    """
    units = UNITS if unit is None else (unit,)
    grid, notes, unnamed = read_partial(table, hands)
    rows, columns = _sides(grid, limits, rules, bool(unnamed))
    grid = Grid(tuple(s.name for s in rows), tuple(s.name for s in columns), grid.array)
    dealt = Simulated(grid, hands, units)
    right = Suspect.of("mirrored", pairings(rules, rows, columns))
    found = min((dealt.beside(right, half) for half in dealt.halves), key=lambda fit: fit.chance)
    agrees, causes = found.chance >= FALSE_ALARMS, {}
    if not agrees:
        # If just one triangle is right, the mirroring is itself the mistake.
        causes = _explaining(dealt, [right, *suspects(rules, rows, columns)])
    if causes:
        dealt = Simulated(grid, hands, [next(iter(causes.values())).unit])
        found = min((dealt.beside(right, h) for h in dealt.halves), key=lambda fit: fit.chance)
    return Check(
        rules=rules,
        agrees=agrees,
        cause=None if agrees else next(iter(causes), "unknown"),
        other_causes=tuple(causes)[1:],
        chance=found.chance,
        hands=hands,
        unit=found.unit,
        cells=int(dealt.halves[0].sum()),
        mirrored=len(dealt.halves) > 1,
        worst=_worst(grid, found, right),
        notes=(*notes, *dealt.notes),
    )


def _sides(grid: Grid, limits: Any, rules: Rules, numbered: bool) -> list[list[Strategy]]:
    sides = [grid.rows, grid.columns]
    if limits is not None:
        names = tuple(names_of(limits, rules, FIRST))
        if grid.array.shape != (len(names), len(names)):
            raise DuelError(
                f"That names {len(names)} limits, and the table is {len(grid.rows)} by "
                f"{len(grid.columns)}.",
                field="limits",
            )
        sides = [names, names]
    elif numbered:
        raise DuelError(
            "The table does not name its rows and columns.",
            field="limits",
            hint="Give their limits, as in " + setting("limits", "14..19") + ".",
        )
    return [[strategy_named(name, rules) for name in side] for side in sides]


def _explaining(dealt: Simulated, tried: list[Suspect]) -> dict[str, Agreement]:
    """The causes that fit the table, the likeliest first."""
    fits = []
    for place, suspect in enumerate(tried):
        for lower, half in enumerate(dealt.halves):  # people more often deal the upper triangle
            fit = dealt.beside(suspect, half)
            if fit.chance >= FALSE_ALARMS:
                fits.append((fit.misfit + _HEAD_START * (place + 2 * lower), suspect.cause, fit))
    causes: dict[str, Agreement] = {}
    for _, cause, fit in sorted(fits, key=lambda each: each[0]):
        causes.setdefault(cause, fit)
    return causes


def _worst(grid: Grid, found: Agreement, right: Suspect) -> tuple[CheckedCell, ...]:
    places = sorted(map(tuple, np.argwhere(~np.isnan(found.z))), key=lambda at: -abs(found.z[at]))
    return tuple(
        CheckedCell(
            row=grid.rows[row],
            column=grid.columns[column],
            edge=float(found.edge[row, column]),
            exact=float(right.mean[row, column]),
            z=float(found.z[row, column]),
        )
        for row, column in places[:_MOST_CELLS_SHOWN]
    )
