"""From what someone typed to a position, and from the figures of every hand to advice on it."""

from collections.abc import Sequence

import numpy as np

from duel.basics.arrays import Array
from duel.engines.interface import Advice, Question
from duel.engines.totals import OtherPlay, cards_matter, making, other_plays
from duel.errors import DuelError, quoted
from duel.exact.hands import Hands
from duel.exact.replies import ROUNDING, ActionValues
from duel.game.cards import Cards
from duel.game.deck import points_of
from duel.game.holding import Total
from duel.game.rules import Rules
from duel.game.seats import FIRST, ORDINALS, Seat, seat_named
from duel.game.seen import NOTHING, SEEN_FORMS, Seen, parse_seen
from duel.game.state import Observation
from duel.messages import setting


class TooRareError(DuelError):
    """The simulation has no figures for a hand."""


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


def question_by_sight(
    rules: Rules,
    seat: str | int | None,
    held: Cards | Total,
    seen: object,
    theirs: Cards,
    moves: object,
) -> Question:
    """`Engine.question`, for rules that show a seat nothing but what `second_sees` says."""
    if theirs or moves:
        raise DuelError(
            setting("theirs")
            + " and "
            + setting("moves")
            + " are for games with face-up cards or alternate turns. Under these rules all "
            "hands are hidden.",
            field="theirs" if theirs else "moves",
            hint=["Leave them out.", "Or set " + setting("face_down", 1) + "."],
        )
    mine, sight = seat_and_sight(seat, seen, rules)
    if isinstance(held, Total):
        return Question(mine, Observation((), sight), held)
    return Question(mine, Observation(held, sight))


def seat_and_sight(seat: str | int | None, seen: object, rules: Rules) -> tuple[Seat, Seen]:
    if not isinstance(seen, str | None):
        raise DuelError(
            setting("seen") + f" must be text, such as {SEEN_FORMS}; not {quoted(seen)}.",
            field="seen",
        )
    sight = parse_seen(seen or "", rules)
    usual = "first" if sight == NOTHING else "second"
    mine = seat_named(usual if seat is None or seat == "" else seat, rules.players)
    if mine == FIRST and sight != NOTHING:
        raise DuelError(
            "The first seat sees nothing.",
            field="seen",
            hint=[
                "Leave out " + setting("seen") + ".",
                "Or set " + setting("seat", "second") + ".",
            ],
        )
    return mine, sight
