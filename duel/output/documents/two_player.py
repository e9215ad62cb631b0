"""The documents of the two-player game that are more than a result's fields."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING, Any

import duel
from duel.basics.arrays import Grid
from duel.game.rules import Rules
from duel.game.seats import SEAT_NAMES
from duel.output.documents import Document, document, fields_of, finite_or_none, precision_keys
from duel.output.words.common import FIGURES, ratio
from duel.output.words.report import report_answer
from duel.strategies.chart import Row

if TYPE_CHECKING:
    from duel.analyses.equilibrium import Equilibrium
    from duel.analyses.play import Review
    from duel.analyses.report import Report
    from duel.solver.charting import Playbook


def _chart(playbook: Playbook, rules: Rules) -> Document:
    def line(row: Row) -> Document:
        aces = rules.soft_cards
        return {"hand": row.hand_text(aces), "stand": row.stand, "seen": row.seen.text(aces)}

    tied = [_chart(book, rules) for book in getattr(playbook, "tied", ())]
    return {
        **({"tied": tied} if tied else {}),
        "rule": [line(row) for row in playbook.rule],
        "exceptions": [{**line(each.row), "worth": each.worth} for each in playbook.exceptions],
    }


def matrix(table: duel.Matrix) -> Document:
    grids: dict[str, Grid] = {figure: getattr(table, figure) for figure in FIGURES}
    exact = {
        f"{figure}_fractions": [list(map(ratio, row)) for row in grid.array]
        for figure, grid in grids.items()
        if grid.array.dtype == object
    }
    names = {"rows": table.rows, "columns": table.columns}
    return {
        **names,
        **grids,
        **exact,
        **_dealt_keys(table),
        "rules": table.rules,
        "notes": table.notes,
    }


def _dealt_keys(result: duel.Matrix | duel.Seats) -> Document:
    """Whether the figures are exact, and if not, how they were dealt."""
    keys = ["exact"] if result.exact else ["exact", "stderr", "hands", "seed"]
    return {key: getattr(result, key) for key in keys}


def seats(result: duel.Seats) -> Document:
    found = fields_of(result, "bounds", "stderr", "hands", "seed") | _dealt_keys(result)
    if isinstance(result.edges[0], Fraction):
        for key in ("edges", "wins", "draws", "losses"):
            found[f"{key}_fractions"] = list(map(ratio, found[key]))
    return found


def equilibrium(result: duel.Equilibrium | duel.TableEquilibrium) -> Document:
    keys = "value first second exploitability regrets margin dominated rules notes"
    found: Document = {key: getattr(result, key, None) for key in keys.split()}
    for seat, book in (getattr(result, "playbooks", None) or {}).items():
        found[f"{seat}_chart"] = _chart(book, found["rules"])
    if isinstance(result.value, Fraction):
        found["value_fraction"] = ratio(result.value)
        for seat in SEAT_NAMES:
            found[f"{seat}_fractions"] = {name: ratio(c) for name, c in found[seat].items()}
    return found


def with_best(result: duel.Equilibrium) -> Document:
    """An equilibrium, beside that over all strategies if it has one."""
    best = result.best
    return equilibrium(result) | {
        "best": best and equilibrium(best) | {"rule_gains": best.rule_gains}
    }


def turn_equilibrium(result: Equilibrium) -> Document:
    keys = "bounds interrupted rule_costs bluffs"
    return with_best(result) | {key: getattr(result, key) for key in keys.split()}


def tournament(result: duel.Tournament) -> Document:
    keys = "rows columns hands seed edge stderr exact errors agrees interrupted rules notes"
    figures = {key: getattr(result, key) for key in keys.split()}
    return figures | precision_keys(result.precision, result.precise)


def _with_chart(reply: Any, rules: Rules) -> Document:
    """A reply's fields, with its strategy written out as a chart."""
    return fields_of(reply, "strategy") | {"chart": _chart(reply.strategy, rules)}


def response(result: duel.Response) -> Document:
    return _with_chart(result, result.rules)


def fit(result: duel.Fit) -> Document:
    """One player's figures at the top level, or those of several under "players"."""
    players: dict[str, Document] = {
        name: fields_of(fitted)
        | {"reply": fitted.reply and _with_chart(fitted.reply, result.rules)}
        for name, fitted in result.players.items()
    }
    shared = {"skipped": result.skipped, "rules": result.rules}
    if len(players) > 1:
        return {"players": players, "notes": result.notes, **shared}
    (only,) = players.values()
    return {**only, "notes": result.notes + only["notes"], **shared}


def values(result: duel.Values) -> Document:
    """A list for each column, with null where a hand may take no card."""
    from duel.analyses.values import COLUMNS

    columns = {name: getattr(result, name).tolist() for name in COLUMNS}
    nulled = {name: list(map(finite_or_none, columns[name])) for name in ("hit", "bust")}
    return fields_of(result) | columns | nulled


def tally(review: Review) -> dict[str, int]:
    """How many hands, wins, draws, losses and choices there were."""
    results = [hand.result for hand in review.played]
    return {
        "hands": len(results),
        "wins": sum(result > 0 for result in results),
        "draws": results.count(0),
        "losses": sum(result < 0 for result in results),
        "choices": sum(hand.choices for hand in review.played),
    }


def review(result: Review) -> Document:
    played = [
        {
            "cards": hand.cards,
            "opponent_cards": hand.opponent_cards,
            "seen": hand.seen.text(result.rules.soft_cards),
            "result": hand.result,
            "hands": hand.hands,
        }
        for hand in result.played
    ]
    return tally(result) | fields_of(result) | {"played": played}


def report(result: Report) -> Document:
    return {
        "answer": report_answer(result),
        "bounds": result.solved and result.solved.bounds,
        "value": result.solved and result.solved.value,
        "agrees": result.tournament and result.tournament.agrees,
        "matrix": matrix(result.matrix),
        "equilibrium": result.equilibrium and document(result.equilibrium),
        "tournament": result.tournament and tournament(result.tournament),
        "rules": result.rules,
        "notes": result.gaps,
    }
