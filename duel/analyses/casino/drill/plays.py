"""Questions on how to play a hand: by the chart, or by the count and a set of indices."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from random import Random
from typing import NamedTuple

import numpy as np

from duel.analyses.casino.drill.questions import KEYS, RUNNING, TRUE, PlayQuestion, Question
from duel.analyses.casino.sweep import Sweep
from duel.basics.arrays import Array
from duel.casino.actions import ACTIONS
from duel.casino.charting import Cells, best_chart
from duel.casino.charts import CODES, ROWS, own_rows
from duel.casino.counting import Ramp
from duel.casino.index_plays import INSURANCE, Index, cells_of, steps
from duel.casino.running import RunningScale
from duel.casino.table import CasinoTable, table_of
from duel.casino.values import allowed

_MOST_CARDS = 3  # enough to meet a hand that may no longer double or surrender
_NEVER = 1e-11
_NEAR = 3  # how many whole counts on each side of an index are asked about


class _Deal(NamedTuple):
    cards: tuple[int, ...]
    dealer: tuple[int, ...]
    may: tuple[str, ...]
    often: float

    def action(self, code: str) -> str | None:
        """Return what a chart's code does with this hand."""
        wishes = [ACTIONS[action] for action in CODES[code]] if code in CODES else [code]
        return next((wish for wish in wishes if wish in self.may), None)

    def costs(self, code: str, worth: Mapping[str, float]) -> dict[str, float]:
        """Return what each choice loses against a code, by the best code that would make it."""
        best: dict[str | None, float] = {}
        for each in sorted(worth, key=worth.__getitem__):
            best[self.action(each)] = worth[each]
        right = self.action(code)
        lost = {choice: best[right] - best[choice] for choice in self.may}
        return {choice: max(0.0, loss) if np.isfinite(loss) else 0 for choice, loss in lost.items()}


def _deals(cells: Cells) -> dict[tuple[str, str], list[_Deal]]:
    """Return the hands with a choice that come up in each cell of the chart."""
    table, hands = cells.table, cells.table.hands
    rows, often = cells.rows.copy(), cells.later.copy()
    rows[table.two], often[table.two] = own_rows(table), table.dealt[table.two, None]
    often *= table.played * (hands.score < 21)[:, None]
    first, (columns, column_of) = allowed(table), table.columns

    def cards(hand: int) -> tuple[int, ...]:
        return tuple(np.repeat(np.arange(1, 11), hands.held[hand].astype(int)).tolist())

    shown = [cards(start) for start in table.starts]
    found: dict[tuple[str, str], list[_Deal]] = {}
    for hand in np.flatnonzero((hands.size >= 2) & (hands.size <= _MOST_CARDS)).tolist():
        held, may = cards(hand), tuple[str, ...](("hit", "stand"))
        if len(held) == 2:
            takes = dict(zip(ACTIONS, first[:, hand - table.two.start], strict=True))
            may = tuple(choice for choice in KEYS if takes.get(choice))
        for start in np.flatnonzero(often[hand] > _NEVER).tolist():
            deal = _Deal(held, shown[start], may, float(often[hand, start]))
            found.setdefault((ROWS[rows[hand]], columns[column_of[start]]), []).append(deal)
    return found


def _dealt(deals: Sequence[_Deal], chance: Random) -> _Deal:
    (deal,) = chance.choices(deals, [each.often for each in deals])
    return deal._replace(cards=tuple(sorted(deal.cards, key=lambda _: chance.random())))


class ChartSubject:
    """Basic strategy: a decision is a cell of the best chart."""

    def __init__(self, table: CasinoTable, ramp: Ramp, notes: tuple[str, ...]) -> None:
        self.ramp, self.notes = ramp, notes
        self.stakes: dict[str, float] = {}
        self._cells: dict[str, tuple[list[_Deal], str, dict[str, float]]] = {}
        chart, values, _ = best_chart(table)
        cells = Cells(table, values)
        worth = cells.worth()
        for (hand, dealer), deals in _deals(cells).items():
            at, decision = (ROWS.index(hand), chart.columns.index(dealer)), f"{hand} v {dealer}"
            code, weight = str(chart.codes[at]), float(cells.weight[at])
            gains = {each: float(worth[each][at]) * weight for each in CODES}
            # The first deal has the fewest cards, and so the most choices.
            stake = sorted(deals[0].costs(code, gains).values())[1]
            if stake > 0:  # or else two answers are right
                self.stakes[decision], self._cells[decision] = stake, (deals, code, gains)

    def question(self, decision: str, chance: Random, earlier: Sequence[Question]) -> Question:
        deals, code, gains = self._cells[decision]
        deal = _dealt(deals, chance)
        return PlayQuestion(
            decision=decision,
            cards=deal.cards,
            dealer=deal.dealer,
            best=str(deal.action(code)),
            costs=deal.costs(code, gains),
        )


