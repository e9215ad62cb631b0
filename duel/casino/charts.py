"""A strategy chart by totals and pairs, and how it plays at a table."""

from dataclasses import dataclass

import numpy as np

from duel.basics.arrays import Array, Grid
from duel.basics.notebook import Shown
from duel.casino.actions import DOUBLE, HIT, SPLIT, STAND, SURRENDER, Play
from duel.casino.rules import Rules
from duel.casino.shoe import CARDS
from duel.casino.table import CasinoTable, column_names
from duel.casino.values import allowed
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
