"""What every source of a payoff table shares: its numbers, its names and its limits."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

from duel.basics.arrays import Array, Grid
from duel.errors import DuelError, quoted

MAX_SIDE = 500
_LARGEST = 10**100


class PayoffTable(NamedTuple):
    grid: Grid  # of Fractions
    notes: tuple[str, ...] = ()


def in_range(number: Fraction) -> Fraction:
    if abs(number.numerator) > _LARGEST * number.denominator:
        raise DuelError("A payoff must lie between -1e100 and 1e100.")
    return number


def check_size(rows: int, columns: int) -> None:
    if max(rows, columns) > MAX_SIDE:
        side = "rows" if rows > MAX_SIDE else "columns"
        raise DuelError(f"The table has over {MAX_SIDE} {side}, the most that can be solved.")


def named_grid(cells: Array, rows: Iterable[Any] | None, columns: Iterable[Any] | None) -> Grid:
    """A side without names is numbered from 1."""
    height, width = cells.shape
    return Grid(side_names(rows, height, "row"), side_names(columns, width, "column"), cells)


def side_names(given: Iterable[Any] | None, count: int, side: str) -> tuple[str, ...]:
    names = tuple(map(str, range(1, count + 1) if given is None else given))
    if len(names) != count:
        raise DuelError(f"There are {len(names)} names for {count} {side}s.")
    if "" in names:
        raise DuelError(f"{side.capitalize()} {names.index('') + 1} has no name.")
    name, times = Counter(names).most_common(1)[0]
    if times > 1:
        raise DuelError(f"Two {side}s are named {quoted(name)}. Rename or remove one.")
    return names
