"""A strategy chart by totals and pairs: how it plays at a table, and how the best is found."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from duel.casino.rules import Rules
from duel.casino.table import (
    ACTIONS,
    CARDS,
    DOUBLE,
    HIT,
    KEPT,
    SPLIT,
    STAND,
    SURRENDER,
    CasinoTable,
    Play,
    column_names,
)
from duel.casino.values import (
    Gains,
    allowed,
    best_of,
    evaluate,
    hands_made,
    perfect_play,
    split_starts,
)
from duel.core.arrays import Array, Floats, Grid
from duel.core.errors import ProofError
from duel.core.results import Shown
from duel.engines.exact.hands import Sparse
from duel.game.cards import card_names

# A cell's code → its action, and what to do where that is not allowed.
CODES = {
    "S": (STAND, STAND),
    "H": (HIT, HIT),
    "D": (DOUBLE, HIT),
    "DS": (DOUBLE, STAND),
    "R": (SURRENDER, HIT),
    "RS": (SURRENDER, STAND),
    "P": (SPLIT, SPLIT),
    "RP": (SURRENDER, SPLIT),
}
TOTAL_ROWS = (*(f"hard {t}" for t in range(4, 22)), *(f"soft {t}" for t in range(12, 22)))
PAIR_ROWS = tuple(f"pair {card}" for card in card_names(CARDS).split())
ROWS = TOTAL_ROWS + PAIR_ROWS


@dataclass(frozen=True, eq=False)
class CasinoChart(Shown):
    """`chart.hard["16"]["10"]` is a code: H, S, D, DS, P, R, RS or RP."""

    columns: tuple[str, ...]
    codes: Array  # [row of ROWS, column]

    def _section(self, kind: str) -> dict[str, dict[str, str]]:
        return {
            row.removeprefix(kind): dict(zip(self.columns, codes, strict=True))
            for row, codes in zip(ROWS, self.codes.tolist(), strict=True)
            if row.startswith(kind)
        }

    @property
    def hard(self) -> dict[str, dict[str, str]]:
        return self._section("hard ")

    @property
    def soft(self) -> dict[str, dict[str, str]]:
        return self._section("soft ")

    @property
    def pairs(self) -> dict[str, dict[str, str]]:
        return self._section("pair ")

    def _repr_html_(self) -> str | None:
        return Grid(ROWS, self.columns, self.codes.view())._repr_html_()


@dataclass(frozen=True, eq=False)
class WrittenChart(CasinoChart):
    """A chart from a file."""

    notes: tuple[str, ...]  # what the reader filled in, left out or assumed


def reading_notes(chart: CasinoChart | str) -> tuple[str, ...]:
    """Return what must be said of how a chart was read. A computed or named one has nothing."""
    return chart.notes if isinstance(chart, WrittenChart) else ()


def total_rows(table: CasinoTable) -> Array:
    """Return each hand's row by its total. That of a hand under two cards is never used."""
    score, soft = table.hands.score, table.hands.high_aces > 0
    return np.where(soft, ROWS.index("soft 12") - 12 + score, (score - 4).clip(0))


def own_rows(table: CasinoTable) -> Array:
    """Return each two-card hand's row as it is dealt: a pair has its own."""
    rows = total_rows(table)[table.two]
    rows[table.pairs] = np.arange(len(TOTAL_ROWS), len(ROWS))
    return rows


def chart_play(table: CasinoTable, chart: CasinoChart) -> Play:
    """Return what a chart does with every hand.

    A pair plays by its own row; by its total after a split, or if it cannot be split.
    """
    actions = np.array([[CODES[code] for code in row] for row in chart.codes.tolist()])
    wanted, otherwise = np.moveaxis(actions[:, table.columns[1]], -1, 0)  # each [row, start]
    rows = total_rows(table)
    own, by_total = own_rows(table), rows[table.two]
    wishes = [wanted[own], otherwise[own], wanted[by_total], otherwise[by_total]]
    return Play(
        first=_first_allowed(wishes, allowed(table)),
        after_split=_first_allowed(wishes, allowed(table, after_split=True)),
        stand=(otherwise[rows] == STAND) | (table.hands.score == 21)[:, None],
    )


def _first_allowed(wishes: list[Array], may: Array) -> Array:
    """Return the first of the wished actions that each hand may take, or else standing."""
    hand = np.arange(may.shape[1])[:, None]
    return np.select([may[wish, hand] for wish in wishes], wishes, default=STAND)


def with_plain_pairs(cells: Array) -> Array:
    """Return cells for all rows from those for the totals: a pair plays as its total does."""
    totals = ("soft 12" if card == 1 else f"hard {2 * card}" for card in CARDS)
    return cells[[ROWS.index(row) for row in (*TOTAL_ROWS, *totals)]]


def dealer_chart(rules: Rules) -> CasinoChart:
    """Return the chart that mimics the dealer: draw to 17; never double, split or surrender."""
    columns = column_names(rules)
    hits = [
        int(total) < 17 + (rules.h17 and kind == "soft")
        for kind, total in map(str.split, TOTAL_ROWS)
    ]
    codes = np.where(np.array(hits)[:, None], "H", np.full(len(columns), "S", dtype="U2"))
    return CasinoChart(columns, with_plain_pairs(codes))


# Finds the best chart: each cell does best over the hands that reach it, weighted by how often.

_MOST_ROUNDS = 20
_FAINT = 1e-7  # the weight of hands that never come up, so that their cells still make sense


class BestChart(NamedTuple):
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


def best_chart(table: CasinoTable) -> BestChart:
    """Return the best chart. Its codes and margins are copies, which a user may change."""
    chart, values, margins = _settled(table)
    return BestChart(CasinoChart(chart.columns, chart.codes.copy()), values, margins.copy())


@lru_cache(KEPT)
def _settled(table: CasinoTable) -> BestChart:
    """Return the best chart: from perfect play, each cell is chosen again until none changes."""
    values, tried = perfect_play(table), list[BestChart]()
    for _ in range(_MOST_ROUNDS):
        chart, margins = _improved(table, values)
        if any((chart.codes == earlier.chart.codes).all() for earlier in tried):
            tried[-1] = tried[-1]._replace(margins=margins)
            return max(reversed(tried), key=lambda charted: charted.values.edge)
        values = evaluate(table, chart_play(table, chart), every_split=True)
        tried.append(BestChart(chart, values, margins))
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
