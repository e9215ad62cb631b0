"""Explore: a quick answer among limits, then the game solved outright; and files to take away."""

import tempfile
from collections.abc import Callable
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
from duel.output.bots import EXTENSIONS
from duel.output.views.report import (
    best_limits_blocks,
    best_play_blocks,
    chart_blocks,
    limits_blocks,
    rules_blocks,
    table_blocks,
)
from duel.output.web import page
from duel.output.words import rules as rule_words

Reply = dict[str, Any]


def limits(request: RequestData) -> Reply:
    """The heatmap, and the best play among its limits if the table settles that."""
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
    return reply | {
        "answer": screen_html("explore", limits_blocks(rules, mixtures, (value, -value)))
    }


def solved(request: RequestData) -> Reply:
    """The best play of all, with its chart; or, as `unsolved`, why that cannot be found."""
    rules = request.rules()
    try:
        found = cast(duel.Equilibrium, duel.equilibrium(rules=rules, over="all"))
    except DuelError as error:
        return {"unsolved": error.message}
    return {
        "answer": screen_html("explore", best_play_blocks(found)),
        "chart": screen_html("explore", chart_blocks(found)),
    }


def seats(request: RequestData) -> Reply:
    """The best limits, where the heatmap does not settle them."""
    rules = request.rules()
    try:
        found = cast(duel.Equilibrium, duel.equilibrium(rules=rules))
    except DuelError as error:
        return {"unsolved": error.message}
    return {"answer": screen_html("explore", best_limits_blocks(found))}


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
