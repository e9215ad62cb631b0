"""One hand or one race as it is played, a card or a choice at a time. Slow and obvious."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import chain, takewhile
from typing import NamedTuple

from duel.core.errors import DuelError, quoted
from duel.core.messages import note, setting
from duel.core.options import refusal
from duel.game.cards import Cards, Points, as_points, card_names, cards_text, check_held, points_of
from duel.game.hands import NOTHING, Seen, shown, visible
from duel.game.rules import FIRST, SEAT_NAMES, SEATS, SECOND, Rules, Seat, other_seat
from duel.game.scoring import ending_of, is_bust, is_natural, points_banked, score_of, strength_of

# One hand of the game as it is played, a card or a choice at a time.
#
# This is the slow and obvious definition of the game. The fast engines are tested against it.

STAND, HIT = 0, 1
CHANCE, NOBODY = -1, -2  # in place of a seat to move: a card is due, or the hand is over


class Move(NamedTuple):
    """A stand or a draw, as the other players would see it."""

    seat: Seat
    stands: bool
    card: Points | None = None  # the card drawn, if it is face up


class Turn(NamedTuple):
    """A finished hand in a race."""

    seat: Seat
    cards: Cards
    banked: Points


class Observation(NamedTuple):
    """All that one seat knows. `face_up` and `moves` are empty unless the game is one of turns."""

    cards: Cards  # its own, in the order drawn
    seen: Seen  # of the other player's hand; among several, the one that looks best
    face_up: tuple[Cards, ...] = ()  # by seat, each in the order drawn
    moves: tuple[Move, ...] = ()  # since the deal
    earlier: tuple[Seen, ...] = ()  # with three or more and `second_sees`: of each earlier seat
    scores: tuple[Points, Points] | None = None  # in a race: its own, and the other's
    turns: tuple[Turn, ...] = ()  # in a race: all so far


def _best_of(sights: list[Seen]) -> Seen:
    """The highest total that is not bust, as far as that is shown.

    Of equals, it is a hard one before a soft one, and then the earliest.
    """
    return max(
        sights,
        key=lambda s: (not s.bust, 0 if s.bust else s.total or 0, not s.soft),
        default=NOTHING,
    )


@dataclass(frozen=True)
class State:
    """`State(rules)` is the start, before any card is dealt. `apply` gives the next state."""

    rules: Rules
    hands: tuple[Cards, ...] = ()  # by seat, each in the order drawn
    moves: tuple[Move, ...] = ()  # since the deal, with the stands that the rules forced
    hitting: Seat | None = None  # the seat that has asked for a card and not yet got it
    # In a race, `hands` has the hand in play beside the other seat's last, and `moves` is empty.
    scores: tuple[Points, Points] = (0, 0)  # banked, by seat
    racer: Seat = FIRST  # whose turn it is
    turns: tuple[Turn, ...] = field(default=(), compare=False)  # they do not bear on what follows

    def __post_init__(self) -> None:
        if not self.hands:
            object.__setattr__(self, "hands", ((),) * self.rules.players)

    @cached_property
    def to_move(self) -> int:
        """The seat that has a choice; CHANCE if a card is due; NOBODY once the hand is over."""
        if self._receiver is not None:
            return CHANCE
        if self.rules.race_to:
            return NOBODY if self._race_is_over else self.racer
        in_play = [seat for seat in self._seats if not self._declared_bust(seat)]
        waiting = [seat for seat in in_play if seat not in self.stood]
        if len(in_play) < 2 or not waiting:
            return NOBODY
        last = self.moves[-1].seat if self.moves and self.rules.turns == "alternate" else -1
        return next((seat for seat in waiting if seat > last), waiting[0])

    @cached_property
    def stood(self) -> frozenset[Seat]:
        """The seats that have stood. Where a stand is only a pass, any draw clears them all."""
        final = self.rules.stand_is_final
        moves = takewhile(lambda move: final or move.stands, reversed(self.moves))
        return frozenset(move.seat for move in moves if move.stands)

    @property
    def out(self) -> tuple[Seat, ...]:
        """The seats whose bust has been declared."""
        return tuple(filter(self._declared_bust, self._seats))

    def legal_actions(self) -> tuple[Points, ...]:
        """What `apply` takes now: STAND and HIT for a seat, or the values of the cards left."""
        if self.to_move == CHANCE:
            return tuple(self.cards_left())
        return () if self.to_move == NOBODY else (STAND, HIT)

    def cards_left(self) -> Counter[Points]:
        """Value → copies, in the deck that the next card comes from."""
        gone: Cards = ()
        if not self.rules.infinite and self._receiver is not None:
            gone = tuple(chain(*self.hands)) if self.rules.shared else self.hands[self._receiver]
        return Counter(self.rules.shoe) - Counter(gone)

    def chance_outcomes(self) -> dict[Points, Fraction]:
        """Value → the chance that it is the card now due. It is empty when no card is due."""
        left = self.cards_left() if self.to_move == CHANCE else Counter()
        return {card: Fraction(copies, left.total()) for card, copies in left.items()}

    def apply(self, action: Points) -> "State":
        """The state after a seat's choice, or after the card of this value is dealt.

        Any stand that the rules then force is made too.
        """
        if action not in self.legal_actions():
            raise DuelError(f"The action {action} is not one of {self.legal_actions()}.")
        if self._receiver is not None:
            state = self._after_card(self._receiver, action)
        else:
            state = replace(self, hitting=self.to_move) if action == HIT else self._after_stand()
        while state.to_move >= 0 and ending_of(state.hands[state.to_move], self.rules):
            state = state._after_stand()
        return state

    def observation(self, seat: Seat) -> Observation:
        """A seat's cards, and what the rules have shown it so far."""
        rules = self.rules
        if rules.race_to:
            scores = self.scores[seat], self.scores[other_seat(seat)]
            return Observation(self.hands[seat], NOTHING, scores=scores, turns=self.turns)
        if rules.in_turns:
            face_up = tuple(hand[rules.hidden_cards :] for hand in self.hands)
            others = face_up[:seat] + face_up[seat + 1 :]
            seen = _best_of([visible(rules, *score_of(cards, rules)) for cards in others])
            return Observation(self.hands[seat], seen, face_up, self.moves)
        done = (other for other in range(seat) if other in self.stood or self._declared_bust(other))
        finished = (tuple(sorted(self.hands[other])) for other in done)
        sights = [shown(rules, score_of(hand, rules).total, len(hand), hand) for hand in finished]
        earlier = tuple(sights) if rules.players > 2 and rules.second_sees else ()
        return Observation(self.hands[seat], _best_of(sights), earlier=earlier)

    def returns(self) -> tuple[float, ...]:
        """What each seat gains, for a stake of 1. All are 0 until the hand is over."""
        winners = self._winners() if self.to_move == NOBODY else self._seats
        paid_extra = len(winners) == 1 == sum(is_natural(hand, self.rules) for hand in self.hands)
        stake = self.rules.natural if self.rules.natural and paid_extra else 1
        share = len(self._seats) / len(winners)
        return tuple(stake * (share * (seat in winners) - 1) for seat in self._seats)

    def _winners(self) -> tuple[Seat, ...]:
        """The seats that share the pot."""
        strengths = [strength_of(hand, self.rules) for hand in self.hands]
        if self.rules.race_to:
            strengths = list(self.scores)
        level = tuple(seat for seat in self._seats if strengths[seat] == max(strengths))
        settled_by = self.rules.tie if max(strengths) > 0 else self.rules.both_bust
        return {"first": level[:1], "second": level[-1:]}.get(settled_by, level)

    @property
    def _race_is_over(self) -> bool:
        round_is_over = self.rules.race_ends == "at-once" or self.racer == FIRST
        return round_is_over and max(self.scores) >= (self.rules.race_to or 0)

    def _after_banking(self) -> "State":
        seat, cards = self.racer, self.hands[self.racer]
        turn = Turn(seat, cards, points_banked(cards, self.rules))
        first, second = (points_of(self.scores[s] + turn.banked * (s == seat)) for s in SEATS)
        state = replace(
            self, scores=(first, second), racer=other_seat(seat), turns=(*self.turns, turn)
        )
        if state._race_is_over:
            return state
        return replace(state, hands=(cards, ()) if seat == FIRST else ((), cards))

    def _after_stand(self) -> "State":
        if self.rules.race_to:
            return self._after_banking()
        return replace(self, moves=(*self.moves, Move(self.to_move, stands=True)))

    def _after_card(self, seat: Seat, card: Points) -> "State":
        hands = (*self.hands[:seat], (*self.hands[seat], card), *self.hands[seat + 1 :])
        if self.hitting is None or self.rules.race_to:  # a starting card is no move
            return replace(self, hands=hands, hitting=None)
        face_up = len(hands[seat]) > self.rules.hidden_cards
        move = Move(seat, stands=False, card=card if face_up else None)
        return replace(self, hands=hands, moves=(*self.moves, move), hitting=None)

    @property
    def _seats(self) -> tuple[Seat, ...]:
        return tuple(range(len(self.hands)))

    @cached_property
    def _receiver(self) -> Seat | None:
        """The seat that the next card goes to, if one is due. Starting cards come first."""
        dealt_to = self._seats
        if self.rules.race_to:
            dealt_to = () if self._race_is_over else (self.racer,)
        short = (seat for seat in dealt_to if len(self.hands[seat]) < self.rules.start_cards)
        return next(short, self.hitting)

    def _declared_bust(self, seat: Seat) -> bool:
        return self.rules.bust_ends and is_bust(self.hands[seat], self.rules)


