"""How the other seats move in a game whose best play cannot be worked out."""

from functools import cache

import numpy as np

from duel.core.arrays import Array
from duel.core.errors import DuelError
from duel.engines.interface import Profile
from duel.game.hands import NOTHING, Seen, as_sight
from duel.game.policy import Policy, detail_needed
from duel.game.rules import Rules, Seat
from duel.game.state import Observation
from duel.simulation.automaton import build_automaton


class Unjudged:
    """The `Moves` of a profile, which need no values. It uses the simulator's list of hands."""

    def __init__(self, rules: Rules, profile: Profile) -> None:
        self._rules, self._hands = rules, build_automaton(rules, detail_needed(profile))
        self._chances = cache(self._find_chances)

    @property
    def offers_choices(self) -> bool:
        return bool((self._hands.choices.score < self._rules.highest).any())

    def stand_chance(self, seat: Seat, policy: Policy, observation: Observation) -> float:
        hands, values, hand = self._hands, list(self._rules.cards), 0
        for card in observation.cards:
            hand = hands.child[hands.row[hand], values.index(card)]
        is_last = seat == self._rules.players - 1
        if is_last and not policy.uses_seen and self._is_sure_win(hand, observation.earlier):
            return 1.0
        seen = self._sight(observation.seen) if policy.uses_seen else NOTHING
        row = int(hands.chooses[:hand].sum())
        chance = float(self._chances(policy, seen)[row])
        if np.isnan(chance):
            raise DuelError(policy.describe_gap(hands.choices, row, seen))
        return chance

    def _find_chances(self, policy: Policy, seen: Seen) -> Array:
        return policy.stand(self._hands.choices, seen)

    def _sight(self, seen: Seen) -> Seen:
        tells_cards = self._hands.choices.counts is not None
        return as_sight(seen if tells_cards else seen._replace(cards=None), self._rules)

    def _is_sure_win(self, hand: int, earlier: tuple[Seen, ...]) -> bool:
        sights, _ = self._hands.sights
        needed = [self._hands.winning_ranks[sights.index(self._sight(seen))] for seen in earlier]
        return bool(needed and self._hands.rank[hand] >= max(needed))
