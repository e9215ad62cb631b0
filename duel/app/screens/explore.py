"""Explore: a quick answer among limits, then the game solved outright; and files to take away."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, cast

import duel
from duel.analyses import report as reporting
from duel.app.request import RequestData, field_errors
from duel.basics.options import Option
from duel.basics.status import announce
from duel.engines.choose import engine_for
from duel.errors import DuelError
from duel.game.seats import ORDINALS
from duel.output.bots import EXTENSIONS
from duel.output.web import figures, page
from duel.output.web.templates import charts_html
from duel.output.words import rules as rule_words, turns as turn_words
from duel.output.words.common import percent
from duel.output.words.many import mixtures_words
from duel.output.words.report import how_to_play
from duel.solver.matrix_game import solve_matrix
from duel.solver.named_solution import mixtures_in

Reply = dict[str, Any]

_EVEN = 1e-12
_EVEN_GAME = "The game is even."
_AMONG_LIMITS = "That is the best play among simple limits only. A limit is a score to stand on."


def limits(request: RequestData) -> Reply:
    """The heatmap, and for two players the best play among its limits."""
    rules = request.rules()
    table = duel.matrix(rules=rules)
    reply = {
        "players": rules.players,
        "rules": rule_words.game_words(rules),
        "heatmap": figures.edge_map(table),
        "notes": table.notes,
    }
    if not engine_for(rules).pairs_all_limits:
        return reply
    # The table holds the equilibrium of all the limits, even where it shows only some. Asking
    # `equilibrium` would also find the best replies to that, which in turns can take minutes.
    solution = solve_matrix(table.edge.array)
    value = float(solution.value)
    return reply | _among_limits(mixtures_in(table.edge, solution), (value, -value))


def solved(request: RequestData) -> Reply:
    """The best play of all, with its chart; or, as `unsolved`, why that cannot be found."""
    rules = request.rules()
    try:
        found = cast(duel.Equilibrium, duel.equilibrium(rules=rules, over="all"))
    except DuelError as error:
        return {"unsolved": error.message}
    turns = found if found.bounds else None
    books = list((found.playbooks or {}).values())[: 1 if rules.symmetric else None]
    charts = [figures.chart(book, rules) for book in books]
    but = ", apart from the chart's exceptions" if any(book.exceptions for book in books) else ""
    return {
        "answer": how_to_play(books, rules),
        "basis": f"That is the simple rule. {turn_words.bounds_words(found.bounds)}"
        if found.bounds
        else f"That is the best play of all{but}. {rule_words.hard_and_soft(rules)}",
        "chart": charts_html(charts, rules, turns, commands=False),
        "chartNote": turn_words.SIMPLE_RULE if turns else "",
        **_seats(found.edges, found.doubt),
    }


def seats(request: RequestData) -> Reply:
    """The best limits for three or more players, which their heatmap does not settle."""
    rules = request.rules()
    try:
        found = cast(duel.Equilibrium, duel.equilibrium(rules=rules))
    except DuelError as error:
        return {"unsolved": error.message}
    reply = _among_limits(found.seats, found.edges, doubt=2 * max(found.stderr or [0]))
    if rules.symmetric:
        reply["favoured"] = _EVEN_GAME  # whatever luck the deal had
    if not found.exact:
        reply["basis"] += " It was found by dealing cards, so it is not exact."
    return reply


def _among_limits(mixtures: Sequence[Any], edges: Sequence[float], doubt: float = 0) -> Reply:
    reply = {"answer": mixtures_words(mixtures), "basis": _AMONG_LIMITS, **_seats(edges, doubt)}
    # Freer play may favour another seat.
    return reply | {"favoured": f"With these limits, {reply['favoured'].lower()}"}


def _seats(edges: Sequence[float], doubt: float) -> Reply:
    """Who is favoured, and by how much. Each edge may be out by `doubt`."""
    best = max(range(len(edges)), key=edges.__getitem__)
    favoured = f"The {ORDINALS[best]} seat is favoured."
    if edges[best] <= max(doubt, _EVEN):
        favoured = "It is too close to call." if doubt > _EVEN else _EVEN_GAME

    def words(edge: float) -> str:
        return f"about {edge:+z.2%}" if doubt > _EVEN else percent(edge, signed=True)

    return {
        "favoured": favoured,
        "seats": [
            {"name": ORDINALS[seat].capitalize(), "edge": edge, "words": words(edge)}
            for seat, edge in enumerate(edges)
        ],
    }


def rules_file(request: RequestData) -> Reply:
    return {"name": "rules.toml", "text": rule_words.rules_file(request.rules())}


def report(request: RequestData) -> Reply:
    def dealing(done: int, total: int) -> None:
        announce(f"Checking by dealing cards: {done / max(total, 1):.0%}")

    found = reporting.report(rules=request.rules(), progress=dealing)
    return {"name": "report.html", "text": page.html(found)}


def bot(request: RequestData) -> Reply:
    rules = request.rules()
    name = "bot" + request.choice("format", EXTENSIONS)
    seat = request.choice("seat", ORDINALS[: rules.players])
    with tempfile.TemporaryDirectory() as folder, field_errors("loses"):
        path = Path(folder, name)
        duel.export("optimal", path, seat=seat, loses=request.text("loses") or None, rules=rules)
        return {"name": name, "text": path.read_text("utf-8")}


CONTROLS: dict[str, Option] = {}  # those of the bot to download bear on no other answer
ENDPOINTS: dict[str, Callable[[RequestData], Reply]] = {
    "limits": limits,
    "solved": solved,
    "seats": seats,
    "rules": rules_file,
    "report": report,
    "bot": bot,
}
