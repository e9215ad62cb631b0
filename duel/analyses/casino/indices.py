"""The true counts at which the chart's decisions change.

For each true count, the shoe is the typical one with that count, midway to the cut card. Each
cell's actions are valued exactly there, and an index is where two of them cross.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array, Floats
from duel.basics.notebook import Shown
from duel.casino.charting import Cells, best_chart, ranked_codes
from duel.casino.charts import CODES, ROWS
from duel.casino.counting import (
    Ramp,
    RampLike,
    System,
    SystemLike,
    checked_penetration,
    countable,
    parse_ramp,
    parse_system,
)
from duel.casino.rules import MAX_DECKS, Rules
from duel.casino.shoe import dealt_from
from duel.casino.table import CasinoTable, table_of
from duel.casino.values import best_of, evaluate
from duel.errors import DuelError

_REACH = 11  # in Hi-Lo true counts; other systems are scaled to it
_FINE_STEPS = 100  # to each true count that is valued
_FEWEST_CARDS = 45  # a smaller typical shoe has too few copies of a card to be like a real one
_SHOES_KEPT = 100  # valued typical shoes, which serve any ramp
_NEVER = 1e-12  # a cell that is rarer than this never comes up


@dataclass(frozen=True, kw_only=True)
class Index:
    """Use `play` at `true_count` or `above` it; or else, below it. The farthest one passed wins."""

    hand: str  # a row of the chart, or "insurance"
    dealer: str
    true_count: float
    above: bool
    play: str  # a code of the chart, or "insure"
    instead_of: str
    worth: float  # in betting units a round


@dataclass(frozen=True, eq=False, kw_only=True)
class Indices(Shown):
    """The counts at which to leave the chart, the most valuable first."""

    rules: Rules
    system: str
    penetration: float
    ramp: str
    unseen: int  # the size of the typical shoes
    indices: tuple[Index, ...]


class _Curves(NamedTuple):
    """How some decisions go as the count moves. The first axis is the typical shoe."""

    seen: Array  # the true count once the cell's own cards are on the table
    often: Array
    worth: Mapping[str, Array]


def indices(
    *,
    rules: Rules | None = None,
    system: SystemLike = "hi-lo",
    penetration: float = 0.75,
    ramp: RampLike | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Indices:
    """Return every index for these rules and this system, by its worth under the bet `ramp`."""
    rules, tagged, bets = countable(rules), parse_system(system), parse_ramp(ramp)
    penetration = checked_penetration(penetration)
    if not penetration:
        raise DuelError("With penetration 0 the count never moves, so there are no indices.")
    chart, shoe = best_chart(table_of(rules)).chart, np.array(list(rules.shoe.values()))
    if not np.ptp(np.array(tagged.tags)[shoe > 0]):
        raise DuelError("The cards in this shoe all have the same tag, so the count never moves.")
    unseen = max(_FEWEST_CARDS, round(int(shoe.sum()) * (1 - penetration / 2)))
    step = math.sqrt(tagged.variance(shoe) / parse_system("hi-lo").variance())
    wanted = tagged.true_count(shoe) + step * np.arange(-_REACH, _REACH + 1)
    valued = {}
    for done, true_count in enumerate(wanted.tolist(), start=1):
        copies = tagged.typical_shoe(true_count, unseen, shoe)
        if (copies > np.minimum(1, shoe / 4))[shoe > 0].all():
            with suppress(DuelError):  # that shoe is too small
                valued[true_count] = _value(rules, tuple(copies), tagged)
        if progress:
            progress(done, len(wanted))
    if len(valued) < 2:
        raise DuelError("Those tags move the count too unevenly to find indices for.")
    counts = np.array(list(valued))
    fine = np.linspace(counts[0], counts[-1], _FINE_STEPS * (len(counts) - 1) + 1)
    stakes = _stakes(fine, tagged, shoe, penetration, bets)
    start = int(np.abs(fine - tagged.true_count(shoe)).argmin())
    cells, insurance = (_stacked(curves) for curves in zip(*valued.values(), strict=True))
    found = list(
        _changes("insurance", "A", "decline", _finer(insurance, (), counts, fine), stakes, start)
    )
    for row, column in np.argwhere(cells.often.min(axis=0) > _NEVER).tolist():
        curve, usual = _finer(cells, (row, column), counts, fine), str(chart.codes[row, column])
        found += _changes(ROWS[row], chart.columns[column], usual, curve, stakes, start)
    return Indices(
        rules=rules,
        system=tagged.name,
        penetration=penetration,
        ramp=str(bets),
        unseen=unseen,
        indices=tuple(sorted(found, key=lambda index: -index.worth)),
    )


@lru_cache(_SHOES_KEPT)
def _value(rules: Rules, copies: tuple[float, ...], system: System) -> tuple[_Curves, _Curves]:
    """Return the figures of the chart's cells, and those of insurance, at one typical shoe."""
    # A typical shoe may hold more of a card than a small real one.
    larger = replace(rules, decks=min(2 * int(rules.decks), MAX_DECKS), removed="")
    hands = dealt_from(table_of(larger).hands, np.array(copies))
    table = CasinoTable(rules, hands)
    unseen = hands.copies - hands.held[:, None] - hands.held[table.starts]
    seen = system.true_count(unseen)  # [hand, start]
    cells = Cells(table, evaluate(table))
    mean_seen = cells.total(seen * table.played) / np.maximum(cells.weight, 1e-300)
    offered = table.dealt[table.two] * table.chance[table.two, -1] * (not rules.exposed)
    ace_up = np.maximum(table.chance[table.two, -1], 1e-300)
    gain = 3 * (1 - table.no_blackjack[table.two, -1] / ace_up) - 1
    shares = offered / (offered.sum() or 1)
    insurance = {"decline": np.zeros(()), "insure": shares @ gain / 2}  # it is half a bet
    return (
        _Curves(mean_seen, cells.weight, cells.worth()),
        _Curves(shares @ seen[table.two, -1], offered.sum(), insurance),
    )


