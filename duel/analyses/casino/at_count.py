"""The play at one true count. It is what the indices say, wherever they reach."""

from collections.abc import Container

import numpy as np

from duel.analyses.casino.crossings import best_indices
from duel.analyses.casino.sweep import Curvature, Sweep
from duel.basics.arrays import Array
from duel.casino.actions import ACTIONS
from duel.casino.charting import Cells, Charted, best_chart, leads, ranked_codes
from duel.casino.charts import CODES, ROWS, CasinoChart, chart_play, own_rows, total_rows
from duel.casino.counting import Ramp
from duel.casino.index_plays import chart_at
from duel.casino.table import CasinoTable
from duel.casino.values import evaluate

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


def charted_at(sweep: Sweep, true_count: float) -> Charted:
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
    return Charted(chart, values, leads(cells, by_code, chosen).clip(0))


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