def parse_scores(given: object, rules: Rules, seat: Seat) -> tuple[Points, Points] | None:
    """A seat's score and the other's, from text such as "40,62". Only a race has them."""
    if not rules.race_to:
        if given is None:
            return None
        raise DuelError(
            setting("scores")
            + " is for a race, and these rules have no "
            + setting("race_to")
            + ".",
            field="scores",
        )
    words = re.split(r"[\s,]+", cards_text((0, 0) if given is None else given).strip())
    scores = [points for points in map(as_points, words) if points is not None]
    if len(words) != 2 or len(scores) != 2 or any(points % rules.step for points in scores):
        raise refusal("scores", "your score and theirs, such as 40,62", given)
    mine, theirs = scores
    last_turn = rules.race_ends == "round" and mine < rules.race_to
    if max(scores) >= rules.race_to and not (last_turn and seat == SECOND):
        hint = "For the last turn of the round, set " + setting("seat", "second") + "."
        raise DuelError(
            f"At {mine} to {theirs}, the race to {rules.race_to} is over.",
            field="scores",
            hint=[hint] * last_turn,
        )
    if theirs >= rules.race_to + rules.most_banked:
        raise DuelError(f"No race to {rules.race_to} reaches a score of {theirs}.", field="scores")
    return mine, theirs


