"""What the documents of three to six players add to those of two."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from duel.output.documents import Document, two_player
from duel.output.words.common import ratio

if TYPE_CHECKING:
    from duel.analyses.equilibrium import Equilibrium


def equilibrium(result: Equilibrium) -> Document:
    keys = "seats edges gains gains_over alternatives exact too_close"
    keys += "" if result.exact else " stderr alternatives_stderr hands seed"
    found = two_player.with_best(result) | {key: getattr(result, key) for key in keys.split()}
    found["shares"] = shares = [(1 + edge) / result.rules.players for edge in result.edges]
    if isinstance(result.value, Fraction):
        found["edges_fractions"] = list(map(ratio, result.edges))
        found["shares_fractions"] = list(map(ratio, shares))
    return found
