"""The engine for games of turns. `Engine` describes each method."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace

import numpy as np

from duel.analyses.advice import Advice
from duel.analyses.engine import BestPlay
from duel.analyses.hidden_engine import HiddenEngine
from duel.analyses.lineup import solved_in_turns
from duel.analyses.pairings import follows_turns, seat_pairings
from duel.analyses.turn_advice import TurnAdviser
from duel.basics.arrays import Array, Floats
from duel.errors import DuelError
from duel.game.rules import Rules
from duel.game.seats import FIRST, SECOND, Seat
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
        except DuelError:  # the rules are sound, so all that is left to refuse is their size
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
        return self._means(seat, player, opponent, totals[:, None] == hands.in_steps(hands.score))

    def bust_and_cards(
        self, seat: Seat, player: Strategy, opponent: Strategy
    ) -> tuple[float, float]:
        hands = turn_game(self.rules).hands
        figures = np.stack([hands.hard > self.rules.target, hands.size])
        bust, cards = self._means(seat, player, opponent, figures).tolist()
        return bust, cards

    def opposition(self, seat: Seat, rival: Strategy) -> "TurnOpposition":
        return TurnOpposition(self.rules, seat, rival)

    def _means(self, seat: Seat, player: Strategy, opponent: Strategy, figures: Array) -> Floats:
        """The mean of each figure, given as [figure, hand], over the hands that a seat ends on.

        The sweeps pay by a hand's outcome, so hands with the same figures are made one outcome.
        """
        rules = self.rules
        if not any(policy.uses_seen for each in (player, opponent) for _, policy in each.parts):
            rules = replace(rules, face_down="all")  # no one looks, and this tree is far smaller
        game = copy(turn_game(rules if rules.in_turns else self.rules))
        paid, outcome = np.unique(figures, axis=1, return_inverse=True)
        game.layout = game.layout._replace(
            outcome=outcome.ravel().astype(game.layout.outcome.dtype)
        )
        by_column = [np.tile(row, (len(row), 1)) for row in paid]
        tables = [table.T if seat == FIRST else table for table in by_column]
        means = np.zeros(len(tables))
        for weight, policy in player.parts:
            found = replies.over_openings(
                game,
                seat,
                opponent,
                lambda walk: [walk.up(table) for table in tables],
                Strategy.of(player.name, policy),
                light=True,
            )
            means += float(weight) * np.sum(found, axis=0)
        return means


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
