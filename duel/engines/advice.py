"""From what someone typed to a position, and from the figures of every hand to advice on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from duel.basics.arrays import Array
from duel.basics.notebook import Shown
from duel.engines.accuracy import Accuracy
from duel.engines.totals import OtherPlay, cards_matter, making, other_plays
from duel.errors import DuelError, quoted
from duel.exact.hands import Hands
from duel.exact.replies import ROUNDING, ActionValues
from duel.game.cards import Cards
from duel.game.deck import Points, points_of
from duel.game.holding import Total
from duel.game.rules import Rules
from duel.game.seats import FIRST, ORDINALS, Seat, seat_named
from duel.game.seen import NOTHING, SEEN_FORMS, Seen, parse_seen
from duel.game.state import Observation
from duel.messages import setting

RARE = 0.005  # a choice made less often than this may be noise left by the search for best play


@dataclass(frozen=True, kw_only=True)
class HiddenCards:
    cards: Cards
    chance: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Advice(Accuracy[float], Shown):
    """`stand` and `hit` are edges given the cards held and seen, with best play afterwards.

    For a total, `cards` is empty, and figures are means over its hands by how often they come up.
    `stderr` is that of the difference between `hit` and `stand`.
    """

    rules: Rules
    cards: Cards
    total: Points
    soft: bool
    seat: str
    opponent: str
    seen: str
    action: str  # "hit" or "stand"; the commoner one, where best play mixes
    stand: float
    hit: float | None  # None where the rules allow no more cards
    bust: float | None  # the chance that the next card busts
    notes: tuple[str, ...]
    exceptions: tuple[OtherPlay, ...] = ()  # the hands of a total that should do otherwise
    # Where the figures are simulated:
    too_close: bool = False  # `hit` and `stand` are within two standard errors of each other
    stand_stderr: float | None = None
    hit_stderr: float | None = None
    bust_stderr: float | None = None
    # In a game of turns:
    theirs: Cards = ()  # the other player's face-up cards
    moves: tuple[str, ...] = ()  # "hit" or "stand", for both seats since the deal
    stand_chance: float | None = None  # how often to stand
    hidden: tuple[HiddenCards, ...] = ()  # what the other holds face down, the likeliest first

    @property
    def advantage(self) -> float:
        """The edge that `action` gains over the other choice; 0 if there is none."""
        if self.hit is None:
            return 0.0
        return self.hit - self.stand if self.action == "hit" else self.stand - self.hit

    @property
    def mix(self) -> float:
        """In a game of turns, how often to make the other choice; 0 unless best play mixes."""
        stands = self.stand_chance or 0.0
        rarer = min(stands, 1 - stands)
        return rarer if rarer >= RARE else 0.0

    @property
    def movers(self) -> tuple[str, ...]:
        """The seat that made each of the `moves`."""
        from duel.game.moves import whose_move
        from duel.game.state import Move

        made: list[Move] = []
        for move in self.moves:
            made.append(Move(whose_move(self.rules, made), move == "stand"))
        return tuple(ORDINALS[move.seat] for move in made)


class Question(NamedTuple):
    """A position that someone wants advice on."""

    seat: Seat
    observation: Observation
    total: Total | None = None  # if they gave this in place of their cards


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
