"""Charts as files that read back and play exactly the same."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from duel.game.deck import Points, points_between
from duel.game.rules import Rules
from duel.game.seats import ORDINALS
from duel.game.seen import NOTHING
from duel.output.files.spreadsheet import csv_text
from duel.strategies.chart import Chart, Row, Totals

if TYPE_CHECKING:
    from duel.solver.charting import Playbook


def playbooks_text(playbooks: Iterable[Playbook], rules: Rules) -> str:
    """CSV for the charts of these playbooks."""
    return chart_text({book.seat: book.chart for book in playbooks}, rules)


def chart_text(charts: Mapping[str, Chart], rules: Rules) -> str:
    """CSV for one seat's chart or several. It names the seats only if they play differently."""
    seats = [seat for seat in ORDINALS if seat in charts]
    has_seen = charts[seats[-1]].uses_seen  # the column means nothing to the first seat
    lines = {seat: list(_lines(charts[seat], rules, has_seen)) for seat in seats}
    header = ("seen", "hand", "stand") if has_seen else ("hand", "stand")
    if all(lines[seat] == lines[seats[0]] for seat in seats):
        return csv_text([header, *lines[seats[0]]])
    return csv_text([("seat", *header), *((seat, *line) for seat in seats for line in lines[seat])])


def _lines(chart: Chart, rules: Rules, has_seen: bool) -> Iterator[tuple[str, ...]]:
    aces = rules.ace_bonus > 0
    # Where the rules leave no choice a chart has no rows, but a file needs one.
    for row in chart.rows or [Row(Totals(None, 0, rules.target), 1.0)]:
        stand = {0.0: "hit", 1.0: "stand"}.get(row.stand, repr(float(row.stand)))
        if has_seen:
            yield row.seen.text(aces), row.hand_text(aces), stand
        elif row.seen == NOTHING:
            yield from ((hand, stand) for hand in _each_total(row, aces, rules.step))


def _each_total(row: Row, aces: bool, step: Points) -> list[str]:
    hand = row.hand
    if not isinstance(hand, Totals) or hand.soft is None:
        return [row.hand_text(aces)]
    totals = points_between(hand.low, hand.high, step)
    return [str(hand._replace(low=total, high=total)) for total in totals]
