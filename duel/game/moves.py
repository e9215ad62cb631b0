"""The point that a hand of turns has reached, from what a person types."""

import re
from collections.abc import Sequence

from duel.errors import DuelError, quoted
from duel.game.cards import Cards, card_names, check_held
from duel.game.rules import Rules
from duel.game.scoring import ending_of, score_of
from duel.game.seats import SEAT_NAMES, SEATS, Seat, other_seat
from duel.game.seen import visible
from duel.game.state import NOBODY, Move, Observation, State
from duel.messages import note, setting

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