class _IndexedCell(NamedTuple):
    deals: list[_Deal]  # those whose play the count changes
    turns: list[float]  # true counts
    codes: list[str]
    seen: Array  # true counts, in small steps
    gains: dict[str, Array]  # by code: what it brings in a round, at each of those


class IndexSubject:
    """Indices: a decision is a cell that they change, asked at a whole count near the change."""

    def __init__(
        self,
        sweep: Sweep,
        indices: Sequence[Index],
        ramp: Ramp,
        scale: RunningScale | None,
        notes: tuple[str, ...],
    ) -> None:
        """With a `scale`, the questions give running counts."""
        self.ramp, self.notes, self._scale = ramp, notes, scale
        self.stakes: dict[str, float] = {}
        self._cells: dict[str, _IndexedCell] = {}
        table, bets = table_of(sweep.rules), sweep.stakes(ramp)
        deals = _deals(Cells(table, best_chart(table).values))
        if not sweep.rules.exposed:
            deals[INSURANCE, "A"] = [_Deal((), (1,), ("insure", "decline"), 1)]
        for (hand, dealer), found in cells_of(indices).items():
            turns, codes = steps(sweep.chart, hand, dealer, found)
            plays = ((deal, set(map(deal.action, codes))) for deal in deals.get((hand, dealer), ()))
            changed = [deal for deal, made in plays if len(made) > 1 and None not in made]
            if changed:
                seen, often, worth = sweep.curve(hand, dealer)
                gains = {c: w * often * bets for c, w in worth.items() if np.isfinite(w).all()}
                decision = INSURANCE if hand == INSURANCE else f"{hand} v {dealer}"
                self._cells[decision] = cell = _IndexedCell(changed, turns, codes, seen, gains)
                self.stakes[decision] = self._stake(cell)

    def _stake(self, cell: _IndexedCell) -> float:
        """Return what it costs to play a cell in one way at every count."""
        known = np.array([cell.gains[code] for code in cell.codes if code in cell.gains])
        return float(known.max(axis=0).sum() - known.sum(axis=1).max()) if len(known) else 0.0

    def _true(self, count: int) -> float:
        scale = self._scale
        return float(np.interp(count, scale.running, scale.true)) if scale else count

    def _as_asked(self, true_count: float) -> float:
        return self._scale.running_count(true_count) if self._scale else true_count

    def question(self, decision: str, chance: Random, earlier: Sequence[Question]) -> Question:
        cell = self._cells[decision]
        deal = _dealt(cell.deals, chance)
        runs = [next(run) for _, run in groupby(enumerate(cell.codes), lambda c: deal.action(c[1]))]
        turns = [cell.turns[place - 1] for place, _ in runs[1:]]
        shown = [self._as_asked(turn) for turn in turns]
        centre = round(chance.choice(shown))
        near = range(centre - _NEAR, centre + _NEAR + 1)
        # Right beside a computed index, the answer would hang on how one rounds.
        clear = [count for count in near if not any(0 < abs(count - at) < 0.5 for at in shown)]
        count = chance.choice(clear or near)
        code = runs[sum(count >= at for at in shown)][1]
        # A mistake is taken to hold from the nearest index out to this count, and no farther.
        low, high = self._true(count), self._true(count + 1)
        turn = min(turns, key=lambda at: abs(at - low))
        between = (cell.seen >= min(low, turn)) & (cell.seen < (high if turn <= low else turn))
        gains = {each: float(gain[between].sum()) for each, gain in cell.gains.items()}
        return PlayQuestion(
            decision=decision,
            cards=deal.cards,
            dealer=deal.dealer,
            best=str(deal.action(code)),
            costs=deal.costs(code, gains),
            count=count,
            goes_by=RUNNING if self._scale else TRUE,
            plays=tuple(str(deal.action(each)) for _, each in runs),
            turns=tuple(shown),
        )
