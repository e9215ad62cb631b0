"""What any hand is worth against one opponent, where both play out hidden hands."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from duel.core.arrays import Array
from duel.core.errors import DuelError
from duel.core.messages import setting
from duel.engines.advice import Advice, Question, advice_from, can_happen, hands_meant
from duel.engines.exact.game import Game, is_kept
from duel.engines.exact.hands import Hands
from duel.engines.exact.plans import Plans, anything_goes, make_plans, plans_by_sight
from duel.engines.exact.replies import ROUNDING, ActionValues, action_values, sight_chances
from duel.engines.interface import HandFigures
from duel.game.cards import Cards
from duel.game.hands import BUST, SEEN_FORMS, Seen, Total, shows_size
from duel.game.policy import Strategy, detail_needed
from duel.game.rules import FIRST, SECOND, Rules, Seat, other_seat
from duel.game.state import Observation


class HiddenAdviser:
    """Values any number of hands against one opponent, and shares the work between them."""

    notes: tuple[str, ...] = ()

    def __init__(self, rival: Strategy, rules: Rules, seat: Seat) -> None:
        self.rival, self.seat = rival, seat
        self.game = Game(rules, detail_needed([rival]))
        self.hands, self.sights = self.game.hands[seat], self.game.sights_of(seat)
        self.plans = make_plans(self.game, [rival], other_seat(seat))
        self._in_play = still_in_play(self.game, seat, self.plans)
        self._sees = seat == SECOND and bool(rules.second_sees)
        self._values = lru_cache(maxsize=256)(self._values_given)

    def advise(self, observation: Observation, total: Total | None = None) -> Advice:
        """The cards must be a hand that the rules allow, and not bust."""
        rules, hands = self.game.rules, self.hands
        held, seen = total or observation.cards, observation.seen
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

    def figures(self, hands: Array, sights: Sequence[int]) -> HandFigures:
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
        return HandFigures(possible, possible & ~expected, draws, stand, hit, np.maximum(bust, 0))

    def errors(self, hands: Array, sights: Sequence[int]) -> None:
        return None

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


_cached_adviser = lru_cache(maxsize=2)(HiddenAdviser)
_cached_game = lru_cache(maxsize=2)(Game)


def adviser_against(rival: Strategy, rules: Rules, seat: Seat) -> HiddenAdviser:
    """Only `optimal` is cached: a function or a file may play otherwise by the next call."""
    is_optimal = all(policy.optimal_for for _, policy in rival.parts)
    return (_cached_adviser if is_optimal and is_kept(rules) else HiddenAdviser)(rival, rules, seat)


def check_question(rules: Rules, question: Question) -> None:
    """Refuse what no opponent could make sense of, before one takes long to solve."""
    seat, observation, total = question
    game = _cached_game(rules) if is_kept(rules) else Game(rules)
    meant = hands_meant(total or observation.cards, game.hands[seat])
    if seat == SECOND and rules.second_sees:
        showing, sight = showing_hands(game, observation.seen)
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


def showing_hands(game: Game, seen: Seen) -> tuple[Array, int]:
    """Which hands of the first player look like that, and the sight that they make."""
    first: Hands = game.hands[FIRST]
    shows = first.possible.copy()
    if seen.bust is not None:
        shows &= (first.score > game.rules.highest) == seen.bust
    if seen.total is not None:
        shows &= first.score == seen.total
    if seen.size is not None and shows_size(game.rules):
        shows &= first.size == seen.size
    if seen.cards is not None and first.counts is not None:
        shows &= np.arange(len(first)) == first.index_of(seen.cards)
    elif seen.cards is not None:
        shows &= _can_be_dealt(seen.cards, game.rules)
    sights = sorted(set(game.sight_of[shows].tolist()))
    if not sights:
        raise DuelError(f"No finished hand looks like that: {seen}.", field="seen")
    if len(sights) > 1:
        raise DuelError(
            f"The second seat sees {' and '.join(game.rules.second_sees)}: say all that was seen.",
            field="seen",
            hint=[
                "For example: " + setting("seen", str(game.sights[sights[0]])) + ".",
                f"The forms are {SEEN_FORMS}.",
            ],
        )
    return shows, sights[0]


def still_in_play(game: Game, seat: Seat, opponent: Plans) -> Plans:
    """The opponent's plans, less the busts that end the hand before this seat has a choice."""
    rules, theirs = game.rules, game.hands[other_seat(seat)]
    if not rules.bust_ends or (seat == SECOND and BUST in game.sights):  # a sight tells it already
        return opponent
    declared = (theirs.hard > rules.highest) & (seat == SECOND or theirs.size == rules.start_cards)
    return opponent._replace(ends=opponent.ends * ~declared[:, None])


def _can_be_dealt(cards: Cards, rules: Rules) -> bool:
    """Whether a hand can end on these cards: no card is drawn after a bust."""
    drawn = rules.start_cards < len(cards) <= rules.most_cards
    return len(cards) == rules.start_cards or (drawn and sum(cards) - max(cards) <= rules.highest)
