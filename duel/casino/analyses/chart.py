"""Basic strategy for some rules, and what is wrong with another chart."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from duel.casino.analyses.options import (
    STANDARD,
    USUAL_PENETRATION,
    ChartLike,
    CountingSystem,
    Penetration,
    TableRules,
    TrueCount,
)
from duel.casino.charts import (
    ROWS,
    TOTAL_ROWS,
    CasinoChart,
    best_chart,
    chart_play,
    hit_or_stand,
    reading_notes,
    total_rows,
)
from duel.casino.counting import HI_LO
from duel.casino.rules import Rules
from duel.casino.sweep import charted_at, count_note, swept
from duel.casino.table import WINS, CasinoTable, column_names, exact_rules, table_of
from duel.casino.values import evaluate
from duel.core.arrays import Array, Grid
from duel.core.errors import DuelError
from duel.core.messages import command, setting
from duel.core.options import Option, checked, one_of, switch
from duel.core.results import Shown
from duel.core.status import Progress
from duel.engines.exact.listing import GONE

_NO_COST = 1e-12


@dataclass(frozen=True, eq=False, kw_only=True)
class BasicStrategy(CasinoChart):
    """The best chart. Grids have rows such as "hard 16", "soft 18" and "pair 8"."""

    rules: Rules
    house_edge: float  # of playing by it
    margins: Grid  # the lead over the next best action, in what is maximised; NaN if there is none
    maximize: str
    notes: tuple[str, ...]
    # With only hit and stand: the edge or the chance of winning, and where one card leads.
    stand: Grid | None = None
    hit: Grid | None = None
    after_hit: Mapping[str, Mapping[str, float]] | None = None
    true_count: float | None = None  # if one was given


@checked
def chart(
    *,
    rules: TableRules = STANDARD,
    hit_stand_only: Annotated[bool, Option(switch, "Never double, split or surrender.")] = False,
    maximize: Annotated[
        str,
        Option(
            one_of("edge", "wins"),
            "Play for the expected gain; or, by hit and stand only, to win most often.",
        ),
    ] = "edge",
    true_count: TrueCount = None,
    system: CountingSystem = HI_LO,
    penetration: Penetration = USUAL_PENETRATION,
    progress: Progress = None,
) -> BasicStrategy:
    """Return the chart with the most "edge", or the hit-or-stand chart with the most "wins".

    At a `true_count`, it is the chart with all of the `indices` for that system applied.
    """
    asked = rules
    rules, notes = exact_rules(asked)
    if hit_stand_only or maximize == "wins":
        if true_count is not None:
            raise DuelError(
                "A chart of only hitting and standing cannot be made for a true count.",
                field="true_count",
                hint="Leave out " + setting("true_count") + ".",
            )
        return _beginners(table_of(rules), maximize, notes)
    if true_count is None:
        best, values, margins = best_chart(table_of(rules))
    else:
        sweep = swept(asked, system, penetration, progress)
        best, values, margins = charted_at(sweep, true_count)
        notes += (count_note(sweep, true_count),)
    return BasicStrategy(
        best.columns,
        best.codes,
        rules=rules,
        house_edge=-values.edge,
        margins=Grid(ROWS, best.columns, margins),
        maximize=maximize,
        notes=notes + _undealt_note(margins),
        true_count=true_count,
    )


def _undealt_note(margins: Array) -> tuple[str, ...]:
    """Return a note if some cell never comes up: it has no margin, though it is not a 21."""
    choices = [not row.endswith(" 21") for row in ROWS]
    note = "Some hands cannot be dealt from this shoe. Their cells show S, which is not advice."
    return (note,) if np.isnan(margins[choices]).any() else ()


def _beginners(table: CasinoTable, maximize: str, notes: tuple[str, ...]) -> BasicStrategy:
    """Return the best chart that only hits and stands."""
    for_wins = maximize == "wins"
    best, stand, hit = hit_or_stand(table, table.mean(WINS) if for_wins else table.standing)
    stand, hit = (figure - (not for_wins) for figure in (stand, hit))
    totals = slice(len(TOTAL_ROWS))
    return BasicStrategy(
        best.columns,
        best.codes,
        rules=table.rules,
        house_edge=-evaluate(table, chart_play(table, best)).edge,
        margins=Grid(ROWS, best.columns, np.abs(stand - hit)),
        maximize=maximize,
        notes=notes + _undealt_note(stand),
        stand=Grid(TOTAL_ROWS, best.columns, stand[totals]),
        hit=Grid(TOTAL_ROWS, best.columns, hit[totals]),
        after_hit=_after_one_hit(table),
    )


def _after_one_hit(table: CasinoTable) -> dict[str, dict[str, float]]:
    """Return total → the next total, "bust" or "joker" → chance, for one who always draws."""
    hands, rows = table.hands, total_rows(table)
    often = hands.forward(np.zeros((len(hands), 1))).arrives * hands.dealt[:, None]
    lands = np.where(hands.child == GONE, len(TOTAL_ROWS), rows[hands.child])
    moves = np.zeros((len(TOTAL_ROWS), len(TOTAL_ROWS) + 1))
    np.add.at(moves, (rows[:, None], lands), often * hands.copies_left / hands.cards_left[:, None])
    jokers = {"joker": table.wild} if table.wild else {}
    return {
        total: {
            name: chance
            for name, chance in zip(
                (*TOTAL_ROWS, "bust"), (row / row.sum() * (1 - table.wild)).tolist(), strict=True
            )
            if chance
        }
        | jokers
        for total, row in zip(TOTAL_ROWS, moves, strict=True)
        if row.any()
    }


def given_chart(option: str, given: ChartLike, rules: Rules) -> CasinoChart:
    """Return the user's chart, read from its file if need be, if it suits these rules."""
    if isinstance(given, CasinoChart):
        if given.columns != (names := column_names(rules)):
            raise DuelError(
                f"That chart is for another variant: its columns start at {given.columns[0]}, and "
                f"these rules need {names[0]} to {names[-1]}.",
                field=option,
            )
        return given
    if not isinstance(given, str | os.PathLike):
        raise DuelError(
            "A chart must be a file, or the result of " + command("casino chart") + ".",
            field=option,
        )
    from duel.casino.reading.chart import read_chart

    return read_chart(given, rules)


