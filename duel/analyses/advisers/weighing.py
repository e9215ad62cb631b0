"""From the figures of every hand to the advice on one hand, or on a total."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from duel.analyses.advisers.advice import Advice
from duel.analyses.advisers.totals import OtherPlay, cards_matter, making, other_plays
from duel.basics.arrays import Array
from duel.exact.hands import Hands
from duel.exact.replies import ROUNDING, ActionValues
from duel.game.cards import Cards
from duel.game.deck import points_of
from duel.game.holding import Total
from duel.game.seats import ORDINALS, Seat
from duel.game.seen import Seen


class Figures(NamedTuple):
    """What `advise` says, as [hand, sight]."""

    possible: Array  # whether the deck holds both the hand and what was seen
    surprising: Array  # the opponent never shows that, so is taken to draw at random
    draws: Array  # whether to hit
    stand: Array
    hit: Array  # with `bust`, meaningless where the rules allow no more cards
    bust: Array


def advice_from(
    values: ActionValues,
    hands: Hands,
    held: Cards | Total,
    seat: Seat,
    seen: Seen,
    opponent: str,
    notes: Sequence[str],
    lost: Array | bool = False,
) -> Advice:
    """The advice on what is held, given the figures of every hand after one sight.

    `lost` marks the hands on which standing loses for certain.
    """
    rules, meant = hands.rules, hands_meant(held, hands)
    often = _how_often(hands, meant, values) if isinstance(held, Total) else meant * 1.0
    stand, hit, bust = (float(often @ x / (often @ values.chance)) for x in values[1:])
    hand = int(often.argmax())
    chooses = bool(hands.chooses[hand])
    draws = chooses and (hit > stand + ROUNDING or bool(np.all(lost | (often == 0))))
    exceptions: tuple[OtherPlay, ...] = ()
    if isinstance(held, Total):
        exceptions = _exceptions(hands, meant, often, values, draws)
        notes = [*notes, cards_matter(exceptions, rules.soft_cards)]
    return Advice(
        rules=rules,
        cards=() if isinstance(held, Total) else held,
        total=points_of(hands.score[hand]),
        soft=bool(hands.high_aces[hand]),
        seat=ORDINALS[seat],
        opponent=opponent,
        seen=seen.text(rules.soft_cards),
        action="hit" if draws else "stand",
        stand=stand,
        hit=hit if chooses else None,
        bust=max(0.0, round(bust, 14)) if chooses else None,
        notes=tuple(notes),
        exceptions=exceptions,
    )


def hands_meant(held: Cards | Total, hands: Hands) -> Array:
    """Which hands are asked about."""
    if isinstance(held, Total):
        return making(held, hands)
    return np.asarray(np.arange(len(hands)) == hands.find(held))


def _how_often(hands: Hands, meant: Array, values: ActionValues) -> Array:
    """How often best play reaches each hand meant; or drawing on, if best play reaches none.

    Hands that leave no choice count only if there are no others.
    """
    meant = meant & can_happen(values.chance)
    if (meant & hands.chooses).any():
        meant &= hands.chooses
    stands = values.hit <= values.stand + ROUNDING * values.chance
    ways = np.stack([stands, np.zeros_like(stands)], axis=1)
    best, anyhow = hands.forward(ways).arrives.T * meant
    return np.asarray(best if best.any() else anyhow)


def _exceptions(
    hands: Hands, meant: Array, often: Array, values: ActionValues, draws: bool
) -> tuple[OtherPlay, ...]:
    choosing = meant & hands.chooses & can_happen(values.chance)
    lead = (values.hit - values.stand) / np.where(choosing, values.chance, np.inf)
    other = np.full(len(hands), "stand" if draws else "hit")
    shares = often * values.chance / (often @ values.chance)
    return other_plays(hands, other, -lead if draws else lead, shares)


def can_happen(chances: Array) -> Array:
    return np.asarray(chances > ROUNDING * chances.max())