# The point that a hand of turns has reached, from what a person types.

MOVE_FORMS = '"hit hit stand", or "hhs" for short'
_MOVE = r"hit|draw|twist|stand|stay|stick|pass|h|s|p"


def parse_moves(text: str) -> list[bool]:
    """Whether each move was a stand."""
    words = re.sub(r"[\s,;]+", "", text.lower())
    if not re.fullmatch(f"(?:{_MOVE})*", words):
        raise DuelError(
            f"Cannot read {quoted(text)} as moves. Write them like {MOVE_FORMS}.", field="moves"
        )
    return [word[0] in "sp" for word in re.findall(_MOVE, words)]


def observed(
    rules: Rules, seat: Seat, mine: Cards, theirs: Cards, stands: Sequence[bool] | None
) -> Observation:
    """What a seat knows when it is to move, given its cards and the other's face-up ones.

    `stands` are both seats' moves since the deal. Without them, each player is taken to have drawn
    at every turn until they held these cards, and then stood.
    """
    other = other_seat(seat)
    _check_cards(rules, mine, theirs)
    hidden_theirs = min(rules.hidden_cards, rules.start_cards)
    size = dict.fromkeys(SEATS, rules.start_cards)
    known = {seat: len(mine), other: hidden_theirs + len(theirs)}
    face_up = {seat: mine[rules.hidden_cards :], other: theirs}
    if theirs:
        known[other] = rules.hidden_cards + len(theirs)
    moves: list[Move] = []
    while (mover := whose_move(rules, moves)) != NOBODY:
        if len(moves) == len(stands) if stands is not None else mover == seat and size == known:
            break
        if stands is None and mover == other and size[other] < rules.hidden_cards and not theirs:
            raise DuelError(
                "Their draws are face down.",
                field="moves",
                hint="Give the moves so far with " + setting("moves") + f": {MOVE_FORMS}.",
            )
        stood = size[mover] >= known[mover] if stands is None else stands[len(moves)]
        size[mover] += not stood
        place = size[mover] - rules.hidden_cards - 1
        if not stood and (place >= len(face_up[mover]) or size[seat] > len(mine)):
            raise DuelError(
                f"Move {len(moves) + 1} is a draw by the {SEAT_NAMES[mover]} seat, and no card is "
                "given for it.",
                field="moves",
            )
        moves.append(Move(mover, stood, None if stood or place < 0 else face_up[mover][place]))
    if mover != seat or any(size[each] < known[each] for each in SEATS):
        raise DuelError(_does_not_fit(seat, mover, guessed=stands is None), field="moves")
    seen = visible(rules, *score_of(theirs, rules))
    return Observation(mine, seen, tuple(face_up[each] for each in SEATS), tuple(moves))


