"""Explore: a quick answer among limits, then the game solved outright; and files to take away.

A reply names the question to ask `next`; or, if that takes minutes, has words to `offer` it with.
"""

from collections.abc import Callable
from typing import Any, cast

import duel
from duel.analyses import outlook, report as reporting
from duel.app.request import RequestData, field_errors
from duel.app.screens import screen_html
from duel.core.errors import DuelError
from duel.core.options import Declared, Option, options_of, switch
from duel.core.status import announce
from duel.engines.choose import engine_for
from duel.game.rules import ORDINALS
from duel.output.blocks import Notes
from duel.output.bots import EXTENSIONS, bot_text, export
from duel.output.views import app as words
from duel.output.views.report import (
    best_play_blocks,
    chart_blocks,
    limits_blocks,
    rules_blocks,
    table_blocks,
)
from duel.output.web import page
from duel.output.words import rules as rule_words

Reply = dict[str, Any]

_LOSES = options_of(export)["loses"]
_PATIENT = Declared(Option(switch, "Best play was asked for."), False)


def limits(request: RequestData) -> Reply:
    """The heatmap, and the best play among its limits if the table settles that."""
    rules = request.rules()
    table, is_slow = outlook.limits_table(rules), outlook.takes_minutes(rules)
    reply = {
        "players": rules.players,
        "rules": screen_html("explore", rules_blocks(rules)),
        "table": screen_html("explore", table_blocks(table)),
        "next": "seats" if is_slow else "solved",
    }
    if not engine_for(rules).pairs_all_limits:
        return reply
    # The table holds the equilibrium of all the limits, even where it shows only some.
    mixtures, value = table.solve()
    return reply | {
        "answer": screen_html("explore", limits_blocks(rules, mixtures, (value, -value)))
    }


def seats(request: RequestData) -> Reply:
    """What is quick to say of a game that is slow to solve."""
    simple = outlook.simple_play(request.rules(), patient=False)
    reply = {"answer": screen_html("explore", words.simple_play_blocks(simple))}
    return reply | ({"offer": words.SLOW_TO_SOLVE} if simple.can_improve else {"next": "solved"})


def solved(request: RequestData) -> Reply:
    """The best play of all, with its chart; or the best simple play, and why that is all."""
    rules = request.rules()
    try:
        found = cast(duel.Equilibrium, duel.equilibrium(rules=rules, over="all"))
    except DuelError as error:
        why = Notes(words.unsolved_words(error.message))
        simple = words.simple_play_blocks(outlook.simple_play(rules, patient=True))
        return {"answer": screen_html("explore", simple, [why])}
    return {
        "answer": screen_html("explore", best_play_blocks(found)),
        "chart": screen_html("explore", chart_blocks(found)),
    }


def rules_file(request: RequestData) -> Reply:
    return {"name": "rules.toml", "text": rule_words.rules_file(request.rules())}


def report(request: RequestData) -> Reply:
    def dealing(done: int, total: int) -> None:
        announce(f"Checking by dealing cards: {done / max(total, 1):.0%}")

    found = reporting.report(rules=request.rules(), progress=dealing)
    return {"name": "report.html", "text": page.html(found)}


def bot(request: RequestData) -> Reply:
    """It plays what the screen shows. `patient` says that best play was asked for."""
    rules, extension = request.rules(), request.choice("format", EXTENSIONS)
    seat = ORDINALS.index(request.choice("seat", ORDINALS[: rules.players]))
    loses, patient = request.option("loses", _LOSES), request.option("patient", _PATIENT)
    with field_errors("loses"):
        made, play = outlook.bot_of(rules, seat, loses, patient)
    return {
        "name": f"bot{extension}",
        "text": bot_text(made, play, extension),
        "about": words.download_words(made, play),
    }


CONTROLS: dict[str, Option] = {}  # those of the bot to download bear on no other answer
ENDPOINTS: dict[str, Callable[[RequestData], Reply]] = {
    "limits": limits,
    "solved": solved,
    "seats": seats,
    "rules": rules_file,
    "report": report,
    "bot": bot,
}
