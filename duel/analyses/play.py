"""Hands dealt to a person, and what their choices cost."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import NamedTuple

from duel.analyses.advice import Advice
from duel.analyses.advise import Adviser
from duel.analyses.lineup import StrategyLike, resolve_one
from duel.basics.arrays import Array
from duel.exact.plans import stand_chances
from duel.exact.replies import ROUNDING, best_reply
from duel.game.cards import Cards
from duel.game.deck import Points
from duel.game.rules import Rules
from duel.game.seats import FIRST, SEAT_NAMES, other_seat, seat_named
from duel.game.seen import Seen, as_sight
from duel.game.state import CHANCE, HIT, NOBODY, STAND, State
from duel.runs.runner import checked_seed
from duel.strategies.policy import Policy

MAX_HANDS = 100_000

Chooser = Callable[[Cards, Seen], bool]  # True to stand


@dataclass(frozen=True, kw_only=True)
class Mistake:
    """`stand` and `hit` are edges given the cards held and seen, with best play afterwards."""

    hand: int  # its number, from 1
    cards: Cards
    total: Points
    soft: bool
    seen: str
    action: str  # the one that was taken
    stand: float
    hit: float
    cost: float


class FinishedHand(NamedTuple):
    """A finished hand. The result is the person's, for a stake of 1."""

    number: int
    cards: Cards
    opponent_cards: Cards
    seen: Seen
    result: float
    choices: int
    mistakes: tuple[Mistake, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class Review:
    """Figures are sums over the hands, in stakes: result = expected − cost + luck."""

    rules: Rules
    opponent: str
    seat: str
    seed: int
    played: tuple[FinishedHand, ...]
    mistakes: tuple[Mistake, ...]  # the costliest first
    best_edge: float  # for one hand, with best play
    expected: float
    cost: float
    luck: float
    result: float


class Match:
    """A person in one seat, against a strategy in the other."""

    def __init__(
        self, against: StrategyLike, rules: Rules, seat: str = "first", seed: int | None = None
    ) -> None:
        self.rules, self.seat, self.seed = rules, seat_named(seat), checked_seed(seed)
        self.rival = resolve_one(against, rules, other_seat(self.seat))
        self._adviser = Adviser(self.rival, rules, self.seat)
        self._game = self._adviser.game
        self._stands = cache(self._stand_chances)
        self.best_edge = best_reply(self._game, self.seat, self._adviser.plans).value

    @property
    def offers_choices(self) -> bool:
        hands = self._game.hands[self.seat]
        return bool((hands.possible & hands.chooses & (hands.hard < self.rules.target)).any())

    def play(self, number: int, stands: Chooser) -> FinishedHand:
        """Deal the hand with this number. Its shuffle does not depend on the hands before it."""
        random, state = Random(f"{self.seed} {number}"), State(self.rules)
        rival_policy = None
        choices: list[tuple[Advice, bool]] = []
        while (mover := state.to_move) != NOBODY:
            if mover == CHANCE:
                left = state.cards_left()
                state = state.apply(random.sample(list(left), 1, counts=left.values())[0])
                continue
            cards, seen, *_ = state.observation(mover)
            if rival_policy is None and mover >= other_seat(self.seat):  # its turn has come
                rival_policy = self._pick_policy(random)
            if rival_policy and mover != self.seat:
                stood = random.random() < self._rival_chance(rival_policy, cards, seen)
            elif sum(cards) == self.rules.target:  # any card would bust, so there is no need to ask
                stood = True
            else:
                stood = stands(cards, seen)
                choices.append((self._adviser.advise(cards, seen), stood))
            state = state.apply(STAND if stood else HIT)
        cards, seen, *_ = state.observation(self.seat)
        mistakes = tuple(filter(None, (_mistake(number, *choice) for choice in choices)))
        theirs, result = state.hands[other_seat(self.seat)], state.returns()[self.seat]
        return FinishedHand(number, cards, theirs, seen, result, len(choices), mistakes)

    def review(self, played: list[FinishedHand]) -> Review:
        mistakes = sorted((m for hand in played for m in hand.mistakes), key=lambda m: -m.cost)
        expected, cost = len(played) * self.best_edge, math.fsum(m.cost for m in mistakes)
        result = math.fsum(hand.result for hand in played)
        return Review(
            rules=self.rules,
            opponent=self.rival.name,
            seat=SEAT_NAMES[self.seat],
            seed=self.seed,
            played=tuple(played),
            mistakes=tuple(mistakes),
            best_edge=self.best_edge,
            expected=expected,
            cost=cost,
            luck=result - (expected - cost),
            result=result,
        )

    def _pick_policy(self, random: Random) -> Policy:
        weights, policies = zip(*self.rival.parts, strict=True)
        picked: Policy = random.choices(policies, list(map(float, weights)))[0]
        return picked

    def _rival_chance(self, policy: Policy, cards: Cards, seen: Seen) -> float:
        """The chance that the opponent stands."""
        game, seat = self._game, other_seat(self.seat)
        if game.hands[FIRST].counts is None:  # cards that are put back go by their total
            seen = seen._replace(cards=None)
        sight = game.sights_of(seat).index(as_sight(seen, self.rules))
        return float(self._stands(policy)[sight][game.hands[seat].find(cards)])

    def _stand_chances(self, policy: Policy) -> list[Array]:
        return stand_chances(self._game, policy, other_seat(self.seat))


def was_played(hand: FinishedHand, rules: Rules) -> bool:
    """False if the opponent's bust came before any choice: a log would take that for a stand."""
    return bool(hand.choices) or not (rules.bust_ends and sum(hand.opponent_cards) > rules.target)


def _mistake(number: int, advice: Advice, stood: bool) -> Mistake | None:
    assert advice.hit is not None
    cost = advice.hit - advice.stand if stood else advice.stand - advice.hit
    if cost <= 10 * ROUNDING:
        return None
    return Mistake(
        hand=number,
        cards=advice.cards,
        total=advice.total,
        soft=advice.soft,
        seen=advice.seen,
        action="stand" if stood else "hit",
        stand=advice.stand,
        hit=advice.hit,
        cost=cost,
    )