def whose_move(rules: Rules, moves: Sequence[Move]) -> int:
    """Whose move it is. That does not depend on the cards, so cards worth 0 stand in for them."""
    return State(rules, ((0,) * rules.start_cards,) * len(SEATS), tuple(moves)).to_move


def _check_cards(rules: Rules, mine: Cards, theirs: Cards) -> None:
    dealt_face_up = max(rules.start_cards - rules.hidden_cards, 0)
    if len(theirs) < dealt_face_up:
        raise DuelError(
            f"The other player is dealt {dealt_face_up} face up.",
            field="theirs",
            hint="Give their face-up cards with " + setting("theirs") + ".",
        )
    if theirs and rules.face_down == "all":
        raise DuelError(
            "All of the other player's cards are face down.",
            field="theirs",
            hint="Leave out " + setting("theirs") + ".",
        )
    if not rules.infinite:
        check_held((*mine, *theirs) if rules.shared else theirs, rules.shoe)
    for size in range(rules.start_cards, len(mine)):
        if ending_of(mine[:size], rules):
            held = card_names(mine[:size], rules.soft_cards)
            raise DuelError(
                f"No card can be drawn on {held}. Give your cards in the order dealt.",
                field="cards",
            )


def _does_not_fit(seat: Seat, mover: int, guessed: bool) -> str:
    if guessed:
        return note(
            f"With those cards it cannot be the {SEAT_NAMES[seat]} seat's move.",
            "Check the cards and " + setting("seat") + ".",
            "Or give both players' moves so far with " + setting("moves") + f": {MOVE_FORMS}.",
        )
    if mover == NOBODY:
        return "Those moves end the hand, so there is no choice left."
    if mover != seat:
        return f"After those moves it is the {SEAT_NAMES[mover]} seat's turn, not yours."
    return "There are more cards than those moves draw. Give every move since the deal."
