"""Finds the best chart: each cell does best over the hands that reach it, weighted by how often."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array, Floats
from duel.casino.actions import ACTIONS, HIT, SPLIT, STAND, Play
from duel.casino.charts import (
    CODES,
    ROWS,
    CasinoChart,
    chart_play,
    own_rows,
    total_rows,
    with_plain_pairs,
)
from duel.casino.shoe import CARDS
from duel.casino.splits import hands_made, split_starts
from duel.casino.table import KEPT, CasinoTable
from duel.casino.values import Gains, allowed, best_of, evaluate, perfect_play
from duel.errors import ProofError
from duel.exact.sparse import Sparse

_MOST_ROUNDS = 20
_FAINT = 1e-7  # the weight of hands that never come up, so that their cells still make sense


class Charted(NamedTuple):
    """The best chart, with its figures."""

    chart: CasinoChart
    values: Gains  # of playing by it
    margins: Array  # [row, column]: the lead over the next best action, for a bet of 1; or NaN


def by_cell(table: CasinoTable, rows: Array, amounts: Array) -> Floats:
    """Return amounts, [hand, start], summed into the chart's cells: [row, column]."""
    names, column_of = table.columns
    hands = np.arange(len(rows))
    by_row = Sparse(rows, hands, np.ones(len(rows)), (len(ROWS), len(rows))) @ amounts
    cells: Floats = by_row @ (column_of[:, None] == np.arange(len(names)))
    return cells


def _divisor(played: Array, dealt: Array) -> Array:
    """Return what to divide a cell's sum by for its mean: how often the cell is played.

    Where the dealer is sure of a blackjack that is only rounding, so it is how often it is dealt.
    """
    return np.where(played > 1e-12 * dealt, played, np.where(dealt > 0, dealt, np.inf))


def _where_dealt(figures: Array, divisor: Array) -> Array:
    """Return the figures, with NaN in the cells that the shoe cannot deal."""
    return np.where(np.isfinite(divisor), figures, np.nan)


def drawn_to(table: CasinoTable, hitting: Array, stand: Array) -> Floats:
    """Return how often each hand of three or more cards comes up, from how often two cards hit."""
    start = np.zeros((table.two.stop, hitting.shape[1]))
    start[table.two] = hitting
    stand = stand.copy()
    stand[table.two] = False
    hands = table.hands
    arrives = hands.forward(stand, start=start).arrives
    anyhow = hands.forward(np.zeros((len(hands), 1))).arrives
    return np.where(hands.size[:, None] > 2, arrives + _FAINT * anyhow, 0.0)


def best_chart(table: CasinoTable) -> Charted:
    """Return the best chart. Its codes and margins are copies, which a user may change."""
    chart, values, margins = _settled(table)
    return Charted(CasinoChart(chart.columns, chart.codes.copy()), values, margins.copy())


@lru_cache(KEPT)
def _settled(table: CasinoTable) -> Charted:
    """Return the best chart: from perfect play, each cell is chosen again until none changes."""
    values, tried = perfect_play(table), list[Charted]()
    for _ in range(_MOST_ROUNDS):
        chart, margins = _improved(table, values)
        if any((chart.codes == earlier.chart.codes).all() for earlier in tried):
            tried[-1] = tried[-1]._replace(margins=margins)
            return max(reversed(tried), key=lambda charted: charted.values.edge)
        values = evaluate(table, chart_play(table, chart), every_split=True)
        tried.append(Charted(chart, values, margins))
    raise ProofError("The chart did not settle, so there is no answer.")


def _after_splits(table: CasinoTable, play: Play) -> Array:
    """Return how often each two-card hand comes of a split and may play on, as [hand, start]."""
    often = np.zeros(play.first.shape)
    copies = table.hands.copies
    for card, pair in zip(CARDS, table.pairs, strict=True):
        if card != 1 or table.rules.hit_split_aces:
            seconds, chance = split_starts(table, card)
            most = table.rules.most_hands(card)
            below, at_limit = hands_made(copies[card - 1] / copies.sum(), np.ones(()), most, False)
            hands = chance * (at_limit + below * (seconds != pair))
            often[seconds] += (
                hands[:, None] * table.dealt[table.two][pair] * (play.first[pair] == SPLIT)
            )
    return often


