"""The engine for three to six players. `Engine` describes each method.

It is exact, so it refuses the games that can only be dealt.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from duel.analyses.advisers.advice import Advice
from duel.analyses.advisers.many import ManyAdviser
from duel.analyses.engines.protocol import BestPlay
from duel.analyses.many_tables import (
    all_playing,
    check_solvable,
    optimal_at_table,
    solved_table,
    table_for,
)
from duel.analyses.pairings import seat_pairings
from duel.basics.arrays import Array
from duel.errors import DuelError
from duel.exact.showdown import BUSTED
from duel.game.rules import Rules
from duel.game.seats import FIRST, Seat
from duel.game.seen import as_sight
from duel.game.state import Observation
from duel.many import replies
from duel.many.lead import seen_of
from duel.many.table import Table
from duel.strategies.policy import Policy, Strategy


class ManyEngine:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    def best_play(self) -> BestPlay | None:
        try:
            edge = solved_table(self.rules).plays[FIRST].edge
        except DuelError:
            return None
        seats = range(self.rules.players)
        return BestPlay(edge, edge, tuple(optimal_at_table(self.rules, seat) for seat in seats))

    def best_edge(self, seat: Seat, opponent: Strategy) -> float:
        check_solvable(self.rules)
        others = all_playing(self.rules, seat, opponent)
        return replies.best_edge(table_for(self.rules, others), seat, others)

    def edges(self, seat: Seat, players: Sequence[Strategy], opponent: Strategy) -> Array:
        return seat_pairings(self.rules, seat, players, [opponent]).edge[:, 0]

    def opponent_matters(self, seat: Seat, player: Strategy) -> bool:
        return seat != FIRST and bool(self.rules.second_sees)

    def final_totals(self, seat: Seat, player: Strategy, opponent: Strategy | None) -> Array:
        table, chances = self._sight_chances(seat, player, opponent)
        hands, rules = table.hands, self.rules
        ends = table.plan(player, seat) @ chances * hands.dealt
        totals = rules.steps(rules.target) + 1
        return np.bincount(hands.in_steps(hands.score), ends, totals)[:totals]

    def bust_and_cards(
        self, seat: Seat, player: Strategy, opponent: Strategy
    ) -> tuple[float, float]:
        table, chances = self._sight_chances(seat, player, opponent)
        hands, ((_, policy),) = table.hands, player.parts
        flow = table.flow(policy, seat)
        unbusted = float((flow.stands @ chances)[hands.hard <= self.rules.target].sum())
        draws = float(((flow.arrives - flow.stands) @ chances)[hands.dealt].sum())
        return 1 - unbusted, self.rules.start_cards + draws

    def opposition(self, seat: Seat, rival: Strategy) -> "ManyOpposition":
        return ManyOpposition(self.rules, seat, rival)

    def _sight_chances(
        self, seat: Seat, player: Strategy, opponent: Strategy | None
    ) -> tuple[Table, Array]:
        if opponent is None or not self.opponent_matters(seat, player):
            return table_for(self.rules, [player]), np.ones(1)
        others = all_playing(self.rules, seat, opponent)
        table = table_for(self.rules, [player, *others])
        return table, table.worth(seat, others).chance


class ManyOpposition:
    """`others` has the strategy of each other seat, in order."""

    def __init__(self, rules: Rules, seat: Seat, rival: Strategy) -> None:
        check_solvable(rules)
        self.others = all_playing(rules, seat, rival)
        self._adviser = ManyAdviser(rules, seat, self.others, rival.name)
        self._table = self._adviser.table
        self._stand = cache(self._table.stand)
        self.hands = self._table.hands

    def stand_chance(self, seat: Seat, policy: Policy, observation: Observation) -> float:
        table = self._table
        sight, holders = as_sight(observation.seen, table.rules), _holders(observation)
        lead = next(
            lead
            for lead in table.leads(seat)
            if seen_of(table.showdown, lead) == sight
            and (lead.outcome == BUSTED or lead.holders == holders)
        )
        return float(self._stand(policy, seat, lead)[self.hands.find(observation.cards)])

    def advise(self, observation: Observation) -> Advice:
        return self._adviser.advise(observation.cards, observation.seen, _holders(observation))


def _holders(observation: Observation) -> int:
    """How many earlier seats hold the best total; 1 where none is seen."""
    return max(1, observation.earlier.count(observation.seen))
