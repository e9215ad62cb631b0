"""A game of turns in sentences, with no digit that the bounds on its value do not support."""

from __future__ import annotations

import math
from itertools import groupby, islice
from typing import TYPE_CHECKING

from duel.game.cards import card_names
from duel.game.moves import whose_move
from duel.game.rules import Rules
from duel.game.seats import SEAT_NAMES
from duel.game.state import Move
from duel.messages import note, setting
from duel.output.words.common import how_often, percent, share_words

if TYPE_CHECKING:
    from duel.analyses.equilibrium import Equilibrium
    from duel.analyses.respond import Response
    from duel.engines.interface import Advice
    from duel.turns.simple_rule import Bluff

_ROUNDING = 1e-12
_MOST_BLUFFS = 3
_RARE = 0.005  # a choice made less often than this may be noise left by the search
_RARE_BLUFF = 1e-4  # of all hands
_MOST_HIDDEN = 6

BLUFFING = "Perfect play bluffs, by standing where this rule hits. Most often:"
SIMPLE_RULE = (
    "The simple rule goes by your total and the total of the other player's face-up cards. Best "
    "play also goes by each card and move."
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


def rule_edge_words(result: Response) -> str:
    return (
        f"The simple rule's edge is {percent(result.rule_edge, True)} a hand, where the reply that "
        f"goes by each card and move has {percent(result.edge, True)}."
    )


def verdict(result: Advice) -> str:
    """What to do, and why."""
    if result.hit is None:
        return "Stand: the rules allow no more cards."
    usual, other = ("stand", "hit") if result.action == "stand" else ("hit", "stand")
    stands = result.stand_chance or 0.0
    rarer = min(stands, 1 - stands)
    if rarer >= _RARE:
        return f"Mix at random: {other} in {how_often(max(rarer, 0.01))}, and otherwise {usual}."
    lead = (result.stand - result.hit) * (1 if usual == "stand" else -1)
    if lead > _ROUNDING:
        return f"{usual.capitalize()}: it is better by {percent(lead)} of the stake."
    reason = "both are as good" if lead > -_ROUNDING else "it is close, and the solution plays so"
    return f"{usual.capitalize()}: {reason}."


def hidden_words(result: Advice) -> list[str]:
    """A sentence on the other player's face-down cards, if they have any."""
    if not result.hidden:
        return []
    parts, rest = [], 1.0
    likely = [each for each in result.hidden if each.chance >= _RARE] or result.hidden[:1]
    for share, group in islice(groupby(likely, lambda e: share_words(e.chance)), _MOST_HIDDEN):
        alike = sorted(group, key=lambda each: each.cards)
        names = ", ".join(card_names(each.cards, result.rules.soft_cards) for each in alike)
        parts.append(f"{names} ({share}{' each' * (len(alike) > 1)})")
        rest -= sum(each.chance for each in alike)
    if rest >= _RARE:
        parts.append(f"something else ({share_words(rest)})")
    one = all(len(each.cards) == 1 for each in result.hidden)
    return [f"Their hole {'card' if one else 'cards'}, likeliest first: {'; '.join(parts)}."]


def moves_words(result: Advice) -> str:
    """The moves that the advice rests on, so that a wrong guess at them is noticed."""
    if not result.moves:
        return note(
            "This takes it that nobody has moved yet.", "If not, give " + setting("moves") + "."
        )
    told = [
        f"{'you' if SEAT_NAMES[move.seat] == result.seat else 'they'} "
        f"{'stood' if move.stands else 'hit'}"
        for move in _with_movers(result.rules, result.moves)
    ]
    return note(
        f"This takes the moves so far to be: {', '.join(told)}.",
        "If not, give " + setting("moves") + ".",
    )


def _with_movers(rules: Rules, moves: tuple[str, ...]) -> tuple[Move, ...]:
    made: tuple[Move, ...] = ()
    for move in moves:
        made += (Move(whose_move(rules, made), move == "stand", None),)
    return made
