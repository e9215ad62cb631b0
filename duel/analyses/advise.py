"""Hit or stand, for one hand."""

from collections.abc import Iterable
from functools import lru_cache
from numbers import Real
from typing import Annotated

from duel.analyses.advisers.advice import Advice
from duel.analyses.advisers.hidden import Adviser, check_question
from duel.analyses.lineup import StrategyLike, is_optimal, resolve_one, solved_in_turns
from duel.analyses.options import STANDARD, GameRules, Opponent, SeatBySight
from duel.basics.options import Option, as_given, checked
from duel.errors import DuelError, quoted
from duel.exact.game import Game, is_kept
from duel.game.cards import Cards, card_names, cards_text, parse_cards
from duel.game.deck import Points, points_of
from duel.game.holding import Total, parse_held, parse_total, too_few_cards
from duel.game.moves import observed, parse_moves
from duel.game.rules import Rules
from duel.game.seats import FIRST, SEATS, Seat, other_seat, seat_named
from duel.game.seen import NOTHING, SEEN_FORMS, Seen, parse_seen
from duel.game.state import Observation
from duel.messages import setting
from duel.strategies.script import opening_of

_kept_game = lru_cache(maxsize=2)(Game)
_kept_adviser = lru_cache(maxsize=2)(Adviser)


@checked
def advise(
    cards: Annotated[
        str | Points | Iterable[Points | str],
        Option(
            as_given("CARDS"),
            "Your cards, such as 10 6; or a total: 16, soft 18.",
            argument=True,
            repeats=True,
        ),
    ],
    against: Opponent = "optimal",
    *,
    rules: GameRules = STANDARD,
    seat: SeatBySight = None,
    seen: Annotated[
        str | None,
        Option(as_given("TEXT"), 'Such as "bust", "no bust, 3 cards", "total 18" or "cards 10 8".'),
    ] = None,
    theirs: Annotated[
        str | Points | Iterable[Points | str],
        Option(
            as_given("CARDS"),
            'With turns: their face-up cards in order, such as "5 2".',
            repeats=True,
        ),
    ] = (),
    moves: Annotated[
        str | None,
        Option(
            as_given("MOVES"), "With turns: both players' moves so far, such as hit,stand or hs."
        ),
    ] = None,
) -> Advice:
    """Whether to draw on some cards, or on a total such as 16 or "soft 18".

    The seat is the first, unless something was `seen`. In a game of turns, cards are in the order
    dealt, `theirs` are the other player's face-up cards, and `moves` are both players' since the
    deal, such as "hit hit stand"; they are needed only where the cards do not tell them.
    """
    held, face_up = _checked_hand(cards, rules), parse_cards(cards_text(theirs), rules.cards)
    if rules.in_turns and rules.players == 2:
        if seen:
            raise DuelError(
                setting("seen") + " is not for a game of turns.",
                field="seen",
                hint="Give their face-up cards with " + setting("theirs") + ".",
            )
        return _advise_in_turns(rules, against, *_position(rules, seat, held, face_up, moves))
    if (face_up or moves) and not rules.in_turns:
        raise DuelError(
            setting("theirs")
            + " and "
            + setting("moves")
            + " are for games with face-up cards or alternate turns. Under these rules all "
            "hands are hidden.",
            field="theirs" if face_up else "moves",
            hint=["Leave them out.", "Or set " + setting("face_down", 1) + "."],
        )
    mine, sight = seat_and_sight(seat, seen, rules)
    if rules.players > 2:
        from duel.analyses.many_advice import advise_at_table

        return advise_at_table(rules, mine, against, held, sight)
    if not is_optimal(against):  # a function or a file may play otherwise by the next call
        rival = resolve_one(against, rules, other_seat(mine))
        return Adviser(rival, rules, mine).advise(held, sight)
    game = _kept_game(rules) if is_kept(rules) else Game(rules)
    check_question(game, mine, held, sight)
    adviser = _kept_adviser if is_kept(rules) else Adviser
    return adviser(resolve_one(against, rules, other_seat(mine)), rules, mine).advise(held, sight)


def _position(
    rules: Rules, seat: str | int | None, held: Cards | Total, theirs: Cards, moves: str | None
) -> tuple[Seat, Observation]:
    """The seat and what it knows. With no seat named, it is the first that the cards fit."""
    if isinstance(held, Total):
        raise DuelError(
            "In a game of turns the cards matter, not just their total. Give them in the order "
            'dealt, such as "3 7".',
            field="cards",
        )
    stands = None if moves is None else parse_moves(str(moves))
    errors = []
    for mine in SEATS if seat is None else (seat_named(seat),):
        try:
            return mine, observed(rules, mine, held, theirs, stands)
        except DuelError as error:
            errors.append(error)
    raise errors[0]


def _advise_in_turns(
    rules: Rules, against: StrategyLike, seat: Seat, observation: Observation
) -> Advice:
    from duel.analyses.advisers.turns import TurnAdviser

    if not is_optimal(against):
        rival = resolve_one(against, rules, other_seat(seat))
        return TurnAdviser(rival, rules, seat).advise(observation)
    solution = solved_in_turns(rules, (opening_of(observation, rules),)).strategies
    return TurnAdviser(solution[other_seat(seat)], rules, seat, solution[seat]).advise(observation)


def seat_and_sight(seat: str | int | None, seen: str | None, rules: Rules) -> tuple[Seat, Seen]:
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


def _checked_hand(cards: object, rules: Rules) -> Cards | Total:
    if isinstance(cards, bool) or not isinstance(cards, Iterable | Real):
        raise DuelError(
            f'Give cards or a total, such as "10 6" or 16; not {quoted(cards)}.', field="cards"
        )
    text = cards_text(cards)
    if total := parse_total(text, rules.cards, rules.target):
        return total
    held = parse_held(text, rules)
    if sum(held) > rules.target:
        name = quoted(card_names(held, rules.soft_cards))
        hard = points_of(sum(held))
        raise DuelError(
            f"{name} is bust: {hard} is past {rules.target}. There is no choice left.",
            field="cards",
        )
    if len(held) < rules.start_cards:
        raise too_few_cards(held, rules.start_cards)
    if len(held) > rules.most_cards:
        raise DuelError(
            f"These rules end a hand at {rules.most_cards} cards, and that is {len(held)}.",
            field="cards",
        )
    return held
