"""Indices in a counter's words, alike in the terminal and on paper."""

from __future__ import annotations

from duel import casino
from duel.casino.actions import ACTIONS
from duel.casino.charts import CODES
from duel.casino.index_plays import Index


def change(index: Index) -> list[str]:
    """The new action and the old. (*) marks one for the hands that lack the first choice."""
    if index.play not in CODES or index.instead_of not in CODES:
        names = {"P": "split", "N": "don't split"}
        return [names.get(code, code) for code in (index.play, index.instead_of)]
    (new, new_else), (old, old_else) = CODES[index.play], CODES[index.instead_of]
    if new == old:
        return [f"{ACTIONS[new_else]} (*)", ACTIONS[old_else]]
    return [ACTIONS[new], ACTIONS[old]]


def side(index: Index) -> str:
    return "from" if index.above else "below"


def subject(result: casino.Indices) -> str:
    if result.source is None:
        return f"Indices for {result.system}"
    if result.cost is None:
        return f"The {result.source.replace(',', ' and ')} indices for {result.system}"
    return f"The indices in {result.source}, for {result.system}"
