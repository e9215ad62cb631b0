"""Every cell's actions, valued exactly on the typical shoe at each true count.

The typical shoe is the mean one with that count, midway to the cut card. Valuing them is the slow
part of finding indices and does not depend on the bets, so it is kept in the user's cache.
"""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array, Floats
from duel.casino.charting import Cells, best_chart
from duel.casino.charts import CODES, ROWS, CasinoChart
from duel.casino.counting import (
    Ramp,
    System,
    SystemLike,
    checked_penetration,
    countable,
    parse_system,
)
from duel.casino.index_plays import INSURANCE
from duel.casino.rules import MAX_DECKS, Rules
from duel.casino.shoe import dealt_from
from duel.casino.table import CasinoTable, column_names, table_of
from duel.casino.values import evaluate
from duel.errors import DuelError
from duel.runs import cache

Progress = Callable[[int, int], object]

_REACH = 11  # in Hi-Lo true counts; other systems are scaled to it
_FINE_STEPS = 100  # to each true count that is valued
_FEWEST_CARDS = 45  # a smaller typical shoe has too few copies of a card to be like a real one
_SWEEPS_KEPT = 8
_NEVER = 1e-12  # a cell that is rarer than this never comes up


class Curve(NamedTuple):
    """How one decision goes as the count moves, at each of the sweep's `fine` counts."""

    seen: Array  # the true count once the cell's own cards are on the table
    often: Array
    worth: Mapping[str, Array]  # by code; −inf if the rules do not allow it


class Sweep:
    """The typical shoes of one table and one counting system. `swept` makes one."""

    def __init__(self, rules: Rules, system: System, penetration: float) -> None:
        self.rules, self.system, self.penetration = rules, system, penetration
        self.shoe = np.array(list(rules.shoe.values()))
        self.unseen = max(_FEWEST_CARDS, round(int(self.shoe.sum()) * (1 - penetration / 2)))
        self.figures: dict[str, Array] = {}  # apart from "chart", the first axis is the shoe

    def fill(self, progress: Progress | None) -> None:
        """Take the figures from the cache, or else compute them and keep them there."""
        tags = [float(tag) for tag in self.system.tags]
        key = {"typical shoes": self.unseen, "rules": repr(self.rules), "tags": tags}
        if not (figures := cache.recall(key)):
            figures = self._computed(progress)
            cache.keep(key, figures)
        self.figures = figures

    def _computed(self, progress: Progress | None) -> dict[str, Array]:
        chart, system, shoe = best_chart(table_of(self.rules)).chart, self.system, self.shoe
        if not np.ptp(np.array(system.tags)[shoe > 0]):
            raise DuelError(
                "The cards in this shoe all have the same tag, so the count never moves."
            )
        step = math.sqrt(system.variance(shoe) / parse_system("hi-lo").variance())
        wanted = system.true_count(shoe) + step * np.arange(-_REACH, _REACH + 1)
        valued = []
        for done, true_count in enumerate(wanted.tolist(), start=1):
            with suppress(DuelError):  # there is no such shoe
                valued.append({"counts": true_count, **_value(self.table_at(true_count), system)})
            if progress:
                progress(done, len(wanted))
        if len(valued) < 2:
            raise DuelError("Those tags move the count too unevenly to find indices for.")
        figures = {name: np.array([each[name] for each in valued]) for name in valued[0]}
        return figures | {"chart": chart.codes}

    def copies_at(self, true_count: float) -> Floats:
        return self.system.typical_shoe(true_count, self.unseen, self.shoe)

    def table_at(self, true_count: float) -> CasinoTable:
        """Return the table with the typical shoe at a count, before a round is dealt."""
        copies, rules = self.copies_at(true_count), self.rules
        if not (copies > np.minimum(1, self.shoe / 4))[self.shoe > 0].all():
            raise DuelError("That true count is too far out: a typical shoe would lack some card.")
        # A typical shoe may hold more of a card than a small real one.
        larger = replace(rules, decks=min(2 * int(rules.decks), MAX_DECKS), removed="")
        return CasinoTable(rules, dealt_from(table_of(larger).hands, copies))

    @property
    def chart(self) -> CasinoChart:
        """The best chart for the full shoe."""
        return CasinoChart(column_names(self.rules), self.figures["chart"])

    @property
    def fine(self) -> Floats:
        """The counts of shoes, in small steps from the lowest that was valued to the highest."""
        counts = self.figures["counts"]
        fine: Floats = np.linspace(counts[0], counts[-1], _FINE_STEPS * (len(counts) - 1) + 1)
        return fine

    def cells(self) -> list[tuple[str, str]]:
        """Return the hand and the dealer's card of insurance, and of each cell that comes up."""
        dealt, columns = self.figures["often"].min(axis=0) > _NEVER, self.chart.columns
        return [(INSURANCE, "A"), *((ROWS[r], columns[c]) for r, c in np.argwhere(dealt).tolist())]

    def curve(self, hand: str, dealer: str) -> Curve:
        """Return one cell's figures, by straight lines between the shoes that were valued."""
        fine, insures = self.fine, hand == INSURANCE
        cell = () if insures else (ROWS.index(hand), self.chart.columns.index(dealer))

        def between(name: str) -> Floats:
            known: Floats = self.figures[name][:, *cell]
            if not np.isfinite(known).all():
                return np.full(len(fine), -np.inf)
            return np.interp(fine, self.figures["counts"], known)

        if insures:
            worth = {"decline": np.zeros(len(fine)), "insure": between("insure")}
            return Curve(between("seen when offered"), between("offered"), worth)
        return Curve(between("seen"), between("often"), {code: between(code) for code in CODES})

    def stakes(self, ramp: Ramp) -> Floats:
        """Return the chance of a round at each fine count, times its bet. Counts are normal."""
        counts, system, shoe = self.fine, self.system, self.shoe
        size, start = shoe.sum(), system.true_count(shoe)
        dealt = size * min(self.penetration, 0.95) * (np.arange(40)[:, None] + 0.5) / 40
        spread = 52 * np.sqrt(system.variance(shoe) * dealt / ((size - 1) * (size - dealt)))
        step = counts[1] - counts[0]
        spread = np.maximum(spread, step)  # a narrower bell would not add up to 1 on these steps
        bell = np.exp(-0.5 * ((counts - start) / spread) ** 2) / (spread * math.sqrt(2 * math.pi))
        staked: Floats = bell.mean(axis=0) * step * ramp.bet(counts)
        return staked


