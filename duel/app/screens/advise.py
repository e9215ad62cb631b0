"""Advise: hit or stand, for the cards that were tapped."""

from collections.abc import Sequence
from typing import Any

import duel
from duel.analyses.lineup import StrategyLike, is_optimal
from duel.analyses.report import optimal_stand_chance
from duel.app.request import RequestData
from duel.core.options import Option, as_given
from duel.engines.choose import engine_for
from duel.game.cards import Cards, parse_cards
from duel.game.hands import Seen
from duel.game.rules import ORDINALS, SECOND, Rules, Seat, other_seat
from duel.game.state import NOBODY, Move, whose_move
from duel.output.views.advice import hidden_words
from duel.output.web import advice as adviser

_STOOD, _HIDDEN = "stand", "hidden"  # the taps that are not cards
_MOST_TAPS = 2_000  # in characters


def game(request: RequestData) -> dict[str, Any]:
    rules = _rules(request)
    return adviser.game(rules, _sights(rules))


def _rules(request: RequestData) -> Rules:
    rules = request.rules()
    engine_for(rules).check_size()
    return rules


def _sights(rules: Rules) -> Sequence[Seen] | None:
    if not rules.second_sees:
        return ()
    return None if "cards" in rules.second_sees else engine_for(rules).hands_and_sights(SECOND)[1]


def answer(request: RequestData) -> dict[str, Any]:
    """`mine` and `theirs` are each player's taps in order, with spaces between them."""
    rules = _rules(request)
    seat = ORDINALS.index(request.choice("seat", ORDINALS[: rules.players]))
    mine, theirs = (request.text(key, most=_MOST_TAPS).split() for key in ("mine", "theirs"))
    held, face_up = _cards(mine, rules), _cards(theirs, rules)
    perfect = is_optimal(request.text("against", "optimal"))
    # Left as a name, optimal is solved only as far as this hand needs.
    against: StrategyLike = (
        "optimal" if perfect else request.strategy("against", rules, other_seat(seat))
    )
    question: dict[str, Any] = {"rules": rules, "seat": ORDINALS[seat]}
    if rules.in_turns:  # the taps then tell of moves as well as cards
        moves = _moves(rules, seat, mine, theirs)
        if isinstance(moves, str):
            return {"notes": [moves]}
        told = " ".join("stand" if move.stands else "hit" for move in moves)
        question |= {"theirs": face_up, "moves": told}
    else:
        question["seen"] = f"cards {' '.join(theirs)}" if theirs else request.text("seen")
    found = duel.advise(held, against, **question)
    if found.stand_chance is None:
        return adviser.answer(found, optimal_stand_chance(found), found.notes)
    notes = [*filter(None, [hidden_words(found)]), *found.notes]
    return adviser.answer(found, found.stand_chance if found.mix else 0, notes)


def _cards(taps: list[str], rules: Rules) -> Cards:
    return parse_cards([tap for tap in taps if tap not in (_STOOD, _HIDDEN)], rules.cards)


def _moves(rules: Rules, seat: Seat, mine: list[str], theirs: list[str]) -> list[Move] | str:
    """Both players' taps since the deal, in the order of play; or else what is left to tap."""
    other, dealt_up = other_seat(seat), max(rules.start_cards - rules.hidden_cards, 0)
    waiting = {seat: mine[rules.start_cards :], other: theirs[dealt_up:]}
    size = rules.start_cards + sum(tap != _STOOD for tap in waiting[other])
    shown = _cards(theirs, rules)
    plainly_bust = sum(shown) + (size - len(shown)) * min(rules.cards) > rules.target
    if plainly_bust and rules.bust_ends:
        return "They are bust, which ends the hand. No choice is left."
    moves: list[Move] = []
    while (mover := whose_move(rules, moves)) != NOBODY:
        if waiting[mover]:
            moves.append(Move(mover, waiting[mover].pop(0) == _STOOD))
        elif mover == seat and waiting[other]:
            return (
                "You move before that. Add your own move, or undo theirs. If they started, sit "
                "second."
            )
        elif mover == seat:
            return moves
        elif plainly_bust or size >= rules.most_cards:
            moves.append(Move(mover, stands=True))
        else:
            draw = "Hidden draw" if size < rules.hidden_cards else "Theirs and the card they drew"
            return f"It is their move. Tap They stood, or else {draw}."
    return "Both have stood, which ends the hand. No choice is left."


CONTROLS = {"against": Option(as_given("STRATEGY"), "Their strategy")}
ENDPOINTS = {"game": game, "answer": answer}
