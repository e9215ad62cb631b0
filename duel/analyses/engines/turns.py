"""The engine for games of turns. `Engine` describes each method."""

from collections.abc import Sequence

import numpy as np

from duel.analyses.advisers.advice import Advice
from duel.analyses.advisers.turns import TurnAdviser
from duel.analyses.engines.hidden import HiddenEngine
from duel.analyses.engines.protocol import BestPlay
from duel.analyses.lineup import solved_in_turns
from duel.analyses.pairings import follows_turns, seat_pairings
from duel.basics.arrays import Array
from duel.errors import TooLargeError
from duel.game.rules import Rules
from duel.game.seats import SECOND, Seat
from duel.game.state import Observation
from duel.strategies.policy import Policy, Strategy
from duel.strategies.script import Script
from duel.turns import replies
from duel.turns.game import turn_game


class TurnEngine:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    def best_play(self) -> BestPlay | None:
        try:
            low, high, strategies, _ = solved_in_turns(self.rules)
        except TooLargeError:
            return None
        return BestPlay(low, high, strategies)

    def best_edge(self, seat: Seat, opponent: Strategy) -> float:
        return replies.best_edge(self.rules, seat, opponent)

    def edges(self, seat: Seat, players: Sequence[Strategy], opponent: Strategy) -> Array:
        return seat_pairings(self.rules, seat, players, [opponent]).edge[:, 0]

    def opponent_matters(self, seat: Seat, player: Strategy) -> bool:
        rules = self.rules
        deal_can_bust = rules.start_cards * max(rules.cards) > rules.target
        they_go_before = seat == SECOND or rules.turns == "alternate" or deal_can_bust
        return follows_turns(rules, player) or (rules.bust_ends and they_go_before)

    def final_totals(self, seat: Seat, player: Strategy, opponent: Strategy | None) -> Array:
        if opponent is None:
            return HiddenEngine(self.rules).final_totals(seat, player, None)
        hands = turn_game(self.rules).hands
        totals = np.arange(self.rules.steps(self.rules.target) + 1)
        ends_on = totals[:, None] == hands.in_steps(hands.score)
        return replies.final_means(self.rules, seat, player, opponent, ends_on)

    def bust_and_cards(
        self, seat: Seat, player: Strategy, opponent: Strategy
    ) -> tuple[float, float]:
        hands = turn_game(self.rules).hands
        figures = np.stack([hands.hard > self.rules.target, hands.size])
        bust, cards = replies.final_means(self.rules, seat, player, opponent, figures).tolist()
        return bust, cards

    def opposition(self, seat: Seat, rival: Strategy) -> "TurnOpposition":
        return TurnOpposition(self.rules, seat, rival)


class TurnOpposition:
    def __init__(self, rules: Rules, seat: Seat, rival: Strategy) -> None:
        is_optimal = all(isinstance(p, Script) and p.optimal_for for _, p in rival.parts)
        perfect = solved_in_turns(rules).strategies[seat] if is_optimal else None
        self._adviser = TurnAdviser(rival, rules, seat, perfect)
        self.hands = self._adviser.game.hands

    def stand_chance(self, seat: Seat, policy: Policy, observation: Observation) -> float:
        return self._adviser.game.stand_chance(policy, observation)

    def advise(self, observation: Observation) -> Advice:
        return self._adviser.advise(observation)
