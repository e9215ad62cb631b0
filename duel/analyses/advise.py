"""Hit or stand, for one hand."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from duel.analyses.lineup import StrategyLike, checked_rules, resolve_one
from duel.analyses.matrix import game_for
from duel.basics.arrays import Array
from duel.basics.notebook import Shown
from duel.errors import DuelError, quoted
from duel.exact.game import Game
from duel.exact.hands import Hands
from duel.exact.plans import Plans, anything_goes, make_plans, plans_by_sight
from duel.exact.replies import ROUNDING, ActionValues, action_values
from duel.game.cards import Cards, card_names, check_held, parse_cards
from duel.game.rules import Rules
from duel.game.scoring import score_of
from duel.game.seats import FIRST, SEAT_NAMES, SECOND, Seat, other_seat, seat_named
from duel.game.seen import BUST, NOTHING, SEEN_FORMS, Seen, parse_seen, shows_size
from duel.strategies.policy import Strategy


@dataclass(frozen=True, eq=False, kw_only=True)
class Advice(Shown):
    """`stand` and `hit` are edges given the cards held and seen, with best play afterwards."""

    rules: Rules
    cards: tuple[int, ...]
    total: int
    soft: bool
    seat: str
    opponent: str
    seen: str
    action: str  # "hit" or "stand"
    stand: float
    hit: float | None  # None where the rules allow no more cards
    bust: float | None  # the chance that the next card busts
    notes: tuple[str, ...]


def advise(
    cards: str | Iterable[int | str],
    against: StrategyLike = "optimal",
    *,
    rules: Rules | None = None,
    seat: str | None = None,
    seen: str | None = None,
) -> Advice:
    """Whether to draw on these cards. The seat is the first, unless something was `seen`."""
    rules = checked_rules(rules)
    held = _checked_hand(cards, rules)
    mine, sight = seat_and_sight(seat, seen, rules)
    return Adviser(resolve_one(against, rules, other_seat(mine)), rules, mine).advise(held, sight)


def seat_and_sight(seat: str | None, seen: str | None, rules: Rules) -> tuple[Seat, Seen]:
    if not isinstance(seen, str | None):
        raise DuelError(f"seen must be text, such as {SEEN_FORMS}; not {quoted(seen)}.")
    sight = parse_seen(seen or "", rules)
    mine = seat_named(seat or ("first" if sight == NOTHING else "second"))
    if mine == FIRST and sight != NOTHING:
        raise DuelError("The first seat sees nothing. Leave out what was seen, or sit second.")
    return mine, sight


class Figures(NamedTuple):
    """What `advise` says, as [hand, sight]."""

    possible: Array  # whether the deck holds both the hand and what was seen
    surprising: Array  # the opponent never shows that, so is taken to draw at random
    draws: Array  # whether to hit
    stand: Array
    hit: Array  # with `bust`, meaningless where the rules allow no more cards
    bust: Array


class Adviser:
    """Values any number of hands against one opponent, and shares the work between them."""

    def __init__(self, rival: Strategy, rules: Rules, seat: Seat) -> None:
        self.rival, self.seat = rival, seat
        self.game = game_for(rules, [rival])
        self.plans = make_plans(self.game, [rival], other_seat(seat))
        self._sees = seat == SECOND and bool(rules.second_sees)
        self._values = lru_cache(maxsize=256)(self._values_given)

    def advise(self, held: Cards, seen: Seen) -> Advice:
        """`held` must be a hand that the rules allow, and not bust."""
        rules, hands = self.game.rules, self.game.hands[self.seat]
        hand, values, notes = hands.find(held), self._values(seen), []
        if self._sees and not _happens(values.chance, hand):
            values = self._values_among(anything_goes(self.game.hands[FIRST]), seen)
            if not _happens(values.chance, hand):
                raise DuelError("The deck does not hold both your cards and what was seen.")
            notes.append(
                f"{self.rival.name} never shows that, so this supposes a player who draws at "
                "random."
            )
        stand, hit, bust = (float(x[hand] / values.chance[hand]) for x in values[1:])
        chooses = bool(hands.chooses[hand])
        total, soft = score_of(held, rules)
        return Advice(
            rules=rules,
            cards=held,
            total=total,
            soft=soft,
            seat=SEAT_NAMES[self.seat],
            opponent=self.rival.name,
            seen=seen.text(rules.soft_cards),
            action="hit" if chooses and hit > stand + ROUNDING else "stand",
            stand=stand,
            hit=hit if chooses else None,
            bust=max(0.0, round(bust, 14)) if chooses else None,
            notes=tuple(notes),
        )

    def figures(self, hands: Array, sights: Sequence[int]) -> Figures:
        """Many hands and sights at once, given by their places in the game."""
        part = np.ix_(hands, np.array(sights))

        def against(opponent: Plans) -> tuple[Array, Array]:
            chance, *weighted = action_values(self.game, self.seat, opponent)
            happens = chance[part] > ROUNDING * chance.max(axis=0)[part[1]]
            given = np.where(happens, chance[part], np.inf)
            return happens, np.stack([x[part] for x in weighted]) / given

        expected, found = against(self.plans)
        possible = expected
        if not expected.all():
            could_happen, otherwise = against(anything_goes(self.game.hands[other_seat(self.seat)]))
            possible, found = expected | could_happen, np.where(expected, found, otherwise)
        stand, hit, bust = found
        draws = self.game.hands[self.seat].chooses[hands, None] & (hit > stand + ROUNDING)
        return Figures(possible, possible & ~expected, draws, stand, hit, np.maximum(bust, 0))

    @cached_property
    def _every_sight(self) -> ActionValues:
        return action_values(self.game, self.seat, self.plans)

    def _values_given(self, seen: Seen) -> ActionValues:
        """The figures for each hand, having seen this."""
        sight = _showing(self.game, seen)[1] if self._sees else 0
        if self.game.sights_of(self.seat)[sight] == BUST:  # one sight, but more may have shown
            return self._values_among(self.plans, seen)
        return _column(self._every_sight, sight)

    def _values_among(self, plans: Plans, seen: Seen) -> ActionValues:
        showing, sight = _showing(self.game, seen)
        return _column(action_values(self.game, self.seat, _only(showing, plans)), sight)


def _column(values: ActionValues, sight: int) -> ActionValues:
    return ActionValues(*(figures[:, sight].copy() for figures in values))


def _checked_hand(cards: str | Iterable[int | str], rules: Rules) -> Cards:
    if not isinstance(cards, Iterable):
        raise DuelError(f'Give the cards as text or a list, such as "10 6"; not {quoted(cards)}.')
    held = parse_cards(cards, rules.cards)
    if not rules.infinite:
        check_held(held, rules.shoe)
    if sum(held) > rules.target:
        name = quoted(card_names(held, rules.soft_cards))
        raise DuelError(
            f"{name} is bust: {sum(held)} is past {rules.target}. There is no choice left."
        )
    if len(held) < rules.start_cards:
        raise DuelError(
            f"A hand starts with {rules.start_cards} cards, and that is {len(held)}. Give all of "
            'them in one argument, such as "10 6".'
        )
    if len(held) > rules.most_cards:
        raise DuelError(
            f"These rules end a hand at {rules.most_cards} cards, and that is {len(held)}."
        )
    return held


def _showing(game: Game, seen: Seen) -> tuple[Array, int]:
    """Which hands of the first player look like that, and the sight that they make."""
    first: Hands = game.hands[FIRST]
    shows = first.possible.copy()
    if seen.bust is not None:
        shows &= (first.score > game.rules.target) == seen.bust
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
        raise DuelError(f"No finished hand looks like that: {seen}.")
    if len(sights) > 1:
        raise DuelError(
            f"The second seat sees {' and '.join(game.rules.second_sees)}: say all that was seen, "
            f'such as "{game.sights[sights[0]]}". The forms are {SEEN_FORMS}.'
        )
    return shows, sights[0]


def _can_be_dealt(cards: tuple[int, ...], rules: Rules) -> bool:
    """Whether a hand can end on these cards: no card is drawn after a bust."""
    drawn = rules.start_cards < len(cards) <= rules.most_cards
    return len(cards) == rules.start_cards or (drawn and sum(cards) - max(cards) <= rules.target)


def _only(hands: Array, plans: Plans) -> Plans:
    return plans_by_sight(plans.of_first_seat() * hands[:, None])


def _happens(chances: Array, hand: int) -> bool:
    return bool(chances[hand] > ROUNDING * chances.max())
