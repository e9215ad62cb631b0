"""Explore: a quick answer among limits, then the game solved outright; and files to take away."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, cast

import duel
from duel.analyses import report as reporting
from duel.app.request import RequestData, field_errors
from duel.app.screens import screen_html
from duel.core.errors import DuelError
from duel.core.options import Option
from duel.core.status import announce
from duel.engines.choose import engine_for
from duel.game.rules import ORDINALS
from duel.output.blocks import Blocks, Heading, Headline, Paragraph, Table
from duel.output.bots import EXTENSIONS
from duel.output.views.report import chart_blocks, how_to_play, rules_blocks, table_blocks
from duel.output.web import page
from duel.output.words import rules as rule_words
from duel.output.words.answers import bounds_words, mixtures_words
from duel.output.words.common import percent
from duel.output.words.playbook import distinct_playbooks

Reply = dict[str, Any]

_EVEN = 1e-12
_SHORTEST_SCALE = 0.05  # the edge of a full bar, so that a tiny edge looks tiny
_AMONG_LIMITS = "That is the best play among simple limits only. A limit is a score to stand on."


def limits(request: RequestData) -> Reply:
    """The heatmap, and for two players the best play among its limits."""
    rules = request.rules()
    table = duel.matrix(rules=rules)
    reply = {
        "players": rules.players,
        "rules": screen_html("explore", rules_blocks(rules)),
        "table": screen_html("explore", table_blocks(table)),
    }
    if not engine_for(rules).pairs_all_limits:
        return reply
    # The table holds the equilibrium of all the limits, even where it shows only some. Asking
    # `equilibrium` would also find the best replies to that, which in turns can take minutes.
    mixtures, value = table.solve()
    return reply | _among_limits(mixtures, (value, -value))


def solved(request: RequestData) -> Reply:
    """The best play of all, with its chart; or, as `unsolved`, why that cannot be found."""
    rules = request.rules()
    try:
        found = cast(duel.Equilibrium, duel.equilibrium(rules=rules, over="all"))
    except DuelError as error:
        return {"unsolved": error.message}
    books = distinct_playbooks(found.playbooks, rules)
    but = ", apart from the chart's exceptions" if any(book.exceptions for book in books) else ""
    basis = (
        f"That is the simple rule. {bounds_words(found.bounds)}"
        if found.bounds
        else f"That is the best play of all{but}. {rule_words.hard_and_soft(rules)}"
    )
    answer = Headline(*how_to_play(books, rules)), Paragraph(basis)
    return {
        "answer": screen_html("explore", answer, _seat_blocks(found.edges, found.doubt)),
        "chart": screen_html("explore", chart_blocks(found)),
    }


def seats(request: RequestData) -> Reply:
    """The best limits for three or more players, which their heatmap does not settle."""
    rules = request.rules()
    try:
        found = cast(duel.Equilibrium, duel.equilibrium(rules=rules))
    except DuelError as error:
        return {"unsolved": error.message}
    caveat = "" if found.exact else " It is simulated, not exact."
    if rules.symmetric:  # whatever luck the deal had
        return _among_limits(found.seats, [0] * rules.players, caveat=caveat)
    return _among_limits(found.seats, found.edges, 2 * max(found.stderr or [0]), caveat)


def _among_limits(
    mixtures: Sequence[Any], edges: Sequence[float], doubt: float = 0, caveat: str = ""
) -> Reply:
    answer = Headline(*mixtures_words(mixtures)), Paragraph(_AMONG_LIMITS + caveat)
    # Freer play may favour another seat.
    favoured = _seat_blocks(edges, doubt, "With these limits, ")
    return {"answer": screen_html("explore", answer, favoured)}


def _seat_blocks(edges: Sequence[float], doubt: float, lead: str = "") -> Blocks:
    """Yield who is favoured, and by how much. Each edge may be out by `doubt`."""
    by_seat, is_rough = dict(zip(ORDINALS, edges, strict=False)), doubt > _EVEN
    favoured = f"the {max(by_seat, key=by_seat.__getitem__)} seat is favoured."
    if max(edges) <= max(doubt, _EVEN):
        favoured = "it is too close to call." if is_rough else "the game is even."
    yield Heading((lead + favoured).capitalize())
    longest = max(_SHORTEST_SCALE, *map(abs, edges))
    yield Table(
        ["", ""],
        [
            [seat.capitalize(), f"about {edge:+z.2%}" if is_rough else percent(edge, signed=True)]
            for seat, edge in by_seat.items()
        ],
        caption="Average gain a hand, as a share of the stake:",
        bars=[edge / longest for edge in edges],
    )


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
