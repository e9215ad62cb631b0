"""A game of turns in sentences, with no digit that the bounds on its value do not support."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from duel.messages import command, setting
from duel.output.words.common import percent

if TYPE_CHECKING:
    from duel.analyses.equilibrium import Equilibrium
    from duel.turns.simple_rule import Bluff

_ROUNDING = 1e-12
_MOST_BLUFFS = 3
_RARE = 0.005  # a choice made less often than this may be noise left by the search
_RARE_BLUFF = 1e-4  # of all hands

BLUFFING = "Perfect play bluffs, by standing where this rule hits. Most often:"
SIMPLE_RULE = (
    "The simple rule goes by your total and the total of the other player's face-up cards. Best "
    "play also goes by each card and move."
)
SIMPLE_RULE_HINTS = (
    setting("save") + " writes the simple rule.",
    "For the best move in one position, run: " + command("advise", "CARDS", theirs="CARDS"),
)


def bounds_words(bounds: tuple[float, float]) -> str:
    """A sentence on the value. The bounds are rounded outwards, so that they still hold."""
    low, high = (100 * bound for bound in bounds)
    if bounds[1] - bounds[0] < _ROUNDING:
        value = percent(bounds[0], signed=True)
    else:
        decimals = max(0, math.ceil(-math.log10(high - low)))
        scale = 10**decimals
        ends = (math.floor(low * scale) / scale, math.ceil(high * scale) / scale)
        value = "between " + " and ".join(f"{end:+z.{decimals}f}%" for end in ends)
    return f"With perfect play, the first player's edge is {value} of the stake a hand."


def uncertain_percent(cost: float, gap: float) -> str:
    """A cost that may be out by half the gap: "about 0.35%", or "under 0.01%"."""
    decimals = min(3, max(0, math.floor(-math.log10(100 * max(gap, _ROUNDING)))))
    scale = 10**decimals
    if 100 * cost * scale >= 1 and cost > gap:
        return f"about {100 * cost:.{decimals}f}%"
    most = max(1, math.floor(100 * (cost + gap / 2) * scale) + 1) / scale
    return f"under {most:.{decimals}f}%"


def cost_words(result: Equilibrium, seat: str, rule: str = "This rule") -> str:
    cost, gap = (result.rule_costs or {})[seat], 2 * result.doubt
    return (
        f"{rule} gives up {uncertain_percent(cost.against_perfect_play, gap)} a hand "
        f"against perfect play, and {uncertain_percent(cost.against_best_reply, gap)} "
        "against an opponent who knows it."
    )


def bluff_lines(result: Equilibrium, seat: str) -> list[str]:
    """A sentence on each of a seat's commonest bluffs."""
    real = [b for b in (result.bluffs or {})[seat] if b.chance >= _RARE and b.share >= _RARE_BLUFF]
    return [_bluff_words(bluff) for bluff in real[:_MOST_BLUFFS]]


def _bluff_words(bluff: Bluff) -> str:
    showing = f"{bluff.showing or 'none'} of it face up"
    often = "always" if bluff.chance > 1 - _RARE else f"{bluff.chance:.0%} of the time"
    return (
        f"On {bluff.total}, with {showing}, it stands {often} "
        f"({100 * bluff.share:.2g}% of all hands)."
    )
