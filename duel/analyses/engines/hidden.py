"""The engine for two players who play out hidden hands. `Engine` describes each method."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from duel.analyses.advisers.advice import Advice
from duel.analyses.advisers.hidden import Adviser
from duel.analyses.engines.protocol import BestPlay
from duel.analyses.lineup import solved
from duel.basics.arrays import Array
from duel.exact.game import Game
from duel.exact.plans import make_plans, stand_chances
from duel.exact.replies import best_reply, final_chances, sight_chances, standing_values, values_of
from duel.game.rules import Rules
from duel.game.seats import FIRST, SEATS, SECOND, Seat, other_seat
from duel.game.seen import as_sight
from duel.game.state import Observation
from duel.strategies.policy import Policy, Strategy, detail_needed


class HiddenEngine:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    def best_play(self) -> BestPlay:
        value, _, books = solved(self.rules)
        return BestPlay(value, value, tuple(books[seat] for seat in SEATS))

    def best_edge(self, seat: Seat, opponent: Strategy) -> float:
        game = self._game([opponent])
        return best_reply(game, seat, make_plans(game, [opponent], other_seat(seat))).value

    def edges(self, seat: Seat, players: Sequence[Strategy], opponent: Strategy) -> Array:
        game = self._game([*players, opponent])
        standing = standing_values(game, seat, make_plans(game, [opponent], other_seat(seat)))
        return values_of(make_plans(game, players, seat), standing)

    def opponent_matters(self, seat: Seat, player: Strategy) -> bool:
        return seat == SECOND and bool(self.rules.second_sees)

    def final_totals(self, seat: Seat, player: Strategy, opponent: Strategy | None) -> Array:
        game = self._game([player, opponent or player])
        watched = make_plans(game, [opponent], FIRST) if opponent else None
        ends = final_chances(game, seat, make_plans(game, [player], seat), watched)
        hands = game.hands[seat]
        return np.bincount(hands.in_steps(hands.score), ends)[
            : self.rules.steps(self.rules.target) + 1
        ]

    def bust_and_cards(
        self, seat: Seat, player: Strategy, opponent: Strategy
    ) -> tuple[float, float]:
        game = self._game([player, opponent])
        hands, ((_, policy),) = game.hands[seat], player.parts
        flow = hands.forward(np.stack(stand_chances(game, policy, seat), axis=1))
        seen = sight_chances(game, seat, make_plans(game, [opponent], other_seat(seat)))
        unbusted = float((flow.stands * seen)[hands.hard <= self.rules.target].sum())
        draws = float(((flow.arrives - flow.stands) * seen).sum())
        return 1 - unbusted, self.rules.start_cards + draws

    def opposition(self, seat: Seat, rival: Strategy) -> "HiddenOpposition":
        return HiddenOpposition(self.rules, seat, rival)

    def _game(self, strategies: Sequence[Strategy]) -> Game:
        return Game(self.rules, detail_needed(strategies))


class HiddenOpposition:
    def __init__(self, rules: Rules, seat: Seat, rival: Strategy) -> None:
        self._adviser = Adviser(rival, rules, seat)
        game, theirs = self._adviser.game, other_seat(seat)
        self.hands = game.hands[seat]
        self._chances: Callable[[Policy], list[Array]] = cache(
            lambda policy: stand_chances(game, policy, theirs)
        )

    def stand_chance(self, seat: Seat, policy: Policy, observation: Observation) -> float:
        game, seen = self._adviser.game, observation.seen
        if game.hands[FIRST].counts is None:  # cards that are put back go by their total
            seen = seen._replace(cards=None)
        sight = game.sights_of(seat).index(as_sight(seen, game.rules))
        return float(self._chances(policy)[sight][game.hands[seat].find(observation.cards)])

    def advise(self, observation: Observation) -> Advice:
        return self._adviser.advise(observation.cards, observation.seen)
