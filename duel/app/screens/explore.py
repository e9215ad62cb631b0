"""Explore: a quick answer among limits, then the game solved outright; and files to take away."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import duel
from duel.analyses import report as reporting
from duel.analyses.named_solution import mixtures_in
from duel.analyses.turn_equilibrium import TurnEquilibrium
from duel.app.door import Asked, blaming
from duel.basics.status import announce
from duel.errors import DuelError
from duel.game.rules import Rules
from duel.game.seats import ORDINALS
from duel.output.bots import EXTENSIONS
from duel.output.documents import document
from duel.output.web import figures, page
from duel.output.web.templates import charts_html
from duel.output.words import rules as rule_words, turns as turn_words
from duel.output.words.answers import mixture_words
from duel.output.words.common import percent, sentence, toml_value
from duel.output.words.report import how_to_play
from duel.solver.matrix_game import solve_matrix

Reply = dict[str, Any]

_EVEN = 1e-12
_AMONG_LIMITS = "That is the best play among simple limits only. A limit is a score to stand on."


def limits(asked: Asked) -> Reply:
    """The heatmap, and for two players the best play among its limits."""
    rules = asked.rules()
    table = duel.matrix(rules=rules)
    reply = {
        "players": rules.players,
        "rules": rule_words.game_words(rules),
        "heatmap": figures.edge_map(table),
        "notes": [_without_commands(note) for note in table.notes],
    }
    if rules.players > 2:
        return reply
    # `equilibrium` would also find the best replies to it, which in turns can take minutes.
    solution = solve_matrix(table.edge.array)
    value = float(solution.value)
    return reply | _among_limits(mixtures_in(table.edge, solution), (value, -value))


def solved(asked: Asked) -> Reply:
    """The best play of all, with its chart; or, as `unsolved`, why that cannot be found."""
    rules = asked.rules()
    try:
        found = duel.equilibrium(rules=rules, over="all")
    except DuelError as error:
        return {"unsolved": _without_commands(str(error))}
    turns = found if isinstance(found, TurnEquilibrium) else None
    books = list((found.playbooks or {}).values())[: 1 if rules.symmetric else None]
    edges = getattr(found, "edges", (found.value, -found.value))
    but = ", apart from the chart's exceptions" if any(book.exceptions for book in books) else ""
    return {
        "answer": how_to_play(books, rules),
        "basis": f"That is the simple rule. {turn_words.bounds_words(turns.bounds)}"
        if turns
        else f"That is the best play of all{but}. {rule_words.hard_and_soft(rules)}",
        "chart": charts_html([figures.chart(book, rules) for book in books], rules, turns),
        "chartNote": turn_words.SIMPLE_RULE if turns else "",
        **_seats(edges, doubt=turns.exploitability if turns else 0),
    }


def seats(asked: Asked) -> Reply:
    """The best limits for three or more players, which their heatmap does not settle."""
    found: Any = duel.equilibrium(rules=asked.rules())
    doubt = 2 * max(getattr(found, "stderr", None) or [0])
    edges = getattr(found, "edges", (found.value, -found.value))
    return _among_limits(getattr(found, "seats", (found.first, found.second)), edges, doubt)


def _among_limits(mixtures: Sequence[Any], edges: Sequence[float], doubt: float = 0) -> Reply:
    plays = [mixture_words(mixture) for mixture in mixtures]
    by_seat = [f"{ORDINALS[seat]} player: {play}" for seat, play in enumerate(plays)]
    answer = [sentence(line) for line in (by_seat if len(set(plays)) > 1 else plays[:1])]
    return {"answer": answer, "basis": _AMONG_LIMITS, **_seats(edges, doubt)}


def _seats(edges: Sequence[float], doubt: float) -> Reply:
    """Who is favoured, and by how much. Each edge may be out by `doubt`."""
    best = max(range(len(edges)), key=edges.__getitem__)
    favoured = f"The {ORDINALS[best]} seat is favoured."
    if edges[best] <= max(doubt, _EVEN):
        favoured = "It is too close to call." if doubt > _EVEN else "The game is even."

    def words(edge: float) -> str:
        return f"about {edge:+z.2%}" if doubt > _EVEN else percent(edge, signed=True)

    return {
        "favoured": favoured,
        "seats": [
            {"name": ORDINALS[seat].capitalize(), "edge": edge, "words": words(edge)}
            for seat, edge in enumerate(edges)
        ],
    }


def _without_commands(note: str) -> str:
    """A note of the library's, less any sentence that asks the reader to type something."""
    typed = ("duel ", "--", "Name a ")
    kept = [each for each in note.rstrip(".").split(". ") if not any(t in each for t in typed)]
    return ". ".join(kept) + "." if kept else note


def rules_file(asked: Asked) -> Reply:
    keys = document(asked.rules()).items()
    lines = (f"{key} = {toml_value(value)}\n" for key, value in keys if value is not None)
    return {"name": rule_words.RULES_FILE, "text": "".join(lines)}


def report(asked: Asked) -> Reply:
    def dealing(done: int, total: int) -> None:
        announce(f"Checking by dealing cards: {done / max(total, 1):.0%}")

    found = reporting.report(rules=asked.rules(), progress=dealing)
    return {"name": "report.html", "text": page.html(found)}


def bot(asked: Asked) -> Reply:
    rules: Rules = asked.rules()
    name = "bot" + asked.choice("format", EXTENSIONS)
    seat = asked.choice("seat", ORDINALS[: rules.players])
    with tempfile.TemporaryDirectory() as folder, blaming("loses"):
        path = Path(folder, name)
        duel.export("optimal", path, seat=seat, loses=asked.text("loses") or None, rules=rules)
        return {"name": name, "text": path.read_text("utf-8")}


ENDPOINTS: dict[str, Callable[[Asked], Reply]] = {
    "limits": limits,
    "solved": solved,
    "seats": seats,
    "rules": rules_file,
    "report": report,
    "bot": bot,
}
