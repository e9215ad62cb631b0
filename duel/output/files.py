"""Tables and charts as CSV that a spreadsheet opens safely."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from duel.game.cards import Points, points_between
from duel.game.charts import Chart, Row, Totals
from duel.game.hands import NOTHING
from duel.game.rules import ORDINALS, Rules

if TYPE_CHECKING:
    from duel.engines.solver.charting import Playbook


# CSV in which a user's text stays text.


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """The rows as CSV. Text that a spreadsheet would run as a formula gets an apostrophe."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def kept_name(name: str) -> str:
    """Return a name as it reads back: readers drop a leading apostrophe, and skip a comment."""
    return f"'{name}" if name.startswith(("'", "#", "//")) else name


def marked_as_utf8(text: str) -> str:
    """Return the text with a byte order mark if it has accents, which Excel garbles without one."""
    return text if text.isascii() else "\ufeff" + text


def _inert(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    # Some spreadsheets start a new row at a bare return, and a new cell at a semicolon.
    text = cell.replace("\r", "\n")
    if ";" in text:
        text = re.sub(r";(?='| *[-=+@])", ";'", text)
    return f"'{text}" if text.lstrip(" ").startswith(("=", "+", "-", "@", "\t")) else text


# Charts as files that read back and play exactly the same.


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
    for row in chart.rows or [Row(Totals(None, 0, rules.highest), 1.0)]:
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
