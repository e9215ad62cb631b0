"""Advise: hit or stand, for the cards that were tapped."""

from functools import partial
from typing import Any

import duel
from duel.analyses.lineup import is_optimal
from duel.app.request import RequestData
from duel.app.screens import screen_html
from duel.core.options import Option, as_given
from duel.engines.choose import engine_for
from duel.game.policy import Strategy
from duel.game.rules import ORDINALS, Rules, other_seat
from duel.output.blocks import Paragraph
from duel.output.views.app import advice_blocks
from duel.output.web import advice as adviser

_MOST_TAPS = 2_000  # in characters


def game(request: RequestData) -> dict[str, Any]:
    return adviser.game(_rules(request))


def _rules(request: RequestData) -> Rules:
    rules = request.rules()
    engine_for(rules).check_size()
    return rules


def answer(request: RequestData) -> dict[str, Any]:
    """The advice on a hand as the adviser gives it; or else what is left to tap."""
    rules = _rules(request)
    seat = ORDINALS.index(request.choice("seat", ORDINALS[: rules.players]))
    question = adviser.question(rules, seat, partial(request.text, most=_MOST_TAPS))
    if isinstance(question, str):
        return {"answer": screen_html("advise", [Paragraph(question)])}
    perfect = is_optimal(request.text("against", "optimal"))
    # Left as a name, optimal is solved only as far as this hand needs.
    against: str | Strategy = (
        "optimal" if perfect else request.strategy("against", rules, other_seat(seat))
    )
    found = duel.advise(against=against, rules=rules, seat=ORDINALS[seat], **question)
    named = None if isinstance(against, str) else against
    return {"answer": screen_html("advise", advice_blocks(found, named))}


CONTROLS = {"against": Option(as_given("STRATEGY"), "Their strategy")}
ENDPOINTS = {"game": game, "answer": answer}
