"""Every cell's actions, valued at each true count that a counter may have when deciding.

A count says how many high and low cards are left, but not which. So the typical shoe at a count
keeps the full shoe's size, and only its shares move: an ace on the table is then one of eight in
two decks, however few cards are left. `Curvature` allows for the depth of the real shoe. Valuing
the shoes is the slow part of finding indices and does not depend on the bets, so it is cached.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from duel.basics.arrays import Array, Floats
from duel.basics.status import Progress
from duel.casino.charting import Cells, best_chart
from duel.casino.charts import CODES, ROWS, CasinoChart
from duel.casino.counting import HI_LO, Ramp, System, check_count_moves, countable
from duel.casino.index_plays import INSURANCE
from duel.casino.rules import MAX_DECKS, Rules
from duel.casino.shoe import dealt_from
from duel.casino.table import CasinoTable, column_names, table_of
from duel.casino.values import Gains, evaluate
from duel.errors import DuelError
from duel.runs import cache

_REACH = 11  # in Hi-Lo true counts; other systems are scaled to it
_FINE_STEPS = 100  # to each true count that is valued
_GAP = 2  # in Hi-Lo true counts: how far apart the shoes are that measure a curvature
_DEPTHS = 40
_ON_THE_TABLE = 3  # cards, at a first decision
_FEWEST_UNSEEN = 10  # deeper than this, a curvature no longer describes the shoe
_SWEEPS_KEPT = 8
_ALL = slice(None)
_NEVER = 1e-12  # a cell that is rarer than this never comes up


class Curve(NamedTuple):
    """How one decision goes as the count moves, at each of the sweep's `fine` counts."""

    seen: Array  # the true count once the cell's own cards are on the table
    often: Array
    worth: Mapping[str, Array]  # by code; −inf if the rules do not allow it


class Curvature:
    """Turns figures of a full-sized typical shoe into those of a partly dealt one.

    Dealing on from the full shoe would spread its count, with some variance v. Under a fixed play
    its figure is the mean of those smaller shoes', so theirs is f − v f″ / 2, with f″ by the count.
    """

    def __init__(self, table_at: Callable[[float], CasinoTable], count: float, gap: float) -> None:
        self.table, self._gap = table_at(count), gap
        self.values = evaluate(self.table)
        self._tables = table_at(count - gap), self.table, table_at(count + gap)
        low, high = (evaluate(t, self.values.play, every_split=True) for t in self._tables[::2])
        self._gains = low, self.values, high
        self.shifts = np.zeros(self.table.chance.shape)  # [hand, start]: moves of the count, if any

    def _change(self, figures: Sequence[Array], variance: float, hands: slice = _ALL) -> Array:
        """Return what to add, given the hand and the start; 0 where some shoe cannot deal those."""
        with np.errstate(divide="ignore", invalid="ignore"):
            chances = [np.where(t.chance > _NEVER, t.chance, 0)[hands] for t in self._tables]
            low, middle, high = map(np.divide, figures, chances)
            slope, bend = (high - low) / (2 * self._gap), (low - 2 * middle + high) / self._gap**2
            change = slope * self.shifts[hands] - variance / 2 * bend
        return np.where(np.isfinite(change), change, 0)

    def gains(self, table: CasinoTable, values: Gains, variance: float) -> Gains:
        """Return the gains of some typical shoe, corrected by the curvature of this one."""
        figures: Iterable[Sequence[Any]] = zip(*self._gains, strict=True)
        _, first, stand, hit, by_start = figures
        chance, two = table.chance, table.two
        bend = np.diff(by_start, 2, axis=0)[0] / self._gap**2
        return values._replace(
            first=values.first + self._change(first, variance, two) * chance[two],
            stand=values.stand + self._change(stand, variance) * chance,
            hit=values.hit + self._change(hit, variance) * chance,
            by_start=values.by_start - variance / 2 * bend,
        )

    def figure(self, of_table: Callable[[CasinoTable], Array], variance: float) -> Array:
        """Return a figure of this shoe, [hand, start], corrected."""
        figures = [of_table(table) for table in self._tables]
        corrected: Array = figures[1] + self._change(figures, variance) * self.table.chance
        return corrected


