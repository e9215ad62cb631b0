"""Finds the indices, where two of a cell's actions cross, and prices those of a given set."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from duel.analyses.casino.sweep import Sweep
from duel.basics.arrays import Array
from duel.casino.charting import ranked_codes
from duel.casino.counting import Ramp
from duel.casino.index_plays import INSURANCE, Index, cells_of, steps, usual_code
from duel.casino.values import best_of

_SETS_KEPT = 8
_UNREACHED = 1e6  # a true count


@lru_cache(_SETS_KEPT)
def best_indices(sweep: Sweep, ramp: Ramp, dealer: str | None = None) -> tuple[Index, ...]:
    """Return every index, or those of one column: the most valuable under this ramp first."""
    stakes = sweep.stakes(ramp)
    cells = (cell for cell in sweep.cells() if dealer in (None, cell[1]))
    found = (index for cell in cells for index in _changes(sweep, *cell, stakes))
    return tuple(sorted(found, key=lambda index: -index.worth))


def _changes(sweep: Sweep, hand: str, dealer: str, stakes: Array) -> Iterator[Index]:
    """Yield each change of the best code, read outwards from where the usual one is best."""
    curve, usual = sweep.curve(hand, dealer), usual_code(sweep.chart, hand, dealer)
    codes, worth = list(curve.worth), np.array(list(curve.worth.values()))
    best = best_of(worth if hand == INSURANCE else ranked_codes(curve.worth))
    start = int(np.abs(sweep.fine - sweep.start).argmin())
    home = np.where(best == codes.index(usual), 0, 1e9) + np.abs(np.arange(len(best)) - start)
    centre = int(home.argmin())
    for last in np.flatnonzero(np.diff(best)).tolist():
        above = last >= centre
        before, after = (best[last], best[last + 1])[:: 1 if above else -1]
        beyond = slice(last + 1, None) if above else slice(last + 1)
        gain = (worth[after] - worth[before]) * curve.often * stakes
        yield Index(
            hand=hand,
            dealer=dealer,
            true_count=round(float(curve.seen[last : last + 2].mean()), 2),
            above=above,
            play=codes[after],
            instead_of=codes[before],
            worth=max(0.0, float(gain[beyond].sum())),
        )


def computed_count(index: Index, best: Sequence[Index]) -> float | None:
    """Return the nearest count at which the best play changes as this index has it, if any."""
    counts = (
        each.true_count
        for each in best
        if (each.hand, each.dealer) == (index.hand, index.dealer) and each.changes & index.changes
    )
    return min(counts, key=lambda count: abs(count - index.true_count), default=None)


def priced(given: Sequence[Index], sweep: Sweep, ramp: Ramp) -> Iterator[Index]:
    """Yield each index with its worth, its computed count and its cost, as the rest stay put."""
    stakes, by_cell, dealt = sweep.stakes(ramp), cells_of(given), set(sweep.cells())

    def gain(index: Index, *in_its_place: Index) -> float:
        total = 0.0
        for cell in sorted(dealt.intersection(index.cells)):
            others = [each for each in by_cell[cell] if each is not index]
            total += _gain(sweep, *cell, [*others, *in_its_place], stakes)
        return total

    for index in given:
        count = computed_count(index, best_indices(sweep, ramp))
        # With no computed count, one of its two plays is the better at every count.
        moved = (-_UNREACHED, _UNREACHED) if count is None else (count,)
        most = max(gain(index, replace(index, true_count=each)) for each in moved)
        own = gain(index, index)
        yield replace(
            index, worth=own - gain(index), best_true_count=count, cost=max(0.0, most - own)
        )


def _gain(sweep: Sweep, hand: str, dealer: str, indices: Sequence[Index], stakes: Array) -> float:
    """Return what a cell brings in a round, played by these indices."""
    curve, (counts, codes) = sweep.curve(hand, dealer), steps(sweep.chart, hand, dealer, indices)
    worth = [_as_allowed(code, curve.worth) for code in codes]
    step = np.searchsorted(counts, curve.seen, side="right")
    return float(np.choose(step, worth) @ (curve.often * stakes))


def _as_allowed(code: str, worth: Mapping[str, Array]) -> Array:
    """Return a code's worth; or that of its second choice, if the rules forbid its first."""
    for choice in (code, code[1:] or ("H" if code in "DR" else code)):
        if np.isfinite(worth[choice]).all():
            return worth[choice]
    return np.maximum(worth["S"], worth["H"])