def _stacked(curves: tuple[_Curves, ...]) -> _Curves:
    """Return the figures of several typical shoes as one set of curves."""
    seen, often, worth = zip(*curves, strict=True)
    by_code = {code: np.array([each[code] for each in worth]) for code in worth[0]}
    return _Curves(np.array(seen), np.array(often), by_code)


def _finer(curves: _Curves, cell: tuple[int, ...], counts: Array, fine: Array) -> _Curves:
    """Return one cell's curves at the `fine` counts, by straight lines between the `counts`."""

    def between(values: Array) -> Floats:
        known: Floats = np.moveaxis(values, 0, -1)[cell]
        if not np.isfinite(known).all():
            return np.full(len(fine), -np.inf)
        return np.interp(fine, counts, known)

    worth = {code: between(values) for code, values in curves.worth.items()}
    return _Curves(between(curves.seen), between(curves.often), worth)


def _stakes(counts: Array, system: System, shoe: Array, penetration: float, ramp: Ramp) -> Floats:
    """Return the chance of a round at each true count, times its bet. Counts are normal."""
    size, start = shoe.sum(), system.true_count(shoe)
    dealt = size * min(penetration, 0.95) * (np.arange(40)[:, None] + 0.5) / 40
    spread = 52 * np.sqrt(system.variance(shoe) * dealt / ((size - 1) * (size - dealt)))
    step = counts[1] - counts[0]
    spread = np.maximum(spread, step)  # a narrower bell would not add up to 1 on these steps
    density = np.exp(-0.5 * ((counts - start) / spread) ** 2) / (spread * math.sqrt(2 * math.pi))
    staked: Floats = density.mean(axis=0) * step * ramp.bet(counts)
    return staked


def _changes(
    hand: str, dealer: str, usual: str, curve: _Curves, stakes: Array, start: int
) -> Iterator[Index]:
    """Yield each change of the best code, read outwards from where the usual one is best."""
    codes = list(curve.worth)
    worth = np.array(list(curve.worth.values()))
    best = best_of(ranked_codes(curve.worth) if curve.worth.keys() == CODES.keys() else worth)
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