class Sweep:
    """The typical shoes of one table and one counting system. `swept` makes one."""

    def __init__(self, rules: Rules, system: System, penetration: float) -> None:
        self.rules, self.system, self.penetration = rules, system, penetration
        self.shoe = np.array(list(rules.shoe.values()))
        self.size, self.start = int(self.shoe.sum()), float(system.true_count(self.shoe))
        self.figures: dict[str, Array] = {}  # apart from "chart", the first axis is the shoe

    def fill(self, progress: Progress) -> None:
        """Take the figures from the cache, or else compute them and keep them there."""
        tags = [float(tag) for tag in self.system.tags]
        key = {"typical shoes": self.penetration, "rules": repr(self.rules), "tags": tags}
        if not (figures := cache.recall(key)):
            figures = self._computed(progress)
            cache.keep(key, figures)
        self.figures = figures

    def _computed(self, progress: Progress) -> dict[str, Array]:
        chart, system, shoe = best_chart(table_of(self.rules)).chart, self.system, self.shoe
        if not np.ptp(np.array(system.tags)[shoe > 0]):
            raise DuelError(
                "The cards in this shoe all have the same tag, so the count never moves.",
                field="system",
            )
        wanted = self.start + self.step * np.arange(-_REACH, _REACH + 1)
        valued = []
        for done, true_count in enumerate(wanted.tolist(), start=1):
            with suppress(DuelError):  # there is no such shoe
                valued.append({"counts": true_count, **self._valued(true_count)})
            if progress:
                progress(done, len(wanted))
        if len(valued) < 2:
            raise DuelError(
                "Those tags move the count too unevenly to find indices for.", field="system"
            )
        figures = {name: np.array([each[name] for each in valued]) for name in valued[0]}
        return figures | {"chart": chart.codes}

    def _valued(self, true_count: float) -> dict[str, Array]:
        """Return the figures of the chart's cells, and those of insurance, at one typical shoe."""
        table = self.table_at(true_count)
        two, seen = table.two, self.counts_seen(table)
        cells = Cells(table, self.at_depth(table, evaluate(table), true_count))
        offered = table.dealt[two] * table.chance[two, -1] * (not table.rules.exposed)
        when_offered = offered @ seen[two, -1] / (offered.sum() or 1)
        return {
            "seen": cells.total(seen * table.played) / np.maximum(cells.weight, 1e-300),
            "often": cells.weight,
            **cells.worth(),
            "seen when offered": when_offered,
            "offered": offered.sum(),
            "insure": np.array(self.insurance(float(when_offered)) / 2),  # it is half a bet
        }

    def counts_seen(self, table: CasinoTable) -> Floats:
        """Return the true count once each hand and start have left a shoe: [hand, start]."""
        hands = table.hands
        shown = hands.held[:, None] + hands.held[table.starts]
        fits = shown.sum(axis=-1, keepdims=True) < self.size  # a tiny shoe cannot deal every hand
        return self.system.true_count(hands.copies - shown * fits)

    @property
    def step(self) -> float:
        """The true count that is like 1 in Hi-Lo."""
        return math.sqrt(self.system.variance(self.shoe) / HI_LO.variance())

    def curvature(self, table_at: Callable[[float], CasinoTable], true_count: float) -> Curvature:
        return Curvature(table_at, true_count, _GAP * self.step)

    @cached_property
    def _usual_curvature(self) -> Curvature:
        """That of the fresh shoe. It changes so little with the count that it serves them all."""
        return self.curvature(self.table_at, self.start)

    def at_depth(self, table: CasinoTable, values: Gains, true_count: float) -> Gains:
        """Return the gains of a typical shoe as they are at the depths where its count comes up."""
        return self._usual_curvature.gains(table, values, self.variance_at(true_count))

    def variance_at(self, true_count: float) -> float:
        """Return the variance that dealing gives the count, over the depths that have this one."""
        dealt, spread = self._depths(self.step)
        log_often = -0.5 * ((true_count - self.start) / spread) ** 2 - np.log(spread)
        full = max(self.size - _ON_THE_TABLE, _FEWEST_UNSEEN)
        shrunk = 1 / np.maximum(full - dealt, _FEWEST_UNSEEN) - 1 / full
        mean = np.average(shrunk, weights=np.exp(log_often - log_often.max()))
        return 52**2 * self.system.variance(self.shoe) * float(mean)

    def _depths(self, narrowest: float) -> tuple[Floats, Floats]:
        """Return the cards dealt before a round, in even steps, and the count's spread at each."""
        size, variance = self.size, self.system.variance(self.shoe)
        dealt = size * min(self.penetration, 0.95) * (np.arange(_DEPTHS) + 0.5) / _DEPTHS
        spread = 52 * np.sqrt(variance * dealt / ((size - 1) * (size - dealt)))
        return dealt, np.maximum(spread, narrowest)

    def unseen_at(self, true_count: float, seen: Array) -> Floats:
        """Return the typical cards left, at a count that includes the `seen` copies of 1 to 10."""
        rest: Floats = np.maximum(self.shoe - seen, 0)
        if not np.ptp(np.array(self.system.tags)[rest > 0]):  # the count says nothing about them
            return rest
        return self.system.typical_shoe(true_count, rest.sum(), rest)

    def insurance(self, true_count: float, held: Array | int = 0) -> float:
        """Return the gain of a side bet of 1, at a count with the ace and the `held` copies."""
        unseen = self.unseen_at(true_count, held + (np.arange(10) == 0))
        return float(3 * unseen[-1] / unseen.sum() - 1)

    def table_at(self, true_count: float, seen: Array | None = None) -> CasinoTable:
        """Return the table whose typical shoe has this count: now, or once `seen` have left it."""
        seen = np.zeros_like(self.shoe) if seen is None else seen
        copies, rules = self.unseen_at(true_count, seen), self.rules
        if not (copies > np.minimum(1, (self.shoe - seen) / 4))[self.shoe > seen].all():
            raise DuelError(
                "That true count is too far out: a typical shoe would lack some card.",
                field="true_count",
            )
        # A typical shoe may hold more of a card than a small real one.
        larger = replace(rules, decks=min(2 * int(rules.decks), MAX_DECKS), removed="")
        return CasinoTable(rules, dealt_from(table_of(larger).hands, copies + seen))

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
        counts = self.fine
        step = counts[1] - counts[0]
        spread = self._depths(step)[1][:, None]  # a narrower bell would not add up to 1
        bell = np.exp(-0.5 * ((counts - self.start) / spread) ** 2) / (spread * math.sqrt(math.tau))
        often = bell.mean(axis=0) * step
        # One deck often goes past the counts that were valued. The two ends stand in for those.
        reach = np.abs(counts[[0, -1]] - self.start) / (spread * math.sqrt(2))
        often[[0, -1]] += np.vectorize(math.erfc)(reach).mean(axis=0) / 2
        staked: Floats = often * ramp.bet(counts)
        return staked


_sweep_of = lru_cache(_SWEEPS_KEPT)(Sweep)


def swept(rules: Rules, system: System, penetration: float, progress: Progress = None) -> Sweep:
    """Return the valued shoes. They are shared, so their arrays must not be changed."""
    check_count_moves(penetration)
    sweep = _sweep_of(countable(rules), system, penetration)
    if not sweep.figures:
        sweep.fill(progress)
    return sweep
