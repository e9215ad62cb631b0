"""Leaves out the rows and columns that only sum up the others."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np

from duel.core.arrays import Array, Grid
from duel.core.errors import DuelError, quoted
from duel.reading.cells import plain

_Summary = Callable[[Sequence[Fraction]], Fraction]
# What a summary holds, the words that name it, and how it is computed.
_KINDS: dict[str, tuple[str, _Summary]] = {
    "sums": ("totals?|sums?|net|all|σ", lambda cells: sum(cells, Fraction())),
    "means": ("means?|average|avg", lambda cells: sum(cells, Fraction()) / len(cells)),
    "minima": ("min|minimum", min),
    "maxima": ("max|maximum", max),
}
_NEVER_A_STRATEGY = ("total", "totals", "grand total", "sum", "mean", "average")
_BEYOND_CHANCE = 4  # sums that must be right before a column with no name is left out


def without_sums(grid: Grid, named: tuple[bool, bool], notes: list[str]) -> Grid:
    """Return the table without its summaries. `named` tells if the rows, and columns, had names."""
    found = (
        _summaries(grid.array.T, grid.rows, grid.columns, named[0]),
        _summaries(grid.array, grid.columns, grid.rows, named[1]),
    )
    kept = []
    for axis, (side, names) in enumerate((("row", grid.rows), ("column", grid.columns))):
        summaries, has_names, length = found[axis], named[axis], grid.array.shape[1 - axis]
        for at, kind in list(summaries.items()):
            name = quoted(names[at]) if has_names else names[at]
            fact = f"{side.capitalize()} {name} holds the {kind} of the other {side}s"
            if has_names or all(found) or length >= _BEYOND_CHANCE:
                notes.append(f"{fact}, and was left out. If it is a strategy, put it first.")
            else:
                notes.append(f'{fact}, but was kept. If it is no strategy, name it "total".')
                del summaries[at]
        kept.append([at for at in range(len(names)) if at not in summaries])
        if len(kept[-1]) > 1 and plain(last := names[kept[-1][-1]]) in _NEVER_A_STRATEGY:
            raise DuelError(
                f"The {side} {quoted(last)} looks like a summary, but its values do not match the "
                f"other {side}s. Correct, remove or rename it."
            )
    rows, columns = kept
    return Grid(
        tuple(grid.rows[at] for at in rows),
        tuple(grid.columns[at] for at in columns),
        grid.array[np.ix_(rows, columns)],
    )


def _summaries(
    cells: Array, names: Sequence[str], row_names: Sequence[str], named: bool
) -> dict[int, str]:
    """Return the place and kind of each column that is computed from the others.

    A name such as "mean" says what to try. The last column may be a sum under any name.
    """
    claims = {at: kind for at, name in enumerate(names) if (kind := _claim(name))}
    last = len(names) - 1
    # A strategy with a number in its name, or one that both players have, is what it seems.
    shared = names[last] in row_names and not _adds_up(cells.T)
    if not claims and not (named and (shared or re.search("[0-9]", names[last]))):
        return {last: "sums"} if _adds_up(cells) else {}
    others = [at for at in range(len(names)) if at not in claims]
    # Where summaries cross, the cell may belong to either.
    rows = [row for row, name in zip(cells, row_names, strict=True) if not _claim(name)]
    return {
        at: kind
        for at, kind in claims.items()
        if len(others) > 1
        and rows
        and (at or plain(names[at]) in _NEVER_A_STRATEGY)
        and all(_matches(row[at], row[others], _KINDS[kind][1]) for row in rows)
    }


def _claim(name: str) -> str | None:
    for kind, (words, _) in _KINDS.items():
        if re.fullmatch(rf"((row|col|column|grand)[ _]?)?({words})\W*", plain(name)):
            return kind
    return None


def _adds_up(cells: Array) -> bool:
    """Whether the last column is the sum of the others, by more than a likely accident."""
    if len(cells) < 2 or cells.shape[1] < 3 or not any(cells[:, -1]):
        return False
    return all(_matches(row[-1], row[:-1], _KINDS["sums"][1], 1e-3) for row in cells)


def _matches(stated: Fraction, cells: Array, summary: _Summary, within: float = 0.05) -> bool:
    """Whether the figure is right, but for rounding of at most this share of the cells' size."""
    error = abs(stated - summary(list(cells)))
    if not error:
        return True
    size = sum(map(abs, cells))
    below = {each.denominator for each in (stated, *cells)}
    places = next((n for n in range(12) if all(10**n % each == 0 for each in below)), 12)
    rounding = max(Fraction(len(cells) + 1, 2 * 10**places), size / 10**12) if places else 0
    return bool(error <= min(rounding, within * size))
