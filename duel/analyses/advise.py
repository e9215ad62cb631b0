"""Hit or stand, for one hand."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from numbers import Real

import numpy as np

from duel.analyses.advice import Advice
from duel.analyses.lineup import (
    StrategyLike,
    checked_rules,
    is_optimal,
    resolve_one,
    solved_in_turns,
)
from duel.analyses.pairings import game_for
from duel.analyses.showing import showing_hands, still_in_play
from duel.analyses.weighing import Figures, advice_from, can_happen, hands_meant
from duel.basics.arrays import Array
from duel.errors import DuelError, quoted
from duel.exact.game import Game, is_kept
from duel.exact.plans import Plans, anything_goes, make_plans, plans_by_sight
from duel.exact.replies import ROUNDING, ActionValues, action_values, sight_chances
from duel.game.cards import Cards, card_names, cards_text, parse_cards
from duel.game.deck import Points, points_of
from duel.game.holding import Total, parse_held, parse_total, too_few_cards
from duel.game.moves import observed, parse_moves
from duel.game.rules import Rules
from duel.game.seats import FIRST, SEATS, SECOND, Seat, other_seat, seat_named
from duel.game.seen import BUST, NOTHING, SEEN_FORMS, Seen, parse_seen
from duel.game.state import Observation
from duel.strategies.policy import Strategy
from duel.strategies.script import opening_of


def advise(
    cards: str | Points | Iterable[Points | str],
    against: StrategyLike = "optimal",
    *,
    rules: Rules | None = None,
    seat: str | None = None,
    seen: str | None = None,
    theirs: str | Points | Iterable[Points | str] = (),
    moves: str | None = None,
) -> Advice:
    """Whether to draw on some cards, or on a total such as 16 or "soft 18".

    The seat is the first, unless something was `seen`. In a game of turns, cards are in the order
    dealt, `theirs` are the other player's face-up cards, and `moves` are both players' since the
    deal, such as "hit hit stand"; they are needed only where the cards do not tell them.
    """
    rules = checked_rules(rules)
    held, face_up = _checked_hand(cards, rules), parse_cards(cards_text(theirs), rules.cards)
    if rules.in_turns and rules.players == 2:
        if seen:
            raise DuelError(
                "In a game of turns, give their face-up cards with --theirs, not --seen."
            )
        return _advise_in_turns(rules, against, *_position(rules, seat, held, face_up, moves))
    if (face_up or moves) and not rules.in_turns:
        raise DuelError(
            "--theirs and --moves are for games with face-up cards or alternate turns. Under these "
            "rules all hands are hidden: add --face-down 1, or leave them out."
        )
    mine, sight = seat_and_sight(seat, seen, rules)
    if rules.players > 2:
        from duel.analyses.many_advice import advise_at_table

        return advise_at_table(rules, mine, against, held, sight)
    if not is_optimal(against):  # a function or a file may play otherwise by the next call
        rival = resolve_one(against, rules, other_seat(mine))
        return Adviser(rival, rules, mine).advise(held, sight)
    game = _kept_game(rules) if is_kept(rules) else Game(rules)
    _check_question(game, mine, held, sight)
    adviser = _kept_adviser if is_kept(rules) else Adviser
    return adviser(resolve_one(against, rules, other_seat(mine)), rules, mine).advise(held, sight)


def _position(
    rules: Rules, seat: str | None, held: Cards | Total, theirs: Cards, moves: str | None
) -> tuple[Seat, Observation]:
    """The seat and what it knows. With no seat named, it is the first that the cards fit."""
    if isinstance(held, Total):
        raise DuelError(
            "In a game of turns the cards matter, not just their total. Give them in the order "
            'dealt, such as "3 7".'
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
    from duel.analyses.turn_advice import TurnAdviser

    if not is_optimal(against):
        rival = resolve_one(against, rules, other_seat(seat))
        return TurnAdviser(rival, rules, seat).advise(observation)
    solution = solved_in_turns(rules, (opening_of(observation, rules),)).strategies
    return TurnAdviser(solution[other_seat(seat)], rules, seat, solution[seat]).advise(observation)


def _check_question(game: Game, seat: Seat, held: Cards | Total, seen: Seen) -> None:
    """Refuse what no opponent could make sense of, before one takes long to solve."""
    meant = hands_meant(held, game.hands[seat])
    if seat == SECOND and game.rules.second_sees:
        showing, sight = showing_hands(game, seen)
        anyhow = _only(showing, anything_goes(game.hands[FIRST]))
        _check_held(meant, sight_chances(game, SECOND, anyhow)[:, sight])


def _check_held(meant: Array, chance: Array) -> None:
    if not (meant & can_happen(chance)).any():
        raise DuelError("The deck does not hold both your cards and what was seen.")


def seat_and_sight(seat: str | None, seen: str | None, rules: Rules) -> tuple[Seat, Seen]:
    if not isinstance(seen, str | None):
        raise DuelError(f"seen must be text, such as {SEEN_FORMS}; not {quoted(seen)}.")
    sight = parse_seen(seen or "", rules)
    mine = seat_named(seat or ("first" if sight == NOTHING else "second"), rules.players)
    if mine == FIRST and sight != NOTHING:
        raise DuelError("The first seat sees nothing. Leave out what was seen, or sit second.")
    return mine, sight


class Adviser:
    """Values any number of hands against one opponent, and shares the work between them."""

    def __init__(self, rival: Strategy, rules: Rules, seat: Seat) -> None:
        self.rival, self.seat = rival, seat
        self.game = game_for(rules, [rival])
        self.plans = make_plans(self.game, [rival], other_seat(seat))
        self._in_play = still_in_play(self.game, seat, self.plans)
        self._sees = seat == SECOND and bool(rules.second_sees)
        self._values = lru_cache(maxsize=256)(self._values_given)

    def advise(self, held: Cards | Total, seen: Seen) -> Advice:
        """Cards that are `held` must be a hand that the rules allow, and not bust."""
        rules, hands = self.game.rules, self.game.hands[self.seat]
        meant, values, notes = hands_meant(held, hands), self._values(seen), []
        if self._sees and not (meant & can_happen(values.chance)).any():
            values = _values_among(self.game, anything_goes(self.game.hands[FIRST]), seen, meant)
            notes.append(
                f"{self.rival.name} never shows that, so this supposes a player who draws at "
                "random."
            )
        elif rules.bust_ends and not (meant & can_happen(values.chance)).any():
            values = _column(action_values(self.game, self.seat, self.plans), 0)
            notes.append(f"{self.rival.name} always busts before you have this choice.")
        return advice_from(values, hands, held, self.seat, seen, self.rival.name, notes)

    def figures(self, hands: Array, sights: Sequence[int]) -> Figures:
        """Many hands and sights at once, given by their places in the game."""
        part = np.ix_(hands, np.array(sights))

        def against(opponent: Plans) -> tuple[Array, Array]:
            chance, *weighted = action_values(self.game, self.seat, opponent)
            happens = chance[part] > ROUNDING * chance.max(axis=0)[part[1]]
            given = np.where(happens, chance[part], np.inf)
            return happens, np.stack([x[part] for x in weighted]) / given

        expected, found = against(self._in_play)
        possible = expected
        if not expected.all():
            could_happen, otherwise = against(anything_goes(self.game.hands[other_seat(self.seat)]))
            possible, found = expected | could_happen, np.where(expected, found, otherwise)
        stand, hit, bust = found
        draws = self.game.hands[self.seat].chooses[hands, None] & (hit > stand + ROUNDING)
        return Figures(possible, possible & ~expected, draws, stand, hit, np.maximum(bust, 0))

    @cached_property
    def _every_sight(self) -> ActionValues:
        return action_values(self.game, self.seat, self._in_play)

    def _values_given(self, seen: Seen) -> ActionValues:
        """The figures for each hand, having seen this."""
        sight = showing_hands(self.game, seen)[1] if self._sees else 0
        if self.game.sights_of(self.seat)[sight] == BUST:  # one sight, but more may have shown
            return _values_among(self.game, self.plans, seen)
        return _column(self._every_sight, sight)


_kept_game = lru_cache(maxsize=2)(Game)
_kept_adviser = lru_cache(maxsize=2)(Adviser)


def _values_among(game: Game, plans: Plans, seen: Seen, meant: Array | None = None) -> ActionValues:
    """The second seat's figures, having seen this. One of the hands `meant` must be able to."""
    showing, sight = showing_hands(game, seen)
    values = _column(action_values(game, SECOND, _only(showing, plans)), sight)
    if meant is not None:
        _check_held(meant, values.chance)
    return values


def _column(values: ActionValues, sight: int) -> ActionValues:
    return ActionValues(*(figures[:, sight].copy() for figures in values))


def _checked_hand(cards: object, rules: Rules) -> Cards | Total:
    if isinstance(cards, bool) or not isinstance(cards, Iterable | Real):
        raise DuelError(f'Give cards or a total, such as "10 6" or 16; not {quoted(cards)}.')
    text = cards_text(cards)
    if total := parse_total(text, rules.cards, rules.target):
        return total
    held = parse_held(text, rules)
    if sum(held) > rules.target:
        name = quoted(card_names(held, rules.soft_cards))
        hard = points_of(sum(held))
        raise DuelError(f"{name} is bust: {hard} is past {rules.target}. There is no choice left.")
    if len(held) < rules.start_cards:
        raise too_few_cards(held, rules.start_cards)
    if len(held) > rules.most_cards:
        raise DuelError(
            f"These rules end a hand at {rules.most_cards} cards, and that is {len(held)}."
        )
    return held


def _only(hands: Array, plans: Plans) -> Plans:
    return plans_by_sight(plans.of_first_seat() * hands[:, None])