class Cells:
    """The hands that reach each cell under some play, and what a code would be worth to them."""

    def __init__(self, table: CasinoTable, values: Gains) -> None:
        self.table, self.values = table, values
        two, play = table.two, values.play
        self.rows = total_rows(table)
        dealt = np.broadcast_to(table.dealt[two, None], play.first.shape) + _FAINT**2
        split = _after_splits(table, play)
        hitting = dealt * (play.first == HIT) + split * (play.after_split == HIT)
        self.later = drawn_to(table, hitting, play.stand)
        # Hard 4 and soft 12 are only ever pairs, yet a split at its limit needs their rows.
        split[table.pairs] += _FAINT**2
        after = np.where(allowed(table, after_split=True)[..., None], values.first, -np.inf)
        plays = ~table.natural[two, None]
        # For two-card hands as dealt and after a split: their rows, weights and values.
        self.two_cards = [
            (own_rows(table), dealt * plays, values.first),
            (self.rows[two], split * plays, after),
        ]
        self.weight = self.total(table.played)  # how often each cell comes up in a round
        self.divisor = _divisor(self.weight, self.total(table.chance))

    def total(self, amounts: Array) -> Array:
        """Return amounts, [hand, start], summed into cells by how often each hand comes up."""
        table = self.table
        total = by_cell(table, self.rows, self.later * amounts)
        for rows, often, _ in self.two_cards:
            total += by_cell(table, rows, often * amounts[table.two])
        return total

    def worth(self) -> dict[str, Array]:
        """Return each code's mean gain in each cell; −inf where no hand may take its action."""
        worth = {code: self._worth(code) for code in CODES}
        for code in CODES.keys() - {"S"}:
            worth[code][[ROWS.index("hard 21"), ROWS.index("soft 21")]] = -np.inf
        return worth

    def _worth(self, code: str) -> Array:
        table, (wanted, otherwise) = self.table, CODES[code]
        total = self._drawn[STAND if otherwise == STAND else HIT].copy()
        for rows, often, first in self.two_cards:
            fallback = np.where(np.isfinite(first[otherwise]), first[otherwise], first[STAND])
            chosen = np.where(np.isfinite(first[wanted]), first[wanted], fallback)
            total += by_cell(table, rows, often * chosen)
        return np.where(self.shares[wanted] > _FAINT, total / self.divisor, -np.inf)

    @cached_property
    def _drawn(self) -> dict[int, Floats]:
        """What standing and hitting gain in each cell, on the hands of three or more cards."""
        gains = {STAND: self.values.stand, HIT: self.values.hit}
        return {a: by_cell(self.table, self.rows, self.later * gain) for a, gain in gains.items()}

    @cached_property
    def shares(self) -> Array:
        """[action, row, column]: the share of a cell's hands that may take the action."""
        table = self.table
        takes = np.zeros((len(ACTIONS), *self.weight.shape))
        takes[[STAND, HIT]] = by_cell(table, self.rows, self.later)
        for rows, often, first in self.two_cards:
            takes += [by_cell(table, rows, often * may) for may in np.isfinite(first)]
        takes /= np.maximum(takes[STAND], 1e-300)
        return takes


def ranked_codes(worth: Mapping[str, Array]) -> Array:
    """Return each code's worth, [code, ...], or −inf if its second choice is not the best.

    That is the one that does best over all of a cell's hands, like its first choice.
    """
    stands = worth["S"] >= worth["H"]
    splits = worth["P"] > np.maximum(worth["S"], worth["H"])
    fits = {
        "D": ~stands,
        "DS": stands,
        "R": ~stands & ~splits,
        "RS": stands & ~splits,
        "RP": splits,
    }
    return np.array([np.where(fits.get(code, True), worth[code], -np.inf) for code in CODES])


def _improved(table: CasinoTable, values: Gains) -> tuple[CasinoChart, Array]:
    """Return the chart that does best on the hands that some play brings up, and its margins."""
    cells = Cells(table, values)
    by_code = ranked_codes(cells.worth())
    best = best_of(by_code)
    chart = CasinoChart(table.columns[0], np.array(list(CODES))[best])
    return chart, leads(cells, by_code, best)


def leads(cells: Cells, by_code: Array, best: Array) -> Array:
    """Return each cell's lead over the nearest code, on the hands that the two play differently."""
    wanted, otherwise = np.array(list(CODES.values())).T
    special = cells.shares[wanted] * (wanted != otherwise)[:, None, None]
    differ = np.maximum(special, np.take_along_axis(special, best[None], axis=0))
    differ = np.where((otherwise[:, None, None] == otherwise[best]) & (differ > 0), differ, 1)
    rivals = np.isfinite(by_code) & (np.arange(len(CODES))[:, None, None] != best)
    known = np.where(np.isfinite(by_code), by_code, 0)
    ahead = (np.take_along_axis(known, best[None], axis=0) - known) / differ
    nearest = ahead.min(axis=0, where=rivals, initial=np.inf)
    return _where_dealt(np.where(rivals.any(axis=0), nearest, np.nan), cells.divisor)


class HitOrStand(NamedTuple):
    """A chart with no other actions, and each cell's figures for a hand that reaches it."""

    chart: CasinoChart
    stand: Array  # [row, column]; NaN where the shoe cannot deal such a hand
    hit: Array


def hit_or_stand(table: CasinoTable, standing: Array) -> HitOrStand:
    """Return the chart that gets most from `standing`, [hand, start], where a bust gets nothing."""
    hands, rows, column_of = table.hands, total_rows(table), table.columns[1]
    stand = standing >= hands.backward(standing, wild=table.wild)[1]
    dealt = (table.dealt[table.two, None] + _FAINT**2) * ~table.natural[table.two, None]
    for _ in range(_MOST_ROUNDS):
        often = drawn_to(table, dealt * ~stand[table.two], stand)
        often[table.two] = dealt
        weight = _divisor(*(by_cell(table, rows, often * x) for x in (table.played, table.chance)))
        drawing = hands.backward(standing, stand, table.wild)[1]
        stood, drew = (
            with_plain_pairs(_where_dealt(by_cell(table, rows, often * x) / weight, weight))
            for x in (standing, drawing)
        )
        stands = ~(stood < drew - 1e-14)
        before, stand = stand, stands[rows][:, column_of]
        if (before == stand).all():
            break
    return HitOrStand(
        CasinoChart(table.columns[0], np.where(stands, "S", "H").astype("U2")), stood, drew
    )
