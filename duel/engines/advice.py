"""From what someone typed to a position, and from the figures of every hand to advice on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from duel.core.arrays import Array, Bools
from duel.core.errors import DuelError, quoted
from duel.core.messages import setting
from duel.core.results import Shown
from duel.engines.accuracy import Accuracy
from duel.engines.exact.hands import Hands
from duel.engines.exact.listing import GONE
from duel.engines.exact.replies import ROUNDING, ActionValues
from duel.game.cards import Cards, Points, card_names, points_of
from duel.game.hands import NOTHING, SEEN_FORMS, Seen, Total, parse_seen
from duel.game.rules import FIRST, ORDINALS, Rules, Seat, seat_named
from duel.game.state import Observation

# A total stands for several hands: which they are, and where their cards change the advice.

_MOST_NAMED = 3


@dataclass(frozen=True, kw_only=True)
class OtherPlay:
    """A hand that does better by leaving the advice for its total."""

    cards: Cards  # smallest first
    action: str
    gain: float  # over following that advice, for a stake of 1
    share: float  # of the times that the total comes up


def making(total: Total, hands: Hands) -> Bools:
    """Which hands make a total. Unless it is said to be soft, it is hard if any such hand is."""
    scoring = hands.possible & (hands.score == total.score)
    for soft in (False, True) if total.soft is None else (total.soft,):
        found: Bools = scoring & ((hands.high_aces > 0) == soft)
        if found.any():
            return found
    raise DuelError(f"No hand makes {total} under these rules.", field="cards")


def other_plays(hands: Hands, actions: Array, gains: Array, shares: Array) -> tuple[OtherPlay, ...]:
    """The hands that have a gain from an action of their own, those worth the most first."""
    places = np.flatnonzero(gains > 1e-12).tolist()
    cards = cards_of_each(hands) if places else []
    plays = (
        OtherPlay(
            cards=cards[at], action=str(actions[at]), gain=float(gains[at]), share=float(shares[at])
        )
        for at in places
    )
    return tuple(sorted(plays, key=lambda play: (-play.share * play.gain, len(play.cards))))


def cards_matter(plays: Sequence[OtherPlay], aces: bool = True, exact: bool = True) -> str:
    """A sentence on whether knowing the cards would change the advice."""
    if not plays:
        if not exact:
            return "No cards that make this total clearly call for the other choice."
        return "The advice is the same whichever cards make this total."
    named: dict[str, list[str]] = {}
    for play in plays[:_MOST_NAMED]:
        named.setdefault(play.action, []).append(card_names(play.cards, aces).replace(" ", "-"))
    ways = "; ".join(f"{action} on {' or '.join(hands)}" for action, hands in named.items())
    if (more := len(plays) - _MOST_NAMED) > 0:
        ways += f", and {more:,} more {'hands differ' if more > 1 else 'hand differs'}"
    share = sum(play.share for play in plays)
    often = f"{share:.1%}" if share >= 0.001 else "under 0.1%"
    answer = "an exact answer" if exact else "advice on them"
    return f"The cards matter {often} of the time: {ways}. Give your cards for {answer}."


def cards_of_each(hands: Hands) -> list[Cards]:
    """Each hand's cards; for a graph of totals, the fewest cards that make it."""
    if hands.counts is not None:
        return hands.cards
    found: dict[int, Cards] = {0: ()}
    queue = [0]
    for hand in queue:
        for card, child in zip(hands.rules.cards, hands.child[hand].tolist(), strict=True):
            if child != GONE and child not in found:
                found[child] = tuple(sorted((*found[hand], card)))
                queue.append(child)
    return [found.get(hand, ()) for hand in range(len(hands))]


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
    action: str  # "hit" or "stand"
    stand: float
    hit: float | None  # None where the rules allow no more cards
    bust: float | None  # the chance that the next card busts
    notes: tuple[str, ...]
    exceptions: tuple[OtherPlay, ...] = ()  # the hands of a total that should do otherwise
    stand_chance: float | None = None  # how often to stand, or None to always take `action`
    # Where the figures are simulated:
    too_close: bool = False  # `hit` and `stand` are within two standard errors of each other
    stand_stderr: float | None = None
    hit_stderr: float | None = None
    bust_stderr: float | None = None
    scores: tuple[Points, Points] | None = None  # in a race: this seat's, and the other's
    # In a game of turns:
    theirs: Cards = ()  # the other player's face-up cards
    moves: tuple[str, ...] = ()  # "hit" or "stand", for both seats since the deal
    hidden: tuple[HiddenCards, ...] = ()  # what the other holds face down, the likeliest first

    @property
    def advantage(self) -> float:
        """The edge that `action` gains over the other choice; 0 if there is none."""
        if self.hit is None:
            return 0.0
        return self.hit - self.stand if self.action == "hit" else self.stand - self.hit

    @property
    def mix(self) -> float:
        """How often to make the rarer choice; 0 unless best play mixes."""
        stands = self.stand_chance or 0.0
        rarer = min(stands, 1 - stands)
        return rarer if rarer >= RARE else 0.0

    @property
    def movers(self) -> tuple[str, ...]:
        """The seat that made each of the `moves`."""
        from duel.game.state import Move, whose_move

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
            hint=[
                "Leave out " + setting("theirs" if theirs else "moves") + ".",
                "Or set " + setting("face_down", 1) + ".",
            ],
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
    is_blind = not rules.in_turns  # or else both seats see the other's cards
    usual = "second" if sight != NOTHING and is_blind else "first"
    mine = seat_named(usual if seat is None or seat == "" else seat, rules.players)
    if mine == FIRST and sight != NOTHING and is_blind:
        raise DuelError(
            "The first seat sees nothing.",
            field="seen",
            hint=[
                "Leave out " + setting("seen") + ".",
                "Or set " + setting("seat", "second") + ".",
            ],
        )
    return mine, sight
