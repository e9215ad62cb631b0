"""What any hand is worth against one opponent, where both play out hidden hands."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from duel.analyses.advisers.advice import Advice
from duel.analyses.advisers.showing import showing_hands, still_in_play
from duel.analyses.advisers.weighing import Figures, advice_from, can_happen, hands_meant
from duel.basics.arrays import Array
from duel.errors import DuelError
from duel.exact.game import Game
from duel.exact.plans import Plans, anything_goes, make_plans, plans_by_sight
from duel.exact.replies import ROUNDING, ActionValues, action_values, sight_chances
from duel.game.cards import Cards
from duel.game.holding import Total
from duel.game.rules import Rules
from duel.game.seats import FIRST, SECOND, Seat, other_seat
from duel.game.seen import BUST, Seen
from duel.strategies.policy import Strategy, detail_needed


class Adviser:
    """Values any number of hands against one opponent, and shares the work between them."""

    def __init__(self, rival: Strategy, rules: Rules, seat: Seat) -> None:
        self.rival, self.seat = rival, seat
        self.game = Game(rules, detail_needed([rival]))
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
        lost = self.game.sure_losses(self.seat)[:, self._sight(seen)]
        return advice_from(values, hands, held, self.seat, seen, self.rival.name, notes, lost)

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
        draws |= self.game.sure_losses(self.seat)[part]
        return Figures(possible, possible & ~expected, draws, stand, hit, np.maximum(bust, 0))

    @cached_property
    def _every_sight(self) -> ActionValues:
        return action_values(self.game, self.seat, self._in_play)

    def _sight(self, seen: Seen) -> int:
        return showing_hands(self.game, seen)[1] if self._sees else 0

    def _values_given(self, seen: Seen) -> ActionValues:
        """The figures for each hand, having seen this."""
        sight = self._sight(seen)
        if self.game.sights_of(self.seat)[sight] == BUST:  # one sight, but more may have shown
            return _values_among(self.game, self.plans, seen)
        return _column(self._every_sight, sight)


def check_question(game: Game, seat: Seat, held: Cards | Total, seen: Seen) -> None:
    """Refuse what no opponent could make sense of, before one takes long to solve."""
    meant = hands_meant(held, game.hands[seat])
    if seat == SECOND and game.rules.second_sees:
        showing, sight = showing_hands(game, seen)
        anyhow = _only(showing, anything_goes(game.hands[FIRST]))
        _check_held(meant, sight_chances(game, SECOND, anyhow)[:, sight])


def _check_held(meant: Array, chance: Array) -> None:
    if not (meant & can_happen(chance)).any():
        raise DuelError("The deck does not hold both your cards and what was seen.", field="seen")


def _values_among(game: Game, plans: Plans, seen: Seen, meant: Array | None = None) -> ActionValues:
    """The second seat's figures, having seen this. One of the hands `meant` must be able to."""
    showing, sight = showing_hands(game, seen)
    values = _column(action_values(game, SECOND, _only(showing, plans)), sight)
    if meant is not None:
        _check_held(meant, values.chance)
    return values


def _column(values: ActionValues, sight: int) -> ActionValues:
    return ActionValues(*(figures[:, sight].copy() for figures in values))


def _only(hands: Array, plans: Plans) -> Plans:
    return plans_by_sight(plans.of_first_seat() * hands[:, None])
