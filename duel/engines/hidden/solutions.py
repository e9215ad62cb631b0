"""Games solved outright, cached between runs. What was cached is proved again before it is used."""

import json
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from duel.core.arrays import Array
from duel.core.errors import ProofError
from duel.engines.exact.game import Game
from duel.engines.solver import double_oracle
from duel.engines.solver.charting import Departure, Playbook
from duel.engines.solver.double_oracle import Solved
from duel.game.charts import Chart, Row, Totals
from duel.game.hands import Seen
from duel.game.policy import Strategy
from duel.game.rules import SEAT_NAMES, SEATS, Rules, Seat, differences
from duel.simulation.runs import cache


def recall_or_solve(rules: Rules) -> Solved:
    """The game over all strategies: from the cache if it passes its proof, or else afresh."""
    key = {"solved": differences(rules)}
    solution = _recalled(key, rules)
    if solution is None:
        solution = double_oracle.solve_outright(rules)
        cache.keep(key, {book.seat: _packed(book) for book in solution.playbooks.values()})
    for seat, book in solution.playbooks.items():
        book.chart.optimal_for = (rules, seat)
    return solution


solved = lru_cache(maxsize=4)(recall_or_solve)  # `optimal` may be named many times


def _recalled(key: Mapping[str, object], rules: Rules) -> Solved | None:
    if kept := cache.recall(key):
        # Whatever is wrong with the entry, solving again puts it right.
        with suppress(ProofError, ArithmeticError, LookupError, TypeError, ValueError):
            books = {seat: _unpacked(kept[SEAT_NAMES[seat]], seat) for seat in SEATS}
            return double_oracle.proved(Game(rules), books)
    return None


def _packed(book: Playbook) -> Array:
    """A playbook as the bytes of JSON, which gives back every float exactly."""
    exceptions = [[_row_as_list(each.row), each.total, each.worth] for each in book.exceptions]
    content = [book.name, book.chart.uses_seen, list(map(_row_as_list, book.rule)), exceptions]
    return np.frombuffer(json.dumps(content).encode(), dtype=np.uint8)


def _unpacked(packed: Array, seat: Seat) -> Playbook:
    name, has_seen, rule_rows, departures = json.loads(packed.tobytes())
    rule = tuple(_row(*row) for row in rule_rows)
    exceptions = tuple(
        Departure(_row(*row), Totals(*total), worth) for row, total, worth in departures
    )
    rows = [*rule, *(exception.row for exception in exceptions)]
    chart = Chart(rows, has_seen=has_seen, source=name, rounded=True)
    parts = Strategy.of(name, chart).parts
    return Playbook(
        name, parts, seat=SEAT_NAMES[seat], rule=rule, exceptions=exceptions, chart=chart
    )


def _row_as_list(row: Row) -> list[object]:
    return [isinstance(row.hand, Totals), row.hand, row.stand, row.seen]


def _row(by_totals: bool, hand: list[Any], stand: float, seen: list[Any]) -> Row:
    sight = Seen._make(tuple(field) if isinstance(field, list) else field for field in seen)
    return Row(Totals(*hand) if by_totals else tuple(hand), stand, sight)
