"""Whether someone's simulated table is right, and if not, which mistake would give it."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from duel.analyses.lineup import names_of
from duel.analyses.options import STANDARD, GameRules
from duel.analyses.simulated_table import UNITS, Agreement, Simulated, strategy_named
from duel.analyses.suspects import Suspect, suspects
from duel.basics.arrays import Grid
from duel.basics.notebook import Shown
from duel.basics.options import Option, as_given, checked, one_of, whole
from duel.engines.choose import pairings
from duel.errors import DuelError
from duel.game.rules import Rules
from duel.game.seats import FIRST
from duel.messages import setting
from duel.reading.payoffs.partial import read_partial
from duel.strategies.policy import Strategy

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
            as_given("TABLE"), "The row's gains, limit by limit. Rows sit first.", argument=True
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
