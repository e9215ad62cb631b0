"""The engine for three to six players. `Engine` describes each method.

Best replies and the values of hands are simulated where a shared deck is beyond the exact method.
`best_play` and `edges` are exact or refused.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from duel.analyses.advisers.advice import Advice
from duel.analyses.advisers.many import ManyAdviser
from duel.analyses.engines.protocol import BestPlay
from duel.analyses.many_tables import (
    all_playing,
    optimal_at_table,
    solved_table,
    valuing_table,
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
from duel.many.table import Seating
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
        others = all_playing(self.rules, seat, opponent)
        return replies.best_edge(valuing_table(self.rules, others), seat, others)

    def edges(self, seat: Seat, players: Sequence[Strategy], opponent: Strategy) -> Array:
        return seat_pairings(self.rules, seat, players, [opponent]).edge[:, 0]

    def opponent_matters(self, seat: Seat, player: Strategy) -> bool:
        return seat != FIRST and bool(self.rules.second_sees)

    def final_totals(self, seat: Seat, player: Strategy, opponent: Strategy | None) -> Array:
        return np.asarray(self.totals_by_batch(seat, player, opponent).mean(axis=-1))

    def totals_by_batch(self, seat: Seat, player: Strategy, opponent: Strategy | None) -> Array:
        """`final_totals` as [total, batch]. Exact figures have one batch."""
        table, chances = self._sight_chances(seat, player, opponent)
        hands, rules = table.hands, self.rules
        ends = (table.plan(player, seat)[..., None] * chances).sum(axis=1).T * hands.dealt
        totals, scores = rules.steps(rules.target) + 1, hands.in_steps(hands.score)
        return np.array([np.bincount(scores, batch, totals)[:totals] for batch in ends]).T

    def bust_and_cards(
        self, seat: Seat, player: Strategy, opponent: Strategy
    ) -> tuple[float, float]:
        table, chances = self._sight_chances(seat, player, opponent)
        hands, ((_, policy),) = table.hands, player.parts
        flow, chances = table.flow(policy, seat), chances.mean(axis=-1)
        unbusted = float((flow.stands * chances)[hands.hard <= self.rules.target].sum())
        draws = float(((flow.arrives - flow.stands) * chances)[hands.dealt].sum())
        return 1 - unbusted, self.rules.start_cards + draws

    def opposition(self, seat: Seat, rival: Strategy) -> "ManyOpposition":
        return ManyOpposition(self.rules, seat, rival)

    def _sight_chances(
        self, seat: Seat, player: Strategy, opponent: Strategy | None
    ) -> tuple[Seating, Array]:
        """The chance of each sight given each hand, as [hand, sight, batch]."""
        if opponent is None or not self.opponent_matters(seat, player):
            return valuing_table(self.rules, [player]), np.ones((1, 1, 1))
        others = all_playing(self.rules, seat, opponent)
        table = valuing_table(self.rules, [player, *others])
        endings = table.endings(seat, others, replies.MOST_EDGE, table.leads(seat))
        return table, endings.odds * endings.chance[:, None]


class ManyOpposition:
    """`others` has the strategy of each other seat, in order."""

    def __init__(self, rules: Rules, seat: Seat, rival: Strategy) -> None:
        self.others = all_playing(rules, seat, rival)
        self._adviser = ManyAdviser(rules, seat, self.others, rival.name)
        self._table = self._adviser.table
        self._stand = cache(self._table.stand)
        self.hands = self._table.hands

    def best_edge(self) -> tuple[float, float | None]:
        """The person's edge with best play, and its standard error if it is simulated."""
        edges = replies.best_edges(self._table, self._adviser.seat, self.others)
        error = float(replies.standard_error(edges)) if self._table.deals else None
        return float(edges.mean()), error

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
