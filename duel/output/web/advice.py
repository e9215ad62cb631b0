"""The Python side of `adviser.js`: the data that it reads, and what its taps mean."""

import base64
import gzip
import json
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from duel.analyses.report import AdviceTable
from duel.core.arrays import Array, is_too_close
from duel.core.messages import worded
from duel.engines.advice import RARE
from duel.engines.choose import engine_for
from duel.game.cards import Cards, card_names, parse_cards, points_of, spans
from duel.game.hands import Seen
from duel.game.policy import Detail
from duel.game.rules import ORDINALS, SECOND, Rules, Seat, other_seat
from duel.game.state import NOBODY, Move, whose_move
from duel.output.views.advice import WORDS, mix_words
from duel.output.words.rules import face_value
from duel.output.words.terms import CommandTerms

_STOOD, _HIDDEN = "stand", "hidden"  # the taps that are not cards
_UNITS = 10_000  # figures are whole hundredths of a per cent
_MOST_BUTTONS = 24  # with more card values than this, one types the number
_STAND, _HIT, _NO_CHOICE, _IMPOSSIBLE = range(4)
_LOOK_UP_WORDS = {  # for what only a table of rounded figures has to say
    "rounded": "That is to the precision shown.",
    "surprising": "Optimal play never shows that, so this supposes a player who draws at random.",
    "impossible": "Impossible: the deck does not hold both your cards and what was seen.",
    "unlisted": "Not on this page.",
    "seen": "You saw: {seen}.",
}
_AVERAGE_WORDS = {  # in a game of turns, where a table knows nothing of the moves
    "impossible": "That does not come up against best play. Check the cards and your seat.",
    "seen": "They show: {seen}. The figures are averages over the moves that lead there.",
}


def document(rules: Rules, tables: Sequence[AdviceTable]) -> dict[str, Any]:
    """A game with its answers, for a page that has nobody to ask."""
    sights = tables[-1].sights if rules.second_sees else ()
    seats = {table.seat: _seat(table, rules) for table in tables}
    page = _controls(rules, sights)
    page |= {"seats": seats, "words": WORDS | _LOOK_UP_WORDS}
    if rules.in_turns:
        page["turns"] |= {"hiddenDraws": 0, "passes": False}  # it takes only the cards that show
        page["words"] |= _AVERAGE_WORDS
    return page


def game(rules: Rules) -> dict[str, Any]:
    """A game without answers, for a page that can ask for them."""
    if "cards" in rules.second_sees:
        return _controls(rules, None)
    sights = engine_for(rules).hands_and_sights(SECOND)[1] if rules.second_sees else ()
    return _controls(rules, sights)


def _controls(rules: Rules, sights: Sequence[Seen] | None) -> dict[str, Any]:
    """What the adviser needs to take a hand. If `sights` is None, the cards seen are tapped."""
    named = {card_names([card], rules.soft_cards): card for card in rules.cards}
    named |= dict.fromkeys("JQK", face) if (face := face_value(rules)) else {}
    seen = "the best hand before yours", "Best hand before yours"
    if rules.players == 2:
        seen = "what you saw of the first player's hand", "What you saw"
    turns = {
        "dealtUp": max(rules.start_cards - rules.hidden_cards, 0),
        "hiddenDraws": max(rules.hidden_cards - rules.start_cards, 0),
        "passes": not rules.stand_is_final,
    }
    return {
        "rules": repr(rules),
        "target": rules.highest,
        "bustOn": rules.bust_on == "repeat" or rules.bust_cards,
        "scoreStep": rules.race_to and rules.step,
        "aceBonus": rules.ace_bonus * rules.soft_cards,
        "startCards": rules.start_cards,
        "mostCards": rules.most_cards,
        "copies": {card: None if rules.infinite else n for card, n in rules.shoe.items()},
        "cards": [*(named | {str(card): card for card in rules.cards}).items()],
        "cardValues": spans(rules.cards),
        "buttons": list(named) if len(rules.cards) <= _MOST_BUTTONS else [],
        "sights": [seen.text(rules.soft_cards) for seen in sights or ()],
        "seesCards": sights is None,
        "seenPrompt": f"Choose {seen[0]}.",
        "seenLabel": seen[1],
        "seatNames": ORDINALS[: 1 if rules.symmetric else rules.players],
        "shared": rules.shared,
        "turns": turns if rules.in_turns else None,
    }


