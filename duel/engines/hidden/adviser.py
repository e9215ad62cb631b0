"""What any hand is worth against one opponent, where both play out hidden hands."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from duel.core.arrays import Array
from duel.core.errors import DuelError
from duel.core.messages import setting
from duel.engines.advice import Advice, advice_from, can_happen, hands_meant
from duel.engines.exact.game import Game, is_kept
from duel.engines.exact.hands import Hands
from duel.engines.exact.plans import Plans, anything_goes, make_plans, plans_by_sight
from duel.engines.exact.replies import ROUNDING, ActionValues, action_values
from duel.engines.interface import HandFigures
from duel.game.cards import Cards
from duel.game.hands import BUST, SEEN_FORMS, Seen, Total, shows_size
from duel.game.policy import Detail, Holdings, Policy, Strategy, detail_needed
from duel.game.rules import FIRST, SECOND, Rules, Seat, differences, other_seat
from duel.game.state import Observation

_MOST_CELLS_CACHED = 100_000  # hands × sights; a few megabytes


@dataclass(frozen=True)
class Optimal(Policy):
    """Best play in a seat. The game is solved only if this is asked how it plays.

    So a bad question is refused at once, and one whose figures are cached needs no solution.
    """

    rules: Rules
    seat: Seat

    @property
    def _chart(self) -> Policy:
        from duel.engines.hidden.solutions import solved

        return solved(self.rules).playbooks[self.seat].chart

    @property
    def detail(self) -> Detail:
        return self._chart.detail if self.rules.infinite else Detail.CARDS

    @property
    def uses_seen(self) -> bool:
        return self._chart.uses_seen

    def stand(self, hands: Holdings, seen: Seen) -> Array:
        return self._chart.stand(hands, seen)


class HiddenAdviser:
    """Values any number of hands against one opponent, and shares the work between them."""

    notes: tuple[str, ...] = ()

    def __init__(self, rival: Strategy, rules: Rules, seat: Seat) -> None:
        self.rival, self.seat = rival, seat
        self.game = Game(rules, detail_needed([rival]))
        self.hands, self.sights = self.game.hands[seat], self.game.sights_of(seat)
        self._sees = seat == SECOND and bool(rules.second_sees)
        self._values = lru_cache(maxsize=256)(self._values_given)

    def advise(self, observation: Observation, total: Total | None = None) -> Advice:
        """The cards must be a hand that the rules allow, and not bust."""
        rules, hands = self.game.rules, self.hands
        held, seen = total or observation.cards, observation.seen
        meant, notes = hands_meant(held, hands), []
        if self._sees:
            _check_fit(self.game, meant, seen)
        values = self._values(seen)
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
    def plans(self) -> Plans:
        return make_plans(self.game, [self.rival], other_seat(self.seat))

    @cached_property
    def _in_play(self) -> Plans:
        return still_in_play(self.game, self.seat, self.plans)

    @cached_property
    def _every_sight(self) -> ActionValues:
        def values() -> ActionValues:
            return action_values(self.game, self.seat, self._in_play)

        is_small = len(self.hands) * len(self.sights) <= _MOST_CELLS_CACHED
        if not (is_small and isinstance(self.rival.parts[0][1], Optimal)):
            return values()
        from duel.simulation.runs import cache

        key = {"advice": differences(self.game.rules), "seat": self.seat}
        return ActionValues(**cache.recall_or_make(key, lambda: values()._asdict()))

    def _sight(self, seen: Seen) -> int:
        return showing_hands(self.game, seen)[1] if self._sees else 0

    def _values_given(self, seen: Seen) -> ActionValues:
        """The figures for each hand, having seen this."""
        sight = self._sight(seen)
        if self.game.sights_of(self.seat)[sight] == BUST:  # one sight, but more may have shown
            return _values_among(self.game, self.plans, seen)
        return _column(self._every_sight, sight)


_cached_adviser = lru_cache(maxsize=2)(HiddenAdviser)


def adviser_against(rival: Strategy, rules: Rules, seat: Seat) -> HiddenAdviser:
    """Only `optimal` is cached: a function or a file may play otherwise by the next call."""
    is_optimal = all(p.optimal_for or isinstance(p, Optimal) for _, p in rival.parts)
    return (_cached_adviser if is_optimal and is_kept(rules) else HiddenAdviser)(rival, rules, seat)


def _check_fit(game: Game, meant: Array, seen: Seen) -> None:
    """Refuse a sight unless the deck holds a hand that shows it beside one of those `meant`."""
    showing, _ = showing_hands(game, seen)
    if game.rules.shared:
        first, second = game.hands
        room = first.copies - first.held[showing]
        if not any((held <= room).all(axis=1).any() for held in second.held[meant]):
            raise _does_not_fit()


def _does_not_fit() -> DuelError:
    return DuelError("The deck does not hold both your cards and what was seen.", field="seen")


def _values_among(game: Game, plans: Plans, seen: Seen, meant: Array | None = None) -> ActionValues:
    """The second seat's figures, having seen this. One of the hands `meant` must be able to."""
    showing, sight = showing_hands(game, seen)
    values = _column(action_values(game, SECOND, _only(showing, plans)), sight)
    if meant is not None and not (meant & can_happen(values.chance)).any():
        raise _does_not_fit()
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