_sweep_of = lru_cache(_SWEEPS_KEPT)(Sweep)


def swept(
    rules: Rules | None, system: SystemLike, penetration: float, progress: Progress | None = None
) -> Sweep:
    """Return the valued shoes. They are shared, so their arrays must not be changed."""
    rules, tagged = countable(rules), parse_system(system)
    if not (penetration := checked_penetration(penetration)):
        raise DuelError("With penetration 0 the count never moves, so there are no indices.")
    sweep = _sweep_of(rules, tagged, penetration)
    if not sweep.figures:
        sweep.fill(progress)
    return sweep


def _value(table: CasinoTable, system: System) -> dict[str, Array]:
    """Return the figures of the chart's cells, and those of insurance, at one typical shoe."""
    hands, two = table.hands, table.two
    unseen = hands.copies - hands.held[:, None] - hands.held[table.starts]
    seen = system.true_count(unseen)  # [hand, start]
    cells = Cells(table, evaluate(table))
    offered = table.dealt[two] * table.chance[two, -1] * (not table.rules.exposed)
    gain = 3 * (1 - table.no_blackjack[two, -1] / np.maximum(table.chance[two, -1], 1e-300)) - 1
    shares = offered / (offered.sum() or 1)
    return {
        "seen": cells.total(seen * table.played) / np.maximum(cells.weight, 1e-300),
        "often": cells.weight,
        **cells.worth(),
        "seen when offered": shares @ seen[two, -1],
        "offered": offered.sum(),
        "insure": shares @ gain / 2,  # it is half a bet
    }