def question(rules: Rules, seat: Seat, given: Callable[[str], str]) -> dict[str, Any] | str:
    """A hand from the adviser, as the arguments of `advise`; or else what is left to tap.

    `given` reads one of its fields. "mine" and "theirs" are taps, with spaces between them.
    """
    mine, theirs = given("mine").split(), given("theirs").split()
    cards, face_up = _cards(mine, rules), _cards(theirs, rules)
    if not rules.in_turns:
        seen = f"cards {' '.join(theirs)}" if theirs else given("seen")
        return {"cards": cards, "seen": seen, "scores": given("scores") or None}
    moves = _moves(rules, seat, mine, theirs)
    if isinstance(moves, str):
        return moves
    told = " ".join("stand" if move.stands else "hit" for move in moves)
    return {"cards": cards, "theirs": face_up, "moves": told}


def _cards(taps: list[str], rules: Rules) -> Cards:
    return parse_cards([tap for tap in taps if tap not in (_STOOD, _HIDDEN)], rules.cards)


def _moves(rules: Rules, seat: Seat, mine: list[str], theirs: list[str]) -> list[Move] | str:
    """Both players' taps since the deal, in the order of play; or else what is left to tap."""
    other, dealt_up = other_seat(seat), max(rules.start_cards - rules.hidden_cards, 0)
    waiting = {seat: mine[rules.start_cards :], other: theirs[dealt_up:]}
    size = rules.start_cards + sum(tap != _STOOD for tap in waiting[other])
    shown = _cards(theirs, rules)
    plainly_bust = sum(shown) + (size - len(shown)) * min(rules.cards) > rules.highest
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


def packed(data: dict[str, Any]) -> str:
    """Gzipped JSON in base 64, in which a million figures take a few hundred kB."""
    text = json.dumps(data, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def _seat(table: AdviceTable, rules: Rules) -> dict[str, Any]:
    hands, listed = table.hands, table.listed
    by_cards = hands.detail == Detail.CARDS  # or else one hand stands for all with its total
    if by_cards:
        keys: Any = map(hands.cards_of, listed)
    else:
        keys = np.stack([hands.hard, hands.high_aces, hands.size], axis=1)[listed].tolist()
    action = np.select(
        [
            ~table.possible,
            table.draws,
            np.broadcast_to(hands.chooses[listed, None], table.hit.shape),
        ],
        [_IMPOSSIBLE, _HIT, _STAND],
        _NO_CHOICE,
    )
    simulated = {}
    if errors := table.errors:  # whether it is too close to call, and then each figure's error
        close = is_too_close(table.hit - table.stand, errors.stderr)
        simulated["simulated"] = [_steps(close), *(_steps(each * _UNITS) for each in errors)]
    mix = np.rint(table.mix * _UNITS).astype(int) * (np.minimum(table.mix, 1 - table.mix) >= RARE)
    return {
        **simulated,
        "byCards": by_cards,
        "countsUpTo": int(hands.size.max()),
        "hands": [" ".join(str(points_of(number)) for number in key) for key in keys],
        "shows": [seen.text(aces=False) for seen in table.sights] if rules.in_turns else None,
        "leftOut": worded(table.left_out, CommandTerms(lambda: rules)),
        "mix": _steps(mix),
        "mixWords": {each: mix_words(each / _UNITS) for each in np.unique(mix[mix > 0]).tolist()},
        "action": _steps(action),
        "surprising": _steps(table.surprising),
        **{name: _steps(getattr(table, name) * _UNITS) for name in ("stand", "hit", "bust")},
    }


def _steps(figures: Array) -> Any:
    """For each sight, how much each hand's rounded figure adds to the last. Steps pack well."""
    return np.diff(np.rint(figures.T.astype(float)).astype(int), axis=1, prepend=0).tolist()
