"""What a drill asks: how to play a hand by the chart or by the count, and the count itself."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from random import Random
from typing import NamedTuple, Protocol

import numpy as np

from duel.casino.charts import CODES, ROWS, Cells, best_chart, own_rows
from duel.casino.counting import Ramp, RunningScale
from duel.casino.index_plays import INSURANCE, Index, cells_of, steps
from duel.casino.sweep import Sweep
from duel.casino.table import ACTIONS, CasinoTable, table_of
from duel.casino.values import allowed, evaluate
from duel.core.arrays import Array
from duel.core.numbers import plain_number

# What a drill asks, and what each subject must supply.

# The key for each answer that is a choice.
KEYS = {
    "hit": "h",
    "stand": "s",
    "double": "d",
    "split": "p",
    "surrender": "r",
    "insure": "y",
    "decline": "n",
}
RUNNING, TRUE = "running count", "true count"

_SYNONYMS = {key: choice for choice, key in KEYS.items()} | {"yes": "insure", "no": "decline"}
_LARGEST_COUNT = 1e7


@dataclass(frozen=True, kw_only=True)
class PlayQuestion:
    """What to do with a hand, or whether to insure."""

    decision: str  # "hard 16 v 10", or "insurance"
    cards: tuple[int, ...]
    dealer: tuple[int, ...]
    best: str
    costs: Mapping[str, float]  # each choice → what it loses as a habit, in units a round
    # Only when indices are drilled:
    count: int | None = None
    goes_by: str = TRUE
    plays: tuple[str, ...] = ()  # for this hand, as the count rises
    turns: tuple[float, ...] = ()  # the counts at which those take over from each other

    def read(self, typed: str) -> str | None:
        """Return the answer as it is recorded, or None if the text is no answer to this."""
        choice = _SYNONYMS.get(word := typed.strip().lower(), word)
        return choice if choice in self.costs else None

    def accepts(self, answer: str) -> bool:
        return answer == self.best

    def cost(self, answer: str) -> float:
        return self.costs[answer]


@dataclass(frozen=True, kw_only=True)
class CountQuestion:
    """The running count after some more cards; or, with no cards, the true count."""

    decision: str  # RUNNING or TRUE
    before: float  # the running count
    shuffled: bool = False
    cards: tuple[int, ...] = ()
    tags: tuple[float, ...] = ()  # of those cards
    unseen: tuple[int, ...] = ()  # the copies of 1 to 10 that they leave
    decks: float = 0  # left, for a true count
    exact: float
    error_cost: Callable[[float], float]  # of always being out by so much, in units a round

    @property
    def best(self) -> str:
        return signed(self.exact if self.cards else round(self.exact, 1))

    def read(self, typed: str) -> str | None:
        number = plain_number(typed.strip().replace("−", "-").replace(",", "."))
        return None if number is None or abs(number) > _LARGEST_COUNT else signed(number)

    def accepts(self, answer: str) -> bool:
        """A true count may be rounded either way."""
        return abs(float(answer) - self.exact) < (1e-6 if self.cards else 1 - 1e-9)

    def cost(self, answer: str) -> float:
        return 0.0 if self.accepts(answer) else self.error_cost(abs(float(answer) - self.exact))


Question = PlayQuestion | CountQuestion


class Subject(Protocol):
    """The decisions of one kind of drill. It does not change, so drills can share it."""

    stakes: dict[str, float]  # decision → what its mildest mistake costs, in units a round
    ramp: Ramp  # the bets that costs are for
    notes: tuple[str, ...]

    def question(self, decision: str, chance: Random, earlier: Sequence[Question]) -> Question:
        """Return a question on a decision, given the `earlier` ones on the same decision."""


def signed(count: float) -> str:
    return f"{count:+.10g}" if count else "0"


# Questions on how to play a hand: by the chart, or by the count and a set of indices.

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


# Questions on keeping the running count through a shoe, and on turning it into a true count.

_RUN = 8  # cards in a question
_ERRORS = np.linspace(-2.5, 2.5, 20)  # in standard deviations
_CHANCES = np.exp(-(_ERRORS**2) / 2) / np.exp(-(_ERRORS**2) / 2).sum()


class CountSubject:
    """The count. An error costs what the misplaced bets lose, when scaled to the same risk."""

    def __init__(self, sweep: Sweep, ramp: Ramp) -> None:
        self.ramp, self.notes = ramp, tuple[str, ...]()
        self._sweep, self._counts, self._often = sweep, sweep.fine, sweep.stakes(Ramp())
        ends = np.quantile(self._counts, [0.45, 0.7])  # around the counts at which bets rise
        low, high = map(self._edge_at, ends.tolist())
        self._edge = low + (high - low) * (self._counts - ends[0]) / (ends[1] - ends[0])
        self._gain, self._risk = self._betting(0)
        self.stakes = {RUNNING: self._running_cost(1)}
        if not sweep.system.pivot:  # dividing by the decks left needs a balanced system
            self.stakes[TRUE] = self._true_cost(1)

    def _edge_at(self, true_count: float) -> float:
        table = self._sweep.table_at(true_count)
        return self._sweep.at_depth(table, evaluate(table), true_count).edge

    def _betting(self, error: float) -> tuple[float, float]:
        """Return a round's gain and root mean square bet, with normal errors in the true count."""
        bets = self.ramp.bet(self._counts + error * _ERRORS[:, None])
        gain = _CHANCES @ bets @ (self._often * self._edge)
        return float(gain), math.sqrt(_CHANCES @ bets**2 @ self._often)

    def _true_cost(self, error: float) -> float:
        gain, risk = self._betting(error)
        return max(0.0, self._gain - gain * self._risk / risk) if risk else 0.0

    def _running_cost(self, error: float) -> float:
        """Slips add up like a random walk, here as far as the middle of the cards dealt."""
        dealt = self._sweep.size * self._sweep.penetration / 2
        runs, unseen = max(1, dealt / _RUN), self._sweep.size - dealt
        return self._true_cost(error * math.sqrt(runs) * 52 / unseen)

    def question(self, decision: str, chance: Random, earlier: Sequence[Question]) -> Question:
        if decision == TRUE:
            return self._true_count(chance)
        last = earlier[-1] if earlier else None
        return self._next_cards(chance, last if isinstance(last, CountQuestion) else None)

    def _next_cards(self, chance: Random, last: CountQuestion | None) -> CountQuestion:
        system, shoe = self._sweep.system, self._sweep.shoe
        cut = max(_RUN, shoe.sum() * (1 - self._sweep.penetration))
        if last is None or sum(last.unseen) <= cut:
            last, unseen, before = None, shoe.tolist(), system.pivot - float(shoe @ system.tags)
        else:
            unseen, before = list(last.unseen), last.exact
        cards = []
        for _ in range(min(_RUN, sum(unseen))):
            cards += chance.choices(range(1, 11), unseen)
            unseen[cards[-1] - 1] -= 1
        tags = tuple(system.tags[card - 1] for card in cards)
        return CountQuestion(
            decision=RUNNING,
            before=round(before, 9),
            shuffled=last is None,
            cards=tuple(cards),
            tags=tags,
            unseen=tuple(unseen),
            exact=round(before + sum(tags), 9),
            error_cost=self._running_cost,
        )

    def _true_count(self, chance: Random) -> CountQuestion:
        decks = int(self._sweep.shoe.sum()) / 52
        step = 0.25 if decks <= 2 else 0.5  # as finely as a player judges the cards left
        left = decks * (1 - self._sweep.penetration * chance.random())
        left = step * max(1, round(left / step))
        running = round(left * chance.uniform(*np.quantile(self._counts, [0.35, 0.8]).tolist()))
        return CountQuestion(
            decision=TRUE,
            before=running,
            decks=left,
            exact=running / left,
            error_cost=self._true_cost,
        )