@dataclass(frozen=True, kw_only=True)
class WrongCell:
    hand: str
    dealer: str
    given: str
    best: str
    cost: float  # added to the house edge, if this were the only wrong cell


@dataclass(frozen=True, eq=False, kw_only=True)
class ChartCheck(Shown):
    """`wrong` starts with the costliest cell. One that differs but costs nothing is not wrong."""

    rules: Rules
    house_edge: float
    best_house_edge: float
    wrong: tuple[WrongCell, ...]
    notes: tuple[str, ...]


@checked
def check_chart(given: ChartLike, *, rules: TableRules = STANDARD) -> ChartCheck:
    """Return the cells in which a chart is wrong for these rules, and what each costs."""
    rules, notes = exact_rules(rules)
    theirs, table = given_chart("given", given, rules), table_of(rules)
    their_edge = evaluate(table, chart_play(table, theirs)).edge
    best, values, _ = best_chart(table)
    wrong = [
        WrongCell(
            hand=ROWS[row],
            dealer=best.columns[column],
            given=str(theirs.codes[row, column]),
            best=str(best.codes[row, column]),
            cost=cost,
        )
        for (row, column), cost in _costs(table, best, values.by_start, theirs.codes).items()
        if cost > _NO_COST
    ]
    return ChartCheck(
        rules=rules,
        house_edge=-their_edge,
        best_house_edge=-values.edge,
        wrong=tuple(sorted(wrong, key=lambda cell: -cell.cost)),
        notes=notes + reading_notes(theirs),
    )


def _costs(
    table: CasinoTable, best: CasinoChart, by_start: Array, codes: Array
) -> dict[tuple[int, int], float]:
    """Return what each cell that differs from the best chart costs, by (row, column).

    Columns do not affect each other, so each pass tries one such cell in every column.
    """
    costs: dict[tuple[int, int], float] = {}
    waiting = codes != best.codes
    while waiting.any():
        columns = np.flatnonzero(waiting.any(axis=0))
        cells = waiting.argmax(axis=0)[columns], columns
        changed = best.codes.copy()
        changed[cells], waiting[cells] = codes[cells], False
        play = chart_play(table, CasinoChart(best.columns, changed))
        lost = by_start - evaluate(table, play).by_start
        by_column = np.bincount(table.columns[1], lost)
        costs |= {(int(r), int(c)): float(by_column[c]) for r, c in zip(*cells, strict=True)}
    return costs
