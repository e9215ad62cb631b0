"""Every cell's actions at each true count, the indices where they cross, and the play there."""

import math
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from duel.casino.charts import (
    CODES,
    ROWS,
    BestChart,
    CasinoChart,
    Cells,
    best_chart,
    chart_play,
    leads,
    own_rows,
    ranked_codes,
    total_rows,
)
from duel.casino.counting import HI_LO, Ramp, System, check_count_moves, countable
from duel.casino.index_plays import INSURANCE, Index, cells_of, chart_at, steps, usual_code
from duel.casino.rules import MAX_DECKS, Rules
from duel.casino.table import ACTIONS, CasinoTable, column_names, dealt_from, table_of
from duel.casino.values import Gains, best_of, evaluate
from duel.core.arrays import Array, Floats
from duel.core.errors import DuelError
from duel.core.status import Progress, reported_step
from duel.simulation.runs import cache

# Every cell's actions, valued at each true count that a counter may have when deciding.
#
# A count says how many high and low cards are left, but not which. So the typical shoe at a count
# keeps the full shoe's size, and only its shares move: an ace on the table is then one of eight in
# two decks, however few cards are left. `Curvature` allows for the depth of the real shoe. Valuing
# the shoes is the slow part of finding indices and does not depend on the bets, so it is cached.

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
        self.figures = cache.recall_or_make(key, lambda: self._computed(progress))

    def _computed(self, progress: Progress) -> dict[str, Array]:
        chart, system, shoe = best_chart(table_of(self.rules)).chart, self.system, self.shoe
        if not np.ptp(np.array(system.tags)[shoe > 0]):
            raise DuelError(
                "The cards in this shoe all have the same tag, so the count never moves.",
                field="system",
            )
        wanted = self.start + self.step * np.arange(-_REACH, _REACH + 1)
        valued = []
        with reported_step("Valuing shoes", progress) as report:
            for done, true_count in enumerate(wanted.tolist(), start=1):
                with suppress(DuelError):  # there is no such shoe
                    valued.append({"counts": true_count, **self._valued(true_count)})
                report(done, len(wanted))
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


# Finds the indices, where two of a cell's actions cross, and prices those of a given set.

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


def in_whole_counts(index: Index) -> Index:
    return replace(index, true_count=float(round(index.true_count)))


def rounded(computed: Sequence[Index], sweep: Sweep, ramp: Ramp) -> list[Index]:
    """Return each index at the nearest whole count, with what that costs taken off its worth.

    They are moved one after another, so that the costs add up to that of moving all.
    """
    stakes, dealt = sweep.stakes(ramp), set(sweep.cells())
    found = sorted(computed, key=lambda index: index.true_count)
    places: dict[tuple[str, str], list[int]] = {}
    for at, index in enumerate(found):
        for cell in index.cells:
            places.setdefault(cell, []).append(at)

    def gain(index: Index) -> float:
        return sum(
            _gain(sweep, *cell, [found[at] for at in places[cell]], stakes)
            for cell in sorted(dealt.intersection(index.cells))
        )

    for at, index in enumerate(found):
        before, found[at] = gain(index), in_whole_counts(index)
        cost = before - gain(index)
        found[at] = replace(
            found[at], worth=index.worth - cost, best_true_count=index.true_count, cost=cost
        )
    return _merged(found)


def _merged(rising: Sequence[Index]) -> list[Index]:
    """Join two indices that undo each other at one count: the play between them never happens."""
    places: dict[tuple[str, str, float], list[Index]] = {}
    for high in rising:
        there = places.setdefault((high.hand, high.dealer, high.true_count), [])
        if not (there and dict(there[-1].changes).keys() & dict(high.changes).keys()):
            there.append(high)
            continue
        low = there.pop()
        below = low.instead_of if low.above else low.play
        above = high.play if high.above else high.instead_of
        if below != above:
            old, play = (below, above) if high.above else (above, below)
            worth, cost = low.worth + high.worth, (low.cost or 0) + (high.cost or 0)
            there.append(replace(high, play=play, instead_of=old, worth=worth, cost=cost))
    return [index for there in places.values() for index in there]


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


# The play at one true count. It is what the indices say, wherever they reach.

_FAR = 1e6


def count_note(sweep: Sweep, true_count: float) -> str:
    return (
        f"At a {sweep.system.name} true count of {true_count:+zg}, counting the cards on the table."
    )


def indexed_chart(sweep: Sweep, true_count: float, dealer: str | None = None) -> CasinoChart | None:
    """Return the chart with every index applied, or those of one column.

    It is None past the shoes that the indices come from.
    """
    if not sweep.fine[0] <= true_count <= sweep.fine[-1]:
        return None
    return chart_at(sweep.chart, best_indices(sweep, Ramp(), dealer), true_count)


def charted_at(sweep: Sweep, true_count: float) -> BestChart:
    """Return the chart at a count, and the figures of a round that starts from that count."""
    table, chart = sweep.table_at(true_count), indexed_chart(sweep, true_count)
    if chart is None:
        best = best_chart(table)
        return best._replace(values=sweep.at_depth(table, best.values, true_count))
    values = evaluate(table, chart_play(table, chart), every_split=True)
    values = sweep.at_depth(table, values, true_count)
    cells = Cells(table, values)
    worth = cells.worth()
    for hand, dealer in sweep.cells()[1:]:  # a cell's own cards move the count, as for its indices
        curve, cell = sweep.curve(hand, dealer), (ROWS.index(hand), chart.columns.index(dealer))
        for code, known in curve.worth.items():
            if np.isfinite(known).all():
                worth[code][cell] = np.interp(true_count, curve.seen, known)
    chosen = (chart.codes == np.array(list(CODES))[:, None, None]).argmax(axis=0)
    by_code = ranked_codes(worth)
    # Right at an index, its rounding can choose a code that the ranking has left out.
    own = np.take_along_axis(np.array(list(worth.values())), chosen[None], axis=0)
    np.put_along_axis(by_code, chosen[None], own, axis=0)
    return BestChart(chart, values, leads(cells, by_code, chosen).clip(0))


def shoe_for_cards(sweep: Sweep, true_count: float, seen: Array) -> Curvature:
    """Return the typical shoe that has this count once the `seen` copies of 1 to 10 have left."""
    return sweep.curvature(lambda count: sweep.table_at(count, seen), true_count)


def shoe_for_cell(sweep: Sweep, true_count: float, hand: str, dealer: str) -> Curvature:
    """Return the typical shoe that has this count once any of a cell's hands has left it."""
    before = true_count
    if (hand, dealer) in sweep.cells():
        seen = sweep.curve(hand, dealer).seen
        before -= float(np.interp(true_count, seen, seen - sweep.fine))
    shoe = sweep.curvature(sweep.table_at, before)
    # That shoe suits the cell's mean hand. Each of the others moves the count in its own way.
    table = shoe.table
    left = sweep.size - table.hands.size[:, None] - table.hands.size[table.starts]
    shoe.shifts = (true_count - sweep.counts_seen(table)) * left / sweep.size
    return shoe


def action_by(
    chart: CasinoChart, table: CasinoTable, hand: int, start: int, may: Container[str], exact: bool
) -> str:
    """Return a chart's action, of those that a hand `may` take. A pair has a row of its own."""
    rows = [total_rows(table)[hand]]
    if table.hands.size[hand] == 2 and (exact or "split" in may):
        rows.insert(0, own_rows(table)[hand - table.two.start])
    codes = chart.codes[rows, table.columns[1][start]]
    wishes = (ACTIONS[action] for code in codes for action in CODES[code])
    return next((action for action in wishes if action in may), "stand")
